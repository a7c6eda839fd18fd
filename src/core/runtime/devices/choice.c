#include "core/runtime/devices/choice.h"

#include <stdio.h>

#include "core/base/log.h"
#include "core/base/structs.h"
#include "core/runtime/devices/verdicts.h"

/* ---- Listing --------------------------------------------------------------------------------- */

static uint32_t public_flags(const sf_description *description)
{
    const sf_capabilities *capabilities = &description->capabilities;
    return (description->gpu ? SAMEFOLD_DEVICE_GPU : 0) |
           (description->cpu ? SAMEFOLD_DEVICE_CPU : 0) |
           (capabilities->fp64 ? SAMEFOLD_DEVICE_FP64 : 0) |
           (capabilities->denormals ? SAMEFOLD_DEVICE_DENORMALS : 0) |
           (capabilities->exact_divide ? SAMEFOLD_DEVICE_EXACT_DIVIDE : 0) |
           (description->standing == SF_TRIED ? SAMEFOLD_DEVICE_TRIED : 0);
}

samefold_status sf_device_report(sf_device device, const sf_description *description,
                                 samefold_device_info *info)
{
    const sf_capabilities *capabilities = &description->capabilities;
    samefold_device_info ours = {
        .flags = public_flags(description),
        .memory_size = (uint64_t)capabilities->memory_size,
        .largest_buffer = (uint64_t)capabilities->largest_buffer,
        .cache_size = (uint64_t)capabilities->cache_size,
        .compute_units = (uint32_t)capabilities->compute_units,
        .max_group_size = (uint32_t)capabilities->max_group_size,
    };
    if (device.number == SF_ANY_NUMBER)
        snprintf(ours.id, sizeof ours.id, "%s", device.backend->name);
    else
        snprintf(ours.id, sizeof ours.id, "%s:%d", device.backend->name, device.number);
    snprintf(ours.name, sizeof ours.name, "%s", description->name);
    snprintf(ours.driver, sizeof ours.driver, "%s", description->driver);
    snprintf(ours.problem, sizeof ours.problem, "%.255s", description->problem);
    return sf_struct_write(info, &ours, sizeof ours, SF_SIZE_THROUGH(samefold_device_info, problem),
                           "info");
}

/* Describes a device by nothing but the failure that has just happened. */
static void describe_failure(sf_description *description)
{
    *description = (sf_description){0};
    snprintf(description->problem, sizeof description->problem, "%s", samefold_error_message());
}

samefold_status sf_device_describe(sf_device device, const char *cache_option,
                                   sf_description *description)
{
    SF_TRY(device.backend->describe(device.number, description));
    return sf_verdict_recall(description, cache_option);
}

/* One broken driver must not hide the other devices, so its failure becomes its `problem`. */
static void describe(sf_device device, const char *cache_option, sf_description *description)
{
    if (sf_device_describe(device, cache_option, description) != SAMEFOLD_OK)
        describe_failure(description);
}

samefold_status samefold_device_describe(uint32_t position, samefold_device_info *info)
{
    uint32_t rest = position;
    for (int i = 0; sf_backend_at(i); i++) {
        sf_device device = {sf_backend_at(i), SF_ANY_NUMBER};
        int count = 0;
        const bool present = device.backend->count(&count) == SAMEFOLD_OK;
        const uint32_t entries = present ? (uint32_t)count : 1;
        if (rest >= entries) {
            rest -= entries;
            continue;
        }
        sf_description description;
        if (present) {
            device.number = (int)rest;
            describe(device, NULL, &description);
        } else {
            describe_failure(&description);
        }
        return sf_device_report(device, &description, info);
    }
    return SF_FAIL(SAMEFOLD_ERROR_NO_DEVICE, "the list of devices ends before position %u",
                   position);
}

/* ---- Choosing -------------------------------------------------------------------------------- */

/* What keeps a device from giving the same bits as the others, or NULL. */
static const char *find_deviation(const sf_description *description)
{
    const bool settled = description->standing != SF_UNTRIED;
    if (settled && !description->capabilities.denormals)
        return "flushes denormals";
    if (settled && !description->capabilities.exact_divide)
        return "cannot round divide and square root correctly";
    if (!description->rounds_to_nearest)
        return "does not round to nearest";
    return description->infinities ? NULL : "has no infinities or NaN";
}

samefold_status sf_device_check(sf_device device, const sf_description *description, uint32_t flags)
{
    if (description->problem[0])
        return SF_FAIL(SAMEFOLD_ERROR_NO_DEVICE, "%s:%d: %s", device.backend->name, device.number,
                       description->problem);
    const char *deviation = find_deviation(description);
    if ((flags & SAMEFOLD_REQUIRE_SAME_BITS) && deviation)
        return SF_FAIL(SAMEFOLD_ERROR_UNSUPPORTED,
                       "%s:%d: it %s, which SAMEFOLD_REQUIRE_SAME_BITS forbids",
                       device.backend->name, device.number, deviation);
    return SAMEFOLD_OK;
}

/* From worst to best. A device of another type may be an emulator, and far slower than a CPU. */
typedef enum device_rank { NO_RANK, OTHER_RANK, CPU_RANK, GPU_RANK } device_rank;

typedef struct device_search {
    const sf_device_request *request;
    const samefold_context_options *options;
    const sf_setback *setbacks;
    sf_device best; /* Its backend is NULL until a device suits. */
    device_rank best_rank;
    bool forked; /* A driver was lost in a fork, which must not quietly lead to a slower device. */
    samefold_status failure; /* What to return if none does. */
    sf_text reasons;
} device_search;

/* Notes the current error message as a reason. */
static void pass_over(device_search *search)
{
    sf_log("passed over %s", samefold_error_message());
    sf_text_format(&search->reasons, "%s%s", search->reasons.length ? "; " : "",
                   samefold_error_message());
}

static samefold_status check_kind(sf_device device, device_rank rank, sf_device_kind kind)
{
    if (kind == SF_ANY_KIND || rank == (kind == SF_GPU_KIND ? GPU_RANK : CPU_RANK))
        return SAMEFOLD_OK;
    return SF_FAIL(SAMEFOLD_ERROR_NO_DEVICE, "%s:%d: it is not a %s; install the driver of one",
                   device.backend->name, device.number, kind == SF_GPU_KIND ? "GPU" : "CPU");
}

static samefold_status check_setbacks(sf_device device, const sf_setback *setbacks)
{
    for (const sf_setback *each = setbacks; each; each = each->earlier)
        if (each->device.backend == device.backend && each->device.number == device.number)
            return SF_FAIL(each->status, "%s", each->message);
    return SAMEFOLD_OK;
}

static void consider_device(device_search *search, sf_device device)
{
    sf_description description;
    describe(device, search->options->cache_directory, &description);
    const device_rank rank = description.gpu ? GPU_RANK : description.cpu ? CPU_RANK : OTHER_RANK;
    samefold_status status = sf_device_check(device, &description, search->options->flags);
    if (status == SAMEFOLD_OK)
        status = check_kind(device, rank, search->request->kind);
    if (status == SAMEFOLD_OK)
        status = check_setbacks(device, search->setbacks);
    if (status != SAMEFOLD_OK) {
        if (status != SAMEFOLD_ERROR_NO_DEVICE)
            search->failure = status;
        pass_over(search);
        return;
    }
    const bool better = rank > search->best_rank;
    if (search->best.backend) {
        const sf_device loser = better ? search->best : device;
        sf_log("passed over %s:%d: %s", loser.backend->name, loser.number,
               !better            ? "an earlier device serves as well"
               : rank == GPU_RANK ? "a GPU comes first"
                                  : "a CPU comes first");
    }
    if (better) {
        search->best = device;
        search->best_rank = rank;
    }
}

static void consider_backend(device_search *search, const sf_backend *backend)
{
    const int wanted = search->request->number;
    int count = 0;
    const samefold_status status = backend->count(&count);
    if (status != SAMEFOLD_OK) {
        search->forked = status == SAMEFOLD_ERROR_DEVICE;
        search->failure = search->forked ? status : search->failure;
        sf_set_message("%s: %s", backend->name, samefold_error_message());
        pass_over(search);
    } else if (wanted >= count) {
        sf_set_message("%s:%d: there is no such device; the last is %s:%d", backend->name, wanted,
                       backend->name, count - 1);
        pass_over(search);
    } else if (wanted != SF_ANY_NUMBER) {
        consider_device(search, (sf_device){backend, wanted});
    } else {
        for (int number = 0; number < count && search->best_rank < GPU_RANK; number++)
            consider_device(search, (sf_device){backend, number});
    }
}

samefold_status sf_device_choose(const sf_device_request *request,
                                 const samefold_context_options *options,
                                 const sf_setback *setbacks, sf_device *chosen)
{
    device_search search = {request, options, setbacks, .failure = SAMEFOLD_ERROR_NO_DEVICE};
    for (int i = 0; sf_backend_at(i) && !search.forked; i++) {
        const sf_backend *backend = sf_backend_at(i);
        if (request->backend && request->backend != backend)
            sf_log("passed over %s: %s was asked for", backend->name, request->backend->name);
        else if (search.best_rank == GPU_RANK) /* Which spares loading its drivers. */
            sf_log("passed over %s: %s comes first", backend->name, search.best.backend->name);
        else
            consider_backend(&search, backend);
    }
    *chosen = search.best;
    if (!chosen->backend)
        sf_set_message("no usable device: %s", search.reasons.data ? search.reasons.data : "");
    sf_text_free(&search.reasons);
    return chosen->backend ? SAMEFOLD_OK : search.failure;
}
