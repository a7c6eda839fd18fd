#include "core/text/brackets.h"

#include <string.h>

#include "core/text/tokens.h"

/* Compilers stop at this depth too, and say so clearly. */
enum { DEEPEST = 256 };

static samefold_status blame(const char *text, const char *field, sf_token token, const char *fault)
{
    int line = 1;
    const char *start = text;
    for (const char *at = text; at < token.start; at++) {
        line += *at == '\n';
        start = *at == '\n' ? at + 1 : start;
    }
    return SF_FAIL(SAMEFOLD_ERROR_EXPRESSION, "error: %s:%d:%d: this '%.*s' %s", field, line,
                   (int)(token.start - start) + 1, (int)token.length, token.start, fault);
}

samefold_status sf_check_comments(const char *text, const char *field)
{
    SF_EACH_TOKEN (token, text)
        if (sf_token_is(token, "/*"))
            return blame(text, field, token, "is never closed");
    return SAMEFOLD_OK;
}

static bool is_pair(sf_token opening, sf_token closing)
{
    return strstr("() [] {}", (const char[]){*opening.start, *closing.start, '\0'});
}

samefold_status sf_check_brackets(const char *text, const char *field)
{
    sf_token open[DEEPEST];
    int depth = 0;
    SF_EACH_TOKEN (token, text) {
        if (sf_token_is(token, "( [ {")) {
            if (depth == DEEPEST)
                return SAMEFOLD_OK;
            open[depth++] = token;
        } else if (sf_token_is(token, ") ] }")) {
            if (depth == 0)
                return blame(text, field, token, "closes nothing");
            if (!is_pair(open[depth - 1], token))
                break;
            depth--;
        }
    }
    return depth > 0 ? blame(text, field, open[depth - 1], "is never closed") : SAMEFOLD_OK;
}
