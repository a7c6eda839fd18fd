/* Chooses the type of a folded expression whose inputs are all integers, and which was given no
 * value_type. Its default is the widest input's type, but C widens `x * x` and `x / 255.0`, and
 * converting them back would lose their values.
 *
 * Each choice gives the default's bits for values that the default holds. Where the operator or the
 * output leaves no room for other values, the kernel checks each one. */

#include "core/problem/mentions.h"
#include "core/problem/names.h"
#include "core/problem/operators.h"
#include "core/problem/reader.h"
#include "core/problem/types.h"

static bool fits_i64(samefold_type bound)
{
    return bound <= SAMEFOLD_I64;
}

/* Whether `type` holds every value of an expression that has this bound. */
static bool holds(samefold_type type, samefold_type bound)
{
    return bound == SAMEFOLD_BOOL || (fits_i64(bound) && (type == bound || type == SAMEFOLD_I64));
}

static void convert_with_check(sf_result *result, samefold_type type, samefold_type bound)
{
    result->value_type = type;
    if (!holds(type, bound))
        result->check = fits_i64(bound) ? SF_CHECK_RANGE : SF_CHECK_EXACT;
}

/* Whether a caller's operator declares its element as `value`, which converts it. */
static bool lifts_a_value(const char *source)
{
    SF_EACH_TOKEN(token, source)
    {
        if (!sf_token_is(token, "lift"))
            continue;
        sf_token type = sf_next_token(sf_next_token(token));
        if (sf_token_is(type, "const"))
            type = sf_next_token(type);
        if (sf_token_is(type, "value"))
            return true;
    }
    return false;
}

static void choose_for_operator(sf_result *result, samefold_type bound)
{
    const samefold_type usual = result->value_type, output = result->result_type;
    const samefold_type real = sf_is_double(output) ? SAMEFOLD_F64 : SAMEFOLD_F32;
    /* A real type that is also exact for the default's integers, if they have up to 32 bits. */
    const samefold_type roomy =
        bound == SAMEFOLD_F32 && sf_type(usual)->size <= 2 ? real : SAMEFOLD_F64;

    switch (sf_operator(result->op)->family) {
    case SF_TOTAL:
        if (output == SAMEFOLD_BOOL)
            break;
        if (fits_i64(bound) || sf_is_floating(output))
            result->value_type = fits_i64(bound) ? bound : real;
        else if (bound == SAMEFOLD_U64)
            result->value_type = bound;
        else
            convert_with_check(result, usual == SAMEFOLD_U64 ? usual : SAMEFOLD_I64, bound);
        break;
    case SF_AVERAGE:
        if (sf_type(usual)->size == 8) {
            result->value_type = fits_i64(bound) ? SAMEFOLD_I64 : real;
        } else {
            result->value_type = fits_i64(bound) ? bound : roomy;
            result->mixes_integers = bound != SAMEFOLD_I32;
        }
        break;
    case SF_MEASURE:
        result->value_type = fits_i64(bound) ? bound : real;
        break;
    case SF_ELEMENT:
        convert_with_check(result, usual, bound);
        break;
    case SF_POSITION:
        convert_with_check(result, bound <= SAMEFOLD_U64 ? bound : roomy, bound);
        break;
    default:
        result->value_type = SAMEFOLD_BOOL;
    }
}

void sf_settle_value_type(const sf_problem *problem, sf_result *result)
{
    const bool asks =
        (result->flags & SAMEFOLD_CHECK_VALUES) && !(result->flags & SAMEFOLD_POSITIONS);
    if (sf_is_floating(result->value_type) || !(result->default_value_type || asks))
        return;
    const samefold_type bound = sf_find_mentions(problem, result->value).widest;
    if (holds(result->value_type, bound))
        return;
    if (result->default_value_type && !result->custom_source) {
        choose_for_operator(result, bound);
    } else if (!result->value_as_given || lifts_a_value(result->custom_source)) {
        result->value_as_given = false;
        convert_with_check(result, result->value_type, bound);
    }
}

samefold_type sf_natural_type(const sf_problem *problem, const sf_result *result)
{
    const samefold_type widest = sf_widest_input(problem);
    const sf_mentions found = sf_find_mentions(problem, result->value);
    if (!widest)
        return found.widest;
    if (sf_is_floating(widest) || holds(widest, found.widest))
        return widest;
    const sf_family family = result->op ? sf_operator(result->op)->family : SF_ELEMENT;
    const bool stays_unsigned = family == SF_TOTAL && fits_i64(found.widest) && !found.negative;
    return stays_unsigned || (family != SF_TOTAL && family != SF_ELEMENT) ? widest : found.widest;
}
