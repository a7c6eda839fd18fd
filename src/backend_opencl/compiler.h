/* Building OpenCL kernels, from source or from a binary. core/backend.h has the contracts. */
#ifndef SF_OPENCL_COMPILER_H
#define SF_OPENCL_COMPILER_H

#include <pthread.h>

#include "backend_opencl/device.h"

/* What an sf_program's handle points to. */
typedef struct sf_opencl_kernel {
    cl_program program;
    cl_kernel kernel;
    pthread_mutex_t lock; /* A cl_kernel holds its arguments, from setting them to the enqueue. */
} sf_opencl_kernel;

samefold_status sf_opencl_compile(void *device, const char *source, const char *entry,
                                  sf_text *binary, sf_program *program);
samefold_status sf_opencl_load_binary(void *device, const sf_text *binary, const char *entry,
                                      sf_program *program);
void sf_opencl_unload(void *device, const sf_program *program);

#endif
