#include "backend_opencl/compiler.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend_opencl/pocl.h"
#include "core/base/log.h"
#include "core/base/numbers.h"
#include "core/host/floats.h"

/* ---- The log --------------------------------------------------------------------------------- */

/* Some compilers ignore #line, and place an error in the whole source under a name of their own.
 * Such a place is rewritten as the markers give it: <kernel>:912:5 as value:1:5. */

static void append_marked_place(sf_text *text, const char *source, long wanted)
{
    const char *name = "kernel";
    long number = 1;
    const char *line = source;
    for (long passed = 1; passed < wanted && *line; passed++, line = sf_next_line(line)) {
        number++;
        if (strncmp(line, "#line ", strlen("#line ")) == 0) {
            char *rest;
            number = (int)strtol(line + strlen("#line "), &rest, 10);
            if (strncmp(rest, " \"", 2) == 0)
                name = rest + 2;
        }
    }
    sf_text_format(text, "%.*s:%ld", (int)strcspn(name, "\"\n"), name, number);
}

/* Appends the rewritten place that starts the line, if one does, and returns the line's rest. */
static const char *append_place(sf_text *text, const char *source, const char *line)
{
    static const char *const own_names[] = {"<kernel>:", "input.cl:"}; /* NVIDIA; Oclgrind */
    for (size_t i = 0; i < SF_LENGTH(own_names); i++) {
        const size_t length = strlen(own_names[i]);
        if (strncmp(line, own_names[i], length) == 0) {
            char *rest;
            append_marked_place(text, source, strtol(line + length, &rest, 10));
            return rest;
        }
    }
    return line;
}

static samefold_status report_log(const sf_opencl_device *device, cl_program program,
                                  const char *source)
{
    size_t size = 0;
    sf_opencl.clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (!log)
        return SF_OUT_OF_HOST_MEMORY();
    sf_opencl.clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    sf_text text = {0};
    for (const char *line = log; *line; line = sf_next_line(line)) {
        const char *rest = append_place(&text, source, line);
        sf_text_append(&text, rest, (size_t)(sf_next_line(line) - rest));
    }
    sf_set_message(SF_DOES_NOT_COMPILE "%s", text.data ? text.data : "");
    sf_text_free(&text);
    free(log);
    return SAMEFOLD_ERROR_EXPRESSION;
}

/* ---- Building -------------------------------------------------------------------------------- */

void sf_opencl_unload(void *device, const sf_program *program)
{
    SF_DEFAULT_FLOATS();
    (void)device;
    sf_opencl_kernel *kernel = program->handle;
    if (kernel->kernel)
        sf_opencl.clReleaseKernel(kernel->kernel);
    sf_opencl.clReleaseProgram(kernel->program);
    pthread_mutex_destroy(&kernel->lock);
    free(kernel);
}

static samefold_status build_kernel(const sf_opencl_device *device, const char *source,
                                    const char *options, const char *entry,
                                    sf_opencl_kernel *kernel, size_t *max_group_size)
{
    cl_int result = sf_opencl.clBuildProgram(kernel->program, 1, &device->id, options, NULL, NULL);
    if (result == CL_BUILD_PROGRAM_FAILURE)
        return report_log(device, kernel->program, source);
    if (result == CL_SUCCESS)
        kernel->kernel = sf_opencl.clCreateKernel(kernel->program, entry, &result);
    if (result == CL_SUCCESS)
        result = sf_opencl.clGetKernelWorkGroupInfo(kernel->kernel, device->id,
                                                    CL_KERNEL_WORK_GROUP_SIZE,
                                                    sizeof *max_group_size, max_group_size, NULL);
    return sf_opencl_check(result, "build a kernel");
}

/* Takes over `unbuilt`, whatever happens. `source` serves only to place errors. */
static samefold_status build(void *device, cl_program unbuilt, const char *source,
                             const char *options, const char *entry, sf_program *program)
{
    sf_opencl_kernel *kernel = malloc(sizeof *kernel);
    if (!kernel) {
        sf_opencl.clReleaseProgram(unbuilt);
        return SF_OUT_OF_HOST_MEMORY();
    }
    *kernel = (sf_opencl_kernel){.program = unbuilt, .lock = PTHREAD_MUTEX_INITIALIZER};
    size_t max_group_size = 0;
    const samefold_status status =
        build_kernel(device, source, options, entry, kernel, &max_group_size);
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

/* Unless it is NULL, `builtins` replaces PoCL's header. */
static samefold_status build_text(sf_opencl_device *self, const char *builtins, const char *source,
                                  const char *entry, sf_program *program)
{
    char options[128];
    snprintf(options, sizeof options, "%s%s", self->build_options,
             builtins ? " " SF_POCL_SKIP_HEADER : "");
    const char *texts[] = {builtins, source};
    const cl_uint count = builtins ? 2 : 1;
    cl_int result = CL_SUCCESS;
    cl_program made =
        sf_opencl.clCreateProgramWithSource(self->context, count, texts + 2 - count, NULL, &result);
    SF_TRY(sf_opencl_check(result, "create a program"));
    return build(self, made, source, options, entry, program);
}

static samefold_status from_source(sf_opencl_device *self, const char *source, const char *entry,
                                   sf_text *binary, sf_program *program)
{
    if (self->pocl)
        SF_TRY(sf_pocl_check_cache());
    const char *builtins = self->pocl ? sf_pocl_builtins(source) : NULL;
    const bool built =
        builtins && build_text(self, builtins, source, entry, program) == SAMEFOLD_OK;
    if (self->pocl && !built)
        sf_log("kernel %s: needs all of PoCL's header", entry);
    if (!built)
        SF_TRY(build_text(self, NULL, source, entry, program));
    if (binary)
        save_binary(self, ((const sf_opencl_kernel *)program->handle)->program, binary);
    return SAMEFOLD_OK;
}

static samefold_status from_binary(sf_opencl_device *self, const sf_text *binary, const char *entry,
                                   sf_program *program)
{
    if (self->pocl)
        SF_TRY(sf_pocl_check_cache());
    const unsigned char *bytes = (const unsigned char *)binary->data;
    cl_int result = CL_SUCCESS;
    cl_program made = sf_opencl.clCreateProgramWithBinary(self->context, 1, &self->id,
                                                          &binary->length, &bytes, NULL, &result);
    SF_TRY(sf_opencl_check(result, "load a binary"));
    return build(self, made, "", self->build_options, entry, program);
}

/* ---- Taking turns, where the driver needs it ------------------------------------------------- */

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

static void begin_turn(const sf_opencl_device *device)
{
    if (device->builds_in_turn)
        pthread_mutex_lock(&turn);
}

static samefold_status end_turn(const sf_opencl_device *device, samefold_status status)
{
    if (device->builds_in_turn)
        pthread_mutex_unlock(&turn);
    return status;
}

samefold_status sf_opencl_compile(void *device, const char *source, const char *entry,
                                  sf_text *binary, sf_program *program)
{
    begin_turn(device);
    return end_turn(device, from_source(device, source, entry, binary, program));
}

samefold_status sf_opencl_load_binary(void *device, const sf_text *binary, const char *entry,
                                      sf_program *program)
{
    SF_DEFAULT_FLOATS();
    begin_turn(device);
    return end_turn(device, from_binary(device, binary, entry, program));
}
