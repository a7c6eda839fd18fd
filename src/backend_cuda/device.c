#include "backend_cuda/device.h"

#include <stdio.h>
#include <stdlib.h>

#include "backend_cuda/memory.h"
#include "core/base/numbers.h"
#include "core/host/floats.h"

/* The limit on a kernel's parameters that every architecture and driver allows. */
enum { MAX_ARGUMENT_SIZE = 4096 };

/* Any run may be captured, and graphs can hold a launch that starts early only from CUDA 12.3. */
enum { EARLY_START_ARCHITECTURE = 90, EARLY_START_DRIVER = 12030 };

/* A cluster must fit in one of a GPU's partitions of multiprocessors. Those of a small GPU, or of a
 * slice of one, may be too small for the size that CUDA otherwise calls portable. */
enum { CLUSTER_ARCHITECTURE = 90, CLUSTER_SIZE = 8, FEWEST_CLUSTERED_UNITS = 64 };

samefold_status sf_cuda_count(int *count)
{
    SF_TRY(sf_cuda_load());
    if (sf_cuda_check(sf_cuda.cuDeviceGetCount(count), "count the CUDA devices") != SAMEFOLD_OK)
        return SAMEFOLD_ERROR_NO_DEVICE;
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

samefold_status sf_cuda_make_target(int architecture, sf_cuda_target *target)
{
    int driver = 0;
    SF_TRY(check_query(sf_cuda.cuDriverGetVersion(&driver)));
    *target = (sf_cuda_target){.architecture = architecture, .driver_major = driver / 1000};
    return SAMEFOLD_OK;
}

static samefold_status read_target(CUdevice id, sf_cuda_target *target)
{
    int major = 0;
    int minor = 0;
    SF_TRY(check_query(
        sf_cuda.cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, id)));
    SF_TRY(check_query(
        sf_cuda.cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, id)));
    return sf_cuda_make_target(10 * major + minor, target);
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
    SF_DEFAULT_FLOATS();
    CUdevice id = 0;
    sf_cuda_target target;
    int driver = 0;
    SF_TRY(check_query(sf_cuda.cuDeviceGet(&id, number)));
    SF_TRY(check_query(sf_cuda.cuDriverGetVersion(&driver)));
    SF_TRY(read_target(id, &target));
    *description = (sf_description){
        .gpu = true, .flat_addresses = true, .rounds_to_nearest = true, .infinities = true};
    description->capabilities = (sf_capabilities){
        .dialect = SF_FILE_DIALECT_CUDA,
        .gpu = true,
        .fp64 = true,
        .denormals = true,
        .exact_divide = true,
        .wide_atomics = true,
        .subgroup_size = 32,
        .forward_progress = true,
        .early_starts =
            target.architecture >= EARLY_START_ARCHITECTURE && driver >= EARLY_START_DRIVER,
        .ptx_architecture = target.architecture,
        .max_argument_size = MAX_ARGUMENT_SIZE,
    };
    SF_TRY(read_limits(id, &description->capabilities));
    if (target.architecture >= CLUSTER_ARCHITECTURE &&
        description->capabilities.compute_units >= FEWEST_CLUSTERED_UNITS)
        description->capabilities.cluster_size = CLUSTER_SIZE;
    SF_TRY(check_query(sf_cuda.cuDeviceGetName(description->name, sizeof description->name, id)));
    snprintf(description->driver, sizeof description->driver, "CUDA %d.%d, sm_%d", driver / 1000,
             driver % 1000 / 10, target.architecture);
    if (sf_cuda_compiler_describe(target, description->compiler, sizeof description->compiler) !=
        SAMEFOLD_OK)
        snprintf(description->problem, sizeof description->problem, "%s", samefold_error_message());
    return SAMEFOLD_OK;
}

/* ---- Opening --------------------------------------------------------------------------------- */

samefold_status sf_cuda_create_stream(void *device, void **stream)
{
    const sf_cuda_device *self = device;
    CUstream made = NULL;
    const CUresult result =
        SF_CUDA_CALL(self->context, cuStreamCreate(&made, CU_STREAM_NON_BLOCKING));
    *stream = made;
    return sf_cuda_check(result, "create a stream");
}

/* Without a context it takes the primary one, which the CUDA runtime shares. */
static samefold_status set_up(sf_cuda_device *self)
{
    SF_TRY(read_target(self->id, &self->target));
    if (!self->context) {
        SF_TRY(sf_cuda_check(SF_CUDA_CALL(NULL, cuDevicePrimaryCtxRetain(&self->context, self->id)),
                             "open the CUDA device"));
        self->retained = true;
    }
    void *stream = NULL;
    SF_TRY(sf_cuda_create_stream(self, &stream));
    self->own_stream = stream;
    return sf_cuda_pool_create(self);
}

static samefold_status open_in(CUdevice id, CUcontext context, void **device)
{
    sf_cuda_device *made = malloc(sizeof *made);
    if (!made)
        return SF_OUT_OF_HOST_MEMORY();
    *made =
        (sf_cuda_device){.id = id, .context = context, .arena_mutex = PTHREAD_MUTEX_INITIALIZER};
    const samefold_status status = set_up(made);
    if (status == SAMEFOLD_OK)
        *device = made;
    else
        sf_cuda_close(made);
    return status;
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

    CUdevice id = 0;
    SF_TRY(sf_cuda_check(SF_CUDA_CALL(context, cuCtxGetDevice(&id)), "enter the CUDA context"));
    SF_TRY(find_number(id, number));
    return open_in(id, context, device);
}

void sf_cuda_close(void *device)
{
    sf_cuda_device *self = device;
    sf_cuda_pool_destroy(self);
    if (self->own_stream)
        (void)SF_CUDA_CALL(self->context, cuStreamDestroy(self->own_stream));
    if (self->retained)
        (void)SF_CUDA_CALL(NULL, cuDevicePrimaryCtxRelease(self->id));
    pthread_mutex_destroy(&self->arena_mutex);
    free(self);
}
