/* Sizes at, and one to either side of, the points where the planner changes its mind. They are
 * found by asking it, so they follow any change to its constants. */
#include <inttypes.h>
#include <string.h>

#include "support/cases.h"

/* Cases that differ in one extent, which stands between the two texts. */
typedef struct family {
    const char *before;
    const char *after;
    int64_t largest;
} family;

static const char *line_of(const family *cases, int64_t extent)
{
    return test_format("%s%" PRId64 "%s", cases->before, extent, cases->after);
}

static bool planned_alike(const family *cases, int64_t extent, int64_t other_extent)
{
    const size_t mark = test_mark();
    const test_case *parsed = test_parse_case(line_of(cases, extent));
    test_apply(&parsed->setup);
    const sf_recipe *one = test_recipe(test_case_outline(parsed));
    const sf_recipe *other =
        test_recipe(test_case_outline(test_parse_case(line_of(cases, other_extent))));
    const bool alike = one->pass_count == other->pass_count &&
                       strcmp(one->passes[0].schedule, other->passes[0].schedule) == 0;
    test_release_to(mark);
    return alike;
}

static void check_around(const family *cases, int64_t extent)
{
    for (int64_t near = sf_max(extent - 1, 1); near <= extent + 1; near++)
        test_check_case("%s", line_of(cases, near));
}

/* Tiles, patches and chunks end at powers of two. Between two of those, a bisection finds where
 * the schedule or the number of passes changes. */
static void check_family(const family *cases)
{
    for (int64_t power = 2; power <= cases->largest; power *= 2) {
        check_around(cases, power);
        int64_t low = power / 2 + 1;
        int64_t high = power - 1;
        if (low >= high || planned_alike(cases, low, high))
            continue;
        while (high - low > 1) {
            const int64_t middle = (low + high) / 2;
            if (planned_alike(cases, low, middle))
                low = middle;
            else
                high = middle;
        }
        check_around(cases, high);
    }
}

/* With one compute unit, modest sizes are planned as huge ones would be. */
static void as_planned_for_a_gpu(void **state)
{
    (void)state;
    static const family families[] = {
        {"sum f32 ", " style=gpu units=1", 1 << 19},
        {"sum f32 ", "x3 axes=0 style=gpu units=1", 1 << 15},
        {"sum f32 ", "x64 axes=0 style=gpu units=1", 1 << 13},
        {"sum f32 ", "x64 axes=1 style=gpu units=1", 1 << 11},
    };
    for (size_t i = 0; i < SF_LENGTH(families); i++)
        check_family(&families[i]);
}

static void as_planned_for_a_cpu(void **state)
{
    (void)state;
    static const family families[] = {
        {"sum f32 ", " style=cpu", 1 << 19},
        {"sum f32 ", "x64 axes=0 style=cpu", 1 << 10},
        {"sum f32 20x", " axes=0 style=cpu", 1 << 11},
    };
    for (size_t i = 0; i < SF_LENGTH(families); i++)
        check_family(&families[i]);
}

/* The longest line that one lane folds alone. */
static void whole_lines(void **state)
{
    (void)state;
    check_around(&(family){"sum f32 3500x", " axes=1 style=gpu", 0}, 20);
}

/* A sum of narrow integers is worked out in 32 bits for as long as that cannot overflow. */
static void narrow_sums_widen_in_time(void **state)
{
    (void)state;
    const int64_t lengths[] = {32767, 32768, 32769, 65537, 65538};
    for (size_t i = 0; i < SF_LENGTH(lengths); i++) {
        samefold_array *x = TEST_ARRAY(.type = SAMEFOLD_U16, SAMEFOLD_SHAPE(lengths[i]));
        const samefold_array *sum = TEST_ARRAY(.type = SAMEFOLD_I64);
        assert_ok(samefold_reduce(test_context(), SAMEFOLD_SUM, test_set_all(x, UINT16_MAX),
                                  SAMEFOLD_ALL_AXES, sum));
        assert_elements(sum, (double)lengths[i] * UINT16_MAX);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(as_planned_for_a_gpu),
        cmocka_unit_test(as_planned_for_a_cpu),
        cmocka_unit_test(whole_lines),
        cmocka_unit_test(narrow_sums_widen_in_time),
    };
    return TEST_ON_DEVICES(tests);
}
