/* Plain kernels: written by hand in the common dialect, after kernels/measure/plain.cl, and
 * launched without the planner. They check and time the planner's work, so they do not use it. */
#ifndef SF_PLAIN_H
#define SF_PLAIN_H

#include "core/runtime/context.h"

enum { SF_PLAIN_WORDS = 40, SF_PLAIN_BUFFERS = 8 };

typedef struct sf_plain_kernel {
    samefold_context *context;
    const sf_program *program;
    int buffer_count;
    int64_t group_size;
    int64_t items_per_group; /* What FOR_EACH_ITEM covers. */
} sf_plain_kernel;

typedef struct sf_plain_source {
    const char *definitions; /* Placed before the text; may be NULL. */
    const char *text;
    int items_per_gpu_lane; /* 0 suits light work on many items. */
} sf_plain_source;

typedef struct sf_plain_arguments {
    int64_t words[SF_PLAIN_WORDS];
    void *buffers[SF_PLAIN_BUFFERS];
} sf_plain_arguments;

/* The kernel `entry` takes a plain_words and then `buffer_count` buffers. */
samefold_status sf_plain_load(sf_plain_kernel *kernel, samefold_context *context,
                              const sf_plain_source *source, const char *entry, int buffer_count);
/* Accepts a kernel that is all zeros. */
void sf_plain_unload(sf_plain_kernel *kernel);

/* Enqueues enough groups for `item_count` items, which may be 0. */
samefold_status sf_plain_launch(const sf_plain_kernel *kernel, void *stream, int64_t item_count,
                                const sf_plain_arguments *arguments);

#endif
