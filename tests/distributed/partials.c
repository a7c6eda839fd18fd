/* A reduction that is cut anywhere and put together again keeps its bits. */
#include <string.h>

#include "core/problem/subtrees.h"
#include "distributed/sample.h"

static samefold_partial compute(const samefold_problem *problem, const samefold_block *block)
{
    samefold_partial *partial = sample_partial();
    assert_ok(samefold_partial_compute(test_context(), problem, block, NULL, partial));
    return *partial;
}

static samefold_partial merge(const samefold_problem *problem, const samefold_partial *partials,
                              int count)
{
    samefold_partial *merged = sample_partial();
    assert_ok(
        samefold_partial_merge(test_context(), problem, partials, (uint32_t)count, NULL, merged));
    return *merged;
}

static void check_finish(const samefold_problem *problem, const samefold_partial *partials,
                         int count, const samefold_problem *expected)
{
    const samefold_problem *actual = test_copy_outputs(problem);
    assert_ok(samefold_partial_finish(test_context(), actual, partials, (uint32_t)count, NULL));
    test_check_outputs(actual, expected);
}

/* Cuts the whole problem's positions into `count` ranges, and lists their partials backwards. */
static void check_ranges(const samefold_problem *problem, const samefold_problem *expected,
                         int64_t positions, int count, test_random *random)
{
    const int64_t *bounds = sample_bounds(random, count, positions);
    samefold_partial *partials = test_allocate((size_t)count * sizeof *partials);
    for (int i = 0; i < count; i++)
        partials[count - 1 - i] = compute(problem, SAMEFOLD_BLOCK(.range = &bounds[i]));
    check_finish(problem, partials, count, expected);
}

/* Cuts the arrays into `count` blocks, and merges random runs of neighbours until one is left. */
static void check_blocks(const samefold_problem *problem, const samefold_problem *expected,
                         int axis, int count, test_random *random)
{
    const int64_t extent = problem->inputs[0]->shape[axis];
    const int64_t *bounds = sample_bounds(random, count, extent);
    samefold_partial *partials = test_allocate((size_t)count * sizeof *partials);
    for (int i = 0; i < count; i++)
        partials[i] = compute(sample_block(problem, axis, bounds[i], bounds[i + 1]),
                              SAMEFOLD_BLOCK(.origin = bounds[i], .extent = extent));
    while (count > 1) {
        const int first = (int)test_random_between(random, 0, count - 2);
        const int length = (int)test_random_between(random, 2, count - first);
        partials[first] = merge(problem, &partials[first], length);
        count -= length - 1;
        memmove(&partials[first + 1], &partials[first + length],
                (size_t)(count - first - 1) * sizeof *partials);
    }
    check_finish(problem, partials, 1, expected);
}

static void a_range_is_its_largest_aligned_subtrees(void **state)
{
    (void)state;
    for (int64_t begin = 0; begin < 70; begin++) {
        for (int64_t end = begin; end < 140; end++) {
            sf_subtrees left = sf_subtrees_of(begin, end);
            int64_t position = begin;
            while (left.rising > 0 || left.falling > 0) {
                const int64_t length = left.rising > 0 ? left.rising & -left.rising
                                                       : sf_floor_power_of_two(left.falling);
                *(left.rising > 0 ? &left.rising : &left.falling) -= length;
                const int64_t parent = position - position % (2 * length);
                assert_int_equal(position % length, 0);
                assert_true(parent < begin || parent + 2 * length > end);
                position += length;
            }
            assert_int_equal(position, end);
        }
    }
}

static void blocks_merge_in_any_bracketing(void **state)
{
    (void)state;
    test_random random = test_random_stream(1);
    /* Large and small nodes wait for their siblings in different places. */
    const samefold_problem *problems[] = {
        sample_problem(3001, 3), test_case_problem(test_parse_case("sum f32 3001x3 axes=0"))};
    for (size_t i = 0; i < SF_LENGTH(problems); i++) {
        const samefold_problem *expected = sample_expected(problems[i]);
        for (int trial = 0; trial < 10 * test_effort(); trial++)
            check_blocks(problems[i], expected, 0, 1 + trial % 10, &random);
    }
}

static void more_partials_than_one_launch_takes(void **state)
{
    (void)state;
    test_random random = test_random_stream(2);
    const samefold_problem *problem = sample_problem(3001, 3);
    const samefold_problem *expected = sample_expected(problem);
    for (int count = SF_MERGE_WAYS; count < 3 * SF_MERGE_WAYS; count += 5)
        check_ranges(problem, expected, 3001, count, &random);
}

/* Small tiles, so that ragged ends come off in more than one pass. Ranges also start inside short
 * lines, which are stitched or spliced. */
static void check_schedules(int length, int trials)
{
    const char *const lines[] = {
        test_format("2x%d axes=1 offset=1 schedule=rows group=8 rounds=1", length),
        test_format("%dx13 strides=15,1 schedule=rows group=8 rounds=1", length / 8),
        test_format("%dx20 axes=0 schedule=columns group=8 steps=2", length / 8),
        test_format("%dx3 axes=0 schedule=channels group=8 rounds=1", length / 2),
        test_format("2x%d axes=1 schedule=cpu_long_rows height=4 steps=4", length),
        test_format("9x%d axes=1 schedule=cpu_rows height=4 steps=4", length / 4),
        test_format("%dx9x7 axes=0,2 schedule=cpu_rows height=4 steps=4", length / 32),
        test_format("%dx20 axes=0 schedule=cpu_columns steps=2", length / 8),
        test_format("%d schedule=general", length * 4),
    };
    test_random random = test_random_stream(3);
    for (size_t i = 0; i < SF_LENGTH(lines); i++) {
        const test_case *parsed = test_parse_case(test_format("sum,argmax f32 %s tight", lines[i]));
        const samefold_problem *problem = test_case_problem(parsed);
        const samefold_problem *expected = test_expected(problem);
        test_apply(&parsed->setup);
        const int64_t positions = sf_element_count(parsed->shape, parsed->rank, parsed->axes);
        for (int trial = 0; trial < trials; trial++)
            check_ranges(problem, expected, positions, 3, &random);
    }
}

static void every_schedule_folds_any_range(void **state)
{
    (void)state;
    check_schedules(20011, 5 * test_effort());
}

static void every_schedule_at_a_simulators_size(void **state)
{
    (void)state;
    check_schedules(701, 1);
}

/* Ranges start inside rows here, and blocks lie along whichever axis the order makes slowest. */
static void several_axes_in_every_order(void **state)
{
    (void)state;
    static const struct {
        const char *line;
        int split_axis;
    } cases[] = {
        {"mean:f32,min,argmin i16 19x2x23 axes=0,2 data=ties", 0},
        {"mean:f32,min,argmin i16 19x2x23 axes=0,2 data=ties order=column", 2},
        {"mean:f32,min,argmin i16 19x2x23 axes=0,2 data=ties order=memory strides=1,19,38", 2},
    };
    test_random random = test_random_stream(4);
    for (size_t i = 0; i < SF_LENGTH(cases); i++) {
        const samefold_problem *problem = test_case_problem(test_parse_case(cases[i].line));
        const samefold_problem *expected = test_expected(problem);
        check_ranges(problem, expected, 19 * 23, 6, &random);
        check_blocks(problem, expected, cases[i].split_axis, 12, &random);
    }
}

static void every_operator_has_partials(void **state)
{
    (void)state;
    const char *const lines[] = {
        test_format("%s f32 301 data=nans skip-nan",
                    test_operators_of(SAMEFOLD_F32, SAMEFOLD_SUM, TEST_OPERATORS_AT_ONCE)),
        test_format("%s f32 301 data=sparse",
                    test_operators_of(SAMEFOLD_F32, SAMEFOLD_ARGMAX, TEST_OPERATORS_AT_ONCE)),
        "sum,prod c64 301 data=factors accumulate mask",
    };
    test_random random = test_random_stream(5);
    for (size_t i = 0; i < SF_LENGTH(lines); i++) {
        const samefold_problem *problem = test_case_problem(test_parse_case(lines[i]));
        check_ranges(problem, test_expected(problem), 301, 6, &random);
    }
}

static void indices_are_those_of_the_whole(void **state)
{
    (void)state;
    const int64_t origin = (INT64_C(1) << 40) + 5;
    const samefold_array *greatest = TEST_ARRAY(.type = SAMEFOLD_I64);
    const samefold_array *position = TEST_ARRAY(.type = SAMEFOLD_I64);
    const samefold_problem *problem = SAMEFOLD_PROBLEM(
        SAMEFOLD_SHAPE(100),
        SAMEFOLD_RESULTS(
            SAMEFOLD_RESULT(.op = SAMEFOLD_MAX, .axes = SAMEFOLD_ALL_AXES, .value = "index0",
                            .value_type = SAMEFOLD_I64, .output = greatest),
            SAMEFOLD_RESULT(.op = SAMEFOLD_ARGMAX, .axes = SAMEFOLD_ALL_AXES, .value = "index0",
                            .value_type = SAMEFOLD_I64, .output = position)));
    const samefold_partial partial = compute(problem, SAMEFOLD_BLOCK(.origin = origin));
    /* The last node is [origin + 99, origin + 100): its max, then its best and its position. */
    int64_t last[3];
    memcpy(last, (const char *)partial.bytes + partial.size - 8 - sizeof last, sizeof last);
    for (size_t i = 0; i < SF_LENGTH(last); i++)
        assert_int_equal(last[i], origin + 99);
}

static void nothing_to_reduce(void **state)
{
    (void)state;
    const samefold_problem *empty =
        test_case_problem(test_parse_case("sum,prod c64 0 accumulate mask"));
    const samefold_partial partial = compute(empty, NULL);
    check_finish(empty, &partial, 1, test_expected(empty));

    const samefold_problem *no_outputs = test_case_problem(test_parse_case("sum f32 5x0 axes=0"));
    const samefold_partial none = compute(no_outputs, NULL);
    check_finish(no_outputs, &none, 1, test_expected(no_outputs));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_range_is_its_largest_aligned_subtrees),
        cmocka_unit_test(blocks_merge_in_any_bracketing),
        cmocka_unit_test(more_partials_than_one_launch_takes),
        cmocka_unit_test(every_schedule_folds_any_range),
        cmocka_unit_test(every_schedule_at_a_simulators_size),
        cmocka_unit_test(several_axes_in_every_order),
        cmocka_unit_test(every_operator_has_partials),
        cmocka_unit_test(indices_are_those_of_the_whole),
        cmocka_unit_test(nothing_to_reduce),
    };
    return TEST_ON_DEVICES(tests);
}
