#include "backend_cuda/device.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/base/numbers.h"

/* The limit on a kernel's parameters that every architecture and driver allows. */
enum { MAX_ARGUMENT_SIZE = 4096 };

samefold_status sf_cuda_count(int *count)
{
    SF_TRY(sf_cuda_load());
    SF_TRY(sf_cuda_check(sf_cuda.cuDeviceGetCount(count), "count the CUDA devices"));
    if (*count == 0)
        return SF_FAIL(SAMEFOLD_ERROR_NO_DEVICE,
                       "the NVIDIA driver finds no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES");
    return SAMEFOLD_OK;
}

/* ---- Describing ------------------------------------------------------------------------------ */

static samefold_status check_query(CUresult result)
{
    return sf_cuda_check(result, "query the CUDA device");
}

static samefold_status read_target(CUdevice id, sf_cuda_target *target)
{
    int major = 0;
    int minor = 0;
    int driver = 0;
    SF_TRY(check_query(
        sf_cuda.cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, id)));
    SF_TRY(check_query(
        sf_cuda.cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, id)));
    SF_TRY(check_query(sf_cuda.cuDriverGetVersion(&driver)));
    *target = (sf_cuda_target){.architecture = 10 * major + minor, .driver_major = driver / 1000};
    return SAMEFOLD_OK;
}

static samefold_status read_limits(CUdevice id, sf_capabilities *capabilities)
{
    const struct {
        CUdevice_attribute attribute;
        int64_t *field;
    } limits[] = {
        {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, &capabilities->compute_units},
        {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, &capabilities->max_group_size},
        {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, &capabilities->max_group_count},
        {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, &capabilities->local_memory_size},
        {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, &capabilities->cache_size},
    };
    for (size_t i = 0; i < SF_LENGTH(limits); i++) {
        int value = 0;
        SF_TRY(check_query(sf_cuda.cuDeviceGetAttribute(&value, limits[i].attribute, id)));
        *limits[i].field = value;
    }
    size_t memory_size = 0;
    SF_TRY(check_query(sf_cuda.cuDeviceTotalMem(&memory_size, id)));
    capabilities->memory_size = (int64_t)memory_size;
    capabilities->largest_buffer = (int64_t)memory_size;
    return SAMEFOLD_OK;
}

samefold_status sf_cuda_describe(int number, sf_description *description)
{
    CUdevice id = 0;
    sf_cuda_target target;
    int driver = 0;
    SF_TRY(check_query(sf_cuda.cuDeviceGet(&id, number)));
    SF_TRY(check_query(sf_cuda.cuDriverGetVersion(&driver)));
    SF_TRY(read_target(id, &target));
    *description = (sf_description){.gpu = true, .flat_addresses = true};
    description->capabilities = (sf_capabilities){
        .dialect = "dialect/cuda.cl",
        .gpu = true,
        .fp64 = true,
        .denormals = true,
        .exact_divide = true,
        .shuffles = true,
        .forward_progress = true,
        .early_starts = target.architecture >= 90,
        .ptx_architecture = target.architecture,
        .max_argument_size = MAX_ARGUMENT_SIZE,
    };
    SF_TRY(read_limits(id, &description->capabilities));
    SF_TRY(check_query(sf_cuda.cuDeviceGetName(description->name, sizeof description->name, id)));
    snprintf(description->driver, sizeof description->driver, "CUDA %d.%d, sm_%d", driver / 1000,
             driver % 1000 / 10, target.architecture);
    if (sf_cuda_compiler_describe(target, description->compiler, sizeof description->compiler) !=
        SAMEFOLD_OK)
        snprintf(description->problem, sizeof description->problem, "%s", samefold_error_message());
    return SAMEFOLD_OK;
}

/* ---- Opening --------------------------------------------------------------------------------- */

/* A NULL `context` asks for the primary one, which the CUDA runtime shares. */
static samefold_status open_in(CUdevice id, CUcontext context, void **device)
{
    sf_cuda_device opened = {.id = id, .context = context, .retained = !context};
    SF_TRY(read_target(id, &opened.target));
    sf_cuda_device *made = malloc(sizeof *made);
    if (!made)
        return SF_OUT_OF_HOST_MEMORY();
    const CUresult result =
        context ? CUDA_SUCCESS : sf_cuda.cuDevicePrimaryCtxRetain(&opened.context, id);
    if (result != CUDA_SUCCESS) {
        free(made);
        return sf_cuda_check(result, "open the CUDA device");
    }
    *made = opened;
    *device = made;
    return SAMEFOLD_OK;
}

samefold_status sf_cuda_open(int number, void **device)
{
    CUdevice id = 0;
    SF_TRY(check_query(sf_cuda.cuDeviceGet(&id, number)));
    return open_in(id, NULL, device);
}

static samefold_status find_number(CUdevice id, int *number)
{
    for (*number = 0;; ++*number) {
        CUdevice candidate = 0;
        SF_TRY(check_query(sf_cuda.cuDeviceGet(&candidate, *number)));
        if (candidate == id)
            return SAMEFOLD_OK;
    }
}

samefold_status sf_cuda_adopt(void *native, int *number, void **device)
{
    CUcontext context = native;
    if (!context)
        SF_TRY(check_query(sf_cuda.cuCtxGetCurrent(&context)));
    if (!context)
        return SF_REFUSE("the CUDA context is NULL, and the thread has no current one");

    SF_TRY(sf_cuda_check(sf_cuda.cuCtxPushCurrent(context), "enter the CUDA context"));
    CUdevice id = 0;
    const CUresult result = sf_cuda.cuCtxGetDevice(&id);
    CUcontext popped;
    sf_cuda.cuCtxPopCurrent(&popped);
    SF_TRY(check_query(result));
    SF_TRY(find_number(id, number));
    return open_in(id, context, device);
}

void sf_cuda_close(void *device)
{
    sf_cuda_device *self = device;
    if (self->retained)
        sf_cuda.cuDevicePrimaryCtxRelease(self->id);
    free(self);
}
