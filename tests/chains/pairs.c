/* All pairs, and folds of folds, against the general schedule, which stores every step. */

#include "steps.h"

#define RANDOM(name_, type_, ...)                                                                  \
    TEST_RANDOM(.name = (name_), .type = SAMEFOLD_##type_, SAMEFOLD_SHAPE(__VA_ARGS__))

/* A CPU takes minutes to compile a GPU's own tiling, so it gets a smaller one. */
static void check_in_style(const samefold_problem *problem, test_style style, bool as_pairs)
{
    const samefold_problem *plain = computed_plainly(problem);
    const size_t mark = test_mark();
    const bool is_own = (style == TEST_GPU_STYLE) == is_gpu();
    TEST_SETUP(.style = style, .overrides = {.width = is_own ? 0 : 2, .height = is_own ? 0 : 2});
    test_describe("as for a %s", style == TEST_GPU_STYLE ? "GPU" : "CPU");
    assert_int_equal(
        has_pass(test_recipe(problem), style == TEST_GPU_STYLE ? "pairs" : "cpu_pairs"), as_pairs);
    const samefold_problem *copy = test_copy_outputs(problem);
    assert_ok(test_compute(copy));
    test_check_outputs(copy, plain);
    test_release_to(mark);
}

static void check(const samefold_problem *problem, bool as_pairs)
{
    check_in_style(problem, TEST_GPU_STYLE, as_pairs);
    check_in_style(problem, TEST_CPU_STYLE, as_pairs);
}

static void pairs_of_a_plain_problem(void **state)
{
    (void)state;
    static const int64_t shapes[][2] = {{531, 1001}, {3001, 259}};
    for (size_t i = 0; i < SF_LENGTH(shapes); i++) {
        const int64_t n = shapes[i][0], m = shapes[i][1];
        check(SAMEFOLD_PROBLEM(
                  SAMEFOLD_INPUTS(RANDOM("a", F32, n, 1), RANDOM("b", BF16, m)),
                  .mask =
                      test_fill(TEST_ARRAY(.type = SAMEFOLD_BOOL, SAMEFOLD_SHAPE(m)), TEST_TIES, 1),
                  .where = "index0 != index1",
                  SAMEFOLD_RESULTS(FOLD(NULL, SUM, ALONG, "a - b", .flags = SAMEFOLD_ACCUMULATE,
                                        .output = RANDOM(NULL, F32, n)),
                                   FOLD(NULL, MAX, ALONG, "a * b", .output = FLOATS(n)))),
              true);
    }
}

static void pairs_in_batches_and_over_two_axes(void **state)
{
    (void)state;
    check(
        SAMEFOLD_PROBLEM(
            SAMEFOLD_INPUTS(RANDOM("a", I16, 3, 301, 1, 1),
                            TEST_RANDOM(.name = "b", .type = SAMEFOLD_U8,
                                        SAMEFOLD_SHAPE(3, 1, 7, 39), TEST_STRIDES(300, 1, -40, 1))),
            SAMEFOLD_RESULTS(
                FOLD(NULL, MAX, SAMEFOLD_AXIS(2) | SAMEFOLD_AXIS(3), "a * b + index2",
                     .output = TEST_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(3, 301))))),
        true);
}

static void check_nearest(int64_t points, int64_t centroids, int64_t dimensions,
                          test_style last_style)
{
    const samefold_problem *problem = SAMEFOLD_PROBLEM(
        SAMEFOLD_INPUTS(RANDOM("x", F32, points, 1, dimensions),
                        RANDOM("c", F32, centroids, dimensions)),
        SAMEFOLD_RESULTS(
            MAP("gap", "x - c"), FOLD("distance", SUM, INNER, "gap * gap"),
            FOLD(NULL, ARGMIN, ALONG, "distance",
                 .output = TEST_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(points))),
            FOLD("least", MIN, ALONG, "distance"),
            FOLD(NULL, SUM, DOWN, "least", .output = TEST_ARRAY(.type = SAMEFOLD_F32))));
    for (test_style style = TEST_GPU_STYLE; style <= last_style; style++)
        check_in_style(problem, style, true);
}

static void nearest_centroids(void **state)
{
    (void)state;
    check_nearest(1001, 19, 3, TEST_CPU_STYLE);
    check_nearest(33, 1001, 3, TEST_CPU_STYLE);
    check_nearest(130, 70, 75, TEST_CPU_STYLE);
    check_nearest(130, 12, 1, TEST_CPU_STYLE);
}

/* Each row counts up from 0. */
static const samefold_array *counting(const char *name, int64_t rows, int64_t length)
{
    const samefold_array *array =
        TEST_ARRAY(.name = name, .type = SAMEFOLD_I16, SAMEFOLD_SHAPE(rows, length));
    for (int64_t flat = 0; flat < rows * length; flat++)
        test_put(array, flat, (double)(flat % length));
    return array;
}

/* Lanes that share an inner axis exchange its parts. The second has fewer parts than lanes, and its
 * look-up would be out of range for anything but a real pair of elements. */
static void long_inner_axes_are_split_among_lanes(void **state)
{
    (void)state;
    const samefold_problem *problems[] = {
        SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(RANDOM("x", F32, 70, 1, 32), RANDOM("c", F32, 11, 32)),
                         SAMEFOLD_RESULTS(FOLD("dot", SUM, INNER, "x * c"),
                                          FOLD(NULL, SUM, ALONG, "dot", .output = FLOATS(70)))),
        SAMEFOLD_PROBLEM(
            SAMEFOLD_INPUTS(RANDOM("x", BF16, 33, 1, 72), RANDOM("c", F32, 9, 72),
                            counting("n", 1, 72), counting("m", 9, 72)),
            SAMEFOLD_TABLES(RANDOM("one", F32, 1)),
            SAMEFOLD_RESULTS(FOLD("at", ARGMAX, INNER, "x * c * one(n - m)"),
                             FOLD("middle", MEAN, INNER, "x * c"),
                             FOLD(NULL, SUM, ALONG, "at + middle", .output = FLOATS(33))))};
    for (size_t i = 0; i < SF_LENGTH(problems); i++) {
        const samefold_problem *plain = computed_plainly(problems[i]);
        TEST_SETUP(.style = TEST_GPU_STYLE, .subgroup_size = 32,
                   .overrides = {.group_size = 32, .width = 2 - (int)i, .height = 1, .rounds = 4});
        assert_non_null(strstr(test_recipe(problems[i])->passes[0].summary.data, " parts"));
        assert_ok(test_compute(problems[i]));
        test_check_outputs(problems[i], plain);
    }
    static const int64_t lengths[] = {64, 100, 128, 257, 768, 2048};
    for (size_t i = 0; i < SF_LENGTH(lengths) && is_gpu(); i++)
        check_nearest(301, 45, lengths[i], TEST_GPU_STYLE);
}

/* Every other point starts off a vector's boundary. */
static void points_load_as_vectors_where_they_are_aligned(void **state)
{
    (void)state;
    check(SAMEFOLD_PROBLEM(
              SAMEFOLD_INPUTS(TEST_RANDOM(.name = "x", .type = SAMEFOLD_BF16,
                                          SAMEFOLD_SHAPE(70, 1, 16), TEST_STRIDES(20, 0, 1)),
                              RANDOM("c", F32, 9, 16)),
              SAMEFOLD_RESULTS(FOLD("dot", SUM, INNER, "x * c"),
                               FOLD(NULL, MAX, ALONG, "dot", .output = FLOATS(70)))),
          true);
}

static void inner_folds_with_masks_counts_and_positions(void **state)
{
    (void)state;
    const samefold_array *x = RANDOM("x", F32, 70, 1, 5), *y = RANDOM("y", F16, 301, 5),
                         *w = RANDOM("w", F32, 301, 1);
    check(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x, y, w), .where = "y > 0 && index0 != index1",
                           SAMEFOLD_RESULTS(FOLD("m", MEAN, INNER, "x * y"),
                                            FOLD("n", COUNT, INNER, "x"), MAP("t", "w * m + n"),
                                            FOLD(NULL, SUM, ALONG, "t", .flags = SAMEFOLD_SKIP_NAN,
                                                 .output = FLOATS(70)))),
          true);
    check(SAMEFOLD_PROBLEM(
              SAMEFOLD_INPUTS(x, y, w),
              SAMEFOLD_RESULTS(FOLD("at", ARGMAX, INNER, "x * y"),
                               FOLD(NULL, SUM, ALONG, "w * at + index1", .output = FLOATS(70)))),
          true);
}

/* Each slab still has enough outputs and positions to be taken as pairs. */
static void pairs_and_nests_stream(void **state)
{
    (void)state;
    const samefold_problem *problems[] = {
        SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(RANDOM("a", F32, 8000, 1), RANDOM("b", F32, 256)),
                         SAMEFOLD_RESULTS(FOLD(NULL, SUM, ALONG, "a * b", .output = FLOATS(8000)))),
        SAMEFOLD_PROBLEM(
            SAMEFOLD_INPUTS(RANDOM("x", F32, 4000, 1, 3), RANDOM("c", F32, 16, 3)),
            SAMEFOLD_RESULTS(FOLD("distance", SUM, INNER, "(x - c) * (x - c)"),
                             FOLD(NULL, MIN, ALONG, "distance", .output = FLOATS(4000))))};
    for (size_t i = 0; i < SF_LENGTH(problems); i++) {
        const size_t mark = test_mark();
        const samefold_problem *plain = computed_plainly(problems[i]);
        assert_true(has_pass(test_recipe(problems[i]), is_gpu() ? "pairs" : "cpu_pairs"));
        check_streams(problems[i], plain);
        test_release_to(mark);
    }
}

static void what_pairs_cannot_take_is_stored(void **state)
{
    (void)state;
    const samefold_array *x = RANDOM("x", F32, 40, 1, 3), *y = RANDOM("y", F32, 9, 3);
    check(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x, y),
                           SAMEFOLD_RESULTS(FOLD("s", SUM, INNER, "x * y + index2"),
                                            FOLD(NULL, MAX, ALONG, "s", .output = FLOATS(40)))),
          false);
    check(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x, y),
                           SAMEFOLD_RESULTS(FOLD("s", ARGMAX, INNER, "x * y * index1"),
                                            FOLD(NULL, SUM, ALONG, "s", .output = FLOATS(40)))),
          false);
}

/* In each sum, two terms that dwarf the others cancel. */
static void exact_sums_of_pairs_and_nests(void **state)
{
    (void)state;
    const samefold_array *b = RANDOM("b", F32, 1001);
    test_put(b, 0, 0x1p90);
    test_put(b, 700, -0x1p90);
    check_in_style(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(RANDOM("a", F32, 531, 1), b),
                                    SAMEFOLD_RESULTS(FOLD(NULL, EXACT_SUM, ALONG, "a * b",
                                                          .output = FLOATS(531)))),
                   TEST_GPU_STYLE, true);

    const samefold_array *c = RANDOM("c", F32, 11, 3);
    for (int i = 0; i < 3; i++) {
        test_put(c, i, 0x1p90);
        test_put(c, 3 + i, -0x1p90);
    }
    check_in_style(
        SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(RANDOM("x", F32, 40, 1, 3), c),
                         SAMEFOLD_RESULTS(FOLD("s", SUM, INNER, "x * c"),
                                          FOLD(NULL, EXACT_SUM, ALONG, "s", .output = FLOATS(40)))),
        TEST_CPU_STYLE, true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_of_a_plain_problem),
        cmocka_unit_test(pairs_in_batches_and_over_two_axes),
        cmocka_unit_test(nearest_centroids),
        cmocka_unit_test(long_inner_axes_are_split_among_lanes),
        cmocka_unit_test(points_load_as_vectors_where_they_are_aligned),
        cmocka_unit_test(inner_folds_with_masks_counts_and_positions),
        cmocka_unit_test(pairs_and_nests_stream),
        cmocka_unit_test(what_pairs_cannot_take_is_stored),
        cmocka_unit_test(exact_sums_of_pairs_and_nests),
    };
    return TEST_ON_DEVICES(tests);
}
