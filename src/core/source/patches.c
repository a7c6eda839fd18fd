/* Gives a kernel the means to move whole patches. */

#include <stdio.h>

#include "core/problem/types.h"
#include "core/source/draft.h"

void sf_add_windows(sf_draft *draft, sf_patch patch, bool whole_height)
{
    const sf_geometry *geometry = draft->geometry;
    sf_define(draft, "SF_WIDTH", patch.width);
    sf_define(draft, "SF_HEIGHT", patch.height);
    sf_define(draft, "SF_RESTARTS", patch.restarts);
    sf_define(draft, "SF_WHOLE_HEIGHT", whole_height && !sf_is_ranged(draft->job->problem));
    const bool crosses = sf_crosses_lines(geometry, patch);
    sf_define(draft, "SF_CROSSES_LINES", crosses);
    sf_define(draft, "SF_CROSSES_ONCE",
              crosses && geometry->reduced.axes[0].extent >= patch.height);
    sf_define(draft, "SF_STAYS_INSIDE", sf_stays_inside(draft->job->problem));
    sf_argument(draft, "pack_count", sf_pack_count(geometry, patch));
    sf_argument(draft, "patch_count", sf_patch_count(geometry, patch));
    sf_divisor_argument(draft, "packs_per_line",
                        sf_divide_up(geometry->kept.axes[0].extent, patch.width));
    sf_divisor_argument(draft, "patches_per_line",
                        sf_divide_up(geometry->reduced.axes[0].extent, patch.height));
    sf_include(draft, "parts/patches/window.cl");
    sf_include(draft, "parts/patches/words.cl");
}

/* Passes the range of offsets at which a span's accesses, whatever its shift, stay in the array. */
static void add_safe_range(sf_draft *draft, int operand, const sf_access *access)
{
    const sf_layout *layout = &draft->job->problem->operands[operand].layout;
    const int64_t size = sf_type(layout->type)->size;
    const int64_t before = access->shifts ? access->unit - sf_type_alignment(layout->type) : 0;
    const int64_t after = sf_round_up(access->span_size + before, access->unit);
    const int64_t first = layout->begin / size + sf_divide_up(before, size);
    const int64_t last = layout->end / size - sf_divide_up(after, size);
    char field[48];
    snprintf(field, sizeof field, "sf_array%d_first_safe", operand);
    sf_argument(draft, field, first);
    snprintf(field, sizeof field, "sf_array%d_safe_count", operand);
    sf_argument(draft, field, sf_max(last - first + 1, 0));
}

void sf_add_blocks(sf_draft *draft, sf_patch patch, int operand)
{
    const sf_operand *array = &draft->job->problem->operands[operand];
    const sf_access access = sf_choose_access(draft->job, draft->geometry, patch, operand);
    if (access.unit != 0)
        add_safe_range(draft, operand, &access);
    sf_bind(draft, "SF_THIS", "sf_array%d", operand);
    sf_bind_number(draft, "SF_WRITTEN", array->role == SF_OUTPUT);
    sf_bind_number(draft, "SF_SIZE", sf_type(array->layout.type)->size);
    sf_bind_number(draft, "SF_ALIGNMENT", sf_type_alignment(array->layout.type));
    sf_bind_number(draft, "SF_BLOCK_HEIGHT", access.block_height);
    sf_bind_number(draft, "SF_BLOCK_WIDTH", access.block_width);
    sf_bind_number(draft, "SF_BLOCK_STEP_DOWN", access.step_down);
    sf_bind_number(draft, "SF_BLOCK_STEP_ACROSS", access.step_across);
    sf_bind_number(draft, "SF_FIRST", access.first);
    sf_bind_number(draft, "SF_SPAN_SIZE", access.span_size);
    sf_bind_number(draft, "SF_UNIT", access.unit);
    sf_bind_number(draft, "SF_SHIFTS", access.shifts);
    sf_include(draft, "parts/patches/blocks.cl");
    sf_unbind(draft);
}

void sf_add_patches(sf_draft *draft, sf_patch patch)
{
    const sf_problem *problem = draft->job->problem;
    for (int i = 0; i < problem->array_count; i++)
        if (sf_is_streamed(problem, &problem->operands[i]) && problem->operands[i].role != SF_KEYS)
            sf_add_blocks(draft, patch, i);
    sf_include(draft, "parts/patches/patch.cl");
}
