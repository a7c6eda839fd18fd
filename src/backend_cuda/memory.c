/* cuMemFree() waits for all of the device's work, unless the memory came from a pool. So the
 * library's own buffers come from one. It is not the device's default pool, which may make a
 * request wait for memory that the application's streams are yet to free. */
#include "backend_cuda/memory.h"

/* The pool keeps this many bytes mapped, so that each streamed call need not map its slabs. */
enum { KEPT_POOL_SIZE = 256 << 20 };

samefold_status sf_cuda_pool_create(sf_cuda_device *device)
{
    const CUmemPoolProps properties = {
        .allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
        .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = device->id},
    };
    CUmemoryPool pool = NULL;
    if (SF_CUDA_CALL(device->context, cuMemPoolCreate(&pool, &properties)) != CUDA_SUCCESS)
        return SAMEFOLD_OK; /* Some devices, such as virtual GPUs, have no pools. */
    device->pool = pool;
    cuuint64_t kept = KEPT_POOL_SIZE;
    return sf_cuda_check(
        SF_CUDA_CALL(device->context,
                     cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &kept)),
        "set up a memory pool");
}

void sf_cuda_pool_destroy(const sf_cuda_device *device)
{
    if (device->arena.base)
        (void)SF_CUDA_CALL(device->context, cuMemFree(device->arena.base));
    if (device->pool)
        (void)SF_CUDA_CALL(device->context, cuMemPoolDestroy(device->pool));
}

samefold_status sf_cuda_allocate(void *device, uint64_t size, void **buffer)
{
    const sf_cuda_device *self = device;
    CUdeviceptr address = 0;
    SF_TRY(sf_cuda_check(SF_CUDA_CALL(self->context, cuMemAlloc(&address, size)),
                         "allocate a buffer"));
    *buffer = (void *)(uintptr_t)address;
    return SAMEFOLD_OK;
}

/* The buffer is ready for any stream. */
static CUresult allocate_from_pool(const sf_cuda_device *self, uint64_t size, CUdeviceptr *address)
{
    if (!self->pool)
        return SF_CUDA_CALL(self->context, cuMemAlloc(address, size));
    CUresult result = SF_CUDA_CALL(
        self->context, cuMemAllocFromPoolAsync(address, size, self->pool, self->own_stream));
    if (result != CUDA_SUCCESS)
        return result;
    result = SF_CUDA_CALL(self->context, cuStreamSynchronize(self->own_stream));
    if (result != CUDA_SUCCESS)
        (void)SF_CUDA_CALL(self->context, cuMemFree(*address));
    return result;
}

/* Gives 0 if the arena cannot serve. */
static CUdeviceptr allocate_from_arena(sf_cuda_device *self, uint64_t size)
{
    if (size > SF_ARENA_LARGEST_BUFFER)
        return 0;
    pthread_mutex_lock(&self->arena_mutex);
    CUdeviceptr base = 0;
    if (!self->arena.base && allocate_from_pool(self, SF_ARENA_SIZE, &base) == CUDA_SUCCESS)
        self->arena.base = base;
    const CUdeviceptr address = self->arena.base ? sf_arena_take(&self->arena, size) : 0;
    pthread_mutex_unlock(&self->arena_mutex);
    return address;
}

static CUresult fill(const sf_cuda_device *self, CUdeviceptr address, const void *contents,
                     uint64_t size)
{
    const CUresult result =
        SF_CUDA_CALL(self->context, cuMemcpyHtoDAsync(address, contents, size, self->own_stream));
    return result == CUDA_SUCCESS
               ? SF_CUDA_CALL(self->context, cuStreamSynchronize(self->own_stream))
               : result;
}

samefold_status sf_cuda_allocate_own(void *device, uint64_t size, const void *contents,
                                     void **buffer)
{
    CUdeviceptr address = allocate_from_arena(device, size);
    if (!address)
        SF_TRY(sf_cuda_check(allocate_from_pool(device, size, &address), "allocate a buffer"));
    const CUresult result = contents ? fill(device, address, contents, size) : CUDA_SUCCESS;
    if (result == CUDA_SUCCESS)
        *buffer = (void *)(uintptr_t)address;
    else
        sf_cuda_release(device, (void *)(uintptr_t)address);
    return sf_cuda_check(result, "prepare a buffer");
}

void sf_cuda_release(void *device, void *buffer)
{
    sf_cuda_device *self = device;
    const CUdeviceptr address = sf_cuda_address(buffer, 0);
    pthread_mutex_lock(&self->arena_mutex);
    const bool small = sf_arena_give_back(&self->arena, address);
    pthread_mutex_unlock(&self->arena_mutex);
    if (!small)
        (void)SF_CUDA_CALL(self->context, cuMemFree(address));
}

samefold_status sf_cuda_allocate_pinned(void *device, uint64_t size, sf_pinned *pinned)
{
    const sf_cuda_device *self = device;
    *pinned = (sf_pinned){0};
    return sf_cuda_check(SF_CUDA_CALL(self->context, cuMemHostAlloc(&pinned->host, size, 0)),
                         "pin host memory");
}

void sf_cuda_release_pinned(void *device, const sf_pinned *pinned)
{
    const sf_cuda_device *self = device;
    (void)SF_CUDA_CALL(self->context, cuMemFreeHost(pinned->host));
}
