#include "steps.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "../words.h"
#include "names.h"

/* Whether the bracket that `text` starts with is closed by its last character. */
static bool is_bracketed(const char *text)
{
    int depth = 0;
    const char *next = text;
    do {
        depth += (*next == '(') - (*next == ')');
    } while (*next && *++next && depth > 0);
    return *text == '(' && depth == 0 && !*next;
}

/* Reads OP, mean:may-overflow, or quantile:Q with an optional :METHOD. */
static outcome parse_operator(cli_step *self, char *text)
{
    samefold_result *result = &self->result;
    char *colon = strchr(text, ':');
    if (colon)
        *colon = '\0';
    TRY(parse_op_name(trim(text), false, result));
    if (result->op == SAMEFOLD_TOP || result->op == SAMEFOLD_BOTTOM)
        return REFUSE("top and bottom cannot be steps");
    if (result->op == SAMEFOLD_MEAN && colon && strcmp(trim(colon + 1), "may-overflow") == 0) {
        result->flags |= SAMEFOLD_MAY_OVERFLOW;
        return DONE;
    }
    if (result->op != SAMEFOLD_QUANTILE)
        return colon ? REFUSE("only quantile takes a number, as in quantile:0.25[0](x), and only "
                              "mean a flag, as in mean:may-overflow[0](x)")
                     : DONE;

    char *end = NULL;
    self->quantile = colon ? strtod(colon + 1, &end) : 0;
    if (!end || end == colon + 1 || (*end && *end != ':'))
        return REFUSE("a step takes one quantile, as in quantile:0.25[0](x)");
    result->quantiles = &self->quantile;
    result->quantile_count = 1;
    return *end ? parse_method_name(end + 1, result) : DONE;
}

/* `bracket` is the one that follows the operator. */
static outcome parse_fold(cli_step *self, char *op, char *bracket, int64_t rank)
{
    samefold_result *result = &self->result;
    char *close = strchr(bracket, ']');
    char *value = close ? trim(close + 1) : NULL;
    if (!value || !is_bracketed(value))
        return REFUSE("a fold is written NAME=OP[AXES](EXPR), with nothing after it; give any "
                      "further arithmetic a --let of its own");
    *bracket = *close = value[strlen(value) - 1] = '\0';
    result->value = trim(value + 1);
    TRY(parse_operator(self, trim(op)));
    TRY(parse_axes("its axes", bracket + 1, rank, &result->axes));
    return result->axes ? DONE : REFUSE("list the axes to fold, as in %s[0,1]", op);
}

/* Whether the value starts as a call of an operator. One of min or max may be an expression. */
static bool lacks_axes(const char *value, size_t word_length, const char *next)
{
    for (samefold_op op = 1; samefold_op_name(op); op++)
        if (strlen(samefold_op_name(op)) == word_length &&
            strncmp(value, samefold_op_name(op), word_length) == 0)
            return *next == '(' &&
                   !((op == SAMEFOLD_MIN || op == SAMEFOLD_MAX) && strchr(next, ','));
    return false;
}

outcome step_parse(cli_step *self, const char *text, int64_t rank)
{
    self->result = (samefold_result){.struct_size = sizeof self->result};
    self->text = strdup(text);
    if (!self->text)
        return OUT_OF_MEMORY();
    char *equals = strchr(self->text, '=');
    if (!equals)
        return REFUSE("a step is written NAME=OP[AXES](EXPR) or NAME=EXPR");
    *equals = '\0';
    self->result.name = trim(self->text);

    char *value = trim(equals + 1);
    size_t length = 0;
    while (isalnum((unsigned char)value[length]) || value[length] == '_' || value[length] == '.')
        length++;
    char *next = value + length + strspn(value + length, " ");
    if (*next == ':')
        next += strcspn(next, "[");
    if (length > 0 && *next == '[')
        return parse_fold(self, value, next, rank);
    if (lacks_axes(value, length, next))
        return REFUSE("a fold needs its axes, as in %.*s[1]%s", (int)length, value, next);
    self->result.value = value;
    return DONE;
}

void step_close(cli_step *self)
{
    free(self->text);
    *self = (cli_step){0};
}
