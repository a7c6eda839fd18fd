/* Lists too long for 32-bit indices, or for an f32 to count in. */
#include <inttypes.h>
#include <stdlib.h>

#include "support/device.h"

static const int64_t past_32_bits = (INT64_C(1) << 32) + 1;

static void a_broadcast_sum_past_32_bits(void **state)
{
    (void)state;
    uint8_t one = 1;
    uint64_t sum = 0;
    const samefold_array *ones = SAMEFOLD_ARRAY(.type = SAMEFOLD_U8, SAMEFOLD_SHAPE(past_32_bits),
                                                TEST_STRIDES(0), .data = &one);
    assert_ok(samefold_reduce(test_context(), SAMEFOLD_SUM, ones, SAMEFOLD_ALL_AXES,
                              SAMEFOLD_ARRAY(.type = SAMEFOLD_U64, .data = &sum)));
    assert_int_equal(sum, past_32_bits);
}

/* Pages of calloc()'s that are only read take no memory. */
static uint8_t *zeros(int64_t size)
{
    uint8_t *bytes = calloc((size_t)size, 1);
    if (!bytes)
        test_skip("the host has too little memory");
    test_defer(free, bytes);
    return bytes;
}

static void find_the_last_byte(int64_t length)
{
    test_describe("argmax of %" PRId64 " bytes", length);
    uint8_t *bytes = zeros(length);
    bytes[length - 1] = 9;
    samefold_array *x = SAMEFOLD_ARRAY(.type = SAMEFOLD_U8, SAMEFOLD_SHAPE(length), .data = bytes,
                                       .buffer_size = (uint64_t)length);
    /* A GPU would take a host array in pieces, none of them past 32 bits. */
    if ((test_device()->flags & SAMEFOLD_DEVICE_GPU) &&
        test_device()->largest_buffer >= x->buffer_size)
        x = test_upload(x);
    int64_t index = 0;
    assert_ok(samefold_reduce(test_context(), SAMEFOLD_ARGMAX, x, SAMEFOLD_ALL_AXES,
                              SAMEFOLD_ARRAY(.type = SAMEFOLD_I64, .data = &index)));
    assert_int_equal(index, length - 1);
}

static void a_buffer_at_the_edge_of_31_bits(void **state)
{
    (void)state;
    find_the_last_byte(INT32_MAX - (1 << 24)); /* The longest that gets 32-bit indices. */
    find_the_last_byte(INT32_MAX);
}

static void a_buffer_past_32_bits(void **state)
{
    (void)state;
    find_the_last_byte(past_32_bits + 16);
}

static void a_slow_axis_sums_as_a_tree(void **state)
{
    (void)state;
    enum { ROWS = (1 << 24) + 2 };
    float *ones = test_allocate(2 * sizeof(float) * ROWS);
    for (int i = 0; i < 2 * ROWS; i++)
        ones[i] = 1;
    const samefold_array *sums = TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(2));
    assert_ok(
        samefold_reduce(test_context(), SAMEFOLD_SUM,
                        SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(ROWS, 2), .data = ones),
                        SAMEFOLD_AXIS(0), sums));
    assert_elements(sums, ROWS, ROWS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_broadcast_sum_past_32_bits),
        cmocka_unit_test(a_buffer_at_the_edge_of_31_bits),
        cmocka_unit_test(a_buffer_past_32_bits),
        cmocka_unit_test(a_slow_axis_sums_as_a_tree),
    };
    return TEST_ON_DEVICES(tests);
}
