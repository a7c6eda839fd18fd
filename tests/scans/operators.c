/* What a scan can fold: each built-in operator among holes, and the caller's own. */
#include <math.h>

#include "support/cases.h"

static void built_in_operators_among_holes(void **state)
{
    (void)state;
    static const char *const cases[] = {
        ("sum,prod,min,max,logsumexp f32 3x701 axes=1 scan mask skip-nan data=nans exclusive "
         "style=gpu units=1 group=16"),
        "sum:f64,min,max,logsumexp bf16 301x21 axes=0 scan data=extremes style=cpu units=1",
        "prod c64 2x301 axes=1 scan mask style=cpu units=1",
    };
    TEST_CHECK_CASES(cases);
}

/* ---- Linear recurrences, which do not commute, and round ------------------------------------- */

/* A state maps h to a * h + b. The identity is NaN, so a hole that reaches combine() shows. */
static const char recurrence[] =
    "typedef struct { f32 a, b; } state;\n"
    "typedef f32 result;\n"
    "FUNCTION state identity(void) { const state s = {NAN, NAN}; return s; }\n"
    "FUNCTION state lift(value x, ordinal position) {\n"
    "    const state s = {1 - (f32)(position % 7) / 1024, x};\n"
    "    return s;\n"
    "}\n"
    "FUNCTION state combine(state l, state r) {\n"
    "    const state s = {r.a * l.a, r.a * l.b + r.b};\n"
    "    return s;\n"
    "}\n"
    "FUNCTION result finish(state s, ordinal count) { return count ? s.b + count : -1; }\n";

typedef struct link {
    float a, b;
    int count; /* 0 for a hole. */
} link;

static link compose(link l, link r)
{
    if (l.count == 0 || r.count == 0)
        return l.count == 0 ? r : l;
    return (link){r.a * l.a, r.a * l.b + r.b, l.count + r.count};
}

/* On entry subtrees[n] is leaf n, counting from 1. Gives the finished prefixes, from the empty one.
 */
static float *prefixes_of(link *subtrees, int length)
{
    for (int size = 1; size < length; size *= 2)
        for (int n = 2 * size; n <= length; n += 2 * size)
            subtrees[n] = compose(subtrees[n - size], subtrees[n]);
    float *prefixes = test_allocate(((size_t)length + 1) * sizeof *prefixes);
    for (int n = 0; n <= length; n++) {
        link prefix = {0};
        for (int bit = 30; bit >= 0; bit--)
            if (n >> bit & 1)
                prefix = compose(prefix, subtrees[n >> bit << bit]);
        prefixes[n] = prefix.count ? prefix.b + (float)prefix.count : -1;
    }
    return prefixes;
}

/* One fold gives an inclusive result, and an exclusive one with a finish expression. */
static void check_recurrence(const test_setup *setup)
{
    enum { LENGTH = 1003, LEADING_HOLES = 70 };
    const samefold_array *x = TEST_RANDOM(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(LENGTH));
    const samefold_array *y =
        TEST_RANDOM(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(LENGTH), .name = "y");
    link leaves[LENGTH + 1] = {0};
    for (int i = 0; i < LENGTH; i++)
        leaves[i + 1] =
            (link){1 - (float)(i % 7) / 1024, test_get_float(x, i) - test_get_float(y, i),
                   i >= LEADING_HOLES && test_get_float(y, i) > 0};
    const float *prefixes = prefixes_of(leaves, LENGTH);

    const samefold_result *after =
        SAMEFOLD_RESULT(.custom =
                            TEST_OPERATOR(.state_size = 2 * sizeof(float), .source = recurrence),
                        .axes = SAMEFOLD_ALL_AXES, .value = "x - y", .output = test_copy(x));
    samefold_result before = *after;
    before.flags = SAMEFOLD_EXCLUSIVE;
    before.finish = "result * scale";
    before.output = test_copy(x);
    const samefold_problem *problem =
        SAMEFOLD_PROBLEM(.kind = SAMEFOLD_SCAN, SAMEFOLD_INPUTS(x, y),
                         SAMEFOLD_RESULTS(after, &before),
                         SAMEFOLD_SCALARS(test_scalar("scale", SAMEFOLD_F32, 4)),
                         .where = "index0 >= 70 && y > 0");
    const samefold_problem *expected = test_copy_outputs(problem);
    for (int i = 0; i < LENGTH; i++) {
        test_put(expected->results[0]->output, i, prefixes[i + 1]);
        test_put(expected->results[1]->output, i, prefixes[i] * 4);
    }

    test_apply(setup);
    assert_true(test_uses_schedule(test_recipe(problem), setup->overrides.schedule));
    assert_ok(test_compute(problem));
    test_check_outputs(problem, expected);
}

static void a_recurrence_in_sections(void **state)
{
    (void)state;
    check_recurrence(&(test_setup){
        .overrides = {.schedule = "rows", .group_size = 16, .height = 4, .steps = 2}});
}

static void a_recurrence_on_a_cpu(void **state)
{
    (void)state;
    check_recurrence(&(test_setup){.compute_units = 1, .overrides.schedule = "cpu_rows"});
}

static void a_recurrence_that_looks_back(void **state)
{
    (void)state;
    if (!test_can_wait())
        test_skip("this device's groups may not wait for each other");
    check_recurrence(&(test_setup){
        .waits = true, .overrides = {.schedule = "look_back", .group_size = 4, .height = 2}});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(built_in_operators_among_holes),
        cmocka_unit_test(a_recurrence_in_sections),
        cmocka_unit_test(a_recurrence_on_a_cpu),
        cmocka_unit_test(a_recurrence_that_looks_back),
    };
    return TEST_ON_DEVICES(tests);
}
