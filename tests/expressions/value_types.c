/* An expression that is given no value_type keeps its values. */
#include <math.h>

#include "expressions/expectations.h"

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

static void the_callers_names_have_their_declared_types(void **state)
{
    (void)state;
    EXPECT(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(bytes()),
                            .source = "FUNCTION f32 u8_to_unit(u8 a) { return a / 400.0f; }\n"
                                      "#define HALF 0.5f\n"
                                      "#define POSITIVE(a) (a > 0)",
                            .body = "const f32 max = x / 800.0f;"),
           {SAMEFOLD_SUM, SAMEFOLD_F32, "u8_to_unit(x)", 0.75},
           {SAMEFOLD_SUM, SAMEFOLD_F32, "max", 0.375},
           {SAMEFOLD_SUM, SAMEFOLD_F32, "(x + 1) * HALF", 151},
           {SAMEFOLD_SUM, SAMEFOLD_F32, "POSITIVE(x ? 0.25f : 0)", 0.5});
}

/* Each value is 2^60 and then 2^60 + 2, which are the same as reals. */
static void large_integers_stay_apart_whatever_the_text_mentions(void **state)
{
    (void)state;
    test_require_fp64();
    static const char *const values[] = {
        "x > t ? x : 0",         "x + (i64)(u64)0", "if (x > t) return x; return 0.0;",
        "ABOVE(x, t)",           "OPEN(x)",         "both.whole",
        "min(x, i64_highest())",
    };
    const samefold_problem *problem =
        SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(neighbours(NULL, SAMEFOLD_I64, 1ULL << 60)),
                         SAMEFOLD_SCALARS(test_scalar("t", SAMEFOLD_F64, 0.5)),
                         .source = "#define ABOVE(a, b) ((a) > (b) ? (a) : 0)\n"
                                   "#define OPEN(a) a > 0.5 ? a : 0\n"
                                   "typedef struct { i64 whole; f64 part; } pair;",
                         .body = "const pair both = {x, t};");
    expectation variances[SF_LENGTH(values)], positions[SF_LENGTH(values)];
    for (size_t i = 0; i < SF_LENGTH(values); i++) {
        variances[i] = (expectation){SAMEFOLD_VAR, SAMEFOLD_F64, values[i], 1};
        positions[i] = (expectation){SAMEFOLD_ARGMAX, SAMEFOLD_I64, values[i], 1};
    }
    expect(*problem, variances, SF_LENGTH(values));
    expect(*problem, positions, SF_LENGTH(values));
    /* A pointer hides the type, so the values are taken as reals, and checked. */
    expect_misfit(problem, (expectation){SAMEFOLD_ARGMAX, SAMEFOLD_I64, "t > 0 ? *&x : 0", 0},
                  "f64");

    EXPECT(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(neighbours(NULL, SAMEFOLD_U64, 1ULL << 63))),
           {SAMEFOLD_VAR, SAMEFOLD_F64, "x + 1", 1}, {SAMEFOLD_ARGMAX, SAMEFOLD_I64, "x + 1", 1},
           {SAMEFOLD_VAR, SAMEFOLD_F32, "(x >> 33 | x & 2) + 0.5", 1});
    EXPECT(SAMEFOLD_PROBLEM(SAMEFOLD_TABLES(neighbours("t", SAMEFOLD_I64, 1ULL << 60)),
                            SAMEFOLD_SHAPE(2)),
           {SAMEFOLD_VAR, SAMEFOLD_F64, "t(index0)", 1},
           {SAMEFOLD_STD, SAMEFOLD_F32, "t(index0)", 1});
}

static void a_real_input_does_not_narrow_other_values(void **state)
{
    (void)state;
    EXPECT(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(
               test_set_all(TEST_ARRAY(.type = SAMEFOLD_F16, SAMEFOLD_SHAPE(4100)), 1))),
           {SAMEFOLD_MAX, SAMEFOLD_F32, "index0 * x", 4099},
           {SAMEFOLD_MAX, SAMEFOLD_I64, "x > 0 ? index0 : 0", 4099});
    test_require_fp64();
    EXPECT(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(VECTOR(NULL, SAMEFOLD_F32, 1, 1),
                                            neighbours("k", SAMEFOLD_I64, 1ULL << 60)),
                            SAMEFOLD_TABLES(VECTOR("t", SAMEFOLD_F64, 0x1p999, 0x1p1000))),
           {SAMEFOLD_ARGMAX, SAMEFOLD_I64, "x > 0 ? k : 0", 1},
           {SAMEFOLD_VAR, SAMEFOLD_F32, "k + 1", 1},
           {SAMEFOLD_SUM, SAMEFOLD_F64, "x * t(index0)", 0x3p999},
           {SAMEFOLD_MAX, SAMEFOLD_F64, "t(index0)", 0x1p1000},
           {SAMEFOLD_ARGMAX, SAMEFOLD_I64, "t(index0)", 1},
           {SAMEFOLD_COUNT, SAMEFOLD_I64, "1 / t(index0)", 2},
           {SAMEFOLD_SUM, SAMEFOLD_F64, "x * 0.1", 2 * 0.1F},
           {SAMEFOLD_MAX, SAMEFOLD_F32, "x * 0.1", 0.1F});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_do_not_wrap),
        cmocka_unit_test(reals_are_not_truncated),
        cmocka_unit_test(tables_scalars_and_indices_count_too),
        cmocka_unit_test(a_value_with_no_room_is_a_data_error),
        cmocka_unit_test(values_that_fit_have_the_bits_of_an_array_of_them),
        cmocka_unit_test(the_callers_names_have_their_declared_types),
        cmocka_unit_test(large_integers_stay_apart_whatever_the_text_mentions),
        cmocka_unit_test(a_real_input_does_not_narrow_other_values),
    };
    return TEST_ON_DEVICES(tests);
}
