/* A result's bits depend neither on its addresses nor on the other outputs of its batch. */
#include <inttypes.h>
#include <string.h>

#include "reference/values.h"
#include "support/cases.h"

/* Plans the case with no data, and runs that plan on arrays at each offset. */
static void check_at_every_offset(const char *line)
{
    const test_case *planned = test_parse_case(line);
    test_apply(&planned->setup);
    samefold_plan *plan = test_plan(test_case_outline(planned), 0);
    for (int offset = 0; offset < 16; offset++) {
        const test_case *moved =
            test_parse_case(test_format("%s offset=%d seed=%d", line, offset, offset));
        const samefold_problem *problem = test_case_problem(moved);
        const samefold_problem *expected = test_expected(problem);
        const samefold_problem *placed = offset % 4 == 3 ? problem : test_upload_problem(problem);
        const samefold_array *output = placed->results[0]->output;
        assert_ok(
            samefold_plan_run(plan, SAMEFOLD_RUN(.inputs = placed->inputs, .outputs = &output)));
        assert_ok(samefold_plan_wait(plan, NULL));
        if (placed != problem)
            test_download(problem->results[0]->output, output);
        test_check_outputs(problem, expected);
    }
}

static void a_plan_for_aligned_data_runs_at_any_address(void **state)
{
    (void)state;
    check_at_every_offset("argmax u8 8x1024 axes=1 style=gpu");
    check_at_every_offset("sum f16 64x128 axes=0 style=gpu");
    check_at_every_offset("sum f32 8x1024 axes=1 style=gpu");
    check_at_every_offset("sum f32 8x1024 axes=1 style=cpu");
}

static void a_plan_for_misaligned_data_runs_at_any_address(void **state)
{
    (void)state;
    check_at_every_offset("sum i8 8x1024 axes=1 style=gpu offset=5");
    check_at_every_offset("sum c64 64x128 axes=0 style=gpu offset=1");
}

static void a_map_writes_to_any_address(void **state)
{
    (void)state;
    enum { LENGTH = 4099 };
    TEST_SETUP(.style = TEST_GPU_STYLE);
    const samefold_array *x = TEST_RANDOM(.type = SAMEFOLD_U8, SAMEFOLD_SHAPE(LENGTH));
    const samefold_result *copy =
        SAMEFOLD_RESULT(.output = SAMEFOLD_ARRAY(.type = SAMEFOLD_U8, SAMEFOLD_SHAPE(LENGTH)));
    samefold_plan *plan =
        test_plan(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(test_upload(x)), SAMEFOLD_RESULTS(copy)), 0);
    for (uint64_t offset = 0; offset < 16; offset++) {
        const samefold_array *output =
            TEST_ARRAY(.type = SAMEFOLD_U8, SAMEFOLD_SHAPE(LENGTH), .offset = offset);
        const samefold_array *expected = test_copy(output);
        const samefold_array *placed = test_upload(output);
        memcpy(ref_address(expected, 0), ref_address(x, 0), LENGTH);
        assert_ok(samefold_plan_run(plan, SAMEFOLD_RUN(.outputs = &placed)));
        test_download(output, placed);
        assert_same_bits(output, expected);
    }
}

static void the_one_call_form_notices_a_new_layout(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "sum f32 8x1024 axes=1 host",        "sum f32 8x1024 axes=1 host seed=1",
        "sum f32 8x1000 axes=1 host",        "sum f32 8x1000 axes=1 host strides=1024,1",
        "sum f32 8x1000 axes=1 host keep",   "var f32 8x1000 axes=1 host",
        "var f32 8x1000 axes=1 host ddof=1",
    };
    for (size_t i = 0; i < SF_LENGTH(cases); i++) {
        const samefold_problem *problem = test_case_problem(test_parse_case(cases[i]));
        const samefold_problem *expected = test_expected(problem);
        assert_ok(samefold_compute(test_context(), problem, NULL));
        test_check_outputs(problem, expected);
    }
}

/* One row, seen any number of times through a zero stride, is planned in quite different ways. */
static void a_row_has_the_same_bits_in_any_batch(void **state)
{
    (void)state;
    enum { LENGTH = 70001 };
    const samefold_array *row = TEST_RANDOM(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(LENGTH));
    const samefold_array *alone = TEST_ARRAY(.type = SAMEFOLD_F32);
    assert_ok(samefold_reduce(test_context(), SAMEFOLD_SUM, row, SAMEFOLD_ALL_AXES, alone));

    const int64_t batches[] = {2, 33, 600};
    for (size_t i = 0; i < SF_LENGTH(batches); i++) {
        test_describe("a batch of %" PRId64, batches[i]);
        samefold_array batch = *row;
        batch.rank = 2;
        batch.shape = (const int64_t[]){batches[i], LENGTH};
        batch.strides = (const int64_t[]){0, 1};
        const samefold_array *sums = TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(batches[i]));
        assert_ok(samefold_reduce(test_context(), SAMEFOLD_SUM, &batch, SAMEFOLD_AXIS(1), sums));
        assert_same_bits(sums, test_set_all(test_copy(sums), ref_get(alone, 0).real));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plan_for_aligned_data_runs_at_any_address),
        cmocka_unit_test(a_plan_for_misaligned_data_runs_at_any_address),
        cmocka_unit_test(a_map_writes_to_any_address),
        cmocka_unit_test(the_one_call_form_notices_a_new_layout),
        cmocka_unit_test(a_row_has_the_same_bits_in_any_batch),
    };
    return TEST_ON_DEVICES(tests);
}
