/* Checks a problem's results: their operators, axes and types. */

#include <inttypes.h>
#include <string.h>

#include "core/base/structs.h"
#include "core/problem/names.h"
#include "core/problem/operators.h"
#include "core/problem/types.h"
#include "core/reader/steps.h"

static samefold_status read_operator(sf_result *result, const samefold_result *given, int number)
{
    if (given->op != SAMEFOLD_NO_OP && !sf_is_operator(given->op))
        return SF_REFUSE("the operator of result %d, %d, is not a samefold_op", number, given->op);
    result->op = (samefold_op)given->op;
    if (!given->custom)
        return SAMEFOLD_OK;
    if (given->op != SAMEFOLD_NO_OP)
        return SF_REFUSE("result %d has both a built-in and a custom operator", number);

    samefold_operator custom;
    SF_TRY(sf_struct_read(&custom, sizeof custom, SF_SIZE_THROUGH(samefold_operator, source),
                          given->custom, "the custom operator"));
    if (!custom.source || custom.state_size == 0)
        return SF_REFUSE("the operator of result %d needs its source and its state_size", number);
    if (custom.state_size > SAMEFOLD_MAX_STATE_SIZE)
        return SF_FAIL(SAMEFOLD_ERROR_UNSUPPORTED,
                       "the operator of result %d has a state of %u bytes; the limit is %d", number,
                       custom.state_size, SAMEFOLD_MAX_STATE_SIZE);
    result->custom_source = custom.source;
    result->custom_state_size = (int)custom.state_size;
    return SAMEFOLD_OK;
}

/* Whether the operator and the flags suit the problem's kind. */
static samefold_status check_use(const sf_problem *problem, const sf_result *result, int number)
{
    const bool folded = sf_is_folded(result), selects = problem->kind == SAMEFOLD_SELECT;
    const sf_operator_info *op = result->op != SAMEFOLD_NO_OP ? sf_operator(result->op) : NULL;
    if (selects && folded)
        return SF_REFUSE("result %d has an operator, but a selection folds nothing", number);
    if (!folded && !selects && problem->kind != SAMEFOLD_REDUCE)
        return SF_REFUSE("result %d needs an operator", number);
    if (problem->kind == SAMEFOLD_SCAN && op && !(op->traits & SF_SCANS))
        return SF_FAIL(SAMEFOLD_ERROR_UNSUPPORTED,
                       "there is no scan of %s: use sum, prod, min, max, logsumexp or your own",
                       op->name);
    if (!folded && result->finish)
        return SF_REFUSE("result %d has a finish expression but no operator", number);
    if (result->ddof != 0 && result->op != SAMEFOLD_VAR && result->op != SAMEFOLD_STD)
        return SF_REFUSE("result %d has a ddof, which only var and std take", number);

    uint32_t allowed = selects ? SAMEFOLD_POSITIONS : 0;
    if (folded)
        allowed = SAMEFOLD_SKIP_NAN |
                  (problem->kind == SAMEFOLD_SCAN ? SAMEFOLD_EXCLUSIVE : SAMEFOLD_ACCUMULATE);
    allowed |= SAMEFOLD_CHECK_VALUES;
    if (result->flags & ~allowed)
        return SF_REFUSE("result %d has flags, 0x%x, that do not apply to it", number,
                         result->flags & ~allowed);
    if ((result->flags & SAMEFOLD_ACCUMULATE) && op && op->combiner == SAMEFOLD_NO_OP)
        return SF_REFUSE("%s cannot accumulate: two of its results do not make a third", op->name);
    return SAMEFOLD_OK;
}

static samefold_status read_axes(sf_problem *problem, uint32_t axes, int number)
{
    const uint32_t all = SAMEFOLD_AXIS(problem->rank) - 1;
    if (axes == SAMEFOLD_ALL_AXES)
        axes = all;
    if (axes & ~all)
        return SF_REFUSE("axis %d is out of range for rank %d", __builtin_ctz(axes & ~all),
                         problem->rank);
    if (problem->kind == SAMEFOLD_SELECT) {
        problem->axes = all;
        return axes == 0 || axes == all ? SAMEFOLD_OK : SF_REFUSE("a selection runs over all axes");
    }
    if (!sf_is_folded(&problem->results[number]))
        return axes == 0 ? SAMEFOLD_OK : SF_REFUSE("result %d has axes but no operator", number);

    for (int other = 0; other < number; other++)
        if (sf_is_folded(&problem->results[other]) && axes != problem->axes)
            return SF_FAIL(SAMEFOLD_ERROR_UNSUPPORTED,
                           "results %d and %d fold different axes; make them separate problems",
                           other, number);
    if (axes == 0 && (problem->kind == SAMEFOLD_SEGMENTS || problem->kind == SAMEFOLD_KEYS))
        return SF_REFUSE("result %d needs the axes that its segments or keys cover", number);
    problem->axes = axes;
    return SAMEFOLD_OK;
}

static int input_count(const sf_problem *problem)
{
    int count = 0;
    while (count < problem->operand_count && problem->operands[count].role == SF_INPUT)
        count++;
    return count;
}

/* Sets the value, and its type unless that is an expression's default. */
static samefold_status read_value(const sf_problem *problem, sf_result *result,
                                  const samefold_result *given, int number)
{
    result->value = given->value;
    result->value_operand = -1;
    if (result->flags & SAMEFOLD_POSITIONS) {
        result->value = "sf_position";
        result->value_type = SAMEFOLD_I64;
        return given->value ? SF_REFUSE("result %d has a value, but keeps positions", number)
                            : SAMEFOLD_OK;
    }
    if (given->value_type != SAMEFOLD_NO_TYPE && !sf_is_type(given->value_type))
        return SF_REFUSE("the value_type of result %d, %d, is not a samefold_type", number,
                         given->value_type);

    samefold_type own = SAMEFOLD_NO_TYPE;
    for (int i = 0; i < input_count(problem) && result->value_operand < 0; i++) {
        const char *name = problem->operands[i].name;
        if (!given->value || (name && strcmp(name, given->value) == 0)) {
            result->value = name;
            result->value_operand = i;
            own = problem->operands[i].layout.type;
        }
    }
    if (!given->value && !own) {
        result->value = "true";
        own = SAMEFOLD_BOOL;
    }
    result->value_type = given->value_type ? (samefold_type)given->value_type : own;
    result->value_as_given = result->custom_source && !result->value_type &&
                             !(result->flags & SAMEFOLD_SKIP_NAN) && !sf_returns(given->value);
    if (own && sf_type(own)->kind == SF_COMPLEX && sf_type(result->value_type)->kind != SF_COMPLEX)
        return SF_REFUSE("result %d takes a complex input as %s; choose a part, as in %s.re",
                         number, sf_type(result->value_type)->name, result->value);
    return SAMEFOLD_OK;
}

/* values.c may yet widen it. */
static void give_default_type(const sf_problem *problem, sf_result *result)
{
    const samefold_type output = problem->operands[result->output].layout.type;
    result->value_type = output;
    if (!sf_is_folded(result))
        return;
    const samefold_type widest = input_count(problem) > 0 ? sf_widest_input(problem) : output;
    /* The min or max of an expression has whatever type its output has. */
    const bool picks = result->op != SAMEFOLD_NO_OP &&
                       sf_operator(result->op)->family == SF_ELEMENT && !result->finish &&
                       sf_type(widest)->kind != SF_COMPLEX && sf_type(output)->kind != SF_COMPLEX;
    result->default_value_type = widest;
    result->value_type = picks ? output : widest;
}

static samefold_status check_positions(int64_t count, samefold_type type, int number)
{
    const sf_type_info *info = sf_type(type);
    if (info->kind != SF_INTEGER)
        return SF_REFUSE("output %d is %s, but indices need an integer type", number, info->name);
    if (info->size < 8 && count > INT64_C(1) << (8 * info->size - info->is_signed))
        return SF_REFUSE("output %d is %s, a type too narrow for indices up to %" PRId64, number,
                         info->name, count - 1);
    return SAMEFOLD_OK;
}

static samefold_status check_types(const sf_problem *problem, sf_result *result, int number)
{
    const samefold_type output = problem->operands[result->output].layout.type;
    const sf_type_info *value = sf_type(result->value_type);
    result->result_type = output;
    if (result->flags & SAMEFOLD_POSITIONS)
        return SAMEFOLD_OK;
    if (!sf_is_folded(result) && value->kind == SF_COMPLEX && sf_type(output)->kind != SF_COMPLEX)
        return SF_REFUSE("output %d is %s, but a %s value needs a complex type", number,
                         sf_type(output)->name, value->name);
    if (result->op == SAMEFOLD_NO_OP)
        return SAMEFOLD_OK;

    const sf_operator_info *op = sf_operator(result->op);
    const samefold_type usual = samefold_default_type(result->op, result->value_type);
    SF_TRY(sf_check_operator_takes(result->op, result->value_type));
    const char *requirement = sf_output_requirement(result->op, result->value_type, output);
    if (requirement && (!result->finish || (result->flags & SAMEFOLD_ACCUMULATE)))
        return SF_REFUSE("output %d has type %s, but %s of %s needs %s", number,
                         sf_type(output)->name, op->name, value->name, requirement);
    /* A finish expression that gives a bool asks about the total; it does not want `any`. */
    if (requirement || (result->finish && output == SAMEFOLD_BOOL))
        result->result_type = usual;
    return SAMEFOLD_OK;
}

samefold_status sf_check_position_count(const sf_problem *problem, int64_t count)
{
    for (int number = 0; number < problem->result_count; number++) {
        const sf_result *result = &problem->results[number];
        const sf_operator_info *op = result->op != SAMEFOLD_NO_OP ? sf_operator(result->op) : NULL;
        if (op && (op->traits & SF_NEEDS_ELEMENT) && problem->kind == SAMEFOLD_REDUCE && count == 0)
            return SF_REFUSE("%s over an empty axis, of length 0, has no result", op->name);
        if ((result->flags & SAMEFOLD_POSITIONS) ||
            (op && op->family == SF_POSITION && !result->finish))
            SF_TRY(check_positions(count, problem->operands[result->output].layout.type, number));
    }
    return SAMEFOLD_OK;
}

static samefold_status read_result(sf_problem *problem, const samefold_result *pointer, int number,
                                   bool with_output)
{
    samefold_result given;
    SF_TRY(sf_struct_read(&given, sizeof given, SF_SIZE_THROUGH(samefold_result, output), pointer,
                          "a result"));
    sf_result *result = &problem->results[number];
    *result = (sf_result){.flags = given.flags,
                          .ddof = given.ddof,
                          .finish = given.finish,
                          .output = problem->operand_count};
    if (with_output)
        SF_TRY(sf_add_operand(problem, SF_OUTPUT, number, given.output));
    SF_TRY(read_operator(result, &given, number));
    SF_TRY(check_use(problem, result, number));
    SF_TRY(read_axes(problem, given.axes, number));
    SF_TRY(read_value(problem, result, &given, number));
    if (!with_output)
        return SAMEFOLD_OK;
    if (!result->value_type)
        give_default_type(problem, result);
    return check_types(problem, result, number);
}

static samefold_status read_results(sf_problem *problem, const samefold_problem *given,
                                    bool with_outputs)
{
    if (given->result_count == 0 || !given->results)
        return SF_REFUSE("the problem has no results");
    if (given->result_count > SAMEFOLD_MAX_RESULTS)
        return SF_FAIL(SAMEFOLD_ERROR_UNSUPPORTED, "the problem has %u results; the limit is %d",
                       given->result_count, SAMEFOLD_MAX_RESULTS);
    problem->result_count = (int)given->result_count;
    for (int number = 0; number < problem->result_count; number++)
        SF_TRY(read_result(problem, given->results[number], number, with_outputs));
    return SAMEFOLD_OK;
}

samefold_status sf_read_results(sf_problem *problem, const samefold_problem *given)
{
    return read_results(problem, given, true);
}

samefold_status sf_read_bare_results(sf_problem *problem, const samefold_problem *given)
{
    return read_results(problem, given, false);
}
