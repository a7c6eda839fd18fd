/* The type and shape that a result's output needs. */

#include "core/base/structs.h"
#include "core/problem/grouping.h"
#include "core/problem/names.h"
#include "core/problem/operators.h"
#include "core/reader/steps.h"

static samefold_status find_type(const sf_problem *problem, const sf_result *result,
                                 samefold_output_info *info)
{
    const samefold_type value =
        result->value_type ? result->value_type : sf_natural_type(problem, result);
    if (result->op == SAMEFOLD_NO_OP) {
        info->type = result->custom_source ? SAMEFOLD_NO_TYPE : (int32_t)value;
        return SAMEFOLD_OK;
    }
    info->type = (int32_t)samefold_default_type(result->op, value);
    return sf_check_operator_takes(result->op, value);
}

static void find_shape(const sf_problem *problem, const sf_result *result,
                       samefold_output_info *info)
{
    if (problem->kind == SAMEFOLD_SELECT) {
        info->shape[info->rank++] = sf_element_count(problem->shape, problem->rank, problem->axes);
        return;
    }
    const bool grouped = problem->kind == SAMEFOLD_SEGMENTS || problem->kind == SAMEFOLD_KEYS;
    const uint32_t dropped =
        sf_is_folded(result) && problem->kind != SAMEFOLD_SCAN ? problem->axes : 0;
    info->bin_axis = grouped ? __builtin_ctz(problem->axes) : -1;
    for (int axis = 0; axis < problem->rank; axis++) {
        if (axis == info->bin_axis)
            info->shape[info->rank++] = problem->bin_count;
        else if (!(dropped & SAMEFOLD_AXIS(axis)))
            info->shape[info->rank++] = problem->shape[axis];
    }
}

samefold_status samefold_output_describe(const samefold_problem *problem, uint32_t result,
                                         samefold_output_info *info)
{
    sf_problem checked;
    samefold_problem copy;
    SF_TRY(sf_read_inputs(&checked, &copy, problem));
    SF_TRY(sf_read_bare_results(&checked, &copy));
    SF_TRY(sf_read_scalars(&checked, &copy));
    SF_TRY(sf_check_names(&checked));
    if (result >= copy.result_count)
        return SF_REFUSE("there is no result %u: the problem has %u", result, copy.result_count);

    const int offsets = sf_find_operand(&checked, SF_OFFSETS);
    checked.bin_count = checked.grouping ? checked.grouping->bin_count : -1;
    if (offsets >= 0)
        SF_TRY(sf_check_offsets(&checked, &checked.operands[offsets].layout));

    samefold_output_info ours = {.bin_axis = -1};
    SF_TRY(find_type(&checked, &checked.results[result], &ours));
    find_shape(&checked, &checked.results[result], &ours);
    return sf_struct_write(info, &ours, sizeof ours, SF_SIZE_THROUGH(samefold_output_info, shape),
                           "info");
}
