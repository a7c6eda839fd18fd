/* The bytes that a problem must move. */

#include "core/base/numbers.h"
#include "core/problem/layouts.h"
#include "core/problem/types.h"

enum { SECTOR = 32 };

uint64_t sf_layout_traffic(const sf_layout *layout)
{
    if (layout->end == 0)
        return 0;
    sf_stride strides[SAMEFOLD_MAX_RANK];
    const int count = sf_sort_strides(layout, strides);

    /* Axes that leave no whole sector untouched merge into one run; the rest repeat it. */
    int64_t run = sf_type(layout->type)->size, repeats = 1, grain = SECTOR;
    for (int i = 0; i < count; i++) {
        if (repeats == 1 && strides[i].bytes < run + SECTOR) {
            run += strides[i].bytes * (strides[i].extent - 1);
        } else {
            repeats *= strides[i].extent;
            grain = sf_min(grain, strides[i].bytes & -strides[i].bytes);
        }
    }
    if (repeats == 1)
        return (uint64_t)run;
    /* Runs start at each multiple of `grain` within a sector about equally often. */
    const int64_t touched = sf_round_up(run, grain) + SECTOR - grain;
    const int64_t span = layout->end - layout->begin;
    return (uint64_t)(repeats > span / touched ? span : repeats * touched);
}

void sf_problem_traffic(const sf_problem *problem, uint64_t *read, uint64_t *written)
{
    *read = *written = 0;
    for (int i = 0; i < problem->array_count; i++) {
        const sf_operand *operand = &problem->operands[i];
        *(sf_is_written(operand->role) ? written : read) += sf_layout_traffic(&operand->layout);
    }
}
