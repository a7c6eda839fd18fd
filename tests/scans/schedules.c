/* Every schedule of a scan, at every length up to a few sections. The tiles are made tiny, so that
 * those lengths cross each boundary between patches, steps and sections. */
#include "support/cases.h"

static void check_lengths(int longest, const char *before, const char *after)
{
    for (int length = 1; length <= longest; length++)
        test_check_case("sum f32 %s%d%s scan seed=%d", before, length, after, length);
}

static void general(void **state)
{
    (void)state;
    check_lengths(40, "3x", " axes=1 schedule=general steps=4");
    test_check_case("sum f32 2x70001 axes=1 scan schedule=general");
}

static void cpu_rows(void **state)
{
    (void)state;
    check_lengths(140, "3x", " axes=1 schedule=cpu_rows steps=2");
    test_check_case("sum f32 2x5000 axes=1 scan schedule=cpu_rows units=1");
    test_check_case("sum f32 600001 scan schedule=cpu_rows units=8");
    /* A GPU pads a fold's roots, but not a scan's totals. */
    test_check_case("sum f32 3x131 axes=1 scan schedule=cpu_rows steps=2 style=gpu");
}

static void cpu_columns(void **state)
{
    (void)state;
    check_lengths(40, "", "x259 axes=0 schedule=cpu_columns steps=8");
    test_check_case("sum f32 16385x3 axes=0 scan schedule=cpu_columns units=1");
}

/* Sixteen slots make two levels of the table. */
static void rows(void **state)
{
    (void)state;
    check_lengths(270, "5x", " axes=1 schedule=rows group=8 rounds=2 height=2 steps=4");
    test_check_case("sum f32 2x9001 axes=1 scan schedule=rows group=8 rounds=2 height=2 steps=512");
}

static void columns(void **state)
{
    (void)state;
    check_lengths(140, "",
                  "x13 axes=0 exclusive schedule=columns group=8 width=2 height=4 lanes=2 steps=2");
}

/* Past 64 tiles, records of four sizes are in use. */
static void look_back(void **state)
{
    (void)state;
    if (!test_can_wait())
        test_skip("this device's groups may not wait for each other");
    check_lengths(300, "2x", " axes=1 schedule=look_back waits group=2 height=2");
    test_check_case("sum f32 20001 scan schedule=look_back waits group=2 height=2");
}

/* Large problems get kernels of their own. */
static void as_planned_for_a_gpu(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "sum f32 3x24580 axes=1 scan in-place style=gpu units=1 portable",
        "sum f32 30001x3 axes=1 scan exclusive style=gpu",
        "sum f32 601x132 axes=0 scan in-place style=gpu units=1",
        "sum f32 30001x3 axes=0 scan style=gpu units=1",
    };
    TEST_CHECK_CASES(cases);
}

static void several_axes_in_any_layout(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "sum f32 37x3x50 axes=0,2 strides=-1,2000,40 offset=1 scatter scan style=gpu wide group=16",
        "sum f32 37x3x50 axes=0,2 order=column in-place scan host style=cpu units=1",
    };
    TEST_CHECK_CASES(cases);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(general),
        cmocka_unit_test(cpu_rows),
        cmocka_unit_test(cpu_columns),
        cmocka_unit_test(rows),
        cmocka_unit_test(columns),
        cmocka_unit_test(look_back),
        cmocka_unit_test(as_planned_for_a_gpu),
        cmocka_unit_test(several_axes_in_any_layout),
    };
    return TEST_ON_DEVICES(tests);
}
