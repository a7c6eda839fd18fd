/* Reductions by segment: lengths, tilings and layouts. */
#include <inttypes.h>

#include "support/cases.h"

static void any_lengths_in_any_tiles(void **state)
{
    (void)state;
    static const char *const sizes[] = {
        "0 segments=3",
        "1 segments=1 spread=equal",
        "700 segments=3000",
        "9001 segments=1500",
        "9001 segments=4500",
        "9001 segments=1500 spread=patchy",
        "70001 segments=9000 spread=skewed",
        "70001 segments=9000 spread=equal",
    };
    test_check_case("sum f32 5 segments=0");
    /* Tiles of two slots make the longest segment take three passes to merge. */
    static const int slots[] = {0, 2, 64};
    for (int i = 0; sf_schedule_name(SAMEFOLD_SEGMENTS, i); i++) {
        for (size_t size = 0; size < SF_LENGTH(sizes); size++) {
            for (size_t j = 0; j < SF_LENGTH(slots); j++)
                test_check_case("sum f32 %s steps=%d schedule=%s", sizes[size], slots[j],
                                sf_schedule_name(SAMEFOLD_SEGMENTS, i));
        }
    }
}

/* Segments of each length near a power of two up to `longest`, and of every small one. */
static const samefold_problem *ladder(int64_t longest)
{
    enum { SMALL = 130, MOST = SMALL + 64 };
    int64_t cuts[MOST] = {3}, count = 1;
    for (int64_t length = 0; length < SMALL; length++, count++)
        cuts[count] = cuts[count - 1] + length;
    for (int64_t power = 256; power <= longest; power *= 2) {
        for (int64_t length = power - 1; length <= power + 1; length++, count++)
            cuts[count] = cuts[count - 1] + length;
    }
    const samefold_problem *problem = test_case_problem(test_parse_case(
        test_format("sum f32 %d segments=%d", (int)cuts[count - 1] + 5, (int)count - 1)));
    for (int64_t i = 0; i < count; i++)
        test_put(problem->offsets, i, (double)cuts[i]);
    return problem;
}

static void lengths_around_each_run_and_piece(void **state)
{
    (void)state;
    const samefold_problem *problem = ladder(1 << 15);
    for (int i = 0; sf_schedule_name(SAMEFOLD_SEGMENTS, i); i++) {
        for (int slots = 0; slots <= 512; slots = slots ? 8 * slots : 1) {
            test_describe("%s, with %d slots", sf_schedule_name(SAMEFOLD_SEGMENTS, i), slots);
            TEST_SETUP(.overrides = {sf_schedule_name(SAMEFOLD_SEGMENTS, i), .steps = slots});
            test_check_problem(problem);
        }
    }
}

static void a_segment_has_the_bits_of_its_elements_alone(void **state)
{
    (void)state;
    const samefold_problem *problem = ladder(1 << 12);
    assert_ok(samefold_compute(test_context(), problem, NULL));
    const samefold_array *sums = problem->results[0]->output;
    const samefold_array *alone = test_copy(sums);
    for (int64_t i = 0; i < sums->shape[0]; i++) {
        const int64_t begin = (int64_t)test_get_float(problem->offsets, i);
        const int64_t length = (int64_t)test_get_float(problem->offsets, i + 1) - begin;
        const samefold_array *x = problem->inputs[0];
        assert_ok(samefold_reduce(
            test_context(), SAMEFOLD_SUM,
            SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(length), .data = x->data,
                           .offset = x->offset + (uint64_t)begin * sizeof(float)),
            SAMEFOLD_ALL_AXES,
            SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, .data = alone->data,
                           .offset = alone->offset + (uint64_t)i * sizeof(float))));
    }
    assert_same_bits(sums, alone);
}

static void kept_axes_and_strides(void **state)
{
    (void)state;
    static const char *const layouts[] = {
        "3001x3 axes=0 segments=500 spread=skewed",
        "700x37 axes=0 segments=90 spread=skewed scatter",
        "5x2003 axes=1 segments=300 spread=skewed key-type=i64 key-strides=-3",
        "5000 offset=1 segments=900 key-strides=2 tight",
    };
    for (size_t i = 0; i < SF_LENGTH(layouts); i++) {
        test_check_case("sum f32 %s steps=16 schedule=segments", layouts[i]);
        test_check_case("sum f32 %s steps=16 schedule=cpu_segments", layouts[i]);
        test_check_case("sum f32 %s steps=16 schedule=general", layouts[i]);
    }
}

/* Rows that fill no strip, a ragged last one, and several; with most segments empty, or long. */
static void strips_of_wide_rows(void **state)
{
    (void)state;
    static const char *const layouts[] = {
        "700x19 axes=0 segments=90 spread=skewed width=1 steps=16",
        "300x161 axes=0 segments=500 width=3",
        "3001x161 axes=0 segments=9 spread=skewed width=3 steps=32",
        "3001x161 axes=0 segments=9 spread=equal width=3 steps=2 units=1",
    };
    for (size_t i = 0; i < SF_LENGTH(layouts); i++)
        test_check_case("sum f32 %s schedule=strips", layouts[i]);
    test_check_case("mean,argmax f16 5x700x13 axes=1 segments=30 spread=skewed skip-nan data=nans "
                    "mask scatter width=2 steps=8 wide schedule=strips");
    /* They follow a sort on a device this small. */
    const char *keyed = "sum f32 900x300 axes=0 bins=1400 style=gpu units=1";
    test_check_case("%s", keyed);
    test_apply(&test_parse_case(keyed)->setup);
    const sf_recipe *recipe = test_recipe(test_case_outline(test_parse_case(keyed)));
    assert_string_equal(recipe->passes[recipe->pass_count - 1].schedule, "strips");
}

/* A sparse matrix times a vector. The columns outside every row are bad, and must go unseen. */
static void look_ups_in_a_table(void **state)
{
    (void)state;
    enum { LENGTH = 3001, ROWS = 300, ENTRIES = 50, MARGIN = 3 };
    const samefold_problem *plain =
        test_case_problem(test_parse_case(test_format("sum f32 %d segments=%d", LENGTH, ROWS)));
    const samefold_array *columns =
        TEST_ARRAY(.name = "column", .type = SAMEFOLD_I64, SAMEFOLD_SHAPE(LENGTH));
    const samefold_array *products = plain->inputs[0], *entries = test_copy(products);
    samefold_array *vector =
        TEST_RANDOM(.name = "v", .type = SAMEFOLD_F32, SAMEFOLD_SHAPE(ENTRIES));
    for (int64_t row = 0; row <= ROWS; row++) {
        const int64_t span = LENGTH - 2 * MARGIN, offset = MARGIN + span * row * row / ROWS / ROWS;
        test_put(plain->offsets, row, (double)offset);
    }
    for (int64_t i = 0; i < LENGTH; i++) {
        const int64_t column = i * 13 % ENTRIES;
        test_put(columns, i, i < MARGIN || i >= LENGTH - MARGIN ? -1 : (double)column);
        test_put(products, i, test_get_float(entries, i) * test_get_float(vector, column));
    }
    samefold_result *sum = TEST_KEEP(plain->results[0]);
    sum->value = "x * v(column)";
    const samefold_problem *problem =
        SAMEFOLD_PROBLEM(.kind = SAMEFOLD_SEGMENTS, .offsets = plain->offsets,
                         SAMEFOLD_INPUTS(entries, columns), SAMEFOLD_TABLES(vector),
                         SAMEFOLD_RESULTS(sum));

    static const char *const guessers[] = {"segments", "strips"};
    static const int64_t bad_columns[] = {-1, ENTRIES, INT64_C(1) << 32};
    for (size_t i = 0; i < SF_LENGTH(guessers); i++) {
        TEST_SETUP(.overrides.schedule = guessers[i]);
        assert_ok(test_compute(problem));
        test_check_outputs(problem, test_expected(plain));
        for (size_t j = 0; j < SF_LENGTH(bad_columns); j++) {
            const int64_t at = LENGTH - MARGIN - 1 - 705 * (int64_t)j;
            const double column = test_get_float(columns, at),
                         product = test_get_float(products, at);
            test_put(columns, at, (double)bad_columns[j]);
            test_put(products, at, 0);
            assert_refused(test_compute(problem), SAMEFOLD_ERROR_DATA,
                           test_format("the index %" PRId64 " into", bad_columns[j]));
            test_check_outputs(problem, test_expected(plain));
            test_put(columns, at, column);
            test_put(products, at, product);
        }
    }

    /* An empty table has no element to stand in for a bad one. */
    vector->shape = (const int64_t[]){0};
    assert_refused(test_compute(problem), SAMEFOLD_ERROR_DATA, "the index 0 into");
    assert_same_bits(sum->output, test_set_all(test_copy(sum->output), 0));
    assert_true(test_defines(&test_recipe(problem)->passes[1], "SF_GUESSES 0"));
}

static void several_axes_in_small_groups_with_wide_indices(void **state)
{
    (void)state;
    test_check_case("sum f32 9x2x301 axes=0,2 strides=700,-350,1 segments=40 spread=skewed keep "
                    "steps=4 schedule=segments group-limit=12 wide");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_lengths_in_any_tiles),
        cmocka_unit_test(lengths_around_each_run_and_piece),
        cmocka_unit_test(a_segment_has_the_bits_of_its_elements_alone),
        cmocka_unit_test(kept_axes_and_strides),
        cmocka_unit_test(strips_of_wide_rows),
        cmocka_unit_test(look_ups_in_a_table),
        cmocka_unit_test(several_axes_in_small_groups_with_wide_indices),
    };
    return TEST_ON_DEVICES(tests);
}
