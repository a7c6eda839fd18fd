/* No tiling, and no capability that is taken away, changes a bit. */
#include <string.h>

#include "support/cases.h"

/* Large enough for the planner to shape a kernel to the problem. */
static void tailored_patches(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "sum f32 22001x3 axes=1 schedule=rows",
        "argmin f32 3501x19 axes=1 data=ties schedule=rows",
        "sum f16 331x200 axes=1 schedule=rows",
        "var f32 37x9x14x15 axes=0,2,3 schedule=rows",
        "max i16 37x9x14x15 axes=0,2,3 schedule=rows",
        "argmin f32 61x5x301 axes=0,2 data=ties schedule=rows",
        "sum f32 22001x3 axes=0 schedule=channels",
        "argmax u8 150x151x3 axes=0,1 strides=608,4,1 data=ties schedule=channels",
        "sum f32 7x9404 axes=0 schedule=columns",
        "sum f32 33x301x8 axes=1 mask schedule=columns",
        "sum f32 2x100x83x4 axes=1,3 schedule=columns",
        "argmin u8 22001x3 strides=4,1 data=ties schedule=rows",
        "sum i16 601x9x3x5 axes=0,2 schedule=channels",
        "sum f32 22001x3 axes=1 schedule=cpu_columns",
        "sum f32 100001x3 axes=0 schedule=cpu_walk",
    };
    TEST_CHECK_CASES(cases);
}

/* Lines of odd length are cut at every place in a patch. */
static void patches_that_cross_lines_are_stitched(void **state)
{
    (void)state;
    test_check_with("SF_STITCHES 1", "sum:f32 f16 251x263 strides=263,-1 tight style=gpu");
    test_check_with("SF_STITCHES 1",
                    "sum:f32 bf16 131x23x27 axes=0,2 strides=-621,27,1 offset=1 tight style=gpu");
    test_check_with("SF_STITCHES 1", "var f32 5101x13 strides=15,1 tight style=gpu");
}

static void a_lane_emits_a_narrow_pack_itself(void **state)
{
    (void)state;
    test_check_with("SF_LANES_EMIT 1", "var f16 2x33001 axes=0 scatter style=gpu");
}

/* 19 patches make five slots, or for an exact operator four of five steps. */
static void slots_need_not_be_a_power_of_two(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "sum f32 75x3001 axes=0 style=gpu units=1",
        "argmax f32 75x3001 axes=0 data=ties style=gpu units=1",
    };
    TEST_CHECK_CASES(cases);
}

/* The first pass's summary must have the words. */
static void check_summary(const char *words, const char *line)
{
    assert_non_null(strstr(test_check_planned(line)->passes->summary.data, words));
}

static void patches_fit_short_lines(void **state)
{
    (void)state;
    check_summary("patch of 8 by 3,", "argmax i16 9x7301 axes=0 data=ties style=gpu");
    check_summary("patch of 4 by 19,", "prod:f32 f16 19x3501 axes=0 data=factors style=gpu");
    check_summary("patch of 3 by 6,", "max u8 1301x3x3x6 axes=0,3 strides=57,19,6,1 style=gpu");
    check_summary("patch of 1 by 15,", "sum f32 5x4501x3 axes=0,2 tight style=gpu");
    check_summary("patch of 1 by 16,", "max i8 4201x16 axes=1 strides=51,1 tight style=gpu");
}

static void packs_fit_short_lines(void **state)
{
    (void)state;
    check_summary("patch of 5 by", "argmax i16 13201x5 axes=0 strides=40,-1 tight style=gpu");
    check_summary("patch of 3 by", "logsumexp:f32 i8 7301x9 axes=0 tight style=gpu");
    check_summary("tile of 16 outputs", "count u8 3x20011x13 axes=1 tight style=gpu units=1");
}

/* Five packs of 32 slots fill five of a group's eight warps. */
static void a_group_has_no_idle_warps(void **state)
{
    (void)state;
    const sf_recipe *recipe =
        test_check_planned("sum f32 30011x5 axes=0 strides=11,2 style=gpu units=1");
    assert_int_equal(recipe->passes->group_size, 160);
}

/* Chunks cross the ends of rows, unless a row is a multiple of their length. */
static void an_order_that_runs_against_memory(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "sum f32 257x256 strides=1,257 schedule=skewed",
        "sum f32 65x1025 strides=1,65 schedule=skewed",
        "sum f32 1500x37 strides=40,1 order=column schedule=skewed",
        "sum f32 3x511 strides=1,3 schedule=skewed",
        "argmax,var f16 5x7x33x31 axes=1,2,3 strides=7161,1,7,-231 mask data=ties schedule=skewed",
        "prod c64 999x17 strides=1,999 schedule=skewed",
        "sum f32 3x13x5x71 axes=1,3 strides=1,3,2769,39 scatter tight schedule=skewed",
    };
    TEST_CHECK_CASES(cases);
}

/* The input's kept axes lie in another order than the output's. */
static void transposed_outputs(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "sum f32 70x131x9 axes=2 strides=9,630,1 style=gpu",
        "argmin f32 5x67x11x37 axes=0 strides=27269,1,67,737 data=ties style=gpu units=1",
        "norm1 bf16 69x45x3x16 axes=2 strides=45,1,3105,9315 style=gpu units=1",
    };
    TEST_CHECK_CASES(cases);
}

/* An operator that commutes runs a reversed axis forwards; an index must not notice. */
static void reversed_axes(void **state)
{
    (void)state;
    test_check_case("sum i16 9x31x50 axes=1,2 strides=1550,50,-1 offset=3 mask style=gpu");
    test_check_case("max f32 90x50 strides=-50,1 style=cpu");
    test_check_case("argmax u8 90x50 strides=-50,-1 data=ties style=gpu");
}

/* Narrow integers pack a position's low byte beside the value. The extreme lies on each side of
 * a multiple of 256, with its equal later on. */
static void packed_indices(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "argmin i16 40001 schedule=rows group=32 rounds=1",
        "argmax i8 40001 schedule=cpu_long_rows steps=2",
    };
    const int64_t firsts[] = {0, 255, 256, 257, 16383, 16384, 39935};
    for (size_t i = 0; i < SF_LENGTH(cases); i++) {
        const test_case *parsed = test_parse_case(cases[i]);
        const samefold_problem *problem = test_case_problem(parsed);
        test_apply(&parsed->setup);
        for (size_t j = 0; j < SF_LENGTH(firsts); j++) {
            const samefold_array *x = test_fill(problem->inputs[0], TEST_TIES, j);
            for (int64_t at = firsts[j]; at < x->shape[0]; at += 1 + at / 2)
                test_put(x, at, parsed->ops[0] == SAMEFOLD_ARGMIN ? INT16_MIN : INT8_MAX);
            assert_ok(test_compute(problem));
            assert_elements(problem->results[0]->output, (double)firsts[j]);
        }
    }
}

/* Steps, rounds and lanes are run-time arguments, so these share a few kernels. */
static void forced_tiles(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "sum f32 3x9001 axes=1 schedule=rows group=32 height=4",
        "argmax f32 3x9001 axes=1 data=ties schedule=rows group=32 height=3 width=2 wide",
        "sum f32 1201x45 axes=0 schedule=columns group=32 height=2 width=4",
        "sum i32 1201x45 axes=0 schedule=columns group=32 height=2 width=4",
        "sum f32 1201x3 axes=0 schedule=channels group=32 wide",
        "sum f32 3x9001 axes=1 schedule=cpu_long_rows height=8 wide",
        "sum f32 1201x45 axes=0 schedule=cpu_columns width=7 wide",
    };
    for (size_t i = 0; i < SF_LENGTH(cases); i++) {
        for (int steps = 2; steps <= 16; steps *= 2) {
            for (int rounds = 1; rounds <= 8; rounds *= 2)
                test_check_case("%s steps=%d rounds=%d lanes=%d", cases[i], steps, rounds,
                                1 + steps * rounds % 23);
        }
    }
}

/* With a tiny cache and one compute unit, a GPU's kernels are those of a huge problem. */
static void inputs_larger_than_the_cache(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "argmax i64 3x30011 axes=1 data=ties",
        "sum f32 22001x3 axes=1",
        "min i8 9001x267 axes=0 strides=267,-1",
        "sum f64 4099x37 axes=0",
    };
    for (size_t i = 0; i < SF_LENGTH(cases); i++)
        test_check_case("%s style=gpu units=1 cache=100000", cases[i]);
}

static void fewer_capabilities(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "sum f32 5x3001 axes=1 schedule=rows group-limit=64",
        "sum f32 5x3001 axes=1 schedule=rows group-limit=12",
        "sum f32 1201x45 axes=0 schedule=columns group-limit=1",
        "count,all i64 37x9 axes=0 strides=0,2 schedule=columns group-limit=1",
        "sum f32 5x3001 axes=1 schedule=general group-limit=12",
        "sum,min,max f16 5x301 axes=1 data=extremes style=gpu portable",
        "mean:f32,var:f32,logsumexp:f32,sum:f16 i64 5x301 axes=1 no-fp64",
    };
    TEST_CHECK_CASES(cases);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tailored_patches),
        cmocka_unit_test(an_order_that_runs_against_memory),
        cmocka_unit_test(transposed_outputs),
        cmocka_unit_test(reversed_axes),
        cmocka_unit_test(packed_indices),
        cmocka_unit_test(forced_tiles),
        cmocka_unit_test(patches_that_cross_lines_are_stitched),
        cmocka_unit_test(a_lane_emits_a_narrow_pack_itself),
        cmocka_unit_test(slots_need_not_be_a_power_of_two),
        cmocka_unit_test(patches_fit_short_lines),
        cmocka_unit_test(packs_fit_short_lines),
        cmocka_unit_test(a_group_has_no_idle_warps),
        cmocka_unit_test(fewer_capabilities),
        cmocka_unit_test(inputs_larger_than_the_cache),
    };
    return TEST_ON_DEVICES(tests);
}
