/* Every schedule at sizes that suit a simulator, a memory checker or a device without fp64. */
#include <string.h>

#include "portability/samples.h"

static void cases_give_the_reference_bits(void **state)
{
    (void)state;
    for (int i = 0; sample_cases[i]; i++)
        test_check_case("%s", sample_cases[i]);
}

static void check_against_the_general_schedule(const samefold_problem *problem, test_setup setup)
{
    /* A patch is unrolled whole, and some compilers for CPUs take minutes over a tall one. */
    setup.overrides.height = test_device()->flags & SAMEFOLD_DEVICE_GPU ? 0 : 4;
    test_apply(&setup);
    const char *schedule = setup.overrides.schedule;
    if (schedule && !test_uses_schedule(test_recipe(problem), schedule))
        return;
    const samefold_problem *actual = test_copy_outputs(problem);
    assert_refused(test_compute(actual), SAMEFOLD_ERROR_DATA, "table");

    TEST_SETUP(.style = TEST_OWN_STYLE);
    samefold_problem expected = *test_copy_outputs(problem);
    expected.flags |= SAMEFOLD_GENERAL_SCHEDULE;
    assert_refused(test_compute(&expected), SAMEFOLD_ERROR_DATA, "table");
    test_check_outputs(actual, &expected);
}

static void check_every_schedule(int number)
{
    const samefold_problem *problem = sample_problems[number]();
    for (int i = 0; sf_schedule_name(problem->kind, i); i++) {
        const char *schedule = sf_schedule_name(problem->kind, i);
        test_describe("sample problem %d on %s", number, schedule);
        check_against_the_general_schedule(problem, (test_setup){.overrides.schedule = schedule});
    }
}

static void check_both_styles(int number)
{
    const samefold_problem *problem = sample_problems[number]();
    for (test_style style = TEST_GPU_STYLE; style <= TEST_CPU_STYLE; style++) {
        test_describe("sample problem %d as for a %s", number,
                      style == TEST_GPU_STYLE ? "GPU" : "CPU");
        check_against_the_general_schedule(problem, (test_setup){.style = style});
    }
}

/* Mesa takes minutes to compile these for every schedule, so it does only with more effort. */
static void expressions_agree_across_schedules(void **state)
{
    (void)state;
    const bool thorough = test_effort() > 1 || !strstr(test_device()->driver, "rusticl");
    for (int i = 0; sample_problems[i]; i++) {
        if (thorough)
            check_every_schedule(i);
        else
            check_both_styles(i);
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
