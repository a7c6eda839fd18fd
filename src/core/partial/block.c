/* From a block of a reduction to its partial. */
#include "core/partial/block.h"

#include <inttypes.h>

#include "core/base/structs.h"
#include "core/problem/layouts.h"
#include "core/problem/subtrees.h"
#include "core/reader/reader.h"
#include "core/runtime/api/compute.h"
#include "core/runtime/part.h"

/* A layout forgets the stride of an axis shorter than 2, which a thin block's split axis is. So
 * memory order has to go back to the caller's strides. */
static int find_split_axis(const sf_problem *problem, const samefold_problem *given)
{
    if (problem->order == SAMEFOLD_COLUMN_MAJOR)
        return sf_floor_log2(problem->axes);
    int slowest = __builtin_ctz(problem->axes);
    if (problem->order == SAMEFOLD_ROW_MAJOR || given->input_count == 0)
        return slowest;

    const samefold_array *input = given->inputs[0];
    const int missing = problem->rank - input->rank;
    uint64_t greatest = 0;
    for (int axis = missing; axis < problem->rank; axis++) {
        const int64_t extent = input->shape[axis - missing];
        const int64_t stride = input->strides ? input->strides[axis - missing] : 1;
        const uint64_t distance = stride < 0 ? -(uint64_t)stride : (uint64_t)stride;
        if ((problem->axes & SAMEFOLD_AXIS(axis)) && extent == problem->shape[axis] &&
            distance > greatest) {
            greatest = distance;
            slowest = axis;
        }
    }
    return slowest;
}

samefold_status sf_block_read(sf_block *block, const samefold_problem *given)
{
    sf_problem *problem = &block->problem;
    SF_TRY(sf_problem_read_block(problem, given));
    if (problem->kind != SAMEFOLD_REDUCE)
        return SF_FAIL(SAMEFOLD_ERROR_UNSUPPORTED,
                       "only a problem of kind SAMEFOLD_REDUCE has partial results");
    if (problem->is_chain)
        return SF_REFUSE("a chain has no partial result, since its later steps need the whole of "
                         "the earlier ones; compute its steps in turn");
    for (int i = 0; i < problem->result_count; i++)
        if (!sf_is_folded(&problem->results[i]))
            return SF_REFUSE("result %d is a map, which has no partial result", i);
    if (problem->axes == 0)
        return SF_REFUSE("a partial result needs at least one reduced axis to split");
    block->split_axis = find_split_axis(problem, given);
    return sf_header_make(&block->header, problem, block->split_axis);
}

samefold_status samefold_partial_extent(const samefold_problem *problem, int64_t *extent)
{
    if (!extent)
        return SF_REFUSE("extent is NULL");
    sf_block block;
    SF_TRY(sf_block_read(&block, problem));
    *extent = block.problem.shape[block.split_axis];
    return SAMEFOLD_OK;
}

samefold_status samefold_partial_shape(const samefold_problem *problem, int32_t *rank,
                                       int64_t shape[SAMEFOLD_MAX_RANK], int32_t *split_axis)
{
    if (!rank || !shape || !split_axis)
        return SF_REFUSE("rank, shape or split_axis is NULL");
    sf_block block;
    SF_TRY(sf_block_read(&block, problem));
    *rank = block.problem.rank;
    for (int axis = 0; axis < block.problem.rank; axis++)
        shape[axis] = block.problem.shape[axis];
    *split_axis = block.split_axis;
    return SAMEFOLD_OK;
}

/* Fills in the positions of the header and of the problem's part. */
static samefold_status place_block(sf_block *block, const samefold_block *place)
{
    sf_problem *problem = &block->problem;
    const int64_t own = problem->shape[block->split_axis];
    if (place->flags != 0)
        return SF_REFUSE("the block has unknown flags, 0x%" PRIx32, place->flags);
    if (place->origin < 0 || place->origin > SF_LARGEST_SIZE)
        return SF_REFUSE("the block's origin, %" PRId64 ", is out of range", place->origin);
    const int64_t extent = place->extent != 0 ? place->extent : place->origin + own;
    if (extent < place->origin + own)
        return SF_REFUSE("the block runs from %" PRId64 " to %" PRId64
                         " along axis %d, but the whole's extent is %" PRId64,
                         place->origin, place->origin + own, block->split_axis, extent);
    const int64_t inner = sf_element_count(problem->shape, problem->rank,
                                           problem->axes & ~SAMEFOLD_AXIS(block->split_axis));
    if (extent > SF_LARGEST_SIZE / sf_max(inner, 1))
        return SF_REFUSE("the size of the whole reduction overflows");

    const int64_t first = place->origin * inner;
    const int64_t last = first + own * inner;
    const int64_t begin = place->range ? place->range[0] : first;
    const int64_t end = place->range ? place->range[1] : last;
    if (begin < first || begin > end || end > last)
        return SF_REFUSE("the range [%" PRId64 ", %" PRId64
                         ") is not inside the block, which holds "
                         "positions [%" PRId64 ", %" PRId64 ")",
                         begin, end, first, last);
    block->header.position_count = extent * inner;
    block->header.begin = begin;
    block->header.end = end;
    problem->part = (sf_part){.goal = SF_FOLD_TO_NODES,
                              .cropped = true,
                              .first_position = first,
                              .range_count = 1,
                              .bounds = {begin, end}};
    problem->part.origins[block->split_axis] = place->origin;
    return sf_check_position_count(problem, block->header.position_count);
}

static samefold_status fill(samefold_context *context, sf_block *block, void *stream,
                            const samefold_partial *partial)
{
    const int count = sf_subtree_count(block->header.begin, block->header.end);
    if (count > 0) {
        sf_hide_results(&block->problem);
        SF_TRY(
            sf_set_nodes(&block->problem, count, (sf_place){.data = sf_partial_records(partial)}));
        SF_TRY(sf_compute(context, &block->problem, stream));
    }
    sf_partial_seal(partial);
    return SAMEFOLD_OK;
}

samefold_status samefold_partial_compute(samefold_context *context, const samefold_problem *problem,
                                         const samefold_block *block, void *stream,
                                         samefold_partial *partial)
{
    if (!partial)
        return SF_REFUSE("partial is NULL");
    *partial = (samefold_partial){0};
    if (!context)
        return SF_REFUSE("context is NULL");
    samefold_block place = {0};
    if (block)
        SF_TRY(sf_struct_read(&place, sizeof place, SF_SIZE_THROUGH(samefold_block, range), block,
                              "the block"));
    sf_block ours;
    SF_TRY(sf_block_read(&ours, problem));
    SF_TRY(place_block(&ours, &place));
    SF_TRY(sf_partial_allocate(partial, &ours.header));
    const samefold_status status = fill(context, &ours, stream, partial);
    if (status != SAMEFOLD_OK)
        samefold_partial_free(partial);
    return status;
}
