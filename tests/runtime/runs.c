/* What a plan keeps, what a run may change, and the cache of the one-call functions. */
#include <string.h>

#include "core/runtime/kernel_cache.h"
#include "core/runtime/plan/cache.h"
#include "core/runtime/plan/plan.h"
#include "support/cases.h"

static void destroy_plan(void *plan)
{
    samefold_plan_destroy(plan);
}

static samefold_plan *make_plan(const samefold_problem *problem, uint32_t flags)
{
    samefold_plan *plan;
    assert_ok(samefold_plan_create(test_context(), problem, flags, &plan));
    test_defer(destroy_plan, plan);
    return plan;
}

static samefold_status run_on(samefold_plan *plan, const samefold_array *input)
{
    return samefold_plan_run(plan, SAMEFOLD_RUN(.inputs = &input));
}

static void a_plan_outlives_its_problem_and_keeps_an_error_until_collected(void **state)
{
    (void)state;
    char name[] = "prices";
    char value[] = "prices(x)";
    samefold_array *x = TEST_SET(TEST_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(3)), 2, 0, 3);
    samefold_array *table = TEST_SET(TEST_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(3)), 5, 6, 7);
    samefold_array *output = TEST_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(3));
    table->name = name;
    samefold_plan *plan = make_plan(
        SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x), SAMEFOLD_TABLES(table),
                         SAMEFOLD_RESULTS(SAMEFOLD_RESULT(.value = value, .output = output))),
        0);
    memset(name, '?', strlen(name));
    memset(value, '?', strlen(value));

    assert_ok(samefold_plan_run(plan, NULL));
    assert_elements(output, 7, 5, 0);
    assert_ok(run_on(plan, TEST_SET(test_copy(x), 1, 1, 2)));
    assert_elements(output, 6, 6, 7);
    assert_refused(samefold_plan_wait(plan, NULL), SAMEFOLD_ERROR_DATA, "\"prices\"");
    assert_ok(samefold_plan_wait(plan, NULL));
}

static void a_run_must_match_its_plan(void **state)
{
    (void)state;
    const samefold_problem *problem = test_case_problem(test_parse_case("sum f32 6x50 axes=1"));
    const samefold_problem *before = test_copy_outputs(problem);
    samefold_plan *plan = make_plan(problem, 0);
    const samefold_status refused = SAMEFOLD_ERROR_ARGUMENT;

    assert_refused(run_on(plan, TEST_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(6, 50))), refused,
                   "input 0 has type i32, but the plan was made for f32");
    assert_refused(run_on(plan, TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(300))), refused,
                   "rank 1");
    assert_refused(run_on(plan, TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(6, 49))), refused,
                   "extent 49 on axis 1");
    assert_refused(run_on(plan, TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(6, 50),
                                           .strides = (int64_t[]){1, 6})),
                   refused, "stride 1 on axis 0");
    assert_refused(run_on(plan, SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(6, 50))),
                   refused, "NULL");
    assert_refused(samefold_plan_run(plan, SAMEFOLD_RUN(.mask = problem->inputs[0])), refused,
                   "the mask");
    assert_refused(samefold_plan_run(plan, SAMEFOLD_RUN(.wait_count = 1)), refused, "wait event 0");
    test_check_outputs(problem, before);
}

static void the_callers_scratch_is_checked(void **state)
{
    (void)state;
    const samefold_problem *problem =
        test_upload_problem(test_case_problem(test_parse_case("sum f32 2000000")));
    samefold_plan *plan = make_plan(problem, SAMEFOLD_CALLER_SCRATCH);
    samefold_plan_info info = {.struct_size = sizeof info};
    assert_ok(samefold_plan_describe(plan, &info));
    assert_true(info.scratch_size > 0);
    assert_int_equal(sf_plan_footprint(plan), 0);

    const samefold_status refused = SAMEFOLD_ERROR_ARGUMENT;
    assert_refused(samefold_plan_run(plan, NULL), refused, "the run must bring");
    samefold_run *run = SAMEFOLD_RUN(.scratch = problem->inputs[0]->data, .scratch_offset = 1028,
                                     .scratch_size = info.scratch_size - 1);
    assert_refused(samefold_plan_run(plan, run), refused, "but the plan needs");
    run->scratch_size++;
    assert_refused(samefold_plan_run(plan, run), refused, "multiple of 16");
    run->scratch_offset = 1024;
    assert_refused(samefold_plan_run(plan, run), refused, "overlaps input 0");
}

/* Making a plan asks the kernel cache for its kernels, and finding one does not. */
static bool is_planned_afresh(int64_t length)
{
    const sf_kernel_counts before = sf_kernel_cache_counts(test_context()->kernels);
    const samefold_problem *problem =
        test_case_problem(test_parse_case(test_format("sum f32 6x%d axes=1", (int)length)));
    const samefold_problem *expected = test_expected(problem);
    assert_ok(samefold_compute(test_context(), problem, NULL));
    test_check_outputs(problem, expected);
    const sf_kernel_counts after = sf_kernel_cache_counts(test_context()->kernels);
    return memcmp(&before, &after, sizeof after) != 0;
}

static void the_least_recently_used_plan_goes(void **state)
{
    (void)state;
    enum { FIRST = 100 };
    sf_plan_cache_clear(test_context()->plans);
    for (int i = 0; i < SF_IDLE_PLAN_LIMIT; i++)
        assert_true(is_planned_afresh(FIRST + i));
    assert_false(is_planned_afresh(FIRST));
    assert_true(is_planned_afresh(FIRST + SF_IDLE_PLAN_LIMIT));
    assert_false(is_planned_afresh(FIRST));
    assert_true(is_planned_afresh(FIRST + 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plan_outlives_its_problem_and_keeps_an_error_until_collected),
        cmocka_unit_test(a_run_must_match_its_plan),
        cmocka_unit_test(the_callers_scratch_is_checked),
        cmocka_unit_test(the_least_recently_used_plan_goes),
    };
    return TEST_ON_DEVICES(tests);
}
