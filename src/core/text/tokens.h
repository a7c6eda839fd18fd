/* Splits the caller's C text into tokens. It accepts any bytes: the compiler is the judge. */
#ifndef SF_TOKENS_H
#define SF_TOKENS_H

#include <stdbool.h>
#include <stddef.h>

typedef enum sf_token_kind {
    SF_END_OF_TEXT,
    SF_WORD,    /* An identifier or a keyword. */
    SF_NUMERAL, /* With its suffix. */
    SF_QUOTED,  /* A character or a string. */
    SF_MARK     /* An operator, a bracket or any other character. */
} sf_token_kind;

typedef struct sf_token {
    sf_token_kind kind;
    const char *start;
    size_t length;
} sf_token;

bool sf_is_word_character(char character);

/* The first token of `text`, past any space and comments. NULL is an empty text. */
sf_token sf_first_token(const char *text);

static inline sf_token sf_next_token(sf_token token)
{
    return sf_first_token(token.start + token.length);
}

#define SF_EACH_TOKEN(token, text)                                                                 \
    for (sf_token token = sf_first_token(text); (token).kind != SF_END_OF_TEXT;                    \
         (token) = sf_next_token(token))

/* Whether the token is one of `choices`, which are separated by single spaces. */
bool sf_token_is(sf_token token, const char *choices);

/* Whether the token starts with one of `prefixes`, which are separated likewise. */
bool sf_token_starts(sf_token token, const char *prefixes);

bool sf_same_token(sf_token a, sf_token b);

bool sf_has_token(const char *text, const char *choices);

#endif
