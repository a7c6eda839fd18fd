#include "core/text/tokens.h"

#include <string.h>

#define DIGITS "0123456789"
#define WORD_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_" DIGITS

static bool is_among(char character, const char *characters)
{
    return character != '\0' && strchr(characters, character);
}

bool sf_is_word_character(char character)
{
    return is_among(character, WORD_CHARACTERS);
}

/* A comment that is never closed is not skipped, so its opening becomes a token. */
static const char *skip_space(const char *text)
{
    for (;;) {
        text += strspn(text, " \t\r\n\v\f");
        const char *close = strncmp(text, "/*", 2) == 0 ? strstr(text + 2, "*/") : NULL;
        if (close)
            text = close + 2;
        else if (strncmp(text, "//", 2) == 0)
            text += strcspn(text, "\n");
        else
            return text;
    }
}

static size_t numeral_length(const char *text)
{
    size_t length = 1;
    while (is_among(text[length], WORD_CHARACTERS ".") ||
           (is_among(text[length], "+-") && is_among(text[length - 1], "eEpP")))
        length++;
    return length;
}

static size_t quoted_length(const char *text)
{
    size_t length = 1;
    while (text[length] && text[length] != text[0] && text[length] != '\n')
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length + (text[length] == text[0]);
}

static size_t mark_length(const char *text)
{
    if (is_among(text[0], "<>") && text[1] == text[0])
        return text[2] == '=' ? 3 : 2;
    const bool is_pair = (is_among(text[0], "<>=!+-*/%&|^") && text[1] == '=') ||
                         (is_among(text[0], "&|+-#") && text[1] == text[0]) ||
                         strncmp(text, "->", 2) == 0 || strncmp(text, "/*", 2) == 0;
    return is_pair ? 2 : 1;
}

sf_token sf_first_token(const char *text)
{
    text = skip_space(text ? text : "");
    if (!*text)
        return (sf_token){SF_END_OF_TEXT, text, 0};
    if (is_among(text[text[0] == '.'], DIGITS))
        return (sf_token){SF_NUMERAL, text, numeral_length(text)};
    if (is_among(*text, WORD_CHARACTERS))
        return (sf_token){SF_WORD, text, strspn(text, WORD_CHARACTERS)};
    if (is_among(*text, "'\""))
        return (sf_token){SF_QUOTED, text, quoted_length(text)};
    return (sf_token){SF_MARK, text, mark_length(text)};
}

static bool matches(sf_token token, const char *choices, bool whole)
{
    while (*choices) {
        const size_t length = strcspn(choices, " ");
        if ((whole ? length == token.length : length <= token.length) &&
            memcmp(choices, token.start, length) == 0)
            return true;
        choices += length + (choices[length] == ' ');
    }
    return false;
}

bool sf_token_is(sf_token token, const char *choices)
{
    return matches(token, choices, true);
}

bool sf_token_starts(sf_token token, const char *prefixes)
{
    return matches(token, prefixes, false);
}

bool sf_same_token(sf_token a, sf_token b)
{
    return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

bool sf_has_token(const char *text, const char *choices)
{
    SF_EACH_TOKEN (token, text)
        if (sf_token_is(token, choices))
            return true;
    return false;
}
