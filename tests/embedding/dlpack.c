/* Borrowed DLPack tensors, made with DLPack's own header. */
#include "samefold_dlpack.h"

#include "support/fixtures.h"

#if __has_include(<dlpack/dlpack.h>)
#include <dlpack/dlpack.h>

/* kDLBool, which is newer than some versions of the header. */
enum { BOOL_CODE = 6 };

static samefold_status borrow(const DLTensor *tensor, samefold_array *array)
{
    *array = (samefold_array){.struct_size = sizeof *array};
    return samefold_array_from_dlpack(test_context(), tensor, array);
}

static DLDevice own_device(void)
{
    const bool cuda = test_context()->backend == &sf_cuda_backend;
    return (DLDevice){cuda ? kDLCUDA : kDLOpenCL, test_context()->device_number};
}

static void every_type_has_its_code(void **state)
{
    (void)state;
    static const uint8_t codes[] = {
        [SAMEFOLD_BOOL] = BOOL_CODE, [SAMEFOLD_I8] = kDLInt,      [SAMEFOLD_I16] = kDLInt,
        [SAMEFOLD_I32] = kDLInt,     [SAMEFOLD_I64] = kDLInt,     [SAMEFOLD_U8] = kDLUInt,
        [SAMEFOLD_U16] = kDLUInt,    [SAMEFOLD_U32] = kDLUInt,    [SAMEFOLD_U64] = kDLUInt,
        [SAMEFOLD_F16] = kDLFloat,   [SAMEFOLD_BF16] = kDLBfloat, [SAMEFOLD_F32] = kDLFloat,
        [SAMEFOLD_F64] = kDLFloat,   [SAMEFOLD_C64] = kDLComplex, [SAMEFOLD_C128] = kDLComplex,
    };
    for (samefold_type type = SAMEFOLD_BOOL; type <= SAMEFOLD_C128; type++) {
        const DLDataType dtype = {codes[type], (uint8_t)(8 * samefold_type_size(type)), 1};
        samefold_array array;
        assert_ok(borrow(&(DLTensor){.device = {kDLCPU, 0}, .dtype = dtype}, &array));
        assert_int_equal(array.type, type);
    }
}

/* Sums every second element of a row of numbers, from its second on. */
static void check_view(void *data, DLDevice device)
{
    const DLTensor tensor = {
        .data = data,
        .device = device,
        .ndim = 1,
        .dtype = {kDLFloat, 32, 1},
        .shape = (int64_t[]){3},
        .strides = (int64_t[]){2},
        .byte_offset = sizeof(float),
    };
    samefold_array input;
    assert_ok(borrow(&tensor, &input));
    assert_ptr_equal(input.data, data);
    const samefold_array *output = TEST_ARRAY(.type = SAMEFOLD_F32);
    assert_ok(samefold_reduce(test_context(), SAMEFOLD_SUM, &input, 1, output));
    assert_elements(output, 2 + 8 + 32);
}

static void strides_and_byte_offset_are_honoured(void **state)
{
    (void)state;
    float numbers[] = {1, 2, 4, 8, 16, 32};
    check_view(numbers, (DLDevice){kDLCPU, 0});
    void *buffer = test_buffer(test_context(), sizeof numbers);
    assert_ok(samefold_upload(test_context(), buffer, 0, numbers, sizeof numbers));
    check_view(buffer, own_device());
}

static void what_cannot_be_used_is_refused(void **state)
{
    (void)state;
    const DLDataType f32 = {kDLFloat, 32, 1};
    const DLDevice own = own_device();
    const DLDevice other_backend = {own.device_type == kDLCUDA ? kDLOpenCL : kDLCUDA, 0};
    samefold_array array;
    assert_refused(borrow(&(DLTensor){.device = own, .dtype = {kDLFloat, 32, 4}}, &array),
                   SAMEFOLD_ERROR_UNSUPPORTED, "4 lanes");
    assert_refused(borrow(&(DLTensor){.device = own, .dtype = {kDLInt, 4, 1}}, &array),
                   SAMEFOLD_ERROR_UNSUPPORTED, "4 bits");
    assert_refused(borrow(&(DLTensor){.device = other_backend, .dtype = f32}, &array),
                   SAMEFOLD_ERROR_ARGUMENT, "cannot reach");
    assert_refused(borrow(&(DLTensor){.device = {kDLCUDA, 99}, .dtype = f32}, &array),
                   SAMEFOLD_ERROR_ARGUMENT, "device 99");
    assert_refused(borrow(NULL, &array), SAMEFOLD_ERROR_ARGUMENT, "tensor is NULL");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_has_its_code),
        cmocka_unit_test(strides_and_byte_offset_are_honoured),
        cmocka_unit_test(what_cannot_be_used_is_refused),
    };
    return TEST_ON_DEVICES(tests);
}
#else
int main(void)
{
    print_message("skipped: dlpack/dlpack.h is missing; install libdlpack-dev\n");
    return 77;
}
#endif
