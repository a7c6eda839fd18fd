/* Scans and selections too long for 32-bit indices, or with states as large as they may be. */
#include "reference/values.h"
#include "support/cases.h"

static const int64_t past_32_bits = (INT64_C(1) << 32) + 5;

static void positions_past_32_bits(void **state)
{
    (void)state;
    const samefold_array *positions = TEST_ARRAY(.type = SAMEFOLD_I64, SAMEFOLD_SHAPE(3));
    const samefold_array *count = TEST_ARRAY(.type = SAMEFOLD_I64);
    const samefold_result *result =
        SAMEFOLD_RESULT(.flags = SAMEFOLD_POSITIONS, .output = positions);
    assert_ok(test_compute(SAMEFOLD_PROBLEM(.kind = SAMEFOLD_SELECT, SAMEFOLD_SHAPE(past_32_bits),
                                            SAMEFOLD_RESULTS(result), .count = count,
                                            .where = "index0 % 0x80000000 == 3")));
    assert_elements(positions, 3, 0x80000003, 0x100000003);
    assert_elements(count, 3);
}

static void a_count_past_32_bits(void **state)
{
    (void)state;
    const samefold_array *positions = TEST_ARRAY(.type = SAMEFOLD_I64, SAMEFOLD_SHAPE(2));
    const samefold_array *count = TEST_ARRAY(.type = SAMEFOLD_I64);
    const samefold_result *result =
        SAMEFOLD_RESULT(.flags = SAMEFOLD_POSITIONS, .output = positions);
    assert_ok(test_compute(SAMEFOLD_PROBLEM(.kind = SAMEFOLD_SELECT, SAMEFOLD_SHAPE(past_32_bits),
                                            SAMEFOLD_RESULTS(result), .count = count,
                                            .where = "index0 != 1")));
    assert_elements(positions, 0, 2);
    assert_elements(count, (double)past_32_bits - 1);
}

static void free_buffer(void *buffer)
{
    samefold_free(test_context(), buffer);
}

static void prefixes_past_32_bits(void **state)
{
    (void)state;
    if (!(test_device()->flags & SAMEFOLD_DEVICE_GPU) ||
        test_device()->largest_buffer < (uint64_t)past_32_bits)
        test_skip("it needs a GPU with room for a buffer of 4 GiB");
    samefold_array *output = SAMEFOLD_ARRAY(.type = SAMEFOLD_U8, .memory = SAMEFOLD_DEVICE,
                                            SAMEFOLD_SHAPE(past_32_bits));
    assert_ok(samefold_allocate(test_context(), (uint64_t)past_32_bits, &output->data));
    test_defer(free_buffer, output->data);
    const samefold_result *result = SAMEFOLD_RESULT(.op = SAMEFOLD_SUM, .axes = SAMEFOLD_ALL_AXES,
                                                    .value = "index0 % 999983 == 0",
                                                    .value_type = SAMEFOLD_U8, .output = output);
    assert_ok(samefold_compute(test_context(),
                               SAMEFOLD_PROBLEM(.kind = SAMEFOLD_SCAN, SAMEFOLD_SHAPE(past_32_bits),
                                                SAMEFOLD_RESULTS(result)),
                               NULL));
    for (int64_t i = past_32_bits - 1; i >= 0; i -= 99999989) {
        uint8_t prefix = 0;
        assert_ok(samefold_download(test_context(), &prefix, output->data, (uint64_t)i, 1));
        assert_int_equal(prefix, (i / 999983 + 1) % 256);
    }
}

/* How often the latest element's low six bits have come up so far. */
static const char repeats[] =
    "typedef struct { u16 counts[127], latest; } state;\n"
    "typedef i32 result;\n"
    "FUNCTION state identity(void) { const state s = {{0}, 0}; return s; }\n"
    "FUNCTION state lift(value x, ordinal position) {\n"
    "    state s = identity();\n"
    "    s.latest = x % 64;\n"
    "    s.counts[s.latest] = 1;\n"
    "    return s;\n"
    "}\n"
    "FUNCTION state combine(state l, state r) {\n"
    "    for (int i = 0; i < 64; i++) r.counts[i] += l.counts[i];\n"
    "    return r;\n"
    "}\n"
    "FUNCTION result finish(state s, ordinal count) { return s.counts[s.latest]; }\n";

static void the_largest_state(void **state)
{
    (void)state;
    enum { LENGTH = 3001 };
    const samefold_array *x = TEST_RANDOM(.type = SAMEFOLD_U8, SAMEFOLD_SHAPE(LENGTH));
    const samefold_result *result =
        SAMEFOLD_RESULT(.custom =
                            TEST_OPERATOR(.state_size = SAMEFOLD_MAX_STATE_SIZE, .source = repeats),
                        .axes = SAMEFOLD_ALL_AXES,
                        .output = TEST_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(LENGTH)));
    const samefold_array *expected = test_copy(result->output);
    int counts[64] = {0};
    for (int i = 0; i < LENGTH; i++)
        test_put(expected, i, ++counts[ref_get(x, i).integer % 64]);
    assert_styles_give(
        SAMEFOLD_PROBLEM(.kind = SAMEFOLD_SCAN, SAMEFOLD_INPUTS(x), SAMEFOLD_RESULTS(result)),
        expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(positions_past_32_bits),
        cmocka_unit_test(a_count_past_32_bits),
        cmocka_unit_test(prefixes_past_32_bits),
        cmocka_unit_test(the_largest_state),
    };
    return TEST_ON_DEVICES(tests);
}
