/* Results with no operator. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "reference/values.h"
#include "support/cases.h"

enum { ROWS = 29, COLUMNS = 211, COUNT = ROWS * COLUMNS };
#define MATRIX(element_type) .type = (element_type), SAMEFOLD_SHAPE(ROWS, COLUMNS)

static void several_outputs_in_any_layout(void **state)
{
    (void)state;
    const samefold_array *x = TEST_RANDOM(MATRIX(SAMEFOLD_F32), .offset = 4);
    const samefold_array *y =
        TEST_RANDOM(.type = SAMEFOLD_I8, SAMEFOLD_SHAPE(COLUMNS), .name = "y");
    const samefold_array *products = TEST_ARRAY(MATRIX(SAMEFOLD_F32), TEST_STRIDES(1, ROWS));
    const samefold_array *halves = TEST_ARRAY(MATRIX(SAMEFOLD_F16), TEST_STRIDES(2 * COLUMNS, 2));
    const samefold_array *signs = TEST_ARRAY(MATRIX(SAMEFOLD_BOOL), .offset = 1);
    const samefold_array *expected[] = {test_copy(products), test_copy(halves), test_copy(signs)};
    for (int64_t flat = 0; flat < COUNT; flat++) {
        const float product = test_get_float(x, flat) * test_get_float(y, flat % COLUMNS);
        test_put(expected[0], flat, product);
        test_put(expected[1], flat, product + 1);
        test_put(expected[2], flat, product < 0);
    }
    test_check_styles(
        SAMEFOLD_PROBLEM(
            SAMEFOLD_INPUTS(x, y), .body = "const f32 product = x * y;",
            SAMEFOLD_RESULTS(SAMEFOLD_RESULT(.value = "product", .output = products),
                             SAMEFOLD_RESULT(.value = "product + 1", .output = halves),
                             SAMEFOLD_RESULT(.value = "product < 0", .output = signs))),
        expected);
}

/* x is row-major, and y runs backwards along the middle axis. */
static void check_turned(samefold_type type, int64_t rows, int64_t columns, bool turns_output,
                         bool staged)
{
    test_describe("%s %" PRId64 "x%" PRId64, samefold_type_name(type), rows, columns);
    const int64_t shape[] = {2, rows, columns}, turned[] = {rows * columns, -1, rows};
    const samefold_array *x = TEST_RANDOM(.type = type, .rank = 3, .shape = shape);
    const samefold_array *y =
        TEST_RANDOM(.type = type, .rank = 3, .shape = shape, .strides = turned, .name = "y");
    const samefold_array *output = TEST_RANDOM(.type = SAMEFOLD_F32, .rank = 3, .shape = shape,
                                               .strides = turns_output ? turned : NULL);
    const samefold_array *expected = test_copy(output);
    for (int64_t flat = 0; flat < 2 * rows * columns; flat++)
        if (test_get_float(x, flat) > 0)
            test_put(expected, flat, test_get_float(y, flat) + (float)(flat / columns % rows));
    const samefold_problem *problem = SAMEFOLD_PROBLEM(
        SAMEFOLD_INPUTS(x, y), .where = "x > 0",
        SAMEFOLD_RESULTS(SAMEFOLD_RESULT(.value = "y + (f32)index1", .value_type = SAMEFOLD_F32,
                                         .output = output)));
    TEST_SETUP(.style = TEST_GPU_STYLE);
    assert_string_equal(test_recipe(problem)->schedule, "turned_map");
    assert_int_equal(strstr(test_recipe(problem)->passes[0].summary.data, "staged") != NULL,
                     staged);
    const samefold_problem *copy = test_copy_outputs(problem);
    assert_ok(test_compute(copy));
    assert_same_bits(copy->results[0]->output, expected);

    test_limit_staging((uint64_t)(rows * columns) * (2 * ref_size(type) + 4) * 3 / 2);
    assert_ok(samefold_compute(test_context(), problem, NULL));
    assert_same_bits(output, expected);
}

static void arrays_in_mixed_layouts_are_turned(void **state)
{
    (void)state;
    check_turned(SAMEFOLD_F32, 260, 264, false, false);
    check_turned(SAMEFOLD_F32, 67, 517, false, true);
    check_turned(SAMEFOLD_I16, 257, 263, true, true);
}

/* A large problem's loops are vectorised on a CPU, where each lane still needs its own array. */
static void a_body_may_index_its_own_array(void **state)
{
    (void)state;
    enum { LENGTH = 70001 };
    const samefold_array *x = TEST_RANDOM(.type = SAMEFOLD_U16, SAMEFOLD_SHAPE(LENGTH));
    const samefold_array *output = TEST_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(LENGTH));
    const samefold_array *expected = test_copy(output);
    for (int64_t i = 0; i < LENGTH; i++) {
        const int value = (int)test_get_float(x, i);
        test_put(expected, i, value + value % 4);
    }
    assert_ok(test_compute(SAMEFOLD_PROBLEM(
        SAMEFOLD_INPUTS(x), .body = "const i32 near[4] = {x, x + 1, x + 2, x + 3};",
        SAMEFOLD_RESULTS(SAMEFOLD_RESULT(.value = "near[x % 4]", .output = output)))));
    assert_same_bits(output, expected);
}

/* Each output is one of the inputs, and gets a value that needs the other. */
static void check_in_place(int64_t length, uint64_t offset, bool host)
{
    test_describe("%" PRId64 " elements from byte %" PRIu64, length, offset);
    const samefold_array *x =
        TEST_RANDOM(.type = SAMEFOLD_I16, SAMEFOLD_SHAPE(length), .offset = offset);
    const samefold_array *y =
        TEST_RANDOM(.type = SAMEFOLD_I16, SAMEFOLD_SHAPE(length), .name = "y");
    const samefold_array *sums = test_copy(x);
    const samefold_array *differences = test_copy(y);
    for (int64_t i = 0; i < length; i++) {
        test_put(sums, i, test_get_float(x, i) + test_get_float(y, i));
        test_put(differences, i, test_get_float(x, i) - test_get_float(y, i));
    }
    const samefold_problem *problem = SAMEFOLD_PROBLEM(
        SAMEFOLD_INPUTS(x, y), SAMEFOLD_RESULTS(SAMEFOLD_RESULT(.value = "x + y", .output = x),
                                                SAMEFOLD_RESULT(.value = "x - y", .output = y)));
    assert_ok(host ? samefold_compute(test_context(), problem, NULL) : test_compute(problem));
    assert_same_bits(x, sums);
    assert_same_bits(y, differences);
}

/* With no expression, only the conversion can tell that an element was taken twice. */
static void a_conversion_in_place_beside_a_fold(void **state)
{
    (void)state;
    const samefold_array *x = TEST_RANDOM(MATRIX(SAMEFOLD_F16), TEST_STRIDES(1, ROWS));
    const samefold_array *expected = test_copy(x);
    samefold_array output = *x, converted = *expected;
    output.type = converted.type = SAMEFOLD_BF16;
    for (int64_t flat = 0; flat < COUNT; flat++)
        test_put(&converted, flat, test_get_float(x, flat));
    const samefold_result *sum = SAMEFOLD_RESULT(.op = SAMEFOLD_SUM, .axes = SAMEFOLD_ALL_AXES,
                                                 .output = TEST_ARRAY(.type = SAMEFOLD_F32));
    TEST_SETUP(.style = TEST_GPU_STYLE, .overrides.schedule = "skewed");
    assert_ok(test_compute(SAMEFOLD_PROBLEM(
        SAMEFOLD_INPUTS(x), SAMEFOLD_RESULTS(SAMEFOLD_RESULT(.output = &output), sum))));
    assert_same_bits(x, expected);
}

static void in_place(void **state)
{
    (void)state;
    const int64_t lengths[] = {0, 8191, 8192, 8193, 100003};
    for (test_style style = TEST_GPU_STYLE; style <= TEST_CPU_STYLE; style++) {
        TEST_SETUP(.style = style);
        for (size_t i = 0; i < SF_LENGTH(lengths); i++)
            check_in_place(lengths[i], 0, i % 2);
        check_in_place(8193, 6, false);
    }
}

/* Also, a value may be a function's body. */
static void outputs_may_interleave(void **state)
{
    (void)state;
    const samefold_array *x =
        TEST_SET(TEST_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(3)), 6, 7, 1);
    const samefold_array *pairs = TEST_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(3, 2));
    samefold_array firsts = *pairs;
    firsts.rank = 1;
    firsts.strides = (const int64_t[]){2};
    samefold_array seconds = firsts;
    seconds.offset += sizeof(int32_t);
    const char *halvings = "int n = 0;\nfor (i32 rest = x; rest > 1; rest /= 2) n++;\nreturn n;";
    const samefold_problem *problem =
        SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x),
                         SAMEFOLD_RESULTS(SAMEFOLD_RESULT(.value = "-x", .output = &firsts),
                                          SAMEFOLD_RESULT(.value = halvings, .output = &seconds)));
    for (int host = 0; host < 2; host++) {
        test_fill(pairs, TEST_VARIED, 0);
        assert_ok(host ? samefold_compute(test_context(), problem, NULL) : test_compute(problem));
        assert_elements(pairs, -6, 2, -7, 2, -1, 0);
    }
}

static void a_masked_map_leaves_the_rest_alone(void **state)
{
    (void)state;
    const samefold_array *x = TEST_RANDOM(MATRIX(SAMEFOLD_F32));
    const samefold_array *output = TEST_ARRAY(MATRIX(SAMEFOLD_U8));
    const samefold_array *expected = test_copy(output);
    for (int64_t flat = 0; flat < COUNT; flat++) {
        if (test_get_float(x, flat) > -4)
            test_put(expected, flat, test_get_float(x, flat) + 4);
    }
    const samefold_problem *problem =
        SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x), .where = "x > -4",
                         SAMEFOLD_RESULTS(SAMEFOLD_RESULT(.value = "x + 4", .output = output)));
    assert_styles_give(problem, expected);
    assert_ok(samefold_compute(test_context(), problem, NULL));
    assert_same_bits(output, expected);
}

static void a_map_fused_with_a_fold(void **state)
{
    (void)state;
    const samefold_array *x = TEST_RANDOM(MATRIX(SAMEFOLD_F32));
    const samefold_result *map =
        SAMEFOLD_RESULT(.value = "gap", .output = TEST_ARRAY(MATRIX(SAMEFOLD_F32)));
    const samefold_result *norms =
        SAMEFOLD_RESULT(.op = SAMEFOLD_NORM2, .axes = SAMEFOLD_AXIS(0), .value = "gap",
                        .output = TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(COLUMNS)));
    const samefold_array *gaps = test_copy(map->output);
    for (int64_t flat = 0; flat < COUNT; flat++)
        test_put(gaps, flat, test_get_float(x, flat) - 0.3f);
    assert_schedules_give(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x), SAMEFOLD_RESULTS(map, norms),
                                           .body = "const f32 gap = x - 0.3f;"),
                          gaps, test_folded(norms, gaps, NULL));
}

static void check_conversions(const samefold_array *x)
{
    const samefold_type types[] = {SAMEFOLD_F16, SAMEFOLD_BF16, SAMEFOLD_F32, SAMEFOLD_BOOL};
    const samefold_result *results[SF_LENGTH(types)];
    const samefold_array *expected[SF_LENGTH(types)];
    for (size_t i = 0; i < SF_LENGTH(types); i++) {
        results[i] = TEST_KEEP(
            SAMEFOLD_RESULT(.output = TEST_ARRAY(.type = types[i], .rank = 1, .shape = x->shape)));
        expected[i] = test_copy(results[i]->output);
        for (int64_t flat = 0; flat < x->shape[0]; flat++)
            ref_set(expected[i], flat, ref_get(x, flat));
    }
    assert_ok(test_compute(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x), .result_count = SF_LENGTH(types),
                                            .results = results)));
    for (size_t i = 0; i < SF_LENGTH(types); i++)
        assert_same_bits(results[i]->output, expected[i]);
}

enum { HALF_COUNT = 1 << 16 };

static const samefold_array *every_half(samefold_type type)
{
    const samefold_array *halves = TEST_ARRAY(.type = type, SAMEFOLD_SHAPE(HALF_COUNT));
    for (int bits = 0; bits < HALF_COUNT; bits++)
        *(uint16_t *)ref_address(halves, bits) = (uint16_t)bits;
    return halves;
}

/* The points halfway between neighbouring halves, and those just to either side. */
static const samefold_array *around_ties(const samefold_array *halves, samefold_type type)
{
    const double nudge = type == SAMEFOLD_F32 ? 0x1p-23 : 0x1p-52;
    const samefold_array *points = TEST_ARRAY(.type = type, SAMEFOLD_SHAPE(3 * HALF_COUNT));
    for (int i = 0; i < 3 * HALF_COUNT; i++) {
        const int low = i / 3;
        const double tie =
            (ref_get(halves, low).real + ref_get(halves, (low + 1) % HALF_COUNT).real) / 2;
        test_put(points, i, tie * (1 + (i % 3 - 1) * nudge));
    }
    return points;
}

static void halves_convert_exactly_and_round_once(void **state)
{
    (void)state;
    for (samefold_type type = SAMEFOLD_F16; type <= SAMEFOLD_BF16; type++) {
        const samefold_array *halves = every_half(type);
        check_conversions(halves);
        check_conversions(around_ties(halves, SAMEFOLD_F32));
        if (test_device_has(SAMEFOLD_F64))
            check_conversions(around_ties(halves, SAMEFOLD_F64));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(several_outputs_in_any_layout),
        cmocka_unit_test(arrays_in_mixed_layouts_are_turned),
        cmocka_unit_test(a_body_may_index_its_own_array),
        cmocka_unit_test(a_conversion_in_place_beside_a_fold),
        cmocka_unit_test(in_place),
        cmocka_unit_test(outputs_may_interleave),
        cmocka_unit_test(a_masked_map_leaves_the_rest_alone),
        cmocka_unit_test(a_map_fused_with_a_fold),
        cmocka_unit_test(halves_convert_exactly_and_round_once),
    };
    return TEST_ON_DEVICES(tests);
}
