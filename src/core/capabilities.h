/* All that planning knows about a device. Plain data, so any device's plans can be made anywhere.
 */
#ifndef SF_CAPABILITIES_H
#define SF_CAPABILITIES_H

#include <stdbool.h>
#include <stdint.h>

typedef struct sf_capabilities {
    const char *dialect; /* The file under kernels/ that adapts the source to its language. */
    bool gpu;            /* Wants many small work-items; otherwise a few large ones. */
    bool fp64;
    bool denormals;
    bool exact_divide;
    bool shuffles;         /* Lanes run in warps of 32 that can exchange registers. */
    bool forward_progress; /* A running group may wait for one that started before it. */
    bool early_starts;     /* A kernel can start before the last has ended, and wait for it. */
    int ptx_architecture;  /* 90 for sm_90, if the compiler accepts inline PTX; else 0. */
    int64_t compute_units;
    int64_t max_group_size;
    int64_t max_group_count;
    int64_t local_memory_size; /* Bytes that one kernel may declare. */
    int64_t max_argument_size; /* Bytes in all of a kernel's arguments. */
    int64_t cache_size;
    int64_t memory_size;
    int64_t largest_buffer;
} sf_capabilities;

#endif
