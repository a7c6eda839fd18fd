/* Results that are exact in any order keep their bits however their elements are dealt out. */
#include <string.h>

#include "distributed/tiles.h"

static samefold_partial compute(const samefold_problem *problem, const samefold_block *block)
{
    samefold_partial *partial = sample_partial();
    assert_ok(samefold_partial_compute(test_context(), problem, block, NULL, partial));
    return *partial;
}

static const samefold_problem *problem_of(const char *line)
{
    return test_case_problem(test_parse_case(line));
}

/* Lists the tiles backwards, so that no tie is won by coming first, and merges the middle ones
 * beforehand. */
static void check_grid(const samefold_problem *whole, const samefold_problem *expected,
                       const sample_grid *grid, bool placed)
{
    const samefold_problem *actual = test_copy_outputs(whole);
    const int count = sample_tile_count(grid);
    samefold_partial *shares = test_allocate((size_t)count * sizeof *shares);
    for (int i = 0; i < count; i++) {
        const sample_tile tile = sample_tile_of(actual, grid, count - 1 - i);
        shares[i] = compute(tile.problem,
                            placed ? tile.block : SAMEFOLD_BLOCK(.flags = SAMEFOLD_PREFER_SHARE));
    }
    samefold_partial *middle = sample_partial();
    assert_ok(samefold_partial_merge(test_context(), actual, shares + 1, (uint32_t)count - 2, NULL,
                                     middle));
    const samefold_partial three[] = {shares[0], *middle, shares[count - 1]};
    assert_ok(samefold_partial_finish(test_context(), actual, three, 3, NULL));
    test_check_outputs(actual, expected);
}

static void check_case(const char *line, const sample_grid *grid, bool placed)
{
    const test_case *parsed = test_parse_case(line);
    if (!test_device_can_run(parsed))
        return;
    test_apply(&parsed->setup);
    const samefold_problem *problem = test_case_problem(parsed);
    check_grid(problem, test_expected(problem), grid, placed);
}

static const samefold_problem *last_results(const samefold_problem *problem, uint32_t count)
{
    samefold_problem *shorter = TEST_KEEP(problem);
    shorter->results += problem->result_count - count;
    shorter->result_count = count;
    return shorter;
}

static void indices_ties_and_maps_are_those_of_the_whole(void **state)
{
    (void)state;
    const samefold_problem *problem = sample_placed_problem();
    const samefold_problem *expected = sample_placed_expected(problem);
    check_grid(problem, expected, &(sample_grid){{2, 1, 3}, SAMEFOLD_AXIS(2)}, true);
    check_grid(last_results(problem, 2), last_results(expected, 2),
               &(sample_grid){{2, 1, 3}, SAMEFOLD_AXIS(2)}, true);
    if (test_effort() > 1) {
        check_grid(problem, expected, &(sample_grid){{3, 1, 2}, 0}, true);
        /* More than one launch can merge, and some that are empty. */
        check_grid(problem, expected, &(sample_grid){{8, 1, 5}, SAMEFOLD_ALL_AXES}, true);
    }
}

static void three_axes_can_be_cut_in_either_order(void **state)
{
    (void)state;
    const sample_grid grid = {{4, 3, 3}, SAMEFOLD_AXIS(1)};
    check_case("argmax,argmin f32 8x9x6 data=ties", &grid, true);
    check_case("argmax,argmin f32 8x9x6 data=nans order=column", &grid, true);
}

static void bins_merge_whichever_schedule_filled_them(void **state)
{
    (void)state;
    const sample_grid grid = {{3}, SAMEFOLD_AXIS(0)};
    check_case("mean:f32,max i16 300x2 axes=0 bins=41 spread=skewed", &grid, false);
    if (test_effort() > 1)
        check_case("argmin f32 300 bins=41 spread=skewed data=ties", &grid, true);
}

static void host_arrays_stream_into_a_share(void **state)
{
    (void)state;
    test_limit_staging(4096);
    const sample_grid grid = {{3}, SAMEFOLD_AXIS(0)};
    check_case("argmax,argmin f32 600x4 data=ties", &grid, true);
    if (test_effort() > 1)
        check_case("argmax,exact_sum f32 600x4 data=ties", &grid, true);
}

static void every_exact_fold_on_either_style(void **state)
{
    (void)state;
    static const char *const lines[] = {
        "exact_sum,exact_mean,min,max,norminf,count,any,all f32 90x70 data=extremes skip-nan",
        "exact_sum,exact_mean,argmax f64 90x70x3 axes=0,1 mask",
        "exact_sum c64 300x200",
        "exact_sum f32 900x700 data=extremes skip-nan",
        "exact_sum f32 90x70x9 axes=0,1 bins=30",
        "exact_sum,max f32 300x200 accumulate",
        "sum,prod,mean,var,argmin i8 90x70x40 axes=0,1 data=factors",
        "exact_sum f32 900x70 bins=100 spread=skewed drop",
        "exact_sum,exact_mean,min f64 90x70x3 axes=0,1 bins=100 mask",
        "sum,count,min u32 90x70 bins=20000",
        "argmax f16 90x70 bins=9 data=ties order=column",
        "exact_mean,min f32 2x2 bins=3",
        "argmin f32 2x2 bins=3",
        "exact_mean,argmin f32 30x10 bins=41 spread=skewed data=ties",
    };
    test_require_effort();
    for (size_t i = 0; i < SF_LENGTH(lines); i++) {
        const sample_grid grid = {{3, 2}, SAMEFOLD_AXIS(i % 2)};
        check_case(test_format("%s style=cpu", lines[i]), &grid, true);
        check_case(test_format("%s style=gpu group-limit=32", lines[i]), &grid, true);
    }
}

/* ---- Small problems, whose kernels are the quickest to compile --------------------------------
 */

static const samefold_problem *small_problem(const char *line)
{
    samefold_problem *problem = TEST_KEEP(problem_of(line));
    problem->flags = SAMEFOLD_GENERAL_SCHEDULE;
    return problem;
}

static const samefold_block *any_share(void)
{
    return TEST_KEEP(SAMEFOLD_BLOCK(.flags = SAMEFOLD_PREFER_SHARE));
}

/* Merging a share with itself doubles each element, which leaves the variance as it is. */
static void sums_of_squares_outgrow_64_bits(void **state)
{
    (void)state;
    const samefold_problem *problem = problem_of("var:f32 u16 4");
    TEST_SET((samefold_array *)problem->inputs[0], 65535, 65533, 65535, 65533);
    samefold_partial share = compute(problem, SAMEFOLD_BLOCK(.flags = SAMEFOLD_PREFER_SHARE));
    for (int doublings = 0; doublings < 40; doublings++) {
        samefold_partial *both = sample_partial();
        assert_ok(samefold_partial_merge(test_context(), problem,
                                         (samefold_partial[]){share, share}, 2, NULL, both));
        share = *both;
    }
    assert_ok(samefold_partial_finish(test_context(), problem, &share, 1, NULL));
    assert_elements(problem->results[0]->output, 1);
}

static void shares_may_have_any_shape(void **state)
{
    (void)state;
    const samefold_problem *list = small_problem("mean:f32 i32 2");
    const samefold_problem *matrix = small_problem("mean:f32 i32 2x3");
    TEST_SET((samefold_array *)list->inputs[0], 1, 2);
    TEST_SET((samefold_array *)matrix->inputs[0], 3, 4, 5, 6, 7, 8);
    const samefold_partial shares[] = {compute(list, any_share()), compute(matrix, any_share()),
                                       compute(small_problem("mean:f32 i32 0"), any_share())};
    assert_ok(samefold_partial_finish(test_context(), list, shares, 3, NULL));
    assert_elements(list->results[0]->output, 4.5);
}

static void segments_and_groupings_share_their_bins(void **state)
{
    (void)state;
    const samefold_problem *first = small_problem("mean:f32 i32 4 segments=3");
    const samefold_problem *second = small_problem("mean:f32 i32 4 segments=3");
    TEST_SET((samefold_array *)first->inputs[0], 1, 2, 3, 4);
    TEST_SET((samefold_array *)first->offsets, 0, 1, 1, 4);
    TEST_SET((samefold_array *)second->inputs[0], 20, 40, 10, 30);
    TEST_SET((samefold_array *)second->offsets, 0, 2, 4, 4);
    if (test_effort() > 1) {
        const samefold_problem *keyed = small_problem("mean:f32 i32 4 bins=3");
        TEST_SET((samefold_array *)keyed->inputs[0], 10, 20, 30, 40);
        TEST_SET((samefold_array *)keyed->keys, 1, 0, 1, 0);
        second = test_prepared(keyed);
    }
    const samefold_partial shares[] = {compute(first, NULL), compute(second, NULL)};
    assert_ok(samefold_partial_finish(test_context(), second, shares, 2, NULL));
    assert_elements(second->results[0]->output, 61.0 / 3, 20, 3);
}

/* Files that users have saved depend on these bytes. To change them, raise the version. */
static void the_bytes_are_as_documented(void **state)
{
    (void)state;
    const samefold_problem *problem = small_problem("argmax f32 3");
    TEST_SET((samefold_array *)problem->inputs[0], 3, 4, 4);
    const samefold_partial share =
        compute(problem, SAMEFOLD_BLOCK(.origins = (int64_t[]){1}, .extents = (int64_t[]){6},
                                        .steps = (int64_t[]){2}));
    // clang-format off
    static const uint32_t expected[] = {
        0x48534653, 0x0a455241, 2, 16, /* The magic, the version and the node's size. */
        0x46c052a6, 0xa0f36584,        /* The fingerprint. */
        1, 0, 6, 0, 3, 0,              /* One output; 6 positions, of which it holds 3. */
        0x278d0555, 0xa2a1f342,        /* b + b^3 + b^5, and 1 + b + ... + b^5. */
        0x40800000, 0, 3, 0,           /* The best, padding, and its position in the whole. */
    };
    // clang-format on
    assert_int_equal(share.size, sizeof expected + sizeof(uint64_t));
    assert_memory_equal(share.bytes, expected, sizeof expected);
}

static samefold_partial placed_at(const samefold_problem *problem, int64_t row, int64_t rows)
{
    return compute(problem, SAMEFOLD_BLOCK(.origins = (int64_t[]){row}, .extents = &rows));
}

static void check_misfit(const samefold_problem *problem, samefold_partial first,
                         samefold_partial second, const char *words)
{
    const samefold_problem *before = test_copy_outputs(problem);
    const samefold_partial both[] = {first, second};
    assert_refused(samefold_partial_finish(test_context(), problem, both, 2, NULL),
                   SAMEFOLD_ERROR_DATA, words);
    test_check_outputs(problem, before);
}

static void blocks_that_do_not_tile_the_whole_are_refused(void **state)
{
    (void)state;
    const samefold_problem *three = small_problem("mean:f32 i32 3");
    check_misfit(three, placed_at(three, 0, 7), placed_at(three, 4, 7), "hold 6 of the whole's 7");
    check_misfit(three, placed_at(three, 0, 5), placed_at(three, 2, 5), "more than the whole's 5");
    check_misfit(three, placed_at(three, 0, 6), placed_at(three, 0, 6), "a gap of the same size");
    check_misfit(three, placed_at(three, 0, 6), placed_at(three, 3, 7), "6 and 7 positions");
    check_misfit(three, placed_at(three, 0, 6), compute(three, any_share()),
                 "only one has origins");
    check_misfit(three, placed_at(three, 0, 6), compute(three, NULL), "shares and ranges");
    check_misfit(small_problem("sum f32 3"), placed_at(three, 0, 6), placed_at(three, 3, 6),
                 "shares and ranges");

    const samefold_problem *column = small_problem("mean:f32 i32 3x1 axes=0");
    const int64_t extents[] = {6, 2};
    check_misfit(column,
                 compute(column, SAMEFOLD_BLOCK(.origins = (int64_t[]){0, 0}, .extents = extents)),
                 compute(column, SAMEFOLD_BLOCK(.origins = (int64_t[]){3, 1}, .extents = extents)),
                 "different parts of an axis that is kept");
    check_misfit(three, compute(three, any_share()), compute(column, any_share()),
                 "extents on the axes that are kept");
}

static void check_refused(const samefold_problem *problem, const samefold_block *block,
                          samefold_status status, const char *words)
{
    samefold_partial partial = {&partial, 1};
    assert_refused(samefold_partial_compute(test_context(), problem, block, NULL, &partial), status,
                   words);
    assert_null(partial.bytes);
}

static void what_cannot_be_shared_is_refused(void **state)
{
    (void)state;
    const int64_t zero[] = {0, 0}, ten[] = {10, 10}, huge[] = {INT64_MAX / 16, INT64_MAX / 16};
    const samefold_block *placed = SAMEFOLD_BLOCK(.origins = zero, .extents = ten);
    const samefold_status unsupported = SAMEFOLD_ERROR_UNSUPPORTED;
    check_refused(problem_of("max,sum f32 4x4"), placed, unsupported, "result 1, sum, depend");
    check_refused(problem_of("mean f32 4 bins=2"), NULL, unsupported, "use exact_mean");
    check_refused(problem_of("argmax f32 4x4 order=memory"), placed, unsupported, "COLUMN_MAJOR");
    check_refused(problem_of("sum i32 4 scan"), NULL, unsupported, "scans");

    const samefold_problem *square = problem_of("argmax:i8 f32 4x4");
    const struct {
        const samefold_block *block;
        const char *words;
    } mistakes[] = {
        {SAMEFOLD_BLOCK(.origins = zero), "needs the first two"},
        {SAMEFOLD_BLOCK(.steps = ten), "needs the first two"},
        {SAMEFOLD_BLOCK(.origins = zero, .extents = ten, .extent = 10), "must be 0"},
        {SAMEFOLD_BLOCK(.origins = zero, .extents = ten, .range = zero), "cannot have a range"},
        {SAMEFOLD_BLOCK(.origins = (int64_t[]){0, -1}, .extents = ten), "origin on axis 1"},
        {SAMEFOLD_BLOCK(.origins = (int64_t[]){0, 7}, .extents = ten), "7 to 11 along axis 1"},
        {SAMEFOLD_BLOCK(.origins = zero, .extents = ten, .steps = zero), "step on axis 0"},
        {SAMEFOLD_BLOCK(.origins = zero, .extents = ten, .steps = huge), "step on axis 0"},
        {SAMEFOLD_BLOCK(.origins = zero, .extents = ten, .steps = ten), "0 to 31 along axis 0"},
        {SAMEFOLD_BLOCK(.origins = zero, .extents = huge), "overflows"},
        {SAMEFOLD_BLOCK(.origins = zero, .extents = (int64_t[]){10, 20}), "too narrow"},
    };
    for (size_t i = 0; i < SF_LENGTH(mistakes); i++)
        check_refused(square, mistakes[i].block, SAMEFOLD_ERROR_ARGUMENT, mistakes[i].words);
    check_refused(sample_placed_problem(), SAMEFOLD_BLOCK(.range = zero), SAMEFOLD_ERROR_ARGUMENT,
                  "cannot have a map");
}

static void destroy_plan(void *plan)
{
    samefold_plan_destroy(plan);
}

static void plans_read_their_partials_afresh(void **state)
{
    (void)state;
    const samefold_problem *problem = small_problem("mean:f32 i32 3");
    samefold_array *x = (samefold_array *)problem->inputs[0];
    samefold_partial shares[] = {{0}, placed_at(problem, 3, 6)};
    samefold_plan *computing, *finishing;
    assert_ok(samefold_partial_plan_compute(
        test_context(), problem,
        SAMEFOLD_BLOCK(.origins = (int64_t[]){0}, .extents = (int64_t[]){6}), shares, &computing));
    test_defer(destroy_plan, computing);
    assert_ok(samefold_partial_plan_merge(test_context(), problem, shares, 2, NULL, &finishing));
    test_defer(destroy_plan, finishing);

    for (int round = 1; round < 3; round++) {
        TEST_SET(x, round, round, round);
        memcpy(shares[1].bytes, placed_at(problem, 3, 6).bytes, shares[1].size);
        TEST_SET(x, 0, 0, 6 * round);
        assert_ok(samefold_plan_run(computing, NULL));
        assert_ok(samefold_plan_run(finishing, NULL));
        assert_elements(problem->results[0]->output, 1.5 * round);
    }
    memcpy(shares[1].bytes, shares[0].bytes, shares[1].size);
    assert_refused(samefold_plan_run(finishing, NULL), SAMEFOLD_ERROR_DATA,
                   "partial 1 is not of the block");
    ((char *)shares[0].bytes)[shares[0].size / 2] ^= 1;
    assert_refused(samefold_plan_run(finishing, NULL), SAMEFOLD_ERROR_DATA, "partial 0 is damaged");
    assert_refused(
        samefold_partial_plan_merge(test_context(), problem, shares, 33, NULL, &finishing),
        SAMEFOLD_ERROR_UNSUPPORTED, "in stages");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(indices_ties_and_maps_are_those_of_the_whole),
        cmocka_unit_test(three_axes_can_be_cut_in_either_order),
        cmocka_unit_test(bins_merge_whichever_schedule_filled_them),
        cmocka_unit_test(host_arrays_stream_into_a_share),
        cmocka_unit_test(every_exact_fold_on_either_style),
        cmocka_unit_test(sums_of_squares_outgrow_64_bits),
        cmocka_unit_test(shares_may_have_any_shape),
        cmocka_unit_test(segments_and_groupings_share_their_bins),
        cmocka_unit_test(the_bytes_are_as_documented),
        cmocka_unit_test(blocks_that_do_not_tile_the_whole_are_refused),
        cmocka_unit_test(what_cannot_be_shared_is_refused),
        cmocka_unit_test(plans_read_their_partials_afresh),
    };
    return TEST_ON_DEVICES(tests);
}
