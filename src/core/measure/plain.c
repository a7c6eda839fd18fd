#include "core/measure/plain.h"

#include "core/base/numbers.h"
#include "core/runtime/kernel_cache.h"
#include "core/source/files.h"

enum {
    GPU_GROUP_SIZE = 256,
    GPU_STEPS = 16,
    CPU_STEPS = 1024 /* With its inner loops, below the 65,535 iterations that Mesa allows. */
};

samefold_status sf_plain_load(sf_plain_kernel *kernel, samefold_context *context,
                              const sf_plain_source *source, const char *entry, int buffer_count)
{
    const sf_capabilities *device = &context->description.capabilities;
    const int64_t largest = sf_floor_power_of_two(device->max_group_size);
    const int group_size = device->gpu ? (int)sf_min(GPU_GROUP_SIZE, largest) : 1;
    const int gpu_steps = source->items_per_gpu_lane ? source->items_per_gpu_lane : GPU_STEPS;
    const int steps = device->gpu ? gpu_steps : CPU_STEPS;
    *kernel = (sf_plain_kernel){
        .context = context,
        .buffer_count = buffer_count,
        .group_size = group_size,
        .items_per_group = (int64_t)group_size * steps,
    };

    sf_text text = {0};
    sf_text_format(&text,
                   "#define SF_FP64 %d\n#define SF_GROUP_SIZE %d\n#define SF_STEPS %d\n"
                   "#define SF_WORD_COUNT %d\n%s\n%s%s#line 1\n%s",
                   device->fp64, group_size, steps, SF_PLAIN_WORDS,
                   source->definitions ? source->definitions : "", sf_files[device->dialect].text,
                   sf_files[SF_FILE_MEASURE_PLAIN].text, source->text);
    const samefold_status status =
        text.failed ? SF_OUT_OF_HOST_MEMORY()
                    : sf_kernel_acquire(context->kernels, text.data, entry, &kernel->program);
    sf_text_free(&text);
    return status;
}

void sf_plain_unload(sf_plain_kernel *kernel)
{
    if (kernel->program)
        sf_kernel_release(kernel->context->kernels, kernel->program);
    kernel->program = NULL;
}

samefold_status sf_plain_launch(const sf_plain_kernel *kernel, void *stream, int64_t item_count,
                                const sf_plain_arguments *arguments)
{
    if (item_count == 0)
        return SAMEFOLD_OK;
    const sf_launch launch = {
        .group_count = sf_divide_up(item_count, kernel->items_per_group),
        .group_size = kernel->group_size,
        .words = arguments->words,
        .word_count = SF_PLAIN_WORDS,
        .buffers = arguments->buffers,
        .buffer_count = kernel->buffer_count,
    };
    const samefold_context *context = kernel->context;
    return context->backend->launch(context->device, stream, kernel->program, &launch);
}
