/* Each method for exact sums, on lists that defeat any shortcut. */
#include <float.h>
#include <math.h>

#include "exact/hard.h"
#include "reference/values.h"

/* Makes each row of a case of segments or keys, over both axes, into one bin. */
static void bin_by_row(const samefold_problem *problem)
{
    const int64_t rows = problem->inputs[0]->shape[0], length = problem->inputs[0]->shape[1];
    for (int64_t row = 0; problem->offsets && row <= rows; row++)
        test_put(problem->offsets, row, (double)(row * length));
    for (int64_t row = 0; problem->keys && row < rows; row++)
        for (int64_t i = 0; i < length; i++)
            test_put(problem->keys, row * length + i, (double)(rows - 1 - row));
}

static void check_hard(const char *line)
{
    for (int seed = 0; seed < 2 * test_effort(); seed++) {
        const size_t mark = test_mark();
        const test_case *parsed = test_parse_case(test_format("%s seed=%d", line, seed));
        if (test_device_can_run(parsed)) {
            const samefold_problem *problem = hard_problem(parsed);
            bin_by_row(problem);
            test_apply(&parsed->setup);
            const char *schedule = parsed->setup.overrides.schedule;
            assert_true(!schedule || test_uses_schedule(test_recipe(problem), schedule));
            test_check_problem(problem);
        }
        test_release_to(mark);
    }
}

/* The first `quick` are enough for one unit of effort. */
#define CHECK_HARD(quick, ...)                                                                     \
    do {                                                                                           \
        const char *const lines[] = {__VA_ARGS__};                                                 \
        for (size_t i = 0; i < (test_effort() > 1 ? SF_LENGTH(lines) : (quick)); i++)              \
            check_hard(lines[i]);                                                                  \
    } while (0)

#define EVERY_OUTPUT                                                                               \
    "exact_sum:f64,exact_sum:f32,exact_sum:f16,exact_sum:bf16,"                                    \
    "exact_mean:f64,exact_mean:f32,exact_mean:f16,exact_mean:bf16"

static void limbs(void **state)
{
    (void)state;
    CHECK_HARD(1, "exact_sum,exact_mean,exact_mean:bf16 f32 3000x7 axes=1 no-fp64 schedule=limbs",
               "exact_sum,exact_mean:f16 f64 90x67 axes=1 mask schedule=limbs style=gpu group=8 "
               "lanes=2 steps=16",
               EVERY_OUTPUT " f64 3000x7 axes=1 schedule=limbs",
               "exact_sum,exact_mean c64 200x601 axes=1 skip-nan schedule=limbs style=gpu",
               "exact_sum f32 2x70001 axes=1 accumulate no-fp64 schedule=limbs style=gpu wide",
               "exact_sum c128 5x20001 axes=1 strides=1,5 schedule=limbs style=cpu");
}

/* These lists leave some estimates in doubt and settle others, within each group of lanes. */
static void estimates(void **state)
{
    (void)state;
    test_require_fp64();
    CHECK_HARD(3, "exact_sum,exact_mean,exact_mean:f16 f32 3000x7 axes=1 schedule=estimates",
               "exact_sum f64 3000x7 axes=1 accumulate schedule=estimates",
               "exact_sum f32 200x257 axes=1 schedule=estimates",
               "exact_mean f32 200x257 axes=1 schedule=estimates style=gpu",
               "exact_sum:f16 f16 200x257 axes=1 accumulate schedule=estimates",
               "exact_mean f64 3000x7 axes=1 schedule=estimates",
               "exact_sum:f32 f64 3000x7 axes=1 schedule=estimates",
               "exact_mean:bf16 f64 3000x7 axes=1 schedule=estimates",
               "exact_sum f32 9000x4 axes=1 schedule=estimates style=gpu units=1 group=16",
               "exact_mean f32 9000x4 axes=1 schedule=estimates",
               "exact_sum:bf16 f32 9000x4 axes=1 accumulate schedule=estimates",
               "exact_sum:f32 f16 300x37 axes=1 strides=1,300 accumulate schedule=estimates",
               "exact_mean c64 300x37 axes=1 mask skip-nan scatter schedule=estimates style=gpu",
               "exact_sum f32 60x5001 axes=1 schedule=estimates style=gpu",
               "exact_mean bf16 60x5001 axes=1 schedule=estimates style=cpu",
               "exact_sum c128 7x40001 axes=1 schedule=estimates style=gpu");
}

/* Each row is a tie, but for one bit. As that sinks, an f64 first holds it and then does not. */
static void a_short_estimate_knows_when_it_has_rounded(void **state)
{
    (void)state;
    test_require_fp64();
    enum { ROWS = 16, LENGTH = 255 };
    const test_case *parsed = test_parse_case("exact_sum f32 16x255 axes=1 schedule=estimates");
    const samefold_problem *problem = test_case_problem(parsed);
    test_apply(&parsed->setup);
    test_set_all((samefold_array *)problem->inputs[0], 1.5);
    for (int row = 0; row < ROWS; row++) {
        const double unit = 0x1p-15 / (1 << row);
        test_put(problem->inputs[0], row * LENGTH, 0x1p-16);
        test_put(problem->inputs[0], row * LENGTH + 1, unit * (1.5 + 0x1p-23));
        test_put(problem->inputs[0], row * LENGTH + 2, unit * -1.5);
    }
    assert_ok(test_compute(problem));
    for (int row = 0; row < ROWS; row++)
        assert_true(test_get_float(problem->results[0]->output, row) == 378 + 0x1p-15);
}

static void segments(void **state)
{
    (void)state;
    test_require_effort();
    test_require_fp64();
    CHECK_HARD(0, "exact_sum f32 3000x7 segments=3000 schedule=estimates",
               "exact_mean f64 50x301 segments=50 mask schedule=estimates style=gpu",
               "exact_sum f64 3000x7 bins=3000 accumulate schedule=sort style=gpu",
               "exact_sum f32 36x7 segments=36 schedule=estimates style=gpu",
               "exact_sum f32 300x7 segments=300 no-fp64 style=gpu");
    const char *lopsided = "exact_sum f64 9001 segments=300 spread=skewed data=extremes skip-nan";
    test_check_case("%s style=cpu schedule=estimates", lopsided);
    test_check_case("%s style=gpu lanes=20 group=16", lopsided);
}

/* `steps` is the headroom, so 32 and 44 cut values as for 2^32 and 2^44 elements. `width=1` leaves
 * the rare planes to a second sweep, as for many bins. */
static void slots(void **state)
{
    (void)state;
    CHECK_HARD(4,
               "exact_sum f32 3000x7 bins=3000 no-fp64 portable schedule=slots style=gpu lanes=100",
               "exact_mean f64 3000x7 bins=3000 width=1 schedule=slots",
               "exact_sum f64 3000x7 bins=3000 accumulate schedule=slots style=gpu lanes=100",
               "exact_mean f64 300x37 bins=300 portable width=1 schedule=slots style=gpu lanes=9",
               "exact_sum f64 300x37 bins=300 schedule=slots style=gpu group=1",
               "exact_sum f64 300x37 bins=300 steps=44 schedule=slots style=gpu lanes=9",
               "exact_sum c64 300x37 bins=300 steps=34 accumulate schedule=slots style=gpu",
               "exact_mean c128 300x37 bins=300 width=1 steps=32 schedule=slots style=gpu",
               "exact_mean f64 300x37 bins=300 mask schedule=slots style=gpu",
               "exact_sum f64 3000x7 bins=3000 accumulate schedule=slots style=cpu",
               "exact_sum f64 300x37 bins=300 steps=28 schedule=slots",
               "exact_sum f64 300x37 bins=300 steps=32 schedule=slots wide",
               "exact_sum f32 300x37 bins=300 steps=44 schedule=slots",
               "exact_mean:c64 f16 300x37 bins=300 skip-nan schedule=slots",
               "exact_sum c128 300x37 bins=300 schedule=slots style=gpu lanes=7");
}

static void check_full_slot(const char *line, double value)
{
    const test_case *parsed = test_parse_case(test_format("%s bins=1 spread=equal", line));
    const samefold_problem *problem = test_case_problem(parsed);
    test_apply(&parsed->setup);
    test_set_all((samefold_array *)problem->inputs[0], value);
    assert_ok(test_compute(problem));
    assert_elements(problem->results[0]->output, value * 0x1p20);
}

/* A counter that has no more headroom than it needs gets the greatest piece from every element.
 * The planes around 1 take f32's exponents from -13 to 6, and f64's from -22 to 11. */
static void a_full_slot_does_not_overflow(void **state)
{
    (void)state;
    check_full_slot("exact_sum f32 2^20 style=gpu no-fp64 portable lanes=100", -0x1.fffffep6);
    test_require_fp64();
    check_full_slot("exact_sum f64 2^20 style=gpu lanes=100", 0x1.fffffffffffffp-22);
    check_full_slot("exact_sum f64 2^20 style=gpu lanes=100", -0x1.fffffffffffffp11);
}

/* Only the limbs that the slots reach are kept, unless what the output holds lies beyond them. */
static void an_old_value_may_be_far_from_the_slots(void **state)
{
    (void)state;
    test_require_fp64();
    const test_case *parsed =
        test_parse_case("exact_sum f64 6x2 bins=6 accumulate schedule=slots style=gpu lanes=100");
    const samefold_problem *problem = test_case_problem(parsed);
    samefold_array *values = (samefold_array *)problem->inputs[0];
    samefold_array *output = (samefold_array *)problem->results[0]->output;
    test_apply(&parsed->setup);
    bin_by_row(problem);

    test_set_all(values, 0);
    TEST_SET(output, -0.0, 0x1p-1074, -1, DBL_MAX, -INFINITY, 3);
    assert_ok(test_compute(problem));
    assert_elements(output, 0, 0x1p-1074, -1, DBL_MAX, -INFINITY, 3);

    for (int i = 0; i < 12; i++)
        test_put(values, i, i % 2 ? 1 : 0x1p-53);
    TEST_SET(output, -0.0, 0x1p-1074, -1, -DBL_MAX, INFINITY, -0x1p-1074);
    assert_ok(test_compute(problem));
    assert_elements(output, 1, 1 + 0x1p-52, 0x1p-53, -DBL_MAX, INFINITY, 1);
}

/* A GPU's groups have more buckets for more elements. */
static void slots_of_every_size(void **state)
{
    (void)state;
    test_require_effort();
    for (int power = 18; power <= 22; power += 4)
        for (int bits = 32; bits <= 64; bits += 32)
            test_check_case("exact_sum f%d 2^%d bins=5000 spread=skewed schedule=slots style=gpu",
                            bits, power);
    test_check_case("exact_mean f64 3001x37 axes=0 bins=50 mask schedule=slots style=gpu lanes=99");
}

/* Each row is a number, a tie of its rounding to `digits`, perhaps something that breaks the tie,
 * and a pair that cancels. Some rows are only such pairs. All lie within 40 binades of 2^top. */
static void fill_with_close_ties(const samefold_array *array, int top, int digits)
{
    test_random random = test_random_stream((uint64_t)digits);
    for (int64_t row = 0; row < array->shape[0]; row++) {
        const int64_t ones = (INT64_C(1) << digits) - 1;
        const int64_t bits = row % 5 ? test_random_between(&random, ones / 2 + 1, ones) : ones;
        const int last = top + 1 - digits, below = (int)test_random_between(&random, 0, 39);
        const double sign = row % 7 ? (test_one_in(&random, 2) ? 1 : -1) : 0;
        const double pair = ldexp((double)bits, last - below / 3);
        const double elements[] = {
            sign * ldexp((double)bits, last), sign * ldexp(1, last - 1), pair, -pair,
            sign * ldexp((double)test_random_between(&random, -1, 1), top - below)};
        for (int64_t i = 0; i < array->shape[1]; i++)
            test_put(array, row * array->shape[1] + i,
                     i < (int64_t)SF_LENGTH(elements) ? elements[i] : 0);
    }
}

/* These are rounded with no limbs. */
static void slots_in_a_few_planes(void **state)
{
    (void)state;
    static const struct {
        const char *output;
        int top, digits;
    } cases[] = {{"f32", -70, 24}, {"f32", 3, 24}, {"f32", 127, 24}, {"f16", 3, 11}};
    for (size_t i = 0; i < SF_LENGTH(cases); i++) {
        const test_case *parsed = test_parse_case(
            test_format("exact_sum:%s f32 3000x7 bins=3000 width=1", cases[i].output));
        const samefold_problem *problem = test_case_problem(parsed);
        test_apply(&parsed->setup);
        bin_by_row(problem);
        fill_with_close_ties(problem->inputs[0], cases[i].top, cases[i].digits);
        test_check_problem(problem);
    }
}

static void check_strays(const char *line, const double *strays, size_t count)
{
    const test_case *parsed = test_parse_case(line);
    const samefold_problem *problem = test_case_problem(parsed);
    test_apply(&parsed->setup);
    assert_int_equal(test_recipe(problem)->pass_count, 5);
    bin_by_row(problem);
    for (size_t i = 0; i < count; i++) {
        test_put(problem->inputs[0], 0, strays[i]);
        test_check_problem(problem);
    }
}

/* The second sweep finds nothing to do, or only very small numbers, or only very large ones. */
static void rare_planes_are_cleared_where_needed(void **state)
{
    (void)state;
    static const double floats[] = {1, 0x1p-149, 0x1p-41, 0x1p-64, 0x1p32, 0x1p64, 0x1p127};
    check_strays("exact_sum f32 3000x7 bins=3000 width=1", floats, SF_LENGTH(floats));
    test_require_fp64();
    static const double doubles[] = {1, 0x1p-1074, 0x1p-127, 0x1p-150, 0x1p128, 0x1p160, 0x1p1023};
    check_strays("exact_mean f64 3000x7 bins=3000 width=1", doubles, SF_LENGTH(doubles));
}

static void integers_are_taken_exactly(void **state)
{
    (void)state;
    test_check_case("exact_sum:f32,exact_mean:f32 u64 300x5 axes=1 data=extremes");
    if (test_effort() == 1)
        return;
    test_require_fp64();
    static const char *const ways[] = {"schedule=estimates", "schedule=limbs", "bins=3",
                                       "bins=3 style=gpu"};
    for (size_t i = 0; i < SF_LENGTH(ways); i++) {
        test_check_case("exact_mean i64 300x5 axes=1 data=extremes %s", ways[i]);
        test_check_case("exact_sum:c64 u64 300x5 axes=1 data=extremes accumulate %s", ways[i]);
        test_check_case("exact_mean:f16 i8 300x5 axes=1 %s", ways[i]);
    }
}

static void every_type(void **state)
{
    (void)state;
    test_require_effort();
    static const char *const ways[] = {"schedule=general", "style=gpu", "bins=3", "segments=3"};
    for (samefold_type type = 1; samefold_type_name(type); type++)
        for (size_t i = 0; i < SF_LENGTH(ways); i++)
            for (test_data data = 0; data < TEST_DATA_KINDS; data++)
                test_check_case("exact_%s %s 11x203 axes=1 %s data=%s",
                                (type + i) % 2 ? "sum" : "mean", samefold_type_name(type), ways[i],
                                test_data_names[data]);
}

/* Each of these layouts gives the estimate to another of the ordinary schedules. */
static void every_layout(void **state)
{
    (void)state;
    test_require_effort();
    static const char *const layouts[] = {
        "300007",         "301x517 axes=1",        "30011x3 axes=1",
        "517x301 axes=0", "30011x3 axes=0",        "41x43x47 axes=0,2",
        "5x30011 axes=0", "301x517 strides=1,301", "301x517 axes=1 strides=0,1"};
    for (size_t i = 0; i < SF_LENGTH(layouts); i++) {
        for (int gpu = 0; gpu < 2; gpu++) {
            const char *line = test_format("exact_sum f%d %s offset=1 style=%s", i % 2 ? 64 : 32,
                                           layouts[i], gpu ? "gpu" : "cpu");
            test_check_case("%s", line);
            test_check_case("%s data=extremes", line);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(limbs),
        cmocka_unit_test(estimates),
        cmocka_unit_test(a_short_estimate_knows_when_it_has_rounded),
        cmocka_unit_test(segments),
        cmocka_unit_test(slots),
        cmocka_unit_test(a_full_slot_does_not_overflow),
        cmocka_unit_test(an_old_value_may_be_far_from_the_slots),
        cmocka_unit_test(slots_of_every_size),
        cmocka_unit_test(slots_in_a_few_planes),
        cmocka_unit_test(rare_planes_are_cleared_where_needed),
        cmocka_unit_test(integers_are_taken_exactly),
        cmocka_unit_test(every_type),
        cmocka_unit_test(every_layout),
    };
    return TEST_ON_DEVICES(tests);
}
