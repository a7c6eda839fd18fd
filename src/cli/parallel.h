/* Spreading independent tasks over the host's cores, chiefly so that kernels compile together. */
#ifndef CLI_PARALLEL_H
#define CLI_PARALLEL_H

#include <stddef.h>

/* Calls `run` once for each task from 0 to count - 1, and returns when all have finished. */
void run_in_parallel(void (*run)(void *user, size_t task), void *user, size_t count);

#endif
