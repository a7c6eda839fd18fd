/* Every schedule at sizes that suit a simulator, a memory checker or a device without fp64. */
#include "portability/samples.h"

static void cases_give_the_reference_bits(void **state)
{
    (void)state;
    for (int i = 0; sample_cases[i]; i++)
        test_check_case("%s", sample_cases[i]);
}

static void check_against_the_general_schedule(const samefold_problem *problem,
                                               const char *schedule)
{
    /* A patch is unrolled whole, and some compilers for CPUs take minutes over a tall one. */
    const int height = test_device()->flags & SAMEFOLD_DEVICE_GPU ? 0 : 4;
    TEST_SETUP(.overrides = {.schedule = schedule, .height = height});
    if (!test_uses_schedule(test_recipe(problem), schedule))
        return;
    const samefold_problem *actual = test_copy_outputs(problem);
    assert_refused(test_compute(actual), SAMEFOLD_ERROR_DATA, "table");

    TEST_SETUP(.style = TEST_OWN_STYLE);
    samefold_problem expected = *test_copy_outputs(problem);
    expected.flags |= SAMEFOLD_GENERAL_SCHEDULE;
    assert_refused(test_compute(&expected), SAMEFOLD_ERROR_DATA, "table");
    test_check_outputs(actual, &expected);
}

static void expressions_agree_across_schedules(void **state)
{
    (void)state;
    for (int i = 0; sample_problems[i]; i++) {
        const samefold_problem *problem = sample_problems[i]();
        for (int j = 0; sf_schedule_name(problem->kind, j); j++) {
            test_describe("sample problem %d on %s", i, sf_schedule_name(problem->kind, j));
            check_against_the_general_schedule(problem, sf_schedule_name(problem->kind, j));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cases_give_the_reference_bits),
        cmocka_unit_test(expressions_agree_across_schedules),
    };
    return TEST_ON_DEVICES(tests);
}
