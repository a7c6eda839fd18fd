/* What the cases of `samefold check` cover, and which of them a weak device skips. */
#include "cli/check/cases.h"
#include "support/runner.h"

static const uint32_t strong =
    SAMEFOLD_DEVICE_FP64 | SAMEFOLD_DEVICE_DENORMALS | SAMEFOLD_DEVICE_EXACT_DIVIDE;

static void cases_cover_every_operator_type_and_kind(void **state)
{
    (void)state;
    uint32_t ops = 0;
    uint32_t types = 0;
    uint32_t kinds = 0;
    for (size_t i = 0; i < LENGTH(check_cases); i++) {
        check_trial trial;
        assert_int_equal(trial_open(&trial, &check_cases[i]), DONE);
        assert_null(trial_find_lack(&trial, strong));
        ops |= 1U << trial.job.result.op;
        types |= 1U << inputs_widest_type(&trial.job.inputs);
        kinds |= 1U << trial.job.problem.kind;
        job_close(&trial.job);
    }
    for (samefold_op op = SAMEFOLD_SUM; samefold_op_name(op); op++)
        assert_true(ops >> op & 1);
    for (samefold_type type = SAMEFOLD_BOOL; samefold_type_name(type); type++)
        assert_true(types >> type & 1);
    for (samefold_kind kind = SAMEFOLD_REDUCE; kind <= SAMEFOLD_SELECT; kind++)
        assert_true(kinds >> kind & 1);
}

static void a_device_skips_only_what_it_lacks(void **state)
{
    (void)state;
    static const struct {
        check_case given;
        uint32_t needs;
    } cases[] = {
        {{VARIED, "reduce sum f32:5"}, 0},
        {{VARIED, "reduce norm1 f16:5"}, 0},
        {{TINY, "reduce sum f32:5"}, SAMEFOLD_DEVICE_DENORMALS},
        {{VARIED, "reduce count c128:5"}, SAMEFOLD_DEVICE_FP64},
        {{VARIED, "reduce mean i32:5"}, SAMEFOLD_DEVICE_FP64 | SAMEFOLD_DEVICE_EXACT_DIVIDE},
        {{VARIED, "reduce norm1 c64:5"}, SAMEFOLD_DEVICE_EXACT_DIVIDE},
        {{VARIED, "map 1/x f32:5"}, SAMEFOLD_DEVICE_EXACT_DIVIDE},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        test_describe("%s", cases[i].given.command);
        check_trial trial;
        assert_int_equal(trial_open(&trial, &cases[i].given), DONE);
        for (uint32_t flags = 0; flags <= strong; flags++)
            assert_int_equal(trial_find_lack(&trial, flags) != NULL,
                             (cases[i].needs & ~flags) != 0);
        job_close(&trial.job);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cases_cover_every_operator_type_and_kind),
        cmocka_unit_test(a_device_skips_only_what_it_lacks),
    };
    return TEST_ON_HOST(tests);
}
