/* An H100's plans for scans and selections, made with no device. */
#include <inttypes.h>

#include "support/cases.h"

static const sf_recipe *plan(const char *line)
{
    const test_case *parsed = test_parse_case(line);
    const sf_capabilities device = test_masked(&test_h100, &parsed->setup);
    return test_recipe_for(test_case_outline(parsed), &device, &parsed->setup.overrides);
}

static const sf_pass *last_pass(const sf_recipe *recipe)
{
    return &recipe->passes[recipe->pass_count - 1];
}

static void the_schedule_follows_the_memory(void **state)
{
    (void)state;
    static const char *const choices[][2] = {
        {"sum f32 268435456 scan", "look_back"},
        {"sum f32 268435456 scan portable", "rows"},
        {"sum f32 1000000x100 axes=1 scan", "rows"},
        {"sum f32 1000000x100 axes=1 strides=1,1000000 scan", "columns"},
        {"sum f32 10000x10000 axes=0 scan", "columns"},
        {"sum f32 10000000x3 axes=0 scan", "channels"},
        {"sum f32 10000x10000 axes=1 scan style=cpu", "cpu_rows"},
        {"sum f32 10000x10000 axes=0 scan style=cpu", "cpu_columns"},
        {"select f32 268435456 mask", "look_back"},
        {"select f32 268435456 mask portable", "rows"},
        {"select f32 268435456 mask style=cpu", "cpu_rows"},
    };
    for (size_t i = 0; i < SF_LENGTH(choices); i++)
        assert_string_equal(last_pass(plan(choices[i][0]))->schedule, choices[i][1]);
}

static void no_group_waits_unless_the_device_allows_it(void **state)
{
    (void)state;
    assert_false(
        test_uses_schedule(plan("sum f32 9000000 scan portable schedule=look_back"), "look_back"));
    assert_false(test_uses_schedule(plan("select f32 9000000 mask portable schedule=look_back"),
                                    "look_back"));
}

static void small_problems_and_many_lines_take_one_launch(void **state)
{
    (void)state;
    static const char *const lines[] = {
        "sum f32 8000 scan",
        "select f32 4000 mask",
        "sum f32 16384x16384 axes=0 scan",
        "sum f32 16384x16384 axes=1 scan portable",
        "sum f32 100000000x3 axes=1 scan",
    };
    for (size_t i = 0; i < SF_LENGTH(lines); i++) {
        assert_int_equal(plan(lines[i])->pass_count, 1);
        assert_int_equal(plan(lines[i])->scratch_size, 0);
    }
}

static void scratch_is_under_one_percent_of_the_input(void **state)
{
    (void)state;
    static const char *const words[] = {"axes=0",          "axes=1",          "",
                                        "axes=0 portable", "axes=1 portable", "axes=0 style=cpu",
                                        "style=cpu"};
    for (int64_t total = 1 << 20; total <= INT64_C(1) << 34; total <<= 7) {
        for (int64_t rows = 1; rows <= total; rows *= 5) {
            for (size_t i = 0; i < SF_LENGTH(words); i++) {
                const size_t mark = test_mark();
                const sf_recipe *recipe = plan(test_format(
                    "sum f32 %" PRId64 "x%" PRId64 " scan %s", rows, total / rows, words[i]));
                assert_true(recipe->scratch_size < total * (int64_t)sizeof(float) / 100);
                test_release_to(mark);
            }
        }
    }
}

static void small_sizes_share_a_kernel(void **state)
{
    (void)state;
    const char *source = test_source(last_pass(plan("sum f32 100 scan")));
    for (int length = 104; length < 8000; length += 996)
        assert_string_equal(test_source(last_pass(plan(test_format("sum f32 %d scan", length)))),
                            source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_schedule_follows_the_memory),
        cmocka_unit_test(no_group_waits_unless_the_device_allows_it),
        cmocka_unit_test(small_problems_and_many_lines_take_one_launch),
        cmocka_unit_test(scratch_is_under_one_percent_of_the_input),
        cmocka_unit_test(small_sizes_share_a_kernel),
    };
    return TEST_ON_HOST(tests);
}
