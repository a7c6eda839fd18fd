/* The kernels that an H100 gets through OpenCL, checked by Clang, which needs no GPU. No other
 * device has inline PTX in OpenCL C, and CUDA's C++ accepts more, such as two functions of a name.
 */
#include "portability/kernels.h"

#define AS_NVIDIA " -target nvptx64-nvidia-nvcl -cl-std=CL1.2 -Dasm=__asm__ -Xclang -cl-ext=+all"

static void check(const char *text, const char *origin)
{
    test_describe("%s", origin);
    assert_true(sample_is_accepted(TEST_CLANG AS_NVIDIA " -fsyntax-only -x cl -", text));
}

static void kernels_are_valid(void **state)
{
    (void)state;
    sf_capabilities device = test_h100;
    device.dialect = SF_FILE_DIALECT_OPENCL;
    device.forward_progress = device.early_starts = false;
    device.cluster_size = 0;
    device.max_group_size = 256;
    sample_trial(&device, check);
    sample_kernels(&device, check);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_are_valid),
    };
    return TEST_ON_HOST(tests);
}
