#include "core/text/tokens.h"

#include <string.h>

/* Every call reads its problem's texts several times, and tokens are too short for the string
 * functions to pay. So the common cases here are plain loops. */

static bool is_among(char character, const char *characters)
{
    return character != '\0' && strchr(characters, character);
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

bool sf_is_word_character(char character)
{
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           character == '_' || is_digit(character);
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (sf_is_word_character(text[length]))
        length++;
    return length;
}

/* A comment that is never closed is not skipped, so its opening becomes a token. */
static const char *skip_space(const char *text)
{
    for (;;) {
        while (*text == ' ' || (*text >= '\t' && *text <= '\r'))
            text++;
        const char *close = text[0] == '/' && text[1] == '*' ? strstr(text + 2, "*/") : NULL;
        if (close)
            text = close + 2;
        else if (text[0] == '/' && text[1] == '/')
            text += strcspn(text, "\n");
        else
            return text;
    }
}

static size_t numeral_length(const char *text)
{
    size_t length = 1;
    while (sf_is_word_character(text[length]) || text[length] == '.' ||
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
    if (text[1] == ' ' || sf_is_word_character(text[1]))
        return 1;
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
    if (is_digit(text[text[0] == '.']))
        return (sf_token){SF_NUMERAL, text, numeral_length(text)};
    if (sf_is_word_character(*text))
        return (sf_token){SF_WORD, text, word_length(text)};
    if (*text == '\'' || *text == '"')
        return (sf_token){SF_QUOTED, text, quoted_length(text)};
    return (sf_token){SF_MARK, text, mark_length(text)};
}

static bool matches(sf_token token, const char *choices, bool whole)
{
    while (*choices) {
        size_t same = 0;
        while (same < token.length && choices[same] == token.start[same] && choices[same] != ' ')
            same++;
        choices += same;
        if ((*choices == ' ' || !*choices) && (same == token.length || !whole))
            return true;
        while (*choices && *choices++ != ' ')
            continue;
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
