#include "backend_cuda/compiler.h"

#include <limits.h>
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/backend.h"
#include "core/base/numbers.h"
#include "core/device/library.h"

#define NVRTC_FUNCTIONS(X)                                                                         \
    X(nvrtcCompileProgram)                                                                         \
    X(nvrtcCreateProgram)                                                                          \
    X(nvrtcDestroyProgram)                                                                         \
    X(nvrtcGetCUBIN)                                                                               \
    X(nvrtcGetCUBINSize)                                                                           \
    X(nvrtcGetErrorString)                                                                         \
    X(nvrtcGetNumSupportedArchs)                                                                   \
    X(nvrtcGetProgramLog)                                                                          \
    X(nvrtcGetProgramLogSize)                                                                      \
    X(nvrtcGetSupportedArchs)                                                                      \
    X(nvrtcVersion)

typedef struct nvrtc_api {
    NVRTC_FUNCTIONS(SF_FUNCTION_FIELD)
} nvrtc_api;

static const char *const fixed_options[] = {SF_NVRTC_OPTIONS};

/* ---- Finding NVRTC --------------------------------------------------------------------------- */

enum { NEWEST_RELEASE = 13 };

/* If the release does not suit the target, this appends a clause to `found` that says why. */
static bool suits(const nvrtc_api *nvrtc, sf_cuda_target target, sf_text *found)
{
    int major = 0;
    int minor = 0;
    nvrtc->nvrtcVersion(&major, &minor);
    if (major > target.driver_major) {
        sf_text_format(found, "; NVRTC %d.%d is newer than the driver's CUDA %d", major, minor,
                       target.driver_major);
        return false;
    }
    int architectures[256];
    int count = 0;
    if (nvrtc->nvrtcGetNumSupportedArchs(&count) != NVRTC_SUCCESS ||
        count > (int)SF_LENGTH(architectures) ||
        nvrtc->nvrtcGetSupportedArchs(architectures) != NVRTC_SUCCESS)
        count = 0;
    for (int i = 0; i < count; i++)
        if (architectures[i] == target.architecture)
            return true;
    sf_text_format(found, "; NVRTC %d.%d has", major, minor);
    for (int i = 0; i < count; i++)
        sf_text_format(found, i == 0 ? " sm_%d" : ", %d", architectures[i]);
    return false;
}

/* Takes the newest release that suits the target. Finding it again costs only microseconds. */
static samefold_status load_nvrtc(sf_cuda_target target, nvrtc_api *nvrtc)
{
#define SYMBOL(function) SF_FUNCTION_SYMBOL(nvrtc_api, function)
    static const sf_symbol symbols[] = {NVRTC_FUNCTIONS(SYMBOL)};
#undef SYMBOL
    static const char *const files[] = {SF_OS_NVRTC_RELEASES};

    sf_text found = {0};
    bool loaded = false;
    for (size_t i = 0; i < SF_LENGTH(files) && !loaded; i++)
        loaded = sf_library_load(files[i], symbols, SF_LENGTH(symbols), nvrtc) == SAMEFOLD_OK &&
                 suits(nvrtc, target, &found);
    if (!loaded && found.data)
        sf_set_message("no NVRTC found suits this sm_%d GPU, so put the " SF_OS_NVRTC " of another "
                       "CUDA release on " SF_OS_LIBRARY_PATH "%s",
                       target.architecture, found.data);
    else if (!loaded)
        sf_set_message("no NVRTC (" SF_OS_NVRTC
                       ") of CUDA 11.8 to %d is there to compile for sm_%d; "
                       "install the CUDA Toolkit or its cuda-nvrtc package, and put its folder "
                       "on " SF_OS_LIBRARY_PATH,
                       (int)sf_min(target.driver_major, NEWEST_RELEASE), target.architecture);
    sf_text_free(&found);
    return loaded ? SAMEFOLD_OK : SAMEFOLD_ERROR_NO_DEVICE;
}

samefold_status sf_cuda_compiler_describe(sf_cuda_target target, char *description, size_t size)
{
    nvrtc_api nvrtc;
    SF_TRY(load_nvrtc(target, &nvrtc));
    int major = 0;
    int minor = 0;
    nvrtc.nvrtcVersion(&major, &minor);
    snprintf(description, size, "NVRTC %d.%d sm_%d", major, minor, target.architecture);
    for (size_t i = 0; i < SF_LENGTH(fixed_options); i++) {
        const size_t length = strlen(description);
        snprintf(description + length, size - length, " %s", fixed_options[i]);
    }
    return SAMEFOLD_OK;
}

/* ---- The log --------------------------------------------------------------------------------- */

/* NVRTC writes an error as
 *
 *     value(1): error: identifier "y" is undefined
 *       x + y
 *           ^
 *
 * Its place is rewritten as value:1:5, as other compilers give it and editors read it. */

enum { QUOTE_INDENT = 2 };

/* The column of the caret that belongs to the error on this line, or 0 if it has none. */
static size_t caret_column(const char *error)
{
    for (const char *line = sf_next_line(error); *line == ' '; line = sf_next_line(line)) {
        const size_t indent = strspn(line, " \t");
        if (indent >= QUOTE_INDENT && strncmp(line + indent, "^\n", 2) == 0)
            return indent - QUOTE_INDENT + 1;
    }
    return 0;
}

/* Appends the rewritten place that starts the line, if one does, and returns the line's rest. */
static const char *append_place(sf_text *text, const char *line)
{
    const size_t name_length = strcspn(line, "(\n");
    if (*line == ' ' || line[name_length] != '(')
        return line;
    const char *number = line + name_length + 1;
    const size_t digits = strspn(number, "0123456789");
    if (digits == 0 || strncmp(number + digits, "):", 2) != 0)
        return line;
    sf_text_format(text, "%.*s:%.*s", (int)name_length, line, (int)digits, number);
    const size_t column = caret_column(line);
    if (column > 0)
        sf_text_format(text, ":%zu", column);
    return number + digits + 1;
}

static void append_log(const nvrtc_api *nvrtc, nvrtcProgram program, sf_text *text)
{
    size_t size = 0;
    nvrtc->nvrtcGetProgramLogSize(program, &size);
    char *log = calloc(size + 1, 1);
    if (log && nvrtc->nvrtcGetProgramLog(program, log) == NVRTC_SUCCESS) {
        for (const char *line = log; *line; line = sf_next_line(line)) {
            const char *rest = append_place(text, line);
            sf_text_append(text, rest, (size_t)(sf_next_line(line) - rest));
        }
    }
    free(log);
}

/* ---- Compiling ------------------------------------------------------------------------------- */

static samefold_status check(const nvrtc_api *nvrtc, nvrtcProgram program, nvrtcResult result)
{
    if (result == NVRTC_SUCCESS)
        return SAMEFOLD_OK;
    if (result == NVRTC_ERROR_OUT_OF_MEMORY)
        return SF_OUT_OF_HOST_MEMORY();
    sf_text log = {0};
    if (program)
        append_log(nvrtc, program, &log);
    const char *details = log.data ? log.data : "";
    const samefold_status status =
        result == NVRTC_ERROR_COMPILATION
            ? SF_FAIL(SAMEFOLD_ERROR_EXPRESSION, SF_DOES_NOT_COMPILE "%s", details)
            : SF_FAIL(SAMEFOLD_ERROR_DEVICE, "NVRTC failed (%s); check its installation\n%s",
                      nvrtc->nvrtcGetErrorString(result), details);
    sf_text_free(&log);
    return status;
}

/* From 12.4, NVRTC can skip its declarations for textures and CUDA's runtime, which no kernel here
 * uses. That saves a twentieth of a small compile, and changes no binary. */
static bool can_be_minimal(const nvrtc_api *nvrtc)
{
    int major = 0;
    int minor = 0;
    nvrtc->nvrtcVersion(&major, &minor);
    return major > 12 || (major == 12 && minor >= 4);
}

static samefold_status compile_program(const nvrtc_api *nvrtc, nvrtcProgram program,
                                       int architecture, sf_text *cubin)
{
    char target[48];
    snprintf(target, sizeof target, "--gpu-architecture=sm_%d", architecture);
    const char *options[2 + SF_LENGTH(fixed_options)] = {target};
    memcpy(options + 1, fixed_options, sizeof fixed_options);
    int count = 1 + SF_LENGTH(fixed_options);
    if (can_be_minimal(nvrtc))
        options[count++] = "--minimal";
    SF_TRY(check(nvrtc, program, nvrtc->nvrtcCompileProgram(program, count, options)));

    size_t size = 0;
    SF_TRY(check(nvrtc, program, nvrtc->nvrtcGetCUBINSize(program, &size)));
    char *bytes = malloc(size);
    if (!bytes)
        return SF_OUT_OF_HOST_MEMORY();
    const samefold_status status = check(nvrtc, program, nvrtc->nvrtcGetCUBIN(program, bytes));
    if (status == SAMEFOLD_OK)
        sf_text_append(cubin, bytes, size);
    free(bytes);
    return cubin->failed ? SF_OUT_OF_HOST_MEMORY() : status;
}

samefold_status sf_cuda_compile_for(sf_cuda_target target, const char *source, sf_text *cubin)
{
    nvrtc_api nvrtc;
    SF_TRY(load_nvrtc(target, &nvrtc));
    nvrtcProgram program = NULL;
    SF_TRY(
        check(&nvrtc, NULL, nvrtc.nvrtcCreateProgram(&program, source, "kernel", 0, NULL, NULL)));
    const samefold_status status = compile_program(&nvrtc, program, target.architecture, cubin);
    nvrtc.nvrtcDestroyProgram(&program);
    return status;
}

samefold_status sf_cuda_compile(const char *source, int architecture, sf_text *cubin)
{
    return sf_cuda_compile_for((sf_cuda_target){architecture, INT_MAX}, source, cubin);
}
