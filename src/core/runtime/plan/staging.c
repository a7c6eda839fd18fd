#include "core/runtime/plan/staging.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/base/log.h"

bool sf_is_read(const sf_problem *problem, const sf_operand *operand)
{
    if (operand->role == SF_NODES)
        return sf_is_merge(problem);
    if (operand->role != SF_OUTPUT)
        return !sf_is_written(operand->role);
    const sf_result *result = &problem->results[operand->number];
    /* Bad edges leave the outputs as they were. */
    return problem->kind == SAMEFOLD_SELECT || sf_find_operand(problem, SF_EDGES) >= 0 ||
           (result->flags & SAMEFOLD_ACCUMULATE) ||
           (!sf_is_folded(result) && sf_is_masked(problem));
}

/* Whether the caller wants what a run leaves in the array. */
static bool comes_back(const sf_problem *problem, const sf_operand *operand)
{
    return sf_is_written(operand->role) && !(operand->role == SF_NODES && sf_finishes(problem));
}

/* How far into its buffer an array's element whose indices are all 0 lies. */
static uint64_t staged_offset(const sf_staging *staging, const sf_host_array *array)
{
    return (uintptr_t)sf_host_address(&staging->hosts[array->operand]) -
           staging->staged[array->region].base;
}

/* ---- A device that works in place ------------------------------------------------------------ */

/* Copies an array's elements, and nothing between them, to or from its shadow if it has one. */
static void copy_shadow(const sf_staging *staging, const sf_problem *problem,
                        const sf_host_array *array, bool outwards)
{
    char *shadow = staging->staged[array->region].shadow;
    if (!shadow)
        return;
    const sf_layout *layout = &problem->operands[array->operand].layout;
    char *ours = shadow + staged_offset(staging, array);
    char *theirs = sf_host_address(&staging->hosts[array->operand]);
    sf_copy_elements(outwards ? theirs : ours, layout, outwards ? ours : theirs, layout);
}

static char *lent_memory(const sf_staged *staged)
{
    return staged->shadow ? staged->shadow : (char *)staged->base;
}

static samefold_status wrap_regions(sf_staging *staging, const samefold_context *context,
                                    const sf_problem *problem)
{
    const sf_regions *regions = &staging->regions;
    for (int i = 0; i < regions->count; i++) {
        const sf_region *region = &regions->list[i];
        sf_staged *staged = &staging->staged[i];
        if (region->lendable)
            staged->base = region->begin;
        else if (!(staged->shadow = malloc((size_t)sf_copy_size(region))))
            return SF_OUT_OF_HOST_MEMORY();
    }
    for (int i = 0; i < regions->array_count; i++)
        if (sf_is_read(problem, &problem->operands[regions->arrays[i].operand]))
            copy_shadow(staging, problem, &regions->arrays[i], false);

    for (int i = 0; i < regions->count; i++) {
        sf_staged *staged = &staging->staged[i];
        const uint64_t size = regions->list[i].end - staged->base;
        sf_log("use %" PRIu64 " bytes of host memory %s", size,
               staged->shadow ? "through a copy" : "in place");
        SF_TRY(context->backend->wrap(context->device, lent_memory(staged), size,
                                      regions->list[i].written, &staged->buffer));
    }
    return SAMEFOLD_OK;
}

/* The host waits only once, since a small problem's time goes on little else. */
static samefold_status unwrap_regions(sf_staging *staging, const samefold_context *context,
                                      const sf_problem *problem, void *stream,
                                      samefold_status status)
{
    const sf_regions *regions = &staging->regions;
    for (int i = 0; i < regions->count && status == SAMEFOLD_OK; i++) {
        const sf_staged *staged = &staging->staged[i];
        if (regions->list[i].written)
            status =
                context->backend->download(context->device, stream, lent_memory(staged),
                                           staged->buffer, 0, regions->list[i].end - staged->base);
    }
    status = sf_settle(context, stream, status);
    for (int i = 0; i < regions->count; i++)
        if (staging->staged[i].buffer)
            context->backend->release(context->device, staging->staged[i].buffer);
    for (int i = 0; i < regions->array_count && status == SAMEFOLD_OK; i++)
        if (comes_back(problem, &problem->operands[regions->arrays[i].operand]))
            copy_shadow(staging, problem, &regions->arrays[i], true);
    for (int i = 0; i < regions->count; i++)
        free(staging->staged[i].shadow);
    return status;
}

/* ---- A device with memory of its own --------------------------------------------------------- */

/* If one buffer has to grow, all start afresh, so that together they never outgrow one run. */
static samefold_status reserve_copies(sf_staging *staging, const samefold_context *context)
{
    const sf_regions *regions = &staging->regions;
    bool fit = true;
    for (int i = 0; i < regions->count; i++)
        fit = fit && sf_copy_size(&regions->list[i]) <= staging->copies[i].capacity;
    if (!fit)
        sf_staging_free(staging, context);
    for (int i = 0; i < regions->count; i++) {
        SF_TRY(sf_buffer_reserve(&staging->copies[i], context, sf_copy_size(&regions->list[i])));
        staging->staged[i].buffer = staging->copies[i].handle;
    }
    return SAMEFOLD_OK;
}

/* Uploads each byte once, however many arrays share it. */
static samefold_status copy_in(sf_staging *staging, const samefold_context *context,
                               const sf_problem *problem, void *stream)
{
    SF_TRY(reserve_copies(staging, context));
    uintptr_t copied_end = 0;
    for (int i = 0; i < staging->regions.array_count; i++) {
        const sf_host_array *array = &staging->regions.arrays[i];
        if (!sf_is_read(problem, &problem->operands[array->operand]) || array->end <= copied_end)
            continue;
        const sf_staged *staged = &staging->staged[array->region];
        const uintptr_t begin = array->begin > copied_end ? array->begin : copied_end;
        SF_TRY(sf_upload(context, stream, staged->buffer, begin - staged->base, (const void *)begin,
                         array->end - begin));
        copied_end = array->end;
    }
    return SAMEFOLD_OK;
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

/* ---- Either ---------------------------------------------------------------------------------- */

samefold_status sf_staging_begin(sf_staging *staging, const samefold_context *context,
                                 const sf_problem *problem, sf_place *places, void *stream)
{
    sf_regions *regions = &staging->regions;
    sf_regions_find(regions, problem, places);
    for (int i = 0; i < regions->count; i++)
        staging->staged[i] = (sf_staged){.base = sf_copy_base(&regions->list[i])};
    for (int i = 0; i < problem->array_count; i++)
        staging->hosts[i] = places[i];
    SF_TRY(context->description.wraps_host ? wrap_regions(staging, context, problem)
                                           : copy_in(staging, context, problem, stream));

    for (int i = 0; i < regions->array_count; i++) {
        const sf_host_array *array = &regions->arrays[i];
        places[array->operand] = (sf_place){.memory = SAMEFOLD_DEVICE,
                                            .data = staging->staged[array->region].buffer,
                                            .offset = staged_offset(staging, array)};
    }
    return SAMEFOLD_OK;
}

samefold_status sf_staging_end(sf_staging *staging, const samefold_context *context,
                               const sf_problem *problem, const sf_place *places, void *stream,
                               samefold_status status)
{
    if (context->description.wraps_host)
        return unwrap_regions(staging, context, problem, stream, status);
    for (int i = 0; i < problem->array_count && status == SAMEFOLD_OK; i++) {
        const sf_operand *operand = &problem->operands[i];
        if (comes_back(problem, operand) && sf_is_on_host(operand, &staging->hosts[i]))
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
