/* The plans that an H100 gets, checked with no device. */
#include <string.h>

#include "core/reader/reader.h"
#include "reference/values.h"
#include "support/cases.h"

/* Each reads about 1 GiB. */
static const char *const big_cases[] = {
    "sum f32 268435456",
    "sum f16 536870912",
    "sum u8 1073741824",
    "argmin f32 268435456",
    "sum f32 16384x16384 axes=1",
    "sum f32 16384x16384 axes=0",
    "sum f32 16383x16385 axes=1",
    "sum f32 16383x16385 axes=0",
    "sum f32 89478485x3 axes=1",
    "sum f32 89478485x3 axes=0",
    "sum f32 8134407x33 axes=1",
    "sum f32 16x16777216 axes=1",
    "sum f32 8x33554432 axes=0",
    "sum f32 256x1024x1024 axes=1",
    "sum f32 65536x512x8 axes=1",
    "var f32 256x64x128x128 axes=0,2,3",
    "max u8 16384x21845x3 axes=0,1",
    "argmin f32 16777216x4x4 axes=0",
    "logsumexp f32 2048x131072 axes=1",
    "sum c128 8192x8192 axes=0",
};

static const sf_recipe *plan_case(const test_case *parsed)
{
    const sf_capabilities device = test_masked(&test_h100, &parsed->setup);
    return test_recipe_for(test_case_outline(parsed), &device, &parsed->setup.overrides);
}

static const sf_recipe *plan(const char *line)
{
    return plan_case(test_parse_case(line));
}

#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition))                                                                          \
            test_fail("%s:%d: %s is false", __FILE__, __LINE__, #condition);                       \
    } while (0)

static void a_small_problem_is_one_launch(void **state)
{
    (void)state;
    static const char *const cases[] = {"argmin f64 1000x4x4 axes=0", "sum f32 1", "sum f32 8000",
                                        "var f32 100x100 axes=0", "max u8 30x30x3 axes=0,1"};
    for (size_t i = 0; i < SF_LENGTH(cases); i++) {
        const sf_recipe *recipe = plan(cases[i]);
        REQUIRE(recipe->pass_count == 1 && recipe->scratch_size == 0);
    }
    REQUIRE(plan("sum f32 0x5 axes=1")->pass_count == 0);
}

static void big_problems_fill_the_device_with_little_scratch(void **state)
{
    (void)state;
    for (size_t i = 0; i < SF_LENGTH(big_cases); i++) {
        const sf_recipe *recipe = plan(big_cases[i]);
        const sf_pass *first = &recipe->passes[0];
        REQUIRE(strcmp(first->schedule, "general") != 0);
        REQUIRE(first->group_size >= 64 && first->group_size % 32 == 0);
        REQUIRE(first->group_count >= 2 * test_h100.compute_units);
        REQUIRE(recipe->pass_count <= 3);
        REQUIRE(recipe->scratch_size < (INT64_C(1) << 30) / 50);
    }
}

static void launches_stay_within_the_devices_limits(const char *line)
{
    const test_case *parsed = test_parse_case(line);
    const sf_capabilities device = test_masked(&test_h100, &parsed->setup);
    const sf_recipe *recipe = plan_case(parsed);
    REQUIRE(recipe->pass_count >= 1 && recipe->scratch_size >= 0);
    for (int i = 0; i < recipe->pass_count; i++) {
        const sf_pass *pass = &recipe->passes[i];
        REQUIRE(pass->group_size >= 1 && pass->group_size <= device.max_group_size);
        REQUIRE(pass->group_count >= 1 && pass->group_count <= device.max_group_count);
        REQUIRE(pass->word_count * (int64_t)sizeof(int64_t) <= device.max_argument_size);
    }
}

/* Under UBSan, this also finds any overflow in the planner's arithmetic. */
static void huge_problems_stay_within_the_limits(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "sum u8 2147483647",
        "argmax u8 2147483648",
        "sum u8 4294967297 strides=0",
        "sum f32 1099511627776",
        "sum f32 4294967297x3 axes=1",
        "sum f32 3x4294967297 axes=0",
        "var f64 2147483647x2x3 axes=0,2",
        "sum f32 2x2 strides=1099511627776,1 axes=0",
        "sum u8 1099511627777 strides=0",
    };
    static const char *const setups[] = {"", "style=cpu units=2", "group-limit=12"};
    for (size_t i = 0; i < SF_LENGTH(cases); i++) {
        for (size_t j = 0; j < SF_LENGTH(setups); j++)
            launches_stay_within_the_devices_limits(test_format("%s %s", cases[i], setups[j]));
    }
}

static void a_size_beyond_any_launch_is_refused(void **state)
{
    (void)state;
    sf_problem *problem = test_allocate(sizeof *problem);
    sf_recipe recipe;
    const test_case *parsed = test_parse_case("sum u8 36028797018963968x2 axes=1 strides=0,0");
    assert_ok(sf_problem_read(problem, test_case_outline(parsed)));
    assert_refused(sf_recipe_make(&recipe, problem, &test_h100, &(sf_overrides){0}),
                   SAMEFOLD_ERROR_UNSUPPORTED, "");
}

static void assert_same_kernels(const char *line, const char *other_line)
{
    const sf_recipe *one = plan(line);
    const sf_recipe *other = plan(other_line);
    REQUIRE(one->pass_count == other->pass_count);
    for (int i = 0; i < one->pass_count; i++)
        REQUIRE(strcmp(test_source(&one->passes[i]), test_source(&other->passes[i])) == 0);
}

static void equivalent_layouts_get_the_same_kernels(void **state)
{
    (void)state;
    assert_same_kernels("sum f32 1048576", "sum f32 64x1x128x128");
    assert_same_kernels("sum f32 4096x4096 axes=1", "sum f32 1x64x64x4096x1 axes=3,4 keep");
    assert_same_kernels("sum f32 4096x4096 axes=1", "sum f32 4096x4096 axes=0 strides=1,4096");
    assert_same_kernels("sum f32 4096x4096", "sum f32 4096x4096 strides=1,4096 order=memory");
    assert_same_kernels("sum i32 4096x4096", "sum i32 4096x4096 strides=1,4096");
}

static void a_new_size_rarely_needs_a_new_kernel(void **state)
{
    (void)state;
    enum { SIZES = 200 };
    const char *sources[SIZES];
    int distinct = 0;
    for (int i = 0; i < SIZES; i++) {
        sources[i] = test_source(
            plan(test_format("sum f32 %dx%d axes=1", 3000 + 7 * i, 5000 + 13 * i))->passes);
        int earlier = 0;
        while (strcmp(sources[earlier], sources[i]) != 0)
            earlier++;
        distinct += earlier == i;
    }
    assert_in_range(distinct, 1, SIZES / 10);
}

static bool defines(const char *line, const char *name)
{
    return test_defines(plan(line)->passes, test_format("%s 1", name));
}

static void only_inputs_that_outgrow_the_cache_get_advice(void **state)
{
    (void)state;
    REQUIRE(defines("sum f32 16x4194304 axes=0", "SF_EVICTS_READS"));
    REQUIRE(!defines("sum f32 16x65536 axes=0", "SF_EVICTS_READS"));
    REQUIRE(!defines("sum f32 16x4194304 axes=0 portable", "SF_EVICTS_READS"));
    REQUIRE(defines("sum f32 16383x16385 axes=0", "SF_WIDENS_READS"));
    REQUIRE(!defines("sum f32 1023x1025 axes=0", "SF_WIDENS_READS"));
}

static void a_cpu_gets_few_large_work_items(void **state)
{
    (void)state;
    for (size_t i = 0; i < SF_LENGTH(big_cases); i++) {
        const sf_pass *first = &plan(test_format("%s style=cpu units=16", big_cases[i]))->passes[0];
        REQUIRE(strncmp(first->schedule, "cpu_", 4) == 0);
        REQUIRE(first->group_size == 1 && first->group_count >= 16);
    }
}

/* Splitting the lines of a broadcast array makes more outputs than any array has elements. */
static void regrouping_counts_the_outputs_that_it_makes(void **state)
{
    (void)state;
    const char *line = "max u8 200x40000000x64 axes=0,2 strides=1,0,0";
    const sf_recipe *forced = plan(test_format("%s schedule=cpu_regrouped", line));
    assert_true(test_defines(forced->passes, "SF_INDEX_BITS 64"));
    assert_string_not_equal(plan(test_format("%s style=cpu", line))->schedule, "cpu_regrouped");
}

static void the_general_schedule_can_be_asked_for(void **state)
{
    (void)state;
    samefold_problem problem = *test_case_outline(test_parse_case("sum f32 1000000"));
    problem.flags = SAMEFOLD_GENERAL_SCHEDULE;
    const sf_recipe *recipe = test_recipe_for(&problem, &test_h100, NULL);
    for (int i = 0; i < recipe->pass_count; i++)
        assert_string_equal(recipe->passes[i].schedule, "general");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_problem_is_one_launch),
        cmocka_unit_test(big_problems_fill_the_device_with_little_scratch),
        cmocka_unit_test(huge_problems_stay_within_the_limits),
        cmocka_unit_test(a_size_beyond_any_launch_is_refused),
        cmocka_unit_test(equivalent_layouts_get_the_same_kernels),
        cmocka_unit_test(a_new_size_rarely_needs_a_new_kernel),
        cmocka_unit_test(only_inputs_that_outgrow_the_cache_get_advice),
        cmocka_unit_test(a_cpu_gets_few_large_work_items),
        cmocka_unit_test(regrouping_counts_the_outputs_that_it_makes),
        cmocka_unit_test(the_general_schedule_can_be_asked_for),
    };
    return TEST_ON_HOST(tests);
}
