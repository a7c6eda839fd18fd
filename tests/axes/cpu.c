/* The CPU's schedules that use vectors along rows. Extents are run-time arguments, so each family
 * of cases takes a kernel or two. */
#include "reference/values.h"
#include "support/cases.h"

#define ONE_ROUND "rounds=1 tight schedule=cpu_rows"

/* Every remainder of a patch, and rows that leave some of a vector's lanes idle. */
static void rows_of_any_length(void **state)
{
    (void)state;
    for (int length = 16; length <= 82; length++)
        test_check_case("sum f32 %dx%d axes=1 offset=%d tight schedule=cpu_rows", 2 + length % 23,
                        length, length % 5);
    for (int length = 120; length <= 2100; length += 61)
        test_check_case("sum f32 9x%d axes=1 tight schedule=cpu_rows steps=%d", length,
                        1 + length % 2);
}

/* The last has a tail in its last chunk only, after lines that are spliced. */
static void tails_are_folded_in_one_round(void **state)
{
    (void)state;
    test_check_with("SF_TAIL_HEIGHT 15", "sum f32 19x47 axes=1 strides=47,-1 " ONE_ROUND);
    test_check_with("SF_TAIL_HEIGHT 31", "argmin i8 11x95 axes=1 mask data=ties " ONE_ROUND);
    test_check_with("SF_TAIL_HEIGHT 3", "var f16 7x9x29 axes=0,2 height=8 steps=1 " ONE_ROUND);
}

/* Positions with gaps between them or that run backwards, and channels likewise: read straight,
 * from splices, and as whole rows. The mask is dense, and so lies differently in its sheet. */
static void views_are_copied_as_spans(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"DOWN 3", "argmax u8 1203 strides=3 data=ties schedule=cpu_long_rows"},
        {"DOWN -4", "sum f32 13x203 axes=1 strides=-900,-4 mask schedule=cpu_rows"},
        {"DOWN -2", "sum f16 19x13 axes=1 strides=27,-2 schedule=cpu_short_rows"},
        {"ACROSS -1", "sum f32 1201x3 axes=0 strides=4,-1 schedule=cpu_long_rows"},
        {"DOWN -4", "argmin i16 37x21x3 axes=0,1 strides=90,-4,1 data=ties schedule=cpu_long_rows"},
        {"DOWN 2", "sum c64 5x9x11 axes=0,2 strides=-250,23,2 schedule=cpu_rows"},
    };
    for (size_t i = 0; i < SF_LENGTH(cases); i++)
        for (int offset = 0; offset < 3; offset++)
            test_check_with(test_format("SF_STEP_%s", cases[i][0]),
                            test_format("%s offset=%d tight", cases[i][1], offset));
}

/* Each set bit of the length is a subtree of its own. */
static void long_rows_of_any_length(void **state)
{
    (void)state;
    for (int length = 100; length <= 4200; length += 41)
        test_check_case("sum f32 2x%d axes=1 offset=%d tight schedule=cpu_long_rows", length,
                        length % 5);
}

/* An element may be part of a word, a word, or two, and a word has 32 or 64 bits. */
static void elements_of_every_size(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "argmax i8 13x203 axes=1 schedule=cpu_rows",
        "logsumexp f16 1203 schedule=cpu_long_rows",
        "norm2 bf16 13x203 axes=1 strides=203,-1 schedule=cpu_rows",
        "argmin f64 13x203 axes=1 mask skip-nan schedule=cpu_rows",
        "norm2 f64 1203 schedule=cpu_long_rows",
        "prod c64 1203 strides=2 schedule=cpu_long_rows",
        "sum c128 13x203 axes=1 accumulate scatter schedule=cpu_rows",
    };
    for (size_t i = 0; i < SF_LENGTH(cases); i++)
        for (test_data data = 0; data < TEST_DATA_KINDS; data++)
            test_check_case("%s tight offset=%d data=%s", cases[i], data, test_data_names[data]);
}

static void bundles_are_doubled(void **state)
{
    (void)state;
    for (int rows = 1; rows < 40; rows += 7) {
        test_check_case("logsumexp f16 %dx203 axes=1 lanes=16 tight schedule=cpu_rows", rows + 1);
        test_check_case("sum f32 %dx203 axes=1 lanes=16 tight schedule=cpu_rows", rows + 1);
        test_check_case("sum f64 %dx67x2 axes=0,1 strides=150,2,1 height=2 lanes=16 tight "
                        "schedule=cpu_long_rows",
                        rows + 1);
    }
}

/* A patch may end one line and start the next, at any row of it. */
static void patches_cross_lines(void **state)
{
    (void)state;
    for (int line = 17; line < 32; line++) {
        test_check_case("sum f32 29x%d strides=33,1 tight schedule=cpu_long_rows", line);
        test_check_case("argmin i16 5x70x%d axes=0,2 data=ties tight schedule=cpu_rows", line);
    }
}

/* A line takes one copy, two that overlap, or a loop of them. Longer ones are read straight, and
 * only their ends are spliced. */
static void lines_are_spliced(void **state)
{
    (void)state;
    for (int line = 5; line < 8; line++)
        test_check_case("argmin u8 11x%dx37x%d axes=0,1,3 strides=-9001,300,8,-1 data=ties tight "
                        "schedule=cpu_rows",
                        9 - line, line);
    for (int planes = 2; planes < 40; planes += 9)
        test_check_case("sum f32 %dx7x23x2 strides=701,100,3,1 mask tight schedule=cpu_long_rows",
                        planes);
    for (int line = 4096; line < 4200; line += 17) {
        test_check_case("sum f32 3x9x%d axes=0,2 tight schedule=cpu_rows", line + 1);
        test_check_case("sum f32 5x%d strides=4201,1 tight schedule=cpu_long_rows", line + 1);
    }
}

/* A splice must be read whole before a map overwrites any of it, and never beyond its own rows. */
static void check_spliced_map(int rounds)
{
    const samefold_array *x = TEST_RANDOM(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(59, 11, 3));
    const samefold_array *doubled = test_copy(x);
    for (int64_t flat = 0; flat < 59 * 11 * 3; flat++)
        test_put(doubled, flat, 2 * test_get_float(x, flat));
    const samefold_result *sums =
        SAMEFOLD_RESULT(.op = SAMEFOLD_SUM, .axes = SAMEFOLD_AXIS(0) | SAMEFOLD_AXIS(2),
                        .value = "2 * x",
                        .output = TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(11)));

    TEST_SETUP(.overrides = {.schedule = "cpu_rows", .rounds = rounds});
    assert_ok(test_compute(
        SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x),
                         SAMEFOLD_RESULTS(SAMEFOLD_RESULT(.value = "2 * x", .output = x), sums))));
    assert_same_bits(x, doubled);
    assert_same_bits(sums->output, test_folded(sums, doubled, NULL));
}

/* With the tail folded a leaf at a time, and whole. */
static void spliced_lines_are_mapped_in_place(void **state)
{
    (void)state;
    check_spliced_map(0);
    check_spliced_map(1);
}

/* Bundles meet the ends of lines of outputs, of readers' shares and of tiles, at every offset. */
static void rows_of_one_patch(void **state)
{
    (void)state;
    for (int line = 8; line <= 41; line++) {
        test_check_case("argmax i8 3x%dx13 axes=2 strides=700,14,1 data=ties tight width=%d "
                        "schedule=cpu_short_rows",
                        line, 8 + 5 * line % 64);
        test_check_case("sum f16 %dx21 axes=1 strides=21,-1 mask accumulate tight "
                        "schedule=cpu_short_rows",
                        3 * line);
    }
}

static void check_on(const char *schedule, const char *line)
{
    assert_string_equal(test_check_planned(line)->schedule, schedule);
}

/* The first four have kept axes that continue each other only in the input. In the others each
 * position of a line is an output of the first pass, which has one chunk or several. */
static void short_lines_are_regrouped(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "var f32 3x50x7x67 axes=3 strides=1,3,150,1050 scatter tight style=cpu",
        "argmin f16 5x9x1501 axes=2 strides=1,5,45 data=ties style=cpu",
        "sum f32 67x211x5 axes=0 strides=1055,5,-1 tight style=cpu",
        "sum f32 2x3x500x24 axes=2 strides=1,2,-6,3000 style=cpu",
        "max,sum i16 97x201x5 axes=0,2 strides=1005,5,-1 accumulate tight style=cpu",
        "max,sum i16 97x201x5 axes=0,2 strides=1005,-5,-1 accumulate tight style=cpu",
        "mean,count u8 2301x3x37x3 axes=0,3 mask style=cpu",
    };
    for (size_t i = 0; i < SF_LENGTH(cases); i++)
        check_on("cpu_regrouped", cases[i]);
    test_check_case("exact_sum f32 2301x11x3 axes=0,2 style=cpu");
}

static void many_channels_share_a_vector(void **state)
{
    (void)state;
    check_on("cpu_unordered", "min,mean i8 7301x9 axes=0 tight style=cpu");
    check_on("cpu_unordered", "max f16 3x1031x29 axes=1 data=extremes mask skip-nan style=cpu");
}

/* 37 bands make a block of 32 and one of 5, and each ends in a pack that is cut short. */
static void transposed_outputs_are_written_in_bands(void **state)
{
    (void)state;
    test_check_with("SF_BANDED 1",
                    "sum f32 2101x3x37 axes=1 strides=1,2101,6303 accumulate style=cpu");
    test_check_with("SF_HIDES_STRIDE 1",
                    "std f32 2101x3x37 axes=1 strides=1,2101,6303 tight style=cpu");
    test_check_with("SF_HIDES_STRIDE 1",
                    "sum f32 22001x3 axes=1 strides=-41,1 scatter tight style=cpu");
}

/* The output overwrites an input, so no element may be taken twice. */
static void mixed_layouts_are_mapped_in_bands(void **state)
{
    (void)state;
    enum { ROWS = 2053, COLUMNS = 41 };
    const samefold_array *x =
        TEST_RANDOM(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(ROWS, COLUMNS), TEST_STRIDES(1, ROWS));
    const samefold_array *y =
        TEST_RANDOM(.name = "y", .type = SAMEFOLD_F32, SAMEFOLD_SHAPE(ROWS, COLUMNS));
    const samefold_array *expected = test_copy(y);
    for (int64_t flat = 0; flat < (int64_t)ROWS * COLUMNS; flat++)
        if (test_get_float(x, flat) > 0)
            test_put(expected, flat, test_get_float(x, flat) + test_get_float(y, flat));
    const samefold_problem *problem =
        SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x, y), .where = "x > 0",
                         SAMEFOLD_RESULTS(SAMEFOLD_RESULT(.value = "x + y", .output = y)));

    TEST_SETUP(.style = TEST_CPU_STYLE);
    assert_true(test_defines(test_recipe(problem)->passes, "SF_BANDED 1"));
    assert_ok(test_compute(problem));
    assert_same_bits(y, expected);
}

/* A last swath repeats outputs, even those of the pack before, but must store each only once. */
static void swaths_overlap(void **state)
{
    (void)state;
    for (int line = 33; line < 40; line++)
        test_check_case("sum f32 2001x%d axes=0 accumulate width=32 tight schedule=cpu_columns",
                        line);
    test_check_case("argmin f32 3x1001x23 axes=1 data=ties tight schedule=cpu_columns");
}

/* Large enough for the planner to choose by itself, and to shape a kernel to the problem. */
static void short_rows_and_channels(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "sum f32 2001x33 axes=1 tight schedule=cpu_rows",
        "sum f32 22001x3 axes=0 tight schedule=cpu_long_rows",
        "argmax,mean f16 171x203x2 axes=1 mask tight schedule=cpu_rows",
    };
    TEST_CHECK_CASES(cases);
}

static void any_order(void **state)
{
    (void)state;
    for (int length = 1; length <= 1200; length += 37) {
        test_check_case("sum,min i8 3x%d axes=1 tight schedule=cpu_unordered", length + 1);
        test_check_case("max u8 %dx3 axes=0 data=sparse tight schedule=cpu_unordered", length + 9);
    }
    test_check_case("sum,min i8 3x40001 axes=1 tight schedule=cpu_unordered");
    test_check_case("max,count f16 7x3x1301 axes=0,2 mask skip-nan data=nans steps=2 tight "
                    "schedule=cpu_unordered");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_of_any_length),
        cmocka_unit_test(tails_are_folded_in_one_round),
        cmocka_unit_test(views_are_copied_as_spans),
        cmocka_unit_test(long_rows_of_any_length),
        cmocka_unit_test(elements_of_every_size),
        cmocka_unit_test(bundles_are_doubled),
        cmocka_unit_test(patches_cross_lines),
        cmocka_unit_test(lines_are_spliced),
        cmocka_unit_test(spliced_lines_are_mapped_in_place),
        cmocka_unit_test(rows_of_one_patch),
        cmocka_unit_test(short_lines_are_regrouped),
        cmocka_unit_test(many_channels_share_a_vector),
        cmocka_unit_test(transposed_outputs_are_written_in_bands),
        cmocka_unit_test(mixed_layouts_are_mapped_in_bands),
        cmocka_unit_test(swaths_overlap),
        cmocka_unit_test(short_rows_and_channels),
        cmocka_unit_test(any_order),
    };
    return TEST_ON_DEVICES(tests);
}
