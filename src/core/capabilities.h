/* All that planning knows about a device. Plain data, so any device's plans can be made anywhere.
 */
#ifndef SF_CAPABILITIES_H
#define SF_CAPABILITIES_H

#include <stdbool.h>
#include <stdint.h>

#include "kernel_names.h"

typedef struct sf_capabilities {
    sf_file dialect; /* Adapts the kernels to its language. */
    bool gpu;        /* Wants many small work-items; otherwise a few large ones. */
    bool fp64;
    bool denormals;
    bool exact_divide;
    bool wide_atomics;    /* It can add to a 64-bit integer in global memory atomically. */
    int subgroup_size;    /* Neighbouring lanes that can exchange registers, as a warp can; or 0. */
    int subgroup_choices; /* The sum of the sizes, all powers of two, that it could be; or 0. */
    bool emulates_subgroups; /* They do so through local memory, which only tests ask for. */
    bool forward_progress;   /* A running group may wait for one that started before it. */
    bool early_starts;       /* A kernel can start before the last has ended, and wait for it. */
    int cluster_size; /* Groups that can run together and write each other's local memory; or 0. */
    int ptx_architecture; /* 90 for sm_90, if the compiler accepts inline PTX; else 0. */
    int vector_size;      /* Bytes in a CPU's vector registers; or 0. */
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
