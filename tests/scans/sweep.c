/* Seeded random scans and selections: any types, layouts and tilings. Nearly each is a new kernel.
 */
#include <string.h>

#include "support/cases.h"

/* Scans of any layout vary the most, so they get more cases. */
enum { SCAN_CASES = 8, CASES = 4, MOST_ELEMENTS = 400000 };

#define PICK(random, choices) (choices)[test_random_between(random, 0, SF_LENGTH(choices) - 1)]

static const char *random_setup(test_random *random)
{
    static const char *const words[] = {
        "order=column", "order=memory", "scatter", "host",     "wide",     "tight",
        "portable",     "waits",        "units=1", "units=7",  "group=8",  "group-limit=12",
        "group=1",      "steps=1",      "steps=4", "height=1", "rounds=2", "width=3",
    };
    const char *text = test_one_in(random, 4) ? "style=cpu" : "style=gpu";
    for (size_t i = 0; i < SF_LENGTH(words); i++)
        if (test_one_in(random, 7))
            text = test_format("%s %s", text, words[i]);
    return text;
}

static void random_scans(void **state)
{
    (void)state;
    static const char *const operators[] = {
        "sum f32",  "sum f32",       "sum f16",     "sum:f32 bf16", "sum f64",
        "sum c128", "sum u8",        "sum bool",    "prod c64",     "prod i32",
        "max u8",   "logsumexp f32", "min,max i16",
    };
    static const char *const flavours[] = {"", "", "exclusive", "mask",
                                           "skip-nan data=nans exclusive"};
    for (int i = 0; i < SCAN_CASES * test_effort(); i++) {
        test_random random = test_random_stream((uint64_t)i << 32);
        const char *what = PICK(&random, operators), *flavour = PICK(&random, flavours);
        const char *layout = test_random_layout(&random, MOST_ELEMENTS);
        test_check_case("%s %s scan %s %s seed=%d", what, layout, flavour, random_setup(&random),
                        i);
    }
}

static void random_dense_scans(void **state)
{
    (void)state;
    static const char *const operators[] = {"sum f32", "sum f32", "sum f16", "sum f64", "max u8"};
    for (int i = 0; i < CASES * test_effort(); i++) {
        test_random random = test_random_stream((uint64_t)i << 33);
        const char *what = PICK(&random, operators);
        const int64_t power = INT64_C(1) << test_random_between(&random, 1, 17);
        const int64_t columns = power + test_random_between(&random, -1, 2);
        const int64_t shape[] = {sf_divide_up(MOST_ELEMENTS, columns), columns};
        const int axis = test_one_in(&random, 2);
        test_check_case("%s %s axes=%d scan in-place %s seed=%d", what, test_join(shape, 2, "x"),
                        axis, random_setup(&random), i);
    }
}

static void random_selections(void **state)
{
    (void)state;
    static const char *const results[] = {"select f32",
                                          "select u8",
                                          "select bool",
                                          "select c128",
                                          "select f16",
                                          "positions i8",
                                          "select:f64,positions:u32 i16"};
    for (int i = 0; i < CASES * test_effort(); i++) {
        test_random random = test_random_stream((uint64_t)i << 34);
        const char *what = PICK(&random, results);
        const char *layout = test_random_layout(&random, MOST_ELEMENTS);
        /* A selection takes the layout's shape and strides, but no axes. */
        test_check_case("%s %.*s %s mask data=extremes %s seed=%d", what, (int)strcspn(layout, " "),
                        layout, strstr(layout, "strides="), random_setup(&random), i);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_scans),
        cmocka_unit_test(random_dense_scans),
        cmocka_unit_test(random_selections),
    };
    return TEST_ON_DEVICES(tests);
}
