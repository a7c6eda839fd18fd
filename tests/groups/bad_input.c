/* Keys outside the bins, and offsets that fall or leave the input. */
#include "reference/values.h"
#include "support/cases.h"

static const samefold_problem *problem_of(const char *line)
{
    const test_case *parsed = test_parse_case(line);
    test_apply(&parsed->setup);
    return test_case_problem(parsed);
}

static void set(const samefold_array *array, int64_t position, int64_t value)
{
    ref_set(array, position, ref_integer(SAMEFOLD_I64, value));
}

/* The outputs' elements may then hold anything, but the junk around them must survive. */
static void assert_data_error(const samefold_problem *problem, const char *noun, int64_t position)
{
    const samefold_problem *copy = test_copy_outputs(problem);
    assert_refused(test_compute(copy), SAMEFOLD_ERROR_DATA,
                   test_format("%s at position %d ", noun, (int)position));
    assert_same_bits(test_set_all(test_copy(copy->results[0]->output), 0),
                     test_set_all(test_copy(problem->results[0]->output), 0));
}

/* Each schedule, with a type that it takes. */
static const char *const by_key[][2] = {{"f32", "sort"},
                                        {"f32", "cpu_sort"},
                                        {"f32", "general"},
                                        {"i32", "atomics style=gpu"},
                                        {"i32", "atomics style=cpu"}};

static void a_bad_key_is_named_or_dropped(void **state)
{
    (void)state;
    for (size_t i = 0; i < SF_LENGTH(by_key); i++) {
        samefold_problem problem =
            *problem_of(test_format("sum %s 6 bins=4 schedule=%s", by_key[i][0], by_key[i][1]));
        problem.inputs =
            (const samefold_array *[]){TEST_SET(test_copy(problem.inputs[0]), 1, 2, 3, 4, 5, 6)};
        problem.keys = TEST_SET(test_copy(problem.keys), 0, 1, 0, 1, 2, -1);
        const samefold_problem *strict = test_copy_outputs(&problem);
        assert_refused(test_compute(strict), SAMEFOLD_ERROR_DATA, "key at position 5 ");
        assert_elements(strict->results[0]->output, 4, 6, 5, 0);
        problem.flags = SAMEFOLD_DROP_BAD_KEYS;
        assert_ok(test_compute(&problem));
        assert_elements(problem.results[0]->output, 4, 6, 5, 0);
    }
}

static void the_first_of_many_bad_keys_is_named(void **state)
{
    (void)state;
    for (size_t i = 0; i < SF_LENGTH(by_key); i++) {
        const samefold_problem *problem = problem_of(
            test_format("sum %s 20011 bins=200 height=8 schedule=%s", by_key[i][0], by_key[i][1]));
        static const int64_t bad[][2] = {
            {20010, 200}, {9000, INT32_MIN}, {4096, INT32_MAX}, {0, -1}};
        for (size_t j = 0; j < SF_LENGTH(bad); j++) {
            set(problem->keys, bad[j][0], bad[j][1]);
            assert_data_error(problem, "key", bad[j][0]);
        }
    }
}

static void with_no_bins_every_key_is_bad(void **state)
{
    (void)state;
    const samefold_problem *problem = test_case_problem(test_parse_case("sum f32 6 bins=1"));
    const samefold_result *result =
        SAMEFOLD_RESULT(.op = SAMEFOLD_SUM, .axes = SAMEFOLD_AXIS(0),
                        .output = TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(0)));
    samefold_problem binless = *problem;
    binless.results = &result;
    assert_data_error(&binless, "key", 0);
    binless.flags = SAMEFOLD_DROP_BAD_KEYS;
    assert_ok(test_compute(&binless));
}

static void an_error_waits_in_its_plan_and_spoils_no_later_run(void **state)
{
    (void)state;
    const samefold_problem *good = problem_of("sum f32 9001 segments=1500 steps=16");
    const samefold_problem *uploaded = test_upload_problem(good);
    samefold_plan *plan = test_plan(uploaded, 0);
    const samefold_array *bad = test_copy(good->offsets);
    set(bad, 700, -1);
    assert_ok(samefold_plan_run(plan, SAMEFOLD_RUN(.offsets = test_upload(bad))));
    assert_ok(samefold_plan_run(plan, NULL));
    assert_refused(samefold_plan_wait(plan, NULL), SAMEFOLD_ERROR_DATA, "position 700 ");
    assert_ok(samefold_plan_wait(plan, NULL));

    const samefold_problem *expected = test_expected(good);
    test_download(good->results[0]->output, uploaded->results[0]->output);
    test_check_outputs(good, expected);
}

enum { LENGTH = 9001, SEGMENTS = 3000 };

static const samefold_problem *segments_on(int schedule, int slots)
{
    return problem_of(test_format("sum f32 %d segments=%d key-type=i64 steps=%d schedule=%s",
                                  LENGTH, SEGMENTS, slots,
                                  sf_schedule_name(SAMEFOLD_SEGMENTS, schedule)));
}

static void one_bad_offset_is_named(void **state)
{
    (void)state;
    /* The position to spoil, and its value. */
    static const int64_t bad[][2] = {
        {0, -1},           {0, LENGTH + 1},        {1500, 0},
        {1500, INT64_MAX}, {1500, INT64_MIN},      {1500, (INT64_C(1) << 32) + LENGTH / 2},
        {SEGMENTS, 5},     {SEGMENTS, LENGTH + 1},
    };
    for (int schedule = 0; sf_schedule_name(SAMEFOLD_SEGMENTS, schedule); schedule++) {
        for (size_t i = 0; i < SF_LENGTH(bad); i++) {
            const samefold_problem *problem = segments_on(schedule, i % 2 ? 16 : 0);
            set(problem->offsets, bad[i][0], bad[i][1]);
            assert_data_error(problem, "offset", bad[i][0]);
        }
    }
}

static void offsets_in_no_order_do_no_harm(void **state)
{
    (void)state;
    test_random random = test_random_stream(1);
    for (int schedule = 0; sf_schedule_name(SAMEFOLD_SEGMENTS, schedule); schedule++) {
        for (int round = 0; round < 6 * test_effort(); round++) {
            const samefold_problem *problem = segments_on(schedule, round % 2 ? 4 : 0);
            const int64_t first = test_random_between(&random, 0, SEGMENTS);
            for (int64_t i = first; i <= SEGMENTS; i++)
                set(problem->offsets, i,
                    round % 3 ? test_random_between(&random, -9, LENGTH + 9) : 3 * (SEGMENTS - i));
            set(problem->offsets, first, -1);
            assert_data_error(problem, "offset", first);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_key_is_named_or_dropped),
        cmocka_unit_test(the_first_of_many_bad_keys_is_named),
        cmocka_unit_test(with_no_bins_every_key_is_bad),
        cmocka_unit_test(an_error_waits_in_its_plan_and_spoils_no_later_run),
        cmocka_unit_test(one_bad_offset_is_named),
        cmocka_unit_test(offsets_in_no_order_do_no_harm),
    };
    return TEST_ON_DEVICES(tests);
}
