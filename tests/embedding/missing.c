/* A machine that lacks a driver, a compiler or a platform is told what to install. The program is
 * linked so that the library's dlopen() comes here. Drivers load once, so each case is a process.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend_cuda/compiler.h"
#include "support/fixtures.h"

typedef struct machine {
    const char *hidden; /* Libraries whose names contain this are not found. */
    const char *device;
    const char *advice;
} machine;

static const char *hidden;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names. */
void *__real_dlopen(const char *file, int mode);
void *__wrap_dlopen(const char *file, int mode);

void *__wrap_dlopen(const char *file, int mode)
{
    const bool hide = hidden && file && strstr(file, hidden);
    return __real_dlopen(hide ? "libsamefold-no-such-library.so" : file, mode);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static bool is_advised(samefold_status status, const char *advice)
{
    return status == SAMEFOLD_ERROR_NO_DEVICE && strstr(samefold_error_message(), advice);
}

static bool is_listed_with(const char *advice)
{
    samefold_device_info info = {.struct_size = sizeof info};
    for (uint32_t i = 0; samefold_device_describe(i, &info) == SAMEFOLD_OK; i++)
        if (strstr(info.problem, advice))
            return true;
    return false;
}

static bool open_fails_with_advice(void *shared, int number)
{
    (void)number;
    const machine *lacking = shared;
    hidden = lacking->hidden;
    samefold_context *context;
    return is_advised(samefold_context_create(TEST_OPTIONS(.device = lacking->device), &context),
                      lacking->advice) &&
           is_listed_with(lacking->advice);
}

static void check_machine(const char *hide, const char *device, const char *advice)
{
    test_in_processes(1, open_fails_with_advice, &(machine){hide, device, advice});
}

static const char *const driver_advice =
    TEST_HAVE_CUDA ? "NVIDIA driver" : "install the CUDA Toolkit";
static const char *const opencl_advice =
    TEST_HAVE_OPENCL ? "pocl-opencl-icd" : "install ocl-icd-opencl-dev";

static void no_nvidia_driver(void **state)
{
    (void)state;
    check_machine("libcuda", "cuda", driver_advice);
}

static void no_opencl_loader(void **state)
{
    (void)state;
    check_machine("libOpenCL", "opencl", opencl_advice);
}

static void no_opencl_platform(void **state)
{
    (void)state;
    test_set_variable("OCL_ICD_VENDORS", test_folder());
    test_set_variable("OCL_ICD_FILENAMES", NULL);
    check_machine(NULL, "opencl:cpu", opencl_advice);
}

static void nothing_at_all(void **state)
{
    (void)state;
    check_machine("lib", "auto", driver_advice);
    check_machine("lib", "auto", opencl_advice);
}

#if TEST_HAVE_CUDA
/* With a GPU, "cuda" must also give the advice, and "auto" must pass it over. */
static bool nvrtc_is_missed(void *shared, int number)
{
    (void)shared;
    (void)number;
    hidden = "libnvrtc";
    const char *advice = "install the CUDA Toolkit";
    sf_text cubin = {0};
    if (!is_advised(sf_cuda_compile("", 90, &cubin), advice))
        return false;
    int count;
    if (sf_cuda_backend.count(&count) != SAMEFOLD_OK)
        return true;
    samefold_context *context;
    return open_fails_with_advice(&(machine){hidden, "cuda", advice}, 0) &&
           (samefold_context_create(TEST_OPTIONS(.device = "auto"), &context) != SAMEFOLD_OK ||
            context->backend != &sf_cuda_backend);
}

static void no_nvrtc(void **state)
{
    (void)state;
    test_in_processes(1, nvrtc_is_missed, NULL);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_nvidia_driver),
        cmocka_unit_test(no_opencl_loader),
        cmocka_unit_test(no_opencl_platform),
        cmocka_unit_test(nothing_at_all),
#if TEST_HAVE_CUDA
        cmocka_unit_test(no_nvrtc),
#endif
    };
    return TEST_ON_HOST(tests);
}
