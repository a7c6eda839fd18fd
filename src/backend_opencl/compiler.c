#include "backend_opencl/compiler.h"

#include <stdlib.h>

void sf_opencl_unload(void *device, const sf_program *program)
{
    (void)device;
    sf_opencl_kernel *kernel = program->handle;
    if (kernel->kernel)
        sf_opencl.clReleaseKernel(kernel->kernel);
    sf_opencl.clReleaseProgram(kernel->program);
    pthread_mutex_destroy(&kernel->lock);
    free(kernel);
}

static samefold_status report_log(const sf_opencl_device *device, cl_program program)
{
    size_t size = 0;
    sf_opencl.clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (!log)
        return SF_OUT_OF_HOST_MEMORY();
    sf_opencl.clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    sf_set_message(SF_DOES_NOT_COMPILE "%s", log);
    free(log);
    return SAMEFOLD_ERROR_EXPRESSION;
}

static samefold_status build_kernel(const sf_opencl_device *device, const char *entry,
                                    sf_opencl_kernel *kernel, size_t *max_group_size)
{
    cl_int result = sf_opencl.clBuildProgram(kernel->program, 1, &device->id, device->build_options,
                                             NULL, NULL);
    if (result == CL_BUILD_PROGRAM_FAILURE)
        return report_log(device, kernel->program);
    if (result == CL_SUCCESS)
        kernel->kernel = sf_opencl.clCreateKernel(kernel->program, entry, &result);
    if (result == CL_SUCCESS)
        result = sf_opencl.clGetKernelWorkGroupInfo(kernel->kernel, device->id,
                                                    CL_KERNEL_WORK_GROUP_SIZE,
                                                    sizeof *max_group_size, max_group_size, NULL);
    return sf_opencl_check(result, "build a kernel");
}

/* Takes over `unbuilt`, whatever happens. */
static samefold_status build(void *device, cl_program unbuilt, const char *entry,
                             sf_program *program)
{
    sf_opencl_kernel *kernel = malloc(sizeof *kernel);
    if (!kernel) {
        sf_opencl.clReleaseProgram(unbuilt);
        return SF_OUT_OF_HOST_MEMORY();
    }
    *kernel = (sf_opencl_kernel){.program = unbuilt, .lock = PTHREAD_MUTEX_INITIALIZER};
    size_t max_group_size = 0;
    const samefold_status status = build_kernel(device, entry, kernel, &max_group_size);
    *program = (sf_program){kernel, (int64_t)max_group_size};
    if (status != SAMEFOLD_OK)
        sf_opencl_unload(device, program);
    return status;
}

/* Leaves `binary` empty if the driver gives none. A program has a slot for each device of its
 * context, of which only ours was built. */
static void save_binary(const sf_opencl_device *device, cl_program program, sf_text *binary)
{
    enum { MAX_SLOTS = 64 };
    cl_device_id ids[MAX_SLOTS] = {0};
    size_t sizes[MAX_SLOTS] = {0};
    size_t bytes = 0;
    if (sf_opencl.clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof ids, ids, &bytes) !=
            CL_SUCCESS ||
        sf_opencl.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL) !=
            CL_SUCCESS)
        return;
    for (size_t i = 0; i < MAX_SLOTS; i++) {
        if (ids[i] != device->id || sizes[i] == 0)
            continue;
        unsigned char *slots[MAX_SLOTS] = {0};
        slots[i] = malloc(sizes[i]);
        if (slots[i] && sf_opencl.clGetProgramInfo(program, CL_PROGRAM_BINARIES, bytes, slots,
                                                   NULL) == CL_SUCCESS)
            sf_text_append(binary, slots[i], sizes[i]);
        free(slots[i]);
    }
}

samefold_status sf_opencl_compile(void *device, const char *source, const char *entry,
                                  sf_text *binary, sf_program *program)
{
    const sf_opencl_device *self = device;
    cl_int result = CL_SUCCESS;
    cl_program made = sf_opencl.clCreateProgramWithSource(self->context, 1, &source, NULL, &result);
    SF_TRY(sf_opencl_check(result, "create a program"));
    SF_TRY(build(device, made, entry, program));
    if (binary)
        save_binary(self, made, binary);
    return SAMEFOLD_OK;
}

samefold_status sf_opencl_load_binary(void *device, const sf_text *binary, const char *entry,
                                      sf_program *program)
{
    const sf_opencl_device *self = device;
    const unsigned char *bytes = (const unsigned char *)binary->data;
    cl_int result = CL_SUCCESS;
    cl_program made = sf_opencl.clCreateProgramWithBinary(self->context, 1, &self->id,
                                                          &binary->length, &bytes, NULL, &result);
    SF_TRY(sf_opencl_check(result, "load a binary"));
    return build(device, made, entry, program);
}
