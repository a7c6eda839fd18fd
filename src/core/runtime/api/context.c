#include "core/runtime/api/context.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/log.h"
#include "core/base/structs.h"
#include "core/device/disk_cache.h"
#include "core/runtime/devices/choice.h"
#include "core/runtime/devices/trial.h"
#include "core/runtime/devices/verdicts.h"
#include "core/runtime/enqueue/backlogs.h"
#include "core/runtime/kernel_cache.h"
#include "core/runtime/plan/cache.h"

/* Any number of mebibytes this short fits an int64_t in bytes. */
enum { MAX_STAGING_DIGITS = 12 };

const char *samefold_version(void)
{
    return SF_VERSION;
}

static samefold_status read_staging_limit(uint64_t *limit)
{
    const char *text = getenv("SAMEFOLD_STAGING_MB");
    if (*limit || !text)
        return SAMEFOLD_OK;
    const size_t digits = strspn(text, "0123456789");
    if (text[digits] || digits > MAX_STAGING_DIGITS)
        return SF_REFUSE("SAMEFOLD_STAGING_MB is \"%.64s\", not a whole number of mebibytes", text);
    *limit = (uint64_t)strtoull(text, NULL, 10) << 20;
    return SAMEFOLD_OK;
}

/* The first step of every way to make a context. */
static samefold_status read_arguments(const samefold_context_options *given,
                                      samefold_context_options *options, samefold_context **context)
{
    if (!context)
        return SF_REFUSE("context is NULL");
    *context = NULL;
    sf_log_read_environment();
    *options = (samefold_context_options){0};
    if (given)
        SF_TRY(sf_struct_read(options, sizeof *options,
                              SF_SIZE_THROUGH(samefold_context_options, staging_limit), given,
                              "options"));
    if (options->flags & ~(uint32_t)SAMEFOLD_REQUIRE_SAME_BITS)
        return SF_REFUSE("options has unknown flags 0x%x", options->flags);
    return read_staging_limit(&options->staging_limit);
}

/* A driver with a cache of its own is left to it, unless the caller names a folder. */
static samefold_status create_kernel_cache(samefold_context *context, const char *option)
{
    sf_text directory = {0};
    sf_disk_cache_locate(option, !context->description.own_cache, &directory);
    const samefold_status status = directory.failed
                                       ? SF_OUT_OF_HOST_MEMORY()
                                       : sf_kernel_cache_create(context->backend, context->device,
                                                                context->description.compiler,
                                                                directory.data, &context->kernels);
    if (status == SAMEFOLD_OK)
        sf_log("kernel cache on disk: %s", directory.length ? directory.data : "none");
    sf_text_free(&directory);
    return status;
}

/* Opens the device, unless it was adopted, and makes its kernel cache. */
static samefold_status open_device(samefold_context *context, const char *cache_option)
{
    samefold_status status = SAMEFOLD_OK;
    sf_head_start head_start = {0};
    if (!context->device) {
        if (context->description.standing == SF_UNTRIED)
            sf_head_start_begin(&head_start, context);
        status = context->backend->open(context->device_number, &context->device);
    }
    if (status == SAMEFOLD_OK)
        status = create_kernel_cache(context, cache_option);
    sf_head_start_end(&head_start);
    return status;
}

/* `condemned` says whether a failure is owed to the driver's trial, so that another device may do.
 * A lack of memory is not: it will pass, and must not quietly lead to a slower device. */
static samefold_status admit(const samefold_context *context, uint32_t flags, bool *condemned)
{
    const sf_device device = {context->backend, context->device_number};
    const samefold_status status = sf_device_check(device, &context->description, flags);
    *condemned = status != SAMEFOLD_OK && context->description.standing == SF_TRIED;
    return status;
}

static samefold_status try_driver(samefold_context *context,
                                  const samefold_context_options *options, bool *condemned)
{
    const samefold_status status = sf_verdict_reach(context, options->cache_directory);
    *condemned = status == SAMEFOLD_ERROR_DEVICE;
    return status == SAMEFOLD_OK ? admit(context, options->flags, condemned) : status;
}

/* The caller destroys a context that is left half made. */
static samefold_status set_up(samefold_context *context, const samefold_context_options *options,
                              bool *condemned)
{
    const sf_device device = {context->backend, context->device_number};
    sf_description *description = &context->description;
    SF_TRY(sf_device_describe(device, options->cache_directory, description));
    SF_TRY(admit(context, options->flags, condemned));
    SF_TRY(open_device(context, options->cache_directory));
    if (description->standing == SF_UNTRIED)
        SF_TRY(try_driver(context, options, condemned));
    sf_log("chose %s:%d: %s, %s", device.backend->name, device.number, description->name,
           description->driver);
    context->capabilities = description->capabilities;
    context->staging_limit = options->staging_limit;
    context->interrupted = options->interrupted;
    SF_TRY(sf_plan_cache_create(&context->plans));
    return sf_backlogs_create(context, &context->backlogs);
}

/* With a `native` handle, the backend finds the device's number itself. */
static samefold_status create(sf_device device, void *const *native,
                              const samefold_context_options *options, samefold_context **context,
                              bool *condemned)
{
    samefold_context *made = calloc(1, sizeof *made);
    if (!made)
        return SF_OUT_OF_HOST_MEMORY();
    made->backend = device.backend;
    made->device_number = device.number;
    made->process = sf_this_process();
    samefold_status status = SAMEFOLD_OK;
    if (native)
        status = device.backend->adopt(*native, &made->device_number, &made->device);
    if (status == SAMEFOLD_OK)
        status = set_up(made, options, condemned);
    if (status == SAMEFOLD_OK)
        *context = made;
    else
        samefold_context_destroy(made);
    return status;
}

/* Only a device that is about to be used is tried. If it fails, the next choice passes it over.
 * NOLINTNEXTLINE(misc-no-recursion): each device fails at most once. */
static samefold_status create_on_best(const sf_device_request *request,
                                      const samefold_context_options *options,
                                      const sf_setback *setbacks, samefold_context **context)
{
    sf_setback attempt = {.earlier = setbacks};
    SF_TRY(sf_device_choose(request, options, setbacks, &attempt.device));
    bool condemned = false;
    attempt.status = create(attempt.device, NULL, options, context, &condemned);
    if (!condemned)
        return attempt.status;
    snprintf(attempt.message, sizeof attempt.message, "%s", samefold_error_message());
    return create_on_best(request, options, &attempt, context);
}

samefold_status samefold_context_create(const samefold_context_options *options,
                                        samefold_context **context)
{
    samefold_context_options ours;
    SF_TRY(read_arguments(options, &ours, context));
    sf_device_request request;
    const samefold_status status =
        sf_device_request_parse(ours.device ? ours.device : getenv("SAMEFOLD_BACKEND"), &request);
    if (status != SAMEFOLD_OK && !ours.device)
        sf_set_message("SAMEFOLD_BACKEND: %s", samefold_error_message());
    SF_TRY(status);
    return create_on_best(&request, &ours, NULL, context);
}

samefold_status sf_context_open(const sf_backend *backend, int number,
                                const samefold_context_options *options, samefold_context **context)
{
    samefold_context_options ours;
    SF_TRY(read_arguments(options, &ours, context));
    int count;
    SF_TRY(backend->count(&count));
    if (number < 0 || number >= count)
        return SF_FAIL(SAMEFOLD_ERROR_NO_DEVICE, "there is no device %s:%d", backend->name, number);
    return create((sf_device){backend, number}, NULL, &ours, context, &(bool){false});
}

samefold_status sf_context_adopt(const sf_backend *backend, void *native,
                                 const samefold_context_options *options,
                                 samefold_context **context)
{
    samefold_context_options ours;
    SF_TRY(read_arguments(options, &ours, context));
    int count;
    SF_TRY(backend->count(&count));
    return create((sf_device){backend, SF_ANY_NUMBER}, &native, &ours, context, &(bool){false});
}

samefold_status samefold_context_describe(const samefold_context *context,
                                          samefold_device_info *info)
{
    if (!context)
        return SF_REFUSE("context is NULL");
    return sf_device_report((sf_device){context->backend, context->device_number},
                            &context->description, info);
}

void samefold_context_destroy(samefold_context *context)
{
    if (!context || sf_is_inherited(context->process))
        return;
    sf_backlogs_destroy(context->backlogs);
    sf_plan_cache_destroy(context->plans);
    sf_kernel_cache_destroy(context->kernels);
    if (context->device)
        context->backend->close(context->device);
    free(context);
}

static void forget_plans(samefold_context *context)
{
    sf_backlogs_clear(context->backlogs);
    sf_plan_cache_clear(context->plans);
}

void sf_context_set_capabilities(samefold_context *context, const sf_capabilities *capabilities)
{
    forget_plans(context);
    context->capabilities = capabilities ? *capabilities : context->description.capabilities;
}

void sf_context_set_overrides(samefold_context *context, const sf_overrides *overrides)
{
    forget_plans(context);
    context->overrides = overrides ? *overrides : (sf_overrides){0};
}
