#include "core/runtime/streaming/lane.h"

#include "core/base/numbers.h"
#include "core/partial/part.h"

/* Copying a view's gaps would break the bound on staging memory. A device that works in place
 * copies only an output's, and minds an input's only if they take it past the largest buffer. */
static bool needs_packing(const samefold_context *context, const sf_operand *operand)
{
    const sf_layout *layout = &operand->layout;
    return operand->role != SF_TABLE && sf_is_on_host(operand, &operand->place) &&
           sf_has_gaps(layout) &&
           (!context->description.wraps_host || sf_is_written(operand->role) ||
            layout->end - layout->begin > context->capabilities.largest_buffer / 2);
}

static void release_packing(sf_lane *lane)
{
    if (lane->packing_size > 0)
        lane->context->backend->release_pinned(lane->context->device, &lane->packing);
    lane->packing_size = 0;
}

static samefold_status reserve_packing(sf_lane *lane, int64_t size)
{
    if (size <= lane->packing_size)
        return SAMEFOLD_OK;
    release_packing(lane);
    const samefold_context *context = lane->context;
    SF_TRY(context->backend->allocate_pinned(context->device, (uint64_t)size, &lane->packing));
    lane->packing_size = size;
    return SAMEFOLD_OK;
}

static void copy_operand(const sf_operand *target, const sf_operand *source)
{
    sf_copy_elements(sf_host_address(&target->place), &target->layout,
                     sf_host_address(&source->place), &source->layout);
}

static samefold_status pack(sf_lane *lane)
{
    const sf_problem *given = &lane->given;
    sf_problem *packed = &lane->packed;
    *packed = *given;
    int64_t size = 0;
    for (int i = 0; i < given->array_count; i++) {
        if (!needs_packing(lane->context, &given->operands[i]))
            continue;
        sf_make_dense(packed, &packed->operands[i]);
        packed->operands[i].place.offset = (uint64_t)size;
        size += sf_round_up(packed->operands[i].layout.end, SF_VECTOR_SIZE);
    }
    SF_TRY(reserve_packing(lane, size));

    for (int i = 0; i < given->array_count; i++) {
        if (!needs_packing(lane->context, &given->operands[i]))
            continue;
        packed->operands[i].place.data = lane->packing.host;
        if (sf_is_read(given, &given->operands[i]))
            copy_operand(&packed->operands[i], &given->operands[i]);
    }
    return SAMEFOLD_OK;
}

samefold_status sf_lane_load(sf_lane *lane)
{
    SF_TRY(pack(lane));
    sf_problem_places(&lane->packed, lane->places);
    lane->busy = true;
    return sf_staging_begin(&lane->staging, lane->context, &lane->packed, lane->places,
                            lane->stream);
}

samefold_status sf_lane_compute(sf_lane *lane)
{
    sf_routine *routine = &lane->routines[lane->routine_count++];
    SF_TRY(sf_routine_build(routine, lane->context, &lane->packed));
    SF_TRY(sf_buffer_reserve(&lane->scratch, lane->context, routine->recipe.scratch_size));
    const sf_workspace workspace = {.scratch = lane->scratch.handle, .errors = lane->errors};
    return sf_routine_enqueue(routine, lane->context, &lane->packed, lane->places, &workspace,
                              lane->stream);
}

samefold_status sf_lane_unload(sf_lane *lane, samefold_status status)
{
    lane->busy = false;
    status = sf_staging_end(&lane->staging, lane->context, &lane->packed, lane->places,
                            lane->stream, status);
    while (lane->routine_count > 0)
        sf_routine_release(&lane->routines[--lane->routine_count], lane->context);
    SF_TRY(status);

    for (int i = 0; i < lane->given.array_count; i++) {
        const sf_operand *operand = &lane->given.operands[i];
        if (sf_is_written(operand->role) && needs_packing(lane->context, operand))
            copy_operand(operand, &lane->packed.operands[i]);
    }
    return SAMEFOLD_OK;
}

void sf_lane_free(sf_lane *lane)
{
    release_packing(lane);
    sf_staging_free(&lane->staging, lane->context);
    sf_buffer_release(&lane->scratch, lane->context);
}
