/* A data error gives the value that was at fault, and the same one every time. */
#include <inttypes.h>
#include <string.h>

#include "reference/values.h"
#include "support/cases.h"

static void put(const samefold_array *array, int64_t flat, int64_t value)
{
    memcpy(ref_address(array, flat), &value, samefold_type_size((samefold_type)array->type));
}

static void assert_error(const samefold_problem *problem, const char *words)
{
    for (int run = 0; run < 3; run++)
        assert_refused(test_compute(problem), SAMEFOLD_ERROR_DATA, words);
}

static void the_first_bad_key_comes_with_its_own_value(void **state)
{
    (void)state;
    enum { LENGTH = 20011, FIRST = 4097 };
    static const struct {
        const char *values;
        const char *schedule;
        samefold_type type;
        int64_t key;
        const char *text;
    } cases[] = {
        {"f32", "sort", SAMEFOLD_I64, INT64_MIN, "-9223372036854775808"},
        {"f32", "cpu_sort", SAMEFOLD_U64, -2, "18446744073709551614"},
        {"i32", "atomics style=gpu", SAMEFOLD_I16, -300, "-300"},
        {"i32", "atomics style=cpu", SAMEFOLD_I64, 5000000000, "5000000000"},
    };
    for (size_t i = 0; i < SF_LENGTH(cases); i++) {
        const test_case *parsed = test_parse_case(test_format(
            "sum %s %d bins=200 schedule=%s", cases[i].values, LENGTH, cases[i].schedule));
        test_apply(&parsed->setup);
        samefold_problem problem = *test_case_problem(parsed);
        problem.keys = TEST_ARRAY(.type = cases[i].type, SAMEFOLD_SHAPE(LENGTH));
        for (int64_t at = 0; at < LENGTH; at++)
            put(problem.keys, at, at < FIRST ? at % 200 : at == FIRST ? cases[i].key : at);
        assert_error(&problem, test_format("the key at position %d is %s, which names none of the "
                                           "200 bins",
                                           FIRST, cases[i].text));
    }
}

static void a_bad_offset_comes_with_its_value(void **state)
{
    (void)state;
    const samefold_result *sums =
        SAMEFOLD_RESULT(.op = SAMEFOLD_SUM, .axes = 1,
                        .output = TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(3)));
    const samefold_array *offsets =
        TEST_SET(TEST_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(4)), 0, 2, -7, 99);
    assert_error(
        SAMEFOLD_PROBLEM(.kind = SAMEFOLD_SEGMENTS, .offsets = offsets,
                         SAMEFOLD_INPUTS(TEST_RANDOM(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(6))),
                         SAMEFOLD_RESULTS(sums)),
        "the offset at position 2 is -7,");
}

/* The second table is misread too, with a lower index. */
static void a_bad_index_comes_with_its_table(void **state)
{
    (void)state;
    enum { LENGTH = 20011 };
    const samefold_array *x = TEST_ARRAY(.type = SAMEFOLD_I64, SAMEFOLD_SHAPE(LENGTH));
    const samefold_array *grid =
        TEST_RANDOM(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(3, 5), .name = "grid");
    const samefold_array *row = TEST_RANDOM(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(2), .name = "row");
    const samefold_result *sum =
        SAMEFOLD_RESULT(.op = SAMEFOLD_SUM, .axes = 1, .value = "grid(1, x) + row(x & 3)",
                        .output = TEST_ARRAY(.type = SAMEFOLD_F32));
    const samefold_problem *problem =
        SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x), SAMEFOLD_TABLES(grid, row), SAMEFOLD_RESULTS(sum));
    for (test_style style = TEST_GPU_STYLE; style <= TEST_CPU_STYLE; style++) {
        TEST_SETUP(.style = style);
        test_set_all((samefold_array *)x, 1);
        put(x, 77, 3);
        assert_error(problem, "the index 3 into table 1, \"row\", of shape 2, was out of range");
        static const int64_t indices[] = {5, -1, INT64_C(1) << 40, INT64_MIN};
        for (size_t i = 0; i < SF_LENGTH(indices); i++) {
            put(x, LENGTH - 1, indices[i]);
            assert_error(problem, test_format("the index %" PRId64 " into table 0, \"grid\", of "
                                              "shape 3 x 5,",
                                              indices[i]));
        }
        for (int64_t at = 0; at < LENGTH; at++)
            put(x, at, at % 3 ? 9 + LENGTH - 1 - at : -at - 1);
        assert_error(problem, "the index 10 into table 0");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_bad_key_comes_with_its_own_value),
        cmocka_unit_test(a_bad_offset_comes_with_its_value),
        cmocka_unit_test(a_bad_index_comes_with_its_table),
    };
    return TEST_ON_DEVICES(tests);
}
