#include "core/runtime/plan/staging.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/base/numbers.h"
#include "core/runtime/log.h"
#include "core/runtime/plan/transfer.h"

/* The bytes of one host array. */
typedef struct span {
    char *begin;
    char *end;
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
        char *origin = sf_host_address(&places[i]);
        const span next = {origin + operand->layout.begin, origin + operand->layout.end, i, NULL};
        int at = count++;
        for (; at > 0 && (uintptr_t)spans[at - 1].begin > (uintptr_t)next.begin; at--)
            spans[at] = spans[at - 1];
        spans[at] = next;
    }
    return count;
}

/* Negative for an address before the region. */
static int64_t offset_in(const sf_region *region, const char *address)
{
    return (int64_t)((uintptr_t)address - (uintptr_t)region->base);
}

static void form_regions(sf_staging *staging, const sf_problem *problem, span *spans, int count)
{
    sf_region *region = NULL;
    for (span *array = spans; array < spans + count; array++) {
        char *base = array->begin - (uintptr_t)array->begin % SF_VECTOR_SIZE;
        if (!region || offset_in(region, base) >= region->size) {
            region = &staging->regions[staging->region_count++];
            region->base = base;
            region->size = 0;
            region->written = false;
        }
        region->size = sf_max(region->size, offset_in(region, array->end));
        region->written |= sf_is_written(problem->operands[array->operand].role);
        array->region = region;
    }
}

static samefold_status check_sizes(const sf_staging *staging, const samefold_context *context)
{
    for (int i = 0; i < staging->region_count; i++) {
        const int64_t size = staging->regions[i].size;
        if (size > context->capabilities.largest_buffer)
            return SF_FAIL(SAMEFOLD_ERROR_UNSUPPORTED,
                           "a host array spans %" PRId64 " bytes, but the device's largest buffer "
                           "is %" PRId64,
                           size, context->capabilities.largest_buffer);
    }
    return SAMEFOLD_OK;
}

static samefold_status provide_buffer(sf_region *region, const samefold_context *context)
{
    const sf_backend *backend = context->backend;
    if (context->description.wraps_host) {
        sf_log("use %" PRId64 " bytes of host memory in place", region->size);
        return backend->wrap(context->device, region->base, (uint64_t)region->size, region->written,
                             &region->buffer);
    }
    if (region->capacity >= region->size)
        return SAMEFOLD_OK;
    if (region->buffer)
        backend->release(context->device, region->buffer);
    region->buffer = NULL;
    region->capacity = 0;
    SF_TRY(backend->allocate(context->device, (uint64_t)region->size, &region->buffer));
    region->capacity = region->size;
    return SAMEFOLD_OK;
}

bool sf_reads_output(const sf_problem *problem, const sf_operand *output)
{
    if (output->role != SF_OUTPUT)
        return false;
    const sf_result *result = &problem->results[output->number];
    return problem->kind == SAMEFOLD_SELECT || (result->flags & SAMEFOLD_ACCUMULATE) ||
           (!sf_is_folded(result) && sf_is_masked(problem));
}

/* Uploads each byte once, however many arrays share it. */
static samefold_status copy_in(const samefold_context *context, const sf_problem *problem,
                               const span *spans, int count, void *stream)
{
    const char *copied_end = NULL;
    for (const span *array = spans; array < spans + count; array++) {
        const sf_operand *operand = &problem->operands[array->operand];
        if ((sf_is_written(operand->role) && !sf_reads_output(problem, operand)) ||
            (uintptr_t)array->end <= (uintptr_t)copied_end)
            continue;
        const char *begin =
            (uintptr_t)array->begin > (uintptr_t)copied_end ? array->begin : copied_end;
        SF_TRY(sf_upload(context, stream, array->region->buffer,
                         (uint64_t)offset_in(array->region, begin), begin,
                         (uint64_t)(array->end - begin)));
        copied_end = array->end;
    }
    return SAMEFOLD_OK;
}

samefold_status sf_staging_begin(sf_staging *staging, const samefold_context *context,
                                 const sf_problem *problem, sf_place *places, void *stream)
{
    span spans[SF_MAX_ARRAYS];
    const int count = list_spans(problem, places, spans);
    staging->region_count = 0;
    form_regions(staging, problem, spans, count);
    SF_TRY(check_sizes(staging, context));
    for (int i = 0; i < staging->region_count; i++)
        SF_TRY(provide_buffer(&staging->regions[i], context));

    for (int i = 0; i < problem->array_count; i++)
        staging->hosts[i] = places[i];
    for (const span *array = spans; array < spans + count; array++) {
        sf_place *place = &places[array->operand];
        const int64_t offset = offset_in(array->region, sf_host_address(place));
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
    const uint64_t size = (uint64_t)(layout->end - layout->begin);
    const uint64_t offset = staged->offset + (uint64_t)layout->begin;
    if (sf_is_compact(layout))
        return sf_download(context, stream, host + layout->begin, staged->data, offset, size);

    char *temporary = malloc(size);
    if (!temporary)
        return SF_OUT_OF_HOST_MEMORY();
    samefold_status status = sf_download(context, stream, temporary, staged->data, offset, size);
    status = sf_settle(context, stream, status);
    if (status == SAMEFOLD_OK)
        sf_copy_elements(host, layout, temporary - layout->begin, layout);
    free(temporary);
    return status;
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
        region->buffer = NULL;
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
        if (sf_is_written(operand->role) && sf_is_on_host(operand, &staging->hosts[i]))
            status = copy_out(context, &operand->layout, sf_host_address(&staging->hosts[i]),
                              &places[i], stream);
    }
    return sf_settle(context, stream, status);
}

int64_t sf_staging_size(const sf_staging *staging)
{
    int64_t size = 0;
    for (int i = 0; i < SF_MAX_ARRAYS; i++)
        size += staging->regions[i].capacity;
    return size;
}

void sf_staging_free(sf_staging *staging, const samefold_context *context)
{
    for (int i = 0; i < SF_MAX_ARRAYS; i++)
        if (staging->regions[i].buffer)
            context->backend->release(context->device, staging->regions[i].buffer);
}
