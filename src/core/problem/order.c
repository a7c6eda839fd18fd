/* The order of a problem's axes. */

#include "core/base/numbers.h"
#include "core/problem/problem.h"

int sf_order_axes(const sf_problem *problem, uint32_t chosen, bool column_major,
                  const int64_t *strides, int *axes)
{
    int count = 0;
    for (int i = 0; i < problem->rank; i++) {
        const int axis = column_major ? problem->rank - 1 - i : i;
        if (!(chosen & SAMEFOLD_AXIS(axis)))
            continue;
        int at = count++;
        for (; strides && at > 0 && sf_abs(strides[axes[at - 1]]) < sf_abs(strides[axis]); at--)
            axes[at] = axes[at - 1];
        axes[at] = axis;
    }
    return count;
}

int sf_folded_axes(const sf_problem *problem, int *axes)
{
    const sf_operand *first = &problem->operands[0];
    const int64_t *strides = problem->ordering_strides ? problem->ordering_strides
                             : first->role == SF_INPUT ? first->strides
                                                       : NULL;
    return sf_order_axes(problem, problem->axes, problem->order == SAMEFOLD_COLUMN_MAJOR,
                         problem->order == SAMEFOLD_MEMORY_ORDER ? strides : NULL, axes);
}
