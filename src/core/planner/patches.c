#include "core/planner/patches.h"

#include "core/problem/types.h"

void sf_add_windows(sf_draft *draft, sf_patch patch, bool whole_height)
{
    const sf_geometry *geometry = draft->job->geometry;
    SF_SET(draft, SF_WIDTH, patch.width);
    SF_SET(draft, SF_HEIGHT, patch.height);
    SF_SET(draft, SF_RESTARTS, patch.restarts);
    SF_SET(draft, SF_WHOLE_HEIGHT, whole_height && !sf_is_ranged(draft->job->problem));
    const bool crosses = sf_crosses_lines(geometry, patch);
    SF_SET(draft, SF_CROSSES_LINES, crosses);
    SF_SET(draft, SF_CROSSES_ONCE, crosses && geometry->reduced.axes[0].extent >= patch.height);
    SF_SET(draft, SF_STAYS_INSIDE, sf_stays_inside(draft->job->problem));
    SF_PASS(draft, pack_count, sf_pack_count(geometry, patch));
    SF_PASS(draft, patch_count, sf_patch_count(geometry, patch));
    SF_PASS(draft, packs_per_line, sf_divide_up(geometry->kept.axes[0].extent, patch.width));
    SF_PASS(draft, patches_per_line, sf_divide_up(geometry->reduced.axes[0].extent, patch.height));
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
    SF_PASS_FOR(draft, operand, first_safe, first);
    SF_PASS_FOR(draft, operand, safe_count, sf_max(last - first + 1, 0));
}

void sf_add_blocks(sf_draft *draft, int operand, sf_access access)
{
    const sf_operand *array = &draft->job->problem->operands[operand];
    if (access.unit != 0)
        add_safe_range(draft, operand, &access);
    const int size = sf_type(array->layout.type)->size;
    SF_INSTANTIATE(&draft->pass.spec, SF_FILE_PARTS_ELEMENTS_UNPACK, operand,
                   SF_WITH(SF_SIZE, size), SF_WITH(SF_WORD_BITS, 32));
    // clang-format off
    SF_INSTANTIATE(&draft->pass.spec, SF_FILE_PARTS_PATCHES_BLOCKS, operand,
                   SF_WITH(SF_WRITTEN, array->role == SF_OUTPUT),
                   SF_WITH(SF_SIZE, size),
                   SF_WITH(SF_ALIGNMENT, sf_type_alignment(array->layout.type)),
                   SF_WITH(SF_BLOCK_HEIGHT, access.block_height),
                   SF_WITH(SF_BLOCK_WIDTH, access.block_width),
                   SF_WITH(SF_BLOCK_STRIDE_DOWN, access.stride_down),
                   SF_WITH(SF_BLOCK_STRIDE_ACROSS, access.stride_across),
                   SF_WITH(SF_FIRST, access.first),
                   SF_WITH(SF_SPAN_SIZE, access.span_size),
                   SF_WITH(SF_UNIT, access.unit),
                   SF_WITH(SF_SHIFTS, access.shifts),
                   SF_WITH(SF_STITCHES, access.stitches));
    // clang-format on
}

void sf_add_patches(sf_draft *draft, sf_patch patch)
{
    const sf_problem *problem = draft->job->problem;
    for (int i = 0; i < problem->array_count; i++)
        if (sf_is_per_element(problem, &problem->operands[i]) &&
            problem->operands[i].role != SF_KEYS)
            sf_add_blocks(draft, i, sf_choose_access(draft->job, patch, i));
}
