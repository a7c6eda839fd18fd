#include "core/runtime/devices/trial.h"

#include <stdlib.h>

#include "core/base/log.h"
#include "core/host/floats.h"
#include "core/runtime/kernel_cache.h"
#include "core/source/assembly.h"

#define ENTRY "trial"

enum {
    GPU_GROUP_SIZE = 64, /* At least two sub-groups, so that a barrier has work to do. */
    CPU_VECTOR_LENGTH = 8
};

/* The kernel has the shape of those that the planner gives the device. */
static int64_t group_size_for(const sf_capabilities *device)
{
    return device->gpu ? sf_min(GPU_GROUP_SIZE, sf_floor_power_of_two(device->max_group_size)) : 1;
}

samefold_status sf_trial_text(const sf_capabilities *device, sf_text *text)
{
    const int64_t group_size = group_size_for(device);
    sf_spec spec = {.dialect = device->dialect, .main = SF_FILE_TRIAL_MAIN};
    const sf_parameter settings[] = {
        SF_WITH(SF_GROUP_SIZE, group_size),
        SF_WITH(SF_FP64, device->fp64),
        SF_WITH(SF_PTX, device->ptx_architecture),
        SF_WITH(SF_SUBGROUP_SIZE, group_size >= device->subgroup_size ? device->subgroup_size : 0),
        SF_WITH(SF_EMULATES_SUBGROUPS, false),
        SF_WITH(SF_EARLY_STARTS, false),
        SF_WITH(SF_VECTOR_LENGTH, device->gpu ? 0 : CPU_VECTOR_LENGTH),
        SF_WITH(SF_WIDE_ATOMICS, device->wide_atomics),
    };
    for (size_t i = 0; i < SF_LENGTH(settings); i++)
        sf_spec_set(&spec, settings[i].name, settings[i].value);
    const samefold_status status =
        sf_spec_failed(&spec) ? SF_OUT_OF_HOST_MEMORY() : sf_assemble_unframed(&spec, text);
    sf_spec_free(&spec);
    return status;
}

/* ---- A head start ---------------------------------------------------------------------------- */

/* It never fails, which would replace the message of a device that cannot be opened. */
static samefold_status compile_ahead(void *argument)
{
    SF_DEFAULT_FLOATS();
    sf_head_start *self = argument;
    const sf_description *description = &self->context->description;
    if (sf_trial_text(&description->capabilities, &self->source) != SAMEFOLD_OK ||
        self->context->backend->compile_ahead(description, self->source.data, &self->binary) !=
            SAMEFOLD_OK)
        sf_text_free(&self->binary);
    return SAMEFOLD_OK;
}

void sf_head_start_begin(sf_head_start *self, const samefold_context *context)
{
    *self = (sf_head_start){
        .context = context,
        .task = {.run = compile_ahead, .argument = self, .stack_size = SF_COMPILER_STACK_SIZE}};
    self->started = context->backend->compile_ahead && sf_task_start(&self->task);
}

void sf_head_start_end(sf_head_start *self)
{
    if (!self->started)
        return;
    (void)sf_task_finish(&self->task);
    if (self->binary.length > 0 && self->context->kernels) {
        sf_log("kernel " ENTRY ": compiled while the device opened");
        sf_kernel_preload(self->context->kernels, self->source.data, ENTRY, &self->binary);
    }
    sf_text_free(&self->source);
    sf_text_free(&self->binary);
}

/* ---- The trial ------------------------------------------------------------------------------- */

typedef struct trial {
    const samefold_context *context;
    sf_capabilities device;
    /* run_trial() releases these. */
    const sf_program *kernel;
    sf_paper *paper;
    void *buffer;
    void *stream;
    sf_faults faults;
} trial;

/* The kernel stays in the context's cache afterwards, since unloading it could wait for all of the
 * application's work. */
static samefold_status acquire_kernel(trial *self)
{
    for (;;) {
        sf_text text = {0};
        samefold_status status = sf_trial_text(&self->device, &text);
        if (status == SAMEFOLD_OK)
            status = sf_kernel_acquire(self->context->kernels, text.data, ENTRY, &self->kernel);
        sf_text_free(&text);
        if (status != SAMEFOLD_OK ||
            group_size_for(&self->device) <= sf_max(self->kernel->max_group_size, 1))
            return status;
        self->device.max_group_size = self->kernel->max_group_size;
        sf_kernel_release(self->context->kernels, self->kernel);
        self->kernel = NULL;
    }
}

static samefold_status launch_and_fetch(const trial *self)
{
    static const int64_t words[] = {0, -1, -2, -3};
    const sf_backend *backend = self->context->backend;
    void *device = self->context->device;
    const int64_t group_size = group_size_for(&self->device);
    const sf_launch launch = {.group_count = SF_TRIAL_LANES / group_size,
                              .group_size = group_size,
                              .words = words,
                              .word_count = SF_LENGTH(words),
                              .buffers = &self->buffer,
                              .buffer_count = 1};
    SF_TRY(backend->launch(device, self->stream, self->kernel, &launch));
    const samefold_status fetched =
        backend->download(device, self->stream, self->paper, self->buffer, 0, sizeof *self->paper);
    SF_TRY(backend->wait(device, self->stream));
    return fetched;
}

static samefold_status examine(trial *self)
{
    const sf_backend *backend = self->context->backend;
    void *device = self->context->device;
    SF_TRY(acquire_kernel(self));
    self->paper = malloc(sizeof *self->paper);
    if (!self->paper)
        return SF_OUT_OF_HOST_MEMORY();
    sf_paper_set(self->paper);
    void *made = NULL;
    SF_TRY(backend->allocate_own(device, sizeof *self->paper, self->paper, &made));
    self->buffer = made;
    SF_TRY(backend->create_stream(device, &made));
    self->stream = made;
    SF_TRY(launch_and_fetch(self));
    self->faults = sf_paper_mark(self->paper, &self->device);
    return SAMEFOLD_OK;
}

static samefold_status run_trial(void *argument)
{
    SF_DEFAULT_FLOATS();
    trial *self = argument;
    const samefold_context *context = self->context;
    const samefold_status status = examine(self);
    if (self->stream)
        context->backend->release_stream(context->device, self->stream);
    if (self->buffer)
        context->backend->release(context->device, self->buffer);
    free(self->paper);
    sf_kernel_release(context->kernels, self->kernel);
    return status;
}

samefold_status sf_trial_run(const samefold_context *context, const sf_capabilities *device,
                             sf_faults *faults)
{
    trial self = {.context = context, .device = *device};
    sf_task task = {.run = run_trial, .argument = &self, .stack_size = SF_COMPILER_STACK_SIZE};
    if (!sf_task_start(&task))
        return sf_no_room_for_compiler(task.stack_size);
    const samefold_status status = sf_task_finish(&task);
    *faults = self.faults;
    return status;
}
