/* Memory on an open CUDA device. core/backend.h has the contracts. */
#ifndef SF_CUDA_MEMORY_H
#define SF_CUDA_MEMORY_H

#include "backend_cuda/device.h"

static inline CUdeviceptr sf_cuda_address(const void *buffer, uint64_t offset)
{
    return (CUdeviceptr)(uintptr_t)buffer + offset;
}

/* Make and destroy the device's `pool`. Destroy it even if making it fails; the arena goes too. */
samefold_status sf_cuda_pool_create(sf_cuda_device *device);
void sf_cuda_pool_destroy(const sf_cuda_device *device);

samefold_status sf_cuda_allocate(void *device, uint64_t size, void **buffer);
samefold_status sf_cuda_allocate_own(void *device, uint64_t size, const void *contents,
                                     void **buffer);
void sf_cuda_release(void *device, void *buffer);
samefold_status sf_cuda_allocate_pinned(void *device, uint64_t size, sf_pinned *pinned);
void sf_cuda_release_pinned(void *device, const sf_pinned *pinned);

#endif
