/* Expressions of integers keep their values, and comparisons their meaning. */
#include <math.h>

#include "reference/values.h"
#include "support/cases.h"

#define VECTOR(name_, type_, ...)                                                                  \
    TEST_SET(TEST_ARRAY(.name = (name_), .type = (type_),                                          \
                        SAMEFOLD_SHAPE(SF_LENGTH(((double[]){__VA_ARGS__})))),                     \
             __VA_ARGS__)

typedef struct expectation {
    samefold_op op;
    samefold_type output;
    const char *value;
    double result;
} expectation;

static const samefold_problem *with_results(samefold_problem problem, const expectation *list,
                                            size_t count)
{
    const samefold_result **results = test_allocate(count * sizeof(void *));
    for (size_t i = 0; i < count; i++)
        results[i] = TEST_KEEP(SAMEFOLD_RESULT(.op = list[i].op, .axes = SAMEFOLD_ALL_AXES,
                                               .value = list[i].value,
                                               .output = TEST_ARRAY(.type = list[i].output)));
    problem.result_count = (uint32_t)count;
    problem.results = results;
    return TEST_KEEP(&problem);
}

#define EXPECT(problem, ...)                                                                       \
    expect(*(problem), (expectation[]){__VA_ARGS__}, SF_LENGTH(((expectation[]){__VA_ARGS__})))

static void expect(samefold_problem given, const expectation *list, size_t count)
{
    const samefold_problem *problem = with_results(given, list, count);
    assert_ok(test_compute(problem));
    for (size_t i = 0; i < count; i++) {
        test_describe("%s of %s", samefold_op_name(list[i].op), list[i].value);
        assert_elements(problem->results[i]->output, list[i].result);
    }
}

static void expect_misfit(const samefold_problem *problem, expectation one, const char *type)
{
    test_describe("%s of %s", samefold_op_name(one.op), one.value);
    assert_refused(test_compute(with_results(*problem, &one, 1)), SAMEFOLD_ERROR_DATA,
                   test_format("result 0 has a value that %s cannot hold", type));
}

static const samefold_array *bytes(void)
{
    return VECTOR(NULL, SAMEFOLD_U8, 200, 100);
}

static void integers_do_not_wrap(void **state)
{
    (void)state;
    EXPECT(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(bytes()), .body = "const int d = x - 456;"),
           {SAMEFOLD_SUM, SAMEFOLD_F32, "x * x", 50000}, {SAMEFOLD_SUM, SAMEFOLD_I64, "d", -612},
           {SAMEFOLD_MEAN, SAMEFOLD_F32, "-x", -150}, {SAMEFOLD_STD, SAMEFOLD_F32, "x * 4", 200},
           {SAMEFOLD_MAX, SAMEFOLD_I32, "x * x", 40000},
           {SAMEFOLD_ARGMIN, SAMEFOLD_I64, "x + 100", 1}, {SAMEFOLD_COUNT, SAMEFOLD_I64, "d", 2},
           {SAMEFOLD_MEAN, SAMEFOLD_F32, "(i64)x << 55", 150 * 0x1p55});
    const samefold_array *flags = VECTOR(NULL, SAMEFOLD_BOOL, 1, 1, 0);
    EXPECT(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(flags)), {SAMEFOLD_SUM, SAMEFOLD_I64, "x + x", 4});
}

static void reals_are_not_truncated(void **state)
{
    (void)state;
    test_require_fp64();
    EXPECT(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(bytes()), .source = "#define TINY 1e-3"),
           {SAMEFOLD_MEAN, SAMEFOLD_F64, "x / 255.0", (200 / 255.0 + 100 / 255.0) / 2},
           {SAMEFOLD_SUM, SAMEFOLD_F64, "x * TINY", 200 * 1e-3 + 100 * 1e-3},
           {SAMEFOLD_PROD, SAMEFOLD_F32, "return x / 400.0f;", 0.125},
           {SAMEFOLD_MIN, SAMEFOLD_F32, "x / 400.0f", 0.25},
           {SAMEFOLD_ARGMIN, SAMEFOLD_I64, "x / 400.0", 1},
           {SAMEFOLD_ALL, SAMEFOLD_BOOL, "x / 400.0", 1},
           {SAMEFOLD_NORM1, SAMEFOLD_F64, "sqrt((f64)x)", sqrt(200) + 10},
           {SAMEFOLD_SUM, SAMEFOLD_I64, "floor(x / 3.0)", 99});
}

static void tables_scalars_and_indices_count_too(void **state)
{
    (void)state;
    test_require_fp64();
    const samefold_array *table = VECTOR("t", SAMEFOLD_F64, 0.1, 0.2, 0.3, 0.4);
    EXPECT(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(VECTOR("i", SAMEFOLD_I32, 0, 1, 2, 3)),
                            SAMEFOLD_TABLES(table),
                            SAMEFOLD_SCALARS(test_scalar("s", SAMEFOLD_F32, 0.25))),
           {SAMEFOLD_SUM, SAMEFOLD_F64, "t(i)", 1}, {SAMEFOLD_MEAN, SAMEFOLD_F64, "i * s", 0.375});
    EXPECT(SAMEFOLD_PROBLEM(SAMEFOLD_TABLES(table), SAMEFOLD_SHAPE(4)),
           {SAMEFOLD_ARGMAX, SAMEFOLD_I64, "t(index0)", 3});

    /* The centroids of the two halves of an image. */
    const samefold_array *labels = TEST_ARRAY(.type = SAMEFOLD_U8, SAMEFOLD_SHAPE(2, 1000));
    for (int i = 0; i < 2000; i++)
        test_put(labels, i, i % 1000 >= 500);
    const samefold_array *centroids = TEST_ARRAY(.type = SAMEFOLD_F64, SAMEFOLD_SHAPE(2));
    assert_ok(test_compute(
        SAMEFOLD_PROBLEM(.kind = SAMEFOLD_KEYS, SAMEFOLD_INPUTS(labels), .keys = labels,
                         SAMEFOLD_RESULTS(
                             SAMEFOLD_RESULT(.op = SAMEFOLD_MEAN, .axes = SAMEFOLD_ALL_AXES,
                                             .value = "index1", .output = centroids)))));
    assert_elements(centroids, 249.5, 749.5);
}

static void a_value_with_no_room_is_a_data_error(void **state)
{
    (void)state;
    const samefold_problem *problem = SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(bytes()));
    expect_misfit(problem, (expectation){SAMEFOLD_MAX, SAMEFOLD_U8, "x * x", 0}, "u8");
    expect_misfit(problem, (expectation){SAMEFOLD_MIN, SAMEFOLD_U64, "x - 150", 0}, "u64");
    expect_misfit(problem, (expectation){SAMEFOLD_SUM, SAMEFOLD_I64, "x / 3.0f", 0}, "i64");
    expect_misfit(problem, (expectation){SAMEFOLD_MAX, SAMEFOLD_I16, "return x * 1e9f;", 0}, "i16");

    const samefold_operator *last =
        TEST_OPERATOR(.state_size = 1,
                      .source =
                          "typedef value state; typedef value result;\n"
                          "FUNCTION state identity(void) { return 0; }\n"
                          "FUNCTION state lift(const value x, ordinal position) { return x; }\n"
                          "FUNCTION state combine(state left, state right) { return right; }\n"
                          "FUNCTION result finish(state total, ordinal count) { return total; }");
    samefold_result *result =
        SAMEFOLD_RESULT(.custom = last, .axes = SAMEFOLD_ALL_AXES, .value = "x + 200",
                        .output = TEST_ARRAY(.type = SAMEFOLD_I32));
    problem = SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(bytes()), SAMEFOLD_RESULTS(result));
    assert_refused(test_compute(problem), SAMEFOLD_ERROR_DATA, "u8 cannot hold");
    result->value_type = SAMEFOLD_U8;
    assert_ok(test_compute(problem));
    assert_elements(result->output, 300 - 256);
}

/* Their sums pass 2^24, so a sum in f32 would round where the exact one does not. */
static void values_that_fit_have_the_bits_of_an_array_of_them(void **state)
{
    (void)state;
    static const char *const values[] = {"x + 0", "x + index0 * 0", "x * 1.0f"};
    const samefold_problem *problem = test_case_problem(
        test_parse_case("mean:f32,sum:f32,sum,std:f32,max,argmax,count u16 30011"));
    const samefold_problem *expected = test_expected(problem);
    for (size_t i = 0; i < SF_LENGTH(values); i++) {
        test_describe("the value %s", values[i]);
        const samefold_problem *actual = test_copy_outputs(problem);
        for (uint32_t j = 0; j < actual->result_count; j++)
            ((samefold_result *)actual->results[j])->value = values[i];
        assert_ok(test_compute(actual));
        test_check_outputs(actual, expected);
    }
}

static void signed_and_unsigned_compare_by_value(void **state)
{
    (void)state;
    const samefold_array *huge = TEST_ARRAY(.type = SAMEFOLD_U64, .name = "huge");
    ref_set(huge, 0, ref_integer(SAMEFOLD_U64, -1));
    EXPECT(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(VECTOR(NULL, SAMEFOLD_U64, 1, 2, 3),
                                            VECTOR("w", SAMEFOLD_U32, 1, 2, 3),
                                            VECTOR("y", SAMEFOLD_I32, -1, 2, 4)),
                            SAMEFOLD_SCALARS(test_scalar("t", SAMEFOLD_I64, -5), huge),
                            .where = "x > t", .body = "int n = 0;\nif (t <= x + 1) n = w >= y;"),
           {SAMEFOLD_COUNT, SAMEFOLD_I64, "x", 3}, {SAMEFOLD_COUNT, SAMEFOLD_I64, "n", 2},
           {SAMEFOLD_COUNT, SAMEFOLD_I64, "y < huge && (w > -1)", 3},
           {SAMEFOLD_SUM, SAMEFOLD_I64, "x < t ? 10 : w < y", 1},
           {SAMEFOLD_COUNT, SAMEFOLD_I64, "(u32)y < w", 0},
           {SAMEFOLD_COUNT, SAMEFOLD_I64, "return (x >> 1) - 0.5f > y;", 1});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_do_not_wrap),
        cmocka_unit_test(reals_are_not_truncated),
        cmocka_unit_test(tables_scalars_and_indices_count_too),
        cmocka_unit_test(a_value_with_no_room_is_a_data_error),
        cmocka_unit_test(values_that_fit_have_the_bits_of_an_array_of_them),
        cmocka_unit_test(signed_and_unsigned_compare_by_value),
    };
    return TEST_ON_DEVICES(tests);
}
