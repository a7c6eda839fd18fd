/* Partials that release 0.1 wrote merge and finish beside new ones, or are refused by name. */
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "distributed/sample.h"
#include "distributed/version1/problems.h"

static samefold_partial recorded(size_t number)
{
    enum { LONGEST_LINE = 8192 };
    char *line = test_allocate(LONGEST_LINE);
    FILE *file = fopen(RECORDED_PARTIALS, "r");
    assert_non_null(file);
    for (size_t i = 0; i <= number; i++)
        assert_non_null(fgets(line, LONGEST_LINE, file));
    fclose(file);

    const size_t size = strlen(line) / 2;
    unsigned char *bytes = test_allocate(size);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (unsigned char)strtoul((char[]){line[2 * i], line[2 * i + 1], 0}, NULL, 16);
    assert_int_equal(bytes[8], 1); /* The version. */
    return (samefold_partial){bytes, size};
}

static samefold_partial range_of(const samefold_problem *problem, int64_t begin, int64_t end)
{
    samefold_partial *partial = sample_partial();
    assert_ok(samefold_partial_compute(
        test_context(), problem, SAMEFOLD_BLOCK(.range = (int64_t[]){begin, end}), NULL, partial));
    return *partial;
}

/* The formulas of these three have changed, so their last bits may differ. */
static void check_results(const samefold_problem *actual, const samefold_problem *expected)
{
    for (uint32_t i = 0; i < actual->result_count; i++) {
        const samefold_op op = actual->results[i]->op;
        const samefold_array *output = actual->results[i]->output;
        const samefold_array *right = expected->results[i]->output;
        if (op != SAMEFOLD_VAR && op != SAMEFOLD_STD && op != SAMEFOLD_LOGSUMEXP) {
            test_check_bits(output, right, "result", (int)i);
            continue;
        }
        const double tolerance = 4 * (output->type == SAMEFOLD_F32 ? FLT_EPSILON : DBL_EPSILON);
        for (int j = 0; j < 2; j++)
            if (!(fabs(ref_get(output, j).real / ref_get(right, j).real - 1) <= tolerance))
                test_fail("%s is %.17g, not %.17g", samefold_op_name(op), ref_get(output, j).real,
                          ref_get(right, j).real);
    }
}

static void check_beside_new_ones(const samefold_problem *problem, samefold_partial old)
{
    const samefold_problem *expected = sample_expected(problem);
    const samefold_partial front[] = {old, range_of(problem, 0, BEGIN)};
    samefold_partial *merged = sample_partial();
    assert_ok(samefold_partial_merge(test_context(), problem, front, 2, NULL, merged));
    const samefold_partial all[] = {range_of(problem, END, ROWS), *merged};
    assert_ok(samefold_partial_finish(test_context(), problem, all, 2, NULL));
    check_results(problem, expected);
}

static bool needs_missing_fp64(const samefold_problem *problem)
{
    bool can = test_device_has(problem->inputs[0]->type);
    for (uint32_t i = 0; i < problem->result_count; i++)
        can = can && test_device_has(problem->results[i]->output->type);
    return !can;
}

static void old_partials_are_read_right_or_refused(void **state)
{
    (void)state;
    for (size_t i = 0; i < SF_LENGTH(old_problems); i++) {
        const samefold_problem *problem = make_old_problem(&old_problems[i]);
        const samefold_partial old = recorded(i);
        if (old_problems[i].refusal)
            assert_refused(
                samefold_partial_merge(test_context(), problem, &old, 1, NULL, sample_partial()),
                SAMEFOLD_ERROR_DATA, old_problems[i].refusal);
        else if (needs_missing_fp64(problem))
            print_message("skipped, since the device has no fp64: %s\n", old_problems[i].results);
        else
            check_beside_new_ones(problem, old);
    }
}

static void short_ones_are_read_right_or_refused(void **state)
{
    (void)state;
    for (size_t i = 0; i < SF_LENGTH(short_problems); i++) {
        const short_problem *given = &short_problems[i];
        test_describe("short problem %zu, %s", i, given->results);
        const samefold_problem *problem = make_short_problem(given);
        if (needs_missing_fp64(problem))
            continue;
        const samefold_partial old = recorded(SF_LENGTH(old_problems) + i);
        const samefold_status status =
            samefold_partial_finish(test_context(), problem, &old, 1, NULL);
        if (given->refusal) {
            assert_refused(status, SAMEFOLD_ERROR_DATA, given->refusal);
        } else {
            assert_ok(status);
            assert_elements(problem->results[0]->output, given->result);
        }
    }
}

static void naming_the_old_value_type_reads_a_narrowed_one(void **state)
{
    (void)state;
    const size_t last = SF_LENGTH(old_problems) - 1;
    const samefold_problem *problem = make_old_problem(&old_problems[last]);
    ((samefold_result *)problem->results[0])->value_type = SAMEFOLD_U8;
    check_beside_new_ones(problem, recorded(last));
}

static void an_old_partial_of_another_reduction_is_refused(void **state)
{
    (void)state;
    const samefold_partial old = recorded(1);
    assert_refused(samefold_partial_merge(test_context(), make_old_problem(&old_problems[0]), &old,
                                          1, NULL, sample_partial()),
                   SAMEFOLD_ERROR_DATA, "another reduction");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(old_partials_are_read_right_or_refused),
        cmocka_unit_test(short_ones_are_read_right_or_refused),
        cmocka_unit_test(naming_the_old_value_type_reads_a_narrowed_one),
        cmocka_unit_test(an_old_partial_of_another_reduction_is_refused),
    };
    return TEST_ON_DEVICES(tests);
}
