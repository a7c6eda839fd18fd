/* Finding, describing and opening CUDA devices. core/backend.h has the contracts. */
#ifndef SF_CUDA_DEVICE_H
#define SF_CUDA_DEVICE_H

#include <pthread.h>

#include "backend_cuda/arena.h"
#include "backend_cuda/compiler.h"
#include "backend_cuda/scope.h"
#include "core/backend.h"

typedef struct sf_cuda_device {
    CUdevice id;
    CUcontext context;
    bool retained; /* Whether `context` is the primary one, retained by us, or else a caller's. */
    sf_cuda_target target;
    CUmemoryPool pool;   /* For the library's own buffers; NULL if the device has no pools. */
    CUstream own_stream; /* Prepares those buffers, and never holds the caller's work. */
    pthread_mutex_t arena_mutex;
    sf_arena arena; /* For the small ones. Its memory is allocated when the first is needed. */
} sf_cuda_device;

/* What to compile for, on such a GPU under the installed driver. */
samefold_status sf_cuda_make_target(int architecture, sf_cuda_target *target);

samefold_status sf_cuda_count(int *count);
samefold_status sf_cuda_describe(int number, sf_description *description);
samefold_status sf_cuda_open(int number, void **device);
samefold_status sf_cuda_adopt(void *native, int *number, void **device);
void sf_cuda_close(void *device);
samefold_status sf_cuda_create_stream(void *device, void **stream);

#endif
