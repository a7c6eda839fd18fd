/* Finds what each step of a chain uses, and so its shape. */

#include "core/problem/names.h"
#include "core/reader/steps.h"
#include "core/text/declarations.h"

/* What some texts name, directly or through the caller's macros. */
typedef struct usage {
    const sf_problem *problem;
    const sf_declarations *macros, *variables; /* The source's, and the body's. */
    bool expanded[SF_MAX_DECLARATIONS];
    uint64_t arrays;
    uint32_t index_axes;
    bool needs_body;
} usage;

static void note_word(usage *found, sf_token word)
{
    const sf_problem *problem = found->problem;
    const sf_operand *operand = sf_operand_named(problem, word);
    const long axis = sf_index_axis(word);
    if (operand && operand->role != SF_TABLE && operand->role != SF_SCALAR)
        found->arrays |= UINT64_C(1) << (operand - problem->operands);
    else if (axis >= 0 && axis < problem->rank)
        found->index_axes |= SAMEFOLD_AXIS(axis);
    else if (!operand)
        found->needs_body |=
            found->variables->incomplete || sf_find_declaration(found->variables, word);
}

/* It reads to `end`, or with NULL to the text's. Each macro is entered once. */
// NOLINTNEXTLINE(misc-no-recursion)
static void note_text(usage *found, const char *text, const char *end)
{
    bool is_member = false;
    SF_EACH_TOKEN (token, text) {
        if (end && token.start >= end)
            break;
        if (token.kind == SF_WORD && !is_member) {
            note_word(found, token);
            const sf_declaration *macro = sf_find_declaration(found->macros, token);
            if (macro && macro->macro_end && !found->expanded[macro - found->macros->list]) {
                found->expanded[macro - found->macros->list] = true;
                note_text(found, macro->name.start + macro->name.length, macro->macro_end);
            }
        }
        is_member = sf_token_is(token, ". ->");
    }
}

/* The axes along which an array has the iteration shape's extent. */
static uint32_t axes_spanned_by(const sf_problem *problem, const sf_operand *array)
{
    if (!sf_is_input_or_mask(array))
        return sf_result_spans(&problem->results[array->number]);
    const int missing = problem->rank - array->layout.rank;
    uint32_t spans = 0;
    for (int axis = missing; axis < problem->rank; axis++)
        if (array->layout.shape[axis - missing] == problem->shape[axis])
            spans |= SAMEFOLD_AXIS(axis);
    return spans;
}

static void add_usage(sf_result *result, const usage *found)
{
    const sf_problem *problem = found->problem;
    result->step.reads |= found->arrays;
    result->step.index_axes |= found->index_axes;
    result->step.spans |= found->index_axes;
    for (int i = 0; i < problem->array_count; i++) {
        const sf_operand *array = &problem->operands[i];
        if (!(found->arrays >> i & 1))
            continue;
        result->step.spans |= axes_spanned_by(problem, array);
        if (!sf_is_input_or_mask(array))
            result->folded_axes |= problem->results[array->number].folded_axes;
    }
}

/* Applies a mask, unless it runs along an axis that has been folded away on the way to this step.
 */
static bool add_mask(sf_result *result, const usage *mask)
{
    sf_result masked = *result;
    add_usage(&masked, mask);
    if (masked.step.spans & ~result->step.spans & result->folded_axes)
        return false;
    *result = masked;
    return true;
}

/* The first of the arrays that is this result or a later one, or NULL. */
static const sf_operand *first_undefined(const usage *found, const sf_result *result)
{
    const uint64_t later = found->arrays >> result->output;
    return later ? &found->problem->operands[result->output + __builtin_ctzll(later)] : NULL;
}

static samefold_status link(sf_result *result, const usage *none, const usage *mask,
                            const usage *where)
{
    const sf_problem *problem = none->problem;
    usage found = *none;
    if (!result->value && problem->operands[0].role == SF_INPUT)
        found.arrays = 1;
    note_text(&found, result->value, NULL);
    result->step.runs_body = found.needs_body && !sf_returns(result->value);
    if (result->step.runs_body)
        note_text(&found, problem->body, NULL);
    const sf_operand *undefined = first_undefined(&found, result);
    if (undefined)
        return SF_REFUSE("result %d uses \"%s\" before it is defined, as result %d", result->number,
                         undefined->name, undefined->number);
    add_usage(result, &found);

    /* Either mask can widen the step, so that the other fits. */
    for (int turn = 0; turn < 2; turn++) {
        add_mask(result, mask);
        result->step.filtered =
            problem->where && !first_undefined(where, result) && add_mask(result, where);
    }
    result->folded_axes |= result->step.axes;
    return SAMEFOLD_OK;
}

samefold_status sf_link_steps(sf_problem *problem)
{
    sf_declarations macros, variables;
    sf_clear_declarations(&macros);
    sf_clear_declarations(&variables);
    sf_add_declarations(&macros, problem->source, true);
    sf_add_declarations(&variables, problem->body, true);
    const usage none = {.problem = problem, .macros = &macros, .variables = &variables};
    usage mask = none, where = none;
    const int mask_operand = sf_find_operand(problem, SF_MASK);
    mask.arrays = mask_operand < 0 ? 0 : UINT64_C(1) << mask_operand;
    note_text(&where, problem->where, NULL);

    bool filters = false;
    for (int i = 0; i < problem->result_count; i++) {
        SF_TRY(link(&problem->results[i], &none, &mask, &where));
        filters |= problem->results[i].step.filtered;
    }
    if (filters || !problem->where)
        return SAMEFOLD_OK;
    const sf_operand *undefined =
        first_undefined(&where, &problem->results[problem->result_count - 1]);
    return undefined ? SF_REFUSE("`where` uses \"%s\", so it applies only to later results, and "
                                 "there are none",
                                 undefined->name)
                     : SF_REFUSE("`where` applies to no result: those after the names that it uses "
                                 "have lost an axis that it runs along");
}
