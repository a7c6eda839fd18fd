/* No tiling, and no capability that is taken away, changes a bit. */
#include "support/cases.h"

/* Large enough for the planner to shape a kernel to the problem. */
static void tailored_patches(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "sum f32 22001x3 axes=1 schedule=rows",
        "argmin f32 2003x33 axes=1 data=ties schedule=rows",
        "sum f16 331x200 axes=1 schedule=rows",
        "var f32 37x9x14x15 axes=0,2,3 schedule=rows",
        "max i16 37x9x14x15 axes=0,2,3 schedule=rows",
        "sum f32 22001x3 axes=0 schedule=channels",
        "argmax u8 150x151x3 axes=0,1 strides=608,4,1 data=ties schedule=channels",
        "sum f32 7x9404 axes=0 schedule=columns",
        "sum f32 33x301x8 axes=1 mask schedule=columns",
        "sum f32 22001x3 axes=1 schedule=cpu_columns",
        "sum f32 100001x3 axes=0 schedule=cpu_rows",
    };
    TEST_CHECK_CASES(cases);
}

/* Steps, rounds and lanes are run-time arguments, so these share a few kernels. */
static void forced_tiles(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "sum f32 3x9001 axes=1 schedule=rows group=32 height=4",
        "argmax f32 3x9001 axes=1 data=ties schedule=rows group=32 height=3 width=2 wide",
        "sum f32 1201x45 axes=0 schedule=columns group=32 height=2 width=4",
        "sum f32 1201x3 axes=0 schedule=channels group=32 wide",
        "sum f32 3x9001 axes=1 schedule=cpu_rows height=8 wide",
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

static void fewer_capabilities(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "sum f32 5x3001 axes=1 schedule=rows group-limit=64",
        "sum f32 5x3001 axes=1 schedule=rows group-limit=12",
        "sum f32 1201x45 axes=0 schedule=columns group-limit=1",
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
        cmocka_unit_test(forced_tiles),
        cmocka_unit_test(fewer_capabilities),
    };
    return TEST_ON_DEVICES(tests);
}
