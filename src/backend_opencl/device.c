#include "backend_opencl/device.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend_opencl/pocl.h"
#include "core/base/digest.h"
#include "core/base/numbers.h"
#include "core/host/floats.h"
#include "core/host/fork.h"

enum { MAX_PLATFORMS = 32, MAX_DEVICES = 256, LARGEST_SUBGROUP = 64 };

/* ---- Listing --------------------------------------------------------------------------------- */

/* All platforms' devices, listed once: numbers stay put, and drivers start on a single thread. */
static struct {
    cl_device_id ids[MAX_DEVICES]; /* NULL stands for those that PoCL could not start. */
    int count;
    char failure[512]; /* Why there is none, or why one is NULL. */
    sf_process owner;
} devices;

static void keep_failure(void)
{
    snprintf(devices.failure, sizeof devices.failure, "%s", samefold_error_message());
}

static samefold_status list_devices(void)
{
    SF_TRY(sf_opencl_load());
    sf_pocl_locate_cache();
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    if (sf_opencl.clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        platform_count = 0;
    for (int i = 0; i < sf_min(platform_count, MAX_PLATFORMS) && devices.count < MAX_DEVICES; i++) {
        const cl_uint room = (cl_uint)(MAX_DEVICES - devices.count);
        cl_uint found = 0;
        if (sf_opencl.clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, room,
                                     devices.ids + devices.count, &found) == CL_SUCCESS) {
            devices.count += (int)sf_min(found, room);
        } else if (sf_is_pocl(platforms[i]) && sf_pocl_check_cache() != SAMEFOLD_OK) {
            keep_failure();
            devices.ids[devices.count++] = NULL;
        }
    }
    if (devices.count > 0)
        return SAMEFOLD_OK;
    return SF_FAIL(SAMEFOLD_ERROR_NO_DEVICE,
                   "no OpenCL platform %s; install your GPU's OpenCL driver, or pocl-opencl-icd "
                   "for the CPU",
                   platform_count ? "has a device" : "is present");
}

static void list_once(void)
{
    /* A child that was forked during this function runs it again. */
    if (devices.owner)
        return;
    SF_DEFAULT_FLOATS();
    devices.owner = sf_this_process();
    if (list_devices() != SAMEFOLD_OK)
        keep_failure();
}

samefold_status sf_opencl_count(int *count)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, list_once);
    *count = devices.count;
    if (*count == 0 && devices.failure[0])
        return SF_FAIL(SAMEFOLD_ERROR_NO_DEVICE, "%s", devices.failure);
    return sf_check_process(devices.owner);
}

/* ---- Queries. What a device will not tell reads as 0, or as "". ------------------------------ */

static int64_t query_uint(cl_device_id id, cl_device_info what)
{
    cl_uint value = 0;
    sf_opencl.clGetDeviceInfo(id, what, sizeof value, &value, NULL);
    return value;
}

static int64_t query_ulong(cl_device_id id, cl_device_info what)
{
    cl_ulong value = 0;
    sf_opencl.clGetDeviceInfo(id, what, sizeof value, &value, NULL);
    return value > INT64_MAX ? INT64_MAX : (int64_t)value;
}

/* Gives the first value if there is one for each dimension. */
static int64_t query_size(cl_device_id id, cl_device_info what)
{
    size_t values[16] = {0};
    sf_opencl.clGetDeviceInfo(id, what, sizeof values, values, NULL);
    return (int64_t)values[0];
}

static cl_platform_id query_platform(cl_device_id id)
{
    cl_platform_id platform = NULL;
    sf_opencl.clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    return platform;
}

typedef struct short_text {
    char text[512];
} short_text;

static short_text query_text(cl_device_id id, cl_device_info what)
{
    short_text value = {""};
    sf_opencl.clGetDeviceInfo(id, what, sizeof value.text - 1, value.text, NULL);
    return value;
}

static short_text query_platform_text(cl_device_id id, cl_platform_info what)
{
    short_text value = {""};
    sf_opencl.clGetPlatformInfo(query_platform(id), what, sizeof value.text - 1, value.text, NULL);
    return value;
}

static bool has_extension(cl_device_id id, const char *name)
{
    size_t size = 0;
    sf_opencl.clGetDeviceInfo(id, CL_DEVICE_EXTENSIONS, 0, NULL, &size);
    char *list = calloc(size + 1, 1);
    const bool found =
        list &&
        sf_opencl.clGetDeviceInfo(id, CL_DEVICE_EXTENSIONS, size, list, NULL) == CL_SUCCESS &&
        strstr(list, name);
    free(list);
    return found;
}

/* ---- Describing ------------------------------------------------------------------------------ */

static bool is_cpu(cl_device_id id)
{
    return query_ulong(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU;
}

/* A simulator may claim every type. */
static bool is_gpu(cl_device_id id)
{
    return (query_ulong(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) && !is_cpu(id);
}

/* Whether f32 has a CL_FP_* feature, and so has f64 if the device has that type. */
static bool reals_have(cl_device_id id, cl_device_fp_config feature)
{
    return (query_ulong(id, CL_DEVICE_SINGLE_FP_CONFIG) & feature) &&
           (!has_extension(id, "cl_khr_fp64") ||
            (query_ulong(id, CL_DEVICE_DOUBLE_FP_CONFIG) & feature));
}

/* Mesa's software device ends a work-item's loops after 65,535 iterations, without an error. Only
 * the small work-items of GPU schedules stay below that. */
static bool cuts_loops_short(cl_device_id id)
{
    return strstr(query_text(id, CL_DEVICE_NAME).text, "llvmpipe");
}

static bool divides_exactly(cl_device_id id)
{
    return query_ulong(id, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
}

/* Contraction has no option: the dialect turns it off. The last option fails the build on a device
 * that does not offer it. */
static const char *build_options(cl_device_id id)
{
    return divides_exactly(id) ? "-cl-std=CL1.2 -cl-fp32-correctly-rounded-divide-sqrt"
                               : "-cl-std=CL1.2";
}

/* NVIDIA's compiler accepts inline PTX, and with it warp shuffles. */
static int ptx_architecture(cl_device_id id)
{
    if (!has_extension(id, "cl_nv_device_attribute_query") ||
        !strstr(query_platform_text(id, CL_PLATFORM_VENDOR).text, "NVIDIA"))
        return 0;
    return (int)(10 * query_uint(id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
                 query_uint(id, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV));
}

/* Plans must know a sub-group's size before their kernels are compiled, so they can use only sizes
 * that a kernel can require. PoCL only emulates them. */
static int subgroup_choices(cl_device_id id)
{
    if (!has_extension(id, "cl_intel_subgroups") ||
        !has_extension(id, "cl_intel_required_subgroup_size") || sf_is_pocl(query_platform(id)))
        return 0;
    size_t sizes[16] = {0};
    sf_opencl.clGetDeviceInfo(id, CL_DEVICE_SUB_GROUP_SIZES_INTEL, sizeof sizes, sizes, NULL);
    int choices = 0;
    for (size_t i = 0; i < SF_LENGTH(sizes); i++)
        if (sizes[i] <= LARGEST_SUBGROUP && (sizes[i] & (sizes[i] - 1)) == 0)
            choices |= (int)sizes[i];
    return choices;
}

/* On Intel's GPUs a sub-group's lanes share one thread's registers, and 32 would have too few. A
 * CPU's schedules have no use for them. */
static int choose_subgroup_size(cl_device_id id, int choices)
{
    if (is_cpu(id))
        return 0;
    return choices & 16 ? 16 : choices & 32;
}

static sf_capabilities read_capabilities(cl_device_id id)
{
    const int architecture = ptx_architecture(id);
    const int choices = architecture > 0 ? 0 : subgroup_choices(id);
    const int64_t group_size = sf_min(query_size(id, CL_DEVICE_MAX_WORK_GROUP_SIZE),
                                      query_size(id, CL_DEVICE_MAX_WORK_ITEM_SIZES));
    /* All of a launch's work-items must be countable in the device's size_t. */
    const bool wide = query_uint(id, CL_DEVICE_ADDRESS_BITS) >= 64;
    return (sf_capabilities){
        .dialect = SF_FILE_DIALECT_OPENCL,
        .gpu = !is_cpu(id) || cuts_loops_short(id),
        .fp64 = has_extension(id, "cl_khr_fp64"),
        .wide_atomics = has_extension(id, "cl_khr_int64_base_atomics"),
        .denormals = reals_have(id, CL_FP_DENORM),
        .exact_divide = divides_exactly(id),
        .subgroup_size = architecture > 0 ? 32 : choose_subgroup_size(id, choices),
        .subgroup_choices = choices,
        .ptx_architecture = architecture,
        .vector_size =
            is_cpu(id) ? 4 * (int)query_uint(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT) : 0,
        .compute_units = query_uint(id, CL_DEVICE_MAX_COMPUTE_UNITS),
        /* NVIDIA then limits every kernel to 256, which would be learnt only after its build. */
        .max_group_size = architecture > 0 ? sf_min(group_size, 256) : group_size,
        .max_group_count = wide ? INT32_MAX : INT32_MAX / sf_max(group_size, 1),
        .local_memory_size = query_ulong(id, CL_DEVICE_LOCAL_MEM_SIZE),
        .max_argument_size = query_size(id, CL_DEVICE_MAX_PARAMETER_SIZE),
        .cache_size = query_ulong(id, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
        .memory_size = query_ulong(id, CL_DEVICE_GLOBAL_MEM_SIZE),
        .largest_buffer = query_ulong(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
    };
}

static const char *find_problem(cl_device_id id)
{
    /* Versions read "OpenCL 1.2 ...", so they sort as text. */
    if (strcmp(query_text(id, CL_DEVICE_VERSION).text, "OpenCL 1.2") < 0)
        return "its driver predates OpenCL 1.2; install a newer one";
    if (!query_uint(id, CL_DEVICE_AVAILABLE))
        return "its driver reports it as unavailable";
    if (!query_uint(id, CL_DEVICE_COMPILER_AVAILABLE))
        return "its driver has no compiler; install one that has";
    if (strcmp(query_text(id, CL_DEVICE_PROFILE).text, "FULL_PROFILE") != 0 &&
        !has_extension(id, "cles_khr_int64"))
        return "it has no 64-bit integers";
    if (!query_uint(id, CL_DEVICE_ENDIAN_LITTLE))
        return "its byte order is big-endian, unlike the host's";
    return "";
}

/* Some drivers add options of their own from the environment, and those change what they compile.
 */
static uint64_t digest_extra_options(void)
{
    static const char *const variables[] = {"POCL_EXTRA_BUILD_FLAGS", "AMD_OCL_BUILD_OPTIONS",
                                            "AMD_OCL_BUILD_OPTIONS_APPEND"};
    sf_digest digest = {0};
    for (size_t i = 0; i < SF_LENGTH(variables); i++) {
        const char *given = getenv(variables[i]), *options = given ? given : "";
        digest = sf_digest_add(digest, options, strlen(options) + 1);
    }
    return digest.low;
}

samefold_status sf_opencl_describe(int number, sf_description *description)
{
    SF_DEFAULT_FLOATS();
    cl_device_id id = devices.ids[number];
    if (!id)
        return SF_FAIL(SAMEFOLD_ERROR_NO_DEVICE, "%s", devices.failure);
    const short_text name = query_text(id, CL_DEVICE_NAME);
    const short_text platform = query_platform_text(id, CL_PLATFORM_NAME);
    const short_text driver = query_text(id, CL_DRIVER_VERSION);
    *description = (sf_description){
        .capabilities = read_capabilities(id),
        .gpu = is_gpu(id),
        .cpu = is_cpu(id),
        .rounds_to_nearest = reals_have(id, CL_FP_ROUND_TO_NEAREST),
        .infinities = reals_have(id, CL_FP_INF_NAN),
        .wraps_host = is_cpu(id) && query_uint(id, CL_DEVICE_HOST_UNIFIED_MEMORY),
        .own_cache = sf_is_pocl(query_platform(id)),
    };
    snprintf(description->name, sizeof description->name, "%.127s", name.text);
    snprintf(description->driver, sizeof description->driver, "%.63s %.63s", platform.text,
             driver.text);
    snprintf(description->problem, sizeof description->problem, "%s", find_problem(id));
    snprintf(description->compiler, sizeof description->compiler,
             "%.64s|%.192s|%.128s|%.128s|%.128s|%016" PRIx64 "|%s", platform.text,
             query_platform_text(id, CL_PLATFORM_VERSION).text, name.text,
             query_text(id, CL_DEVICE_VERSION).text, driver.text, digest_extra_options(),
             build_options(id));
    return SAMEFOLD_OK;
}

/* ---- Opening --------------------------------------------------------------------------------- */

samefold_status sf_opencl_create_stream(void *device, void **stream)
{
    SF_DEFAULT_FLOATS();
    const sf_opencl_device *self = device;
    cl_int result = CL_SUCCESS;
    *stream =
        sf_opencl.clCreateCommandQueue(self->context, self->id, CL_QUEUE_PROFILING_ENABLE, &result);
    return sf_opencl_check(result, "create a command queue");
}

void sf_opencl_close(void *device)
{
    SF_DEFAULT_FLOATS();
    sf_opencl_device *self = device;
    if (self->own_queue)
        sf_opencl.clReleaseCommandQueue(self->own_queue);
    if (self->queue)
        sf_opencl.clReleaseCommandQueue(self->queue);
    if (self->context)
        sf_opencl.clReleaseContext(self->context);
    free(self);
}

static sf_opencl_device *new_device(cl_device_id id)
{
    sf_opencl_device *made = malloc(sizeof *made);
    if (made)
        *made = (sf_opencl_device){
            .id = id,
            .build_options = build_options(id),
            .builds_in_turn =
                strcmp(query_platform_text(id, CL_PLATFORM_NAME).text, "Oclgrind") == 0,
            .pocl = sf_is_pocl(query_platform(id)),
        };
    return made;
}

static samefold_status create_queue(sf_opencl_device *self, cl_command_queue *queue)
{
    void *stream = NULL;
    SF_TRY(sf_opencl_create_stream(self, &stream));
    *queue = stream;
    return SAMEFOLD_OK;
}

/* Without the caller's context and queue it makes its own. */
static samefold_status set_up(sf_opencl_device *self)
{
    if (!self->context) {
        const cl_context_properties properties[] = {
            CL_CONTEXT_PLATFORM, (cl_context_properties)query_platform(self->id), 0};
        cl_int result = CL_SUCCESS;
        self->context = sf_opencl.clCreateContext(properties, 1, &self->id, NULL, NULL, &result);
        SF_TRY(sf_opencl_check(result, "open the OpenCL device"));
        SF_TRY(create_queue(self, &self->queue));
    }
    return create_queue(self, &self->own_queue);
}

static samefold_status open_in(cl_device_id id, cl_context context, cl_command_queue queue,
                               void **device)
{
    SF_DEFAULT_FLOATS();
    sf_opencl_device *made = new_device(id);
    if (!made)
        return SF_OUT_OF_HOST_MEMORY();
    if (context) {
        sf_opencl.clRetainContext(context);
        sf_opencl.clRetainCommandQueue(queue);
        made->context = context;
        made->queue = queue;
    }
    const samefold_status status = set_up(made);
    if (status == SAMEFOLD_OK)
        *device = made;
    else
        sf_opencl_close(made);
    return status;
}

samefold_status sf_opencl_open(int number, void **device)
{
    return open_in(devices.ids[number], NULL, NULL, device);
}

/* A sub-device has the number of the device that it is part of. */
static samefold_status find_number(cl_device_id id, int *number)
{
    while (id) {
        for (*number = 0; *number < devices.count; ++*number)
            if (devices.ids[*number] == id)
                return SAMEFOLD_OK;
        cl_device_id parent = NULL;
        sf_opencl.clGetDeviceInfo(id, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), &parent, NULL);
        id = parent;
    }
    return SF_FAIL(SAMEFOLD_ERROR_NO_DEVICE, "no OpenCL platform lists the queue's device");
}

samefold_status sf_opencl_adopt(void *native, int *number, void **device)
{
    cl_command_queue queue = native;
    if (!queue)
        return SF_REFUSE("queue is NULL");
    cl_device_id id = NULL;
    cl_context context = NULL;
    cl_int result =
        sf_opencl.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &id, NULL);
    if (result == CL_SUCCESS)
        result = sf_opencl.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context),
                                                 &context, NULL);
    SF_TRY(sf_opencl_check(result, "query the queue"));
    SF_TRY(find_number(id, number));
    return open_in(id, context, queue, device);
}
