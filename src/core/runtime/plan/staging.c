#include "core/runtime/plan/staging.h"

#include <inttypes.h>

#include "core/base/numbers.h"
#include "core/runtime/log.h"

/* The bytes of one host array. Addresses are integers here, since they are compared across arrays,
 * and are still NULL when a plan is made ahead of its data. */
typedef struct span {
    uintptr_t begin;
    uintptr_t end;
    int operand;
    sf_region *region;
} span;

/* Lists the host arrays by rising address. */
static int list_spans(const sf_problem *problem, const sf_place *places, span *spans)
{
    int count = 0;
    for (int i = 0; i < problem->array_count; i++) {
        const sf_operand *operand = &problem->operands[i];
        if (!sf_is_on_host(operand, &places[i]))
            continue;
        const uintptr_t origin = (uintptr_t)sf_host_address(&places[i]);
        const span next = {origin + (uintptr_t)operand->layout.begin,
                           origin + (uintptr_t)operand->layout.end, i, NULL};
        int at = count++;
        for (; at > 0 && spans[at - 1].begin > next.begin; at--)
            spans[at] = spans[at - 1];
        spans[at] = next;
    }
    return count;
}

/* Negative for an address before the region. */
static int64_t offset_in(const sf_region *region, uintptr_t address)
{
    return (int64_t)(address - region->base);
}

/* Returns how many there are. */
static int form_regions(sf_region *regions, const sf_problem *problem, span *spans, int span_count)
{
    int count = 0;
    sf_region *region = NULL;
    for (span *array = spans; array < spans + span_count; array++) {
        const uintptr_t base = array->begin - array->begin % SF_VECTOR_SIZE;
        if (!region || offset_in(region, base) >= region->size) {
            region = &regions[count++];
            *region = (sf_region){.base = base};
        }
        region->size = sf_max(region->size, offset_in(region, array->end));
        region->written |= sf_is_written(problem->operands[array->operand].role);
        array->region = region;
    }
    return count;
}

sf_demand sf_staging_demand(const sf_problem *problem, const sf_place *places)
{
    span spans[SF_MAX_ARRAYS];
    sf_region regions[SF_MAX_ARRAYS];
    const int count = form_regions(regions, problem, spans, list_spans(problem, places, spans));
    sf_demand demand = {0};
    for (int i = 0; i < count; i++) {
        demand.total += sf_min(regions[i].size, INT64_MAX - demand.total);
        demand.largest = sf_max(demand.largest, regions[i].size);
    }
    return demand;
}

static samefold_status wrap_regions(sf_staging *staging, const samefold_context *context)
{
    for (sf_region *region = staging->regions; region < staging->regions + staging->region_count;
         region++) {
        sf_log("use %" PRId64 " bytes of host memory in place", region->size);
        SF_TRY(context->backend->wrap(context->device, (void *)region->base, (uint64_t)region->size,
                                      region->written, &region->buffer));
    }
    return SAMEFOLD_OK;
}

/* If one buffer has to grow, all start afresh, so that together they never outgrow one run. */
static samefold_status reserve_copies(sf_staging *staging, const samefold_context *context)
{
    bool fit = true;
    for (int i = 0; i < staging->region_count; i++)
        fit = fit && staging->regions[i].size <= staging->copies[i].capacity;
    if (!fit)
        sf_staging_free(staging, context);
    for (int i = 0; i < staging->region_count; i++) {
        SF_TRY(sf_buffer_reserve(&staging->copies[i], context, staging->regions[i].size));
        staging->regions[i].buffer = staging->copies[i].handle;
    }
    return SAMEFOLD_OK;
}

bool sf_is_read(const sf_problem *problem, const sf_operand *operand)
{
    if (operand->role == SF_NODES)
        return problem->part.goal != SF_FOLD_TO_NODES;
    if (operand->role != SF_OUTPUT)
        return !sf_is_written(operand->role);
    const sf_result *result = &problem->results[operand->number];
    return problem->kind == SAMEFOLD_SELECT || (result->flags & SAMEFOLD_ACCUMULATE) ||
           (!sf_is_folded(result) && sf_is_masked(problem));
}

/* Uploads each byte once, however many arrays share it. */
static samefold_status copy_in(const samefold_context *context, const sf_problem *problem,
                               const span *spans, int count, void *stream)
{
    uintptr_t copied_end = 0;
    for (const span *array = spans; array < spans + count; array++) {
        const sf_operand *operand = &problem->operands[array->operand];
        if (!sf_is_read(problem, operand) || array->end <= copied_end)
            continue;
        const uintptr_t begin = array->begin > copied_end ? array->begin : copied_end;
        SF_TRY(sf_upload(context, stream, array->region->buffer,
                         (uint64_t)offset_in(array->region, begin), (const void *)begin,
                         array->end - begin));
        copied_end = array->end;
    }
    return SAMEFOLD_OK;
}

samefold_status sf_staging_begin(sf_staging *staging, const samefold_context *context,
                                 const sf_problem *problem, sf_place *places, void *stream)
{
    span spans[SF_MAX_ARRAYS];
    const int count = list_spans(problem, places, spans);
    staging->region_count = form_regions(staging->regions, problem, spans, count);
    SF_TRY(context->description.wraps_host ? wrap_regions(staging, context)
                                           : reserve_copies(staging, context));

    for (int i = 0; i < problem->array_count; i++)
        staging->hosts[i] = places[i];
    for (const span *array = spans; array < spans + count; array++) {
        sf_place *place = &places[array->operand];
        const int64_t offset = offset_in(array->region, (uintptr_t)sf_host_address(place));
        *place = (sf_place){SAMEFOLD_DEVICE, array->region->buffer, (uint64_t)offset, {0}};
    }
    if (context->description.wraps_host)
        return SAMEFOLD_OK;
    return copy_in(context, problem, spans, count, stream);
}

/* The gaps of a strided output are the caller's, so it comes back by way of a temporary. */
static samefold_status copy_out(const samefold_context *context, const sf_layout *layout,
                                char *host, const sf_place *staged, void *stream)
{
    if (sf_has_gaps(layout))
        return sf_download_elements(context, stream, host, layout, staged, layout);
    return sf_download(context, stream, host + layout->begin, staged->data,
                       staged->offset + (uint64_t)layout->begin,
                       (uint64_t)(layout->end - layout->begin));
}

static samefold_status unwrap_regions(sf_staging *staging, const samefold_context *context,
                                      void *stream, samefold_status status)
{
    for (sf_region *region = staging->regions; region < staging->regions + staging->region_count;
         region++) {
        if (!region->buffer)
            continue;
        const samefold_status unwrapped =
            context->backend->unwrap(context->device, stream, region->buffer);
        if (status == SAMEFOLD_OK)
            status = unwrapped;
    }
    return status;
}

samefold_status sf_staging_end(sf_staging *staging, const samefold_context *context,
                               const sf_problem *problem, const sf_place *places, void *stream,
                               samefold_status status)
{
    if (context->description.wraps_host)
        return unwrap_regions(staging, context, stream, status);
    for (int i = 0; i < problem->array_count && status == SAMEFOLD_OK; i++) {
        const sf_operand *operand = &problem->operands[i];
        const bool spent = operand->role == SF_NODES && problem->part.goal == SF_FINISH_NODES;
        if (sf_is_written(operand->role) && !spent && sf_is_on_host(operand, &staging->hosts[i]))
            status = copy_out(context, &operand->layout, sf_host_address(&staging->hosts[i]),
                              &places[i], stream);
    }
    return sf_settle(context, stream, status);
}

int64_t sf_staging_size(const sf_staging *staging)
{
    int64_t size = 0;
    for (int i = 0; i < SF_MAX_ARRAYS; i++)
        size += staging->copies[i].capacity;
    return size;
}

void sf_staging_free(sf_staging *staging, const samefold_context *context)
{
    for (int i = 0; i < SF_MAX_ARRAYS; i++)
        sf_buffer_release(&staging->copies[i], context);
}
