#include "core/device/choice.h"

#include <stdio.h>

#include "core/base/structs.h"
#include "core/runtime/log.h"

/* ---- Listing --------------------------------------------------------------------------------- */

static uint32_t public_flags(const sf_description *description)
{
    const sf_capabilities *capabilities = &description->capabilities;
    return (description->gpu ? SAMEFOLD_DEVICE_GPU : 0) |
           (capabilities->fp64 ? SAMEFOLD_DEVICE_FP64 : 0) |
           (capabilities->denormals ? SAMEFOLD_DEVICE_DENORMALS : 0) |
           (capabilities->exact_divide ? SAMEFOLD_DEVICE_EXACT_DIVIDE : 0);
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
    snprintf(ours.problem, sizeof ours.problem, "%s", description->problem);
    return sf_struct_write(info, &ours, sizeof ours, SF_SIZE_THROUGH(samefold_device_info, problem),
                           "info");
}

/* Describes a device by nothing but the failure that has just happened. */
static void describe_failure(sf_description *description)
{
    *description = (sf_description){0};
    snprintf(description->problem, sizeof description->problem, "%s", samefold_error_message());
}

/* One broken driver must not hide the other devices, so its failure becomes its `problem`. */
static void describe(sf_device device, sf_description *description)
{
    if (device.backend->describe(device.number, description) != SAMEFOLD_OK)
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
            describe(device, &description);
        } else {
            describe_failure(&description);
        }
        return sf_device_report(device, &description, info);
    }
    return SF_FAIL(SAMEFOLD_ERROR_NO_DEVICE, "the list of devices ends before position %u",
                   position);
}

/* ---- Choosing -------------------------------------------------------------------------------- */

samefold_status sf_device_check(sf_device device, const sf_description *description, uint32_t flags)
{
    const sf_capabilities *capabilities = &description->capabilities;
    if (description->problem[0])
        return SF_FAIL(SAMEFOLD_ERROR_NO_DEVICE, "%s:%d: %s", device.backend->name, device.number,
                       description->problem);
    if ((flags & SAMEFOLD_REQUIRE_SAME_BITS) &&
        !(capabilities->denormals && capabilities->exact_divide))
        return SF_FAIL(SAMEFOLD_ERROR_UNSUPPORTED,
                       "%s:%d: it %s, which SAMEFOLD_REQUIRE_SAME_BITS forbids",
                       device.backend->name, device.number,
                       capabilities->denormals ? "cannot round divide and square root correctly"
                                               : "flushes denormals");
    return SAMEFOLD_OK;
}

typedef struct device_search {
    const sf_device_request *request;
    uint32_t flags;
    sf_device best; /* Its backend is NULL until a device suits. */
    bool best_is_gpu;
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

static samefold_status check_kind(sf_device device, bool gpu, sf_device_kind kind)
{
    if (kind == SF_ANY_KIND || gpu == (kind == SF_GPU_KIND))
        return SAMEFOLD_OK;
    return SF_FAIL(SAMEFOLD_ERROR_NO_DEVICE, "%s:%d: it is not a %s; install the driver of one",
                   device.backend->name, device.number, gpu ? "CPU" : "GPU");
}

static void consider_device(device_search *search, sf_device device)
{
    sf_description description;
    describe(device, &description);
    const bool gpu = description.gpu;
    samefold_status status = sf_device_check(device, &description, search->flags);
    if (status == SAMEFOLD_OK)
        status = check_kind(device, gpu, search->request->kind);
    if (status != SAMEFOLD_OK) {
        if (status == SAMEFOLD_ERROR_UNSUPPORTED)
            search->failure = status;
        pass_over(search);
        return;
    }
    if (search->best.backend) {
        const sf_device loser = gpu ? search->best : device;
        sf_log("passed over %s:%d: %s", loser.backend->name, loser.number,
               gpu ? "a GPU comes first" : "an earlier device serves as well");
    }
    if (!search->best.backend || gpu) {
        search->best = device;
        search->best_is_gpu = gpu;
    }
}

static void consider_backend(device_search *search, const sf_backend *backend)
{
    const int wanted = search->request->number;
    int count = 0;
    if (backend->count(&count) != SAMEFOLD_OK) {
        sf_set_message("%s: %s", backend->name, samefold_error_message());
        pass_over(search);
    } else if (wanted >= count) {
        sf_set_message("%s:%d: there is no such device; the last is %s:%d", backend->name, wanted,
                       backend->name, count - 1);
        pass_over(search);
    } else if (wanted != SF_ANY_NUMBER) {
        consider_device(search, (sf_device){backend, wanted});
    } else {
        for (int number = 0; number < count && !search->best_is_gpu; number++)
            consider_device(search, (sf_device){backend, number});
    }
}

samefold_status sf_device_choose(const sf_device_request *request, uint32_t flags,
                                 sf_device *chosen)
{
    device_search search = {request, flags, .failure = SAMEFOLD_ERROR_NO_DEVICE};
    for (int i = 0; sf_backend_at(i); i++) {
        const sf_backend *backend = sf_backend_at(i);
        if (request->backend && request->backend != backend)
            sf_log("passed over %s: %s was asked for", backend->name, request->backend->name);
        else if (search.best_is_gpu) /* Which spares loading its drivers. */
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
