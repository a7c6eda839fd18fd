#include "core/runtime/devices/verdicts.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/log.h"
#include "core/device/disk_cache.h"
#include "core/runtime/devices/trial.h"

#define OVERRIDE "SAMEFOLD_TRUST_DRIVER"

typedef struct verdict {
    sf_digest key;
    sf_faults faults;
    /* The compiler's first error, if it refused the kernel. Such a verdict stays off the disk: a
     * missing file is the likely cause, and installing that changes no version. */
    char complaint[112];
    const struct verdict *next;
} verdict;

/* ---- What a verdict means -------------------------------------------------------------------- */

/* Plans for NVIDIA's GPUs count on warps. Any other device's can do without sub-groups. */
static bool has_optional_subgroups(const sf_capabilities *device)
{
    return device->subgroup_size > 0 && device->ptx_architecture == 0;
}

/* The faults that make a device only weaker, or that its driver has already owned up to. */
static sf_faults pardonable_faults(const sf_description *description)
{
    const bool is_ieee = description->rounds_to_nearest && description->infinities;
    const sf_faults arithmetic = SF_FAULT(SF_TRY_SPECIAL_VALUES) | SF_FAULT(SF_TRY_ROUNDING) |
                                 SF_FAULT(SF_TRY_CONTRACTION) | SF_FAULT(SF_TRY_FMA);
    return SF_FAULT(SF_TRY_DIVIDE) | SF_FAULT(SF_TRY_DENORMALS) | (is_ieee ? 0 : arithmetic) |
           (has_optional_subgroups(&description->capabilities) ? SF_FAULT(SF_TRY_SUBGROUPS) : 0);
}

static void apply(const verdict *self, sf_description *description)
{
    const sf_faults grave = self->faults & ~pardonable_faults(description);
    sf_capabilities *device = &description->capabilities;
    description->standing = SF_TRIED;
    if (self->complaint[0]) {
        snprintf(description->problem, sizeof description->problem,
                 "its driver cannot compile a small test kernel (%s); repair it, or set " OVERRIDE
                 "=1 to use it anyway",
                 self->complaint);
        return;
    }
    if (grave)
        snprintf(description->problem, sizeof description->problem,
                 "its driver miscompiles %s, so results would be wrong; install another driver, or "
                 "set " OVERRIDE "=1 to use it anyway",
                 sf_question_topic((sf_question)__builtin_ctz(grave)));
    device->denormals = !(self->faults & SF_FAULT(SF_TRY_DENORMALS));
    device->exact_divide = !(self->faults & SF_FAULT(SF_TRY_DIVIDE));
    if (self->faults & SF_FAULT(SF_TRY_SUBGROUPS))
        device->subgroup_size = device->subgroup_choices = 0;
}

/* ---- Keeping verdicts ------------------------------------------------------------------------ */

/* The list only grows, at its head, so it needs no lock. */
static _Atomic(const verdict *) known;

static const verdict *find_in_memory(sf_digest key)
{
    const verdict *found = known;
    while (found && !sf_digest_equal(found->key, key))
        found = found->next;
    return found;
}

static samefold_status keep_in_memory(const verdict *self)
{
    verdict *copy = malloc(sizeof *copy);
    if (!copy)
        return SF_OUT_OF_HOST_MEMORY();
    *copy = *self;
    while (!atomic_compare_exchange_weak(&known, &copy->next, copy))
        continue;
    return SAMEFOLD_OK;
}

/* Unlike kernels, verdicts go to the default folder even where the driver has a cache of its own.
 */
static bool locate_folder(const char *cache_option, sf_text *folder)
{
    sf_disk_cache_locate(cache_option, true, folder);
    return folder->length > 0 && !folder->failed;
}

static bool find_on_disk(const char *cache_option, verdict *self)
{
    sf_text folder = {0};
    sf_text bytes = {0};
    const bool found = locate_folder(cache_option, &folder) &&
                       sf_disk_cache_read(folder.data, self->key, &bytes) &&
                       bytes.length == sizeof self->faults;
    if (found) {
        memcpy(&self->faults, bytes.data, sizeof self->faults);
        self->faults &= SF_FAULT(SF_QUESTIONS) - 1;
    }
    sf_text_free(&bytes);
    sf_text_free(&folder);
    return found;
}

static void keep_on_disk(const char *cache_option, verdict *self)
{
    sf_text folder = {0};
    const sf_text bytes = {.data = (char *)&self->faults, .length = sizeof self->faults};
    if (locate_folder(cache_option, &folder))
        sf_disk_cache_write(folder.data, self->key, &bytes, SF_DISK_CACHE_LIMIT);
    sf_text_free(&folder);
}

/* A verdict holds for one library's trial, on one version of a driver and one model of device. */
static samefold_status find_key(const sf_description *description, sf_digest *key)
{
    sf_text text = {0};
    sf_text_format(&text, "%s\n%s\n%s\n%s\n", SF_VERSION, description->name, description->driver,
                   description->compiler);
    const samefold_status status = sf_trial_text(&description->capabilities, &text);
    *key = sf_digest_add((sf_digest){0}, text.data, text.length);
    sf_text_free(&text);
    return status;
}

samefold_status sf_verdict_recall(sf_description *description, const char *cache_option)
{
    const char *trust = getenv(OVERRIDE);
    if (trust && strcmp(trust, "1") == 0)
        description->standing = SF_TRUSTED;
    if (description->standing == SF_TRUSTED || description->problem[0])
        return SAMEFOLD_OK;
    verdict stored = {0};
    SF_TRY(find_key(description, &stored.key));
    if (!find_in_memory(stored.key) && find_on_disk(cache_option, &stored))
        SF_TRY(keep_in_memory(&stored));
    const verdict *found = find_in_memory(stored.key);
    if (found)
        apply(found, description);
    return SAMEFOLD_OK;
}

/* ---- Reaching one ---------------------------------------------------------------------------- */

/* Sub-groups can spoil a whole kernel, so a driver that has any trouble gets a try without them.
 * Where that trouble was a failing call, it may not come again, and the finding is not `firm`. */
static samefold_status find_faults(const samefold_context *context, sf_faults *faults, bool *firm)
{
    const sf_description *description = &context->description;
    sf_capabilities device = description->capabilities;
    samefold_status status = sf_trial_run(context, &device, faults);
    *firm = status == SAMEFOLD_OK || status == SAMEFOLD_ERROR_EXPRESSION;
    const bool passed = status == SAMEFOLD_OK && !(*faults & ~pardonable_faults(description));
    if (passed || status == SAMEFOLD_ERROR_MEMORY || !has_optional_subgroups(&device))
        return status;
    device.subgroup_size = 0;
    status = sf_trial_run(context, &device, faults);
    *faults |= SF_FAULT(SF_TRY_SUBGROUPS);
    return status;
}

static void note_complaint(verdict *self)
{
    const char *message = samefold_error_message();
    const char *error = strstr(message, "error");
    const char *line = message;
    while (error && sf_next_line(line) <= error)
        line = sf_next_line(line);
    snprintf(self->complaint, sizeof self->complaint, "%.*s", (int)strcspn(line, "\n"), line);
    sf_log("trial: %s", message);
}

/* No argument in the trial is the caller's, so a call that rejects one is the driver's failure. */
static samefold_status give_up(const samefold_context *context, samefold_status status)
{
    return SF_FAIL(status == SAMEFOLD_ERROR_MEMORY ? status : SAMEFOLD_ERROR_DEVICE,
                   "%s:%d: cannot try its driver: %s", context->backend->name,
                   context->device_number, samefold_error_message());
}

samefold_status sf_verdict_reach(samefold_context *context, const char *cache_option)
{
    verdict reached = {0};
    SF_TRY(find_key(&context->description, &reached.key));
    bool firm = false;
    const samefold_status status = find_faults(context, &reached.faults, &firm);
    if (status == SAMEFOLD_ERROR_EXPRESSION)
        note_complaint(&reached);
    else if (status != SAMEFOLD_OK)
        return give_up(context, status);
    else if (firm)
        keep_on_disk(cache_option, &reached);
    for (sf_question question = 0; question < SF_QUESTIONS; question++)
        if (reached.faults & SF_FAULT(question))
            sf_log("trial: wrong answers for %s", sf_question_topic(question));
    apply(&reached, &context->description);
    return firm ? keep_in_memory(&reached) : SAMEFOLD_OK;
}
