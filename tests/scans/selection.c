/* Selections, on every schedule. Their NaNs have signs and payloads, which must survive. */
#include "support/cases.h"

/* Every length up to a few sections; then every room, from none to more than enough. */
static void check_schedule(const char *words)
{
    for (int length = 0; length <= 140; length++)
        test_check_case("select,positions:i32 f32 %d mask data=nans seed=%d %s", length, length,
                        words);
    for (int room = 0; room <= 100; room++)
        test_check_case("select,positions:i32 f32 100 mask data=nans room=%d %s", room, words);
}

static void general(void **state)
{
    (void)state;
    check_schedule("schedule=general steps=16");
}

static void cpu_rows(void **state)
{
    (void)state;
    check_schedule("schedule=cpu_rows height=8 steps=4");
}

static void rows(void **state)
{
    (void)state;
    check_schedule("schedule=rows group=4 height=2 rounds=2 steps=2");
}

static void look_back(void **state)
{
    (void)state;
    if (!test_can_wait())
        test_skip("this device's groups may not wait for each other");
    check_schedule("schedule=look_back waits group=2 height=1");
}

static void positions_count_in_the_chosen_order(void **state)
{
    (void)state;
    test_check_case("positions,select:f32 i16 37x5x41 order=column strides=-1,2000,40 mask scatter "
                    "style=gpu units=1 portable");
}

static void the_widest_elements_and_indices(void **state)
{
    (void)state;
    test_check_case("select c128 4x5949 strides=-5949,1 offset=8 mask data=extremes style=gpu wide "
                    "units=7 height=1");
}

/* None, some and then all pass, with outputs of different lengths and with no count. */
static void expressions_choose_and_give_the_values(void **state)
{
    (void)state;
    samefold_array *x = TEST_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(2, 3));
    samefold_array *squares = TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(6));
    samefold_array *columns = TEST_ARRAY(.type = SAMEFOLD_U8, SAMEFOLD_SHAPE(2));
    samefold_array *limit = test_scalar("limit", SAMEFOLD_I32, 9);
    const samefold_problem *problem =
        SAMEFOLD_PROBLEM(.kind = SAMEFOLD_SELECT, SAMEFOLD_INPUTS(TEST_SET(x, 1, 5, 2, 7, 3, 4)),
                         SAMEFOLD_SCALARS(limit), .where = "x > limit",
                         SAMEFOLD_RESULTS(
                             SAMEFOLD_RESULT(.value = "x * x", .output = test_set_all(squares, -1)),
                             SAMEFOLD_RESULT(.value = "index1",
                                             .output = test_set_all(columns, 9))));

    assert_ok(samefold_compute(test_context(), problem, NULL));
    assert_elements(squares, -1, -1, -1, -1, -1, -1);
    assert_elements(columns, 9, 9);
    test_set_all(limit, 3);
    assert_ok(samefold_compute(test_context(), problem, NULL));
    assert_elements(squares, 25, 49, 16, -1, -1, -1);
    assert_elements(columns, 1, 0);
    test_set_all(limit, 0);
    assert_ok(samefold_compute(test_context(), problem, NULL));
    assert_elements(squares, 1, 25, 4, 49, 9, 16);
    assert_elements(columns, 0, 1);
}

static void bad_selections_are_refused(void **state)
{
    (void)state;
    assert_refused(test_compute(test_case_problem(test_parse_case("positions:u8 f32 257 mask"))),
                   SAMEFOLD_ERROR_ARGUMENT, "too narrow");
    assert_refused(test_compute(test_case_problem(test_parse_case("select f32 100 mask in-place"))),
                   SAMEFOLD_ERROR_ARGUMENT, "overlaps");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(general),
        cmocka_unit_test(cpu_rows),
        cmocka_unit_test(rows),
        cmocka_unit_test(look_back),
        cmocka_unit_test(positions_count_in_the_chosen_order),
        cmocka_unit_test(the_widest_elements_and_indices),
        cmocka_unit_test(expressions_choose_and_give_the_values),
        cmocka_unit_test(bad_selections_are_refused),
    };
    return TEST_ON_DEVICES(tests);
}
