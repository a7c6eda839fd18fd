/* Finds what each step of a chain uses, and so its shape. */

#include "core/problem/chain.h"
#include "core/problem/names.h"
#include "core/reader/steps.h"
#include "core/text/declarations.h"
#include "core/text/macros.h"

enum { MOST_MACROS = 256 };

/* What a chain's texts can name besides its operands. */
typedef struct definitions {
    int macro_count;
    sf_macro macros[MOST_MACROS]; /* The source's. A name may have several, under #if. */
    sf_declarations variables;    /* The body's. */
} definitions;

/* What some texts name, directly or through macros. */
typedef struct usage {
    const sf_problem *problem;
    const definitions *defined;
    bool expanded[MOST_MACROS];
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
        found->needs_body |= found->defined->variables.incomplete ||
                             sf_find_declaration(&found->defined->variables, word);
}

/* `within` is the macro whose text this is, or NULL. Each macro is entered once. */
// NOLINTNEXTLINE(misc-no-recursion)
static void note_text(usage *found, const char *text, const sf_macro *within)
{
    bool is_member = false;
    SF_EACH_TOKEN (token, text) {
        if (within && token.start >= within->end)
            break;
        const bool is_name =
            token.kind == SF_WORD && !is_member && !(within && sf_is_parameter(within, token));
        is_member = sf_token_is(token, ". ->");
        if (!is_name)
            continue;
        note_word(found, token);
        for (int i = 0; i < found->defined->macro_count; i++) {
            const sf_macro *macro = &found->defined->macros[i];
            if (!found->expanded[i] && sf_same_token(macro->name, token)) {
                found->expanded[i] = true;
                note_text(found, macro->text, macro);
            }
        }
    }
}

/* A variable with an array's name would pass for a use of that array, and widen its step. */
static samefold_status refuse_hiding(const sf_problem *problem, const char *text, const char *what)
{
    sf_declarations locals;
    sf_clear_declarations(&locals);
    sf_add_declarations(&locals, text, false);
    for (int i = 0; i < locals.count; i++) {
        const sf_operand *hidden = sf_operand_named(problem, locals.list[i].name);
        if (hidden && hidden->role != SF_TABLE && hidden->role != SF_SCALAR)
            return SF_REFUSE(
                "%s declares a variable \"%s\", which in a chain may not hide an input or a result",
                what, hidden->name);
    }
    return SAMEFOLD_OK;
}

static samefold_status find_definitions(const sf_problem *problem, definitions *found)
{
    sf_clear_declarations(&found->variables);
    sf_add_declarations(&found->variables, problem->body, true);
    found->macro_count = 0;
    for (sf_macro macro = {.end = problem->source}; sf_find_macro(macro.end, &macro);) {
        if (found->macro_count == MOST_MACROS)
            return SF_FAIL(SAMEFOLD_ERROR_UNSUPPORTED,
                           "the source defines more macros than a chain's limit of %d",
                           MOST_MACROS);
        found->macros[found->macro_count++] = macro;
    }
    return refuse_hiding(problem, problem->body, "the body");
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

/* Applies a mask, unless it varies along an axis that has been folded away on the way to this step.
 */
static bool add_mask(sf_result *result, const usage *mask)
{
    sf_result masked = *result;
    add_usage(&masked, mask);
    masked.step.spans &= result->step.spans | sf_long_axes(mask->problem);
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
    const bool returns = sf_returns(result->value);
    if (returns)
        SF_TRY(
            refuse_hiding(problem, result->value, sf_field_name("the value", result->number).text));
    usage found = *none;
    if (!result->value && problem->operands[0].role == SF_INPUT)
        found.arrays = 1;
    note_text(&found, result->value, NULL);
    result->step.runs_body = found.needs_body && !returns;
    if (result->step.runs_body)
        note_text(&found, problem->body, NULL);
    const sf_operand *undefined = first_undefined(&found, result);
    if (undefined)
        return SF_REFUSE("result %d uses \"%s\" before it is defined, as result %d%s",
                         result->number, undefined->name, undefined->number,
                         result->step.runs_body
                             ? "; a result that uses the body uses all that the body names"
                             : "");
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
    definitions defined;
    SF_TRY(find_definitions(problem, &defined));
    const usage none = {.problem = problem, .defined = &defined};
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
