/* Shapes, strides, axes and orders: chosen ones, and seeded random ones. */
#include "support/cases.h"

enum { RANDOM_CASES = 16, MOST_ELEMENTS = 400000 };

static void chosen_layouts(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "sum f32 scalar",
        "mean i16 7x9 axes=",
        "sum f32 1x40x1x50x1 axes=0,3 keep",
        "sum f32 2x2x2x2x2x2x2x2x2x2x2x2x2x2x2x3 axes=0,2,4,6,8,10,12,15",
        "sum,argmax f32 5x6x70 order=column",
        "sum,argmax f32 5x6x70 order=memory strides=1,-350,5",
        "sum,argmax f32 5x6x70 order=memory strides=1,1,-11",
        "sum f32 3000x3 axes=0 strides=4,1 style=gpu",
        "sum f32 500x64 axes=1 strides=1,1 style=gpu",
        "sum u8 9001 strides=-2 style=gpu",
        "var f32 6x5x7x9 axes=0,2,3 style=gpu",
    };
    TEST_CHECK_CASES(cases);
}

static const char *random_words(test_random *random)
{
    static const char *const words[] = {
        "order=column", "order=memory", "mask",  "keep",     "scatter",        "scatter",
        "host",         "wide",         "tight", "portable", "group-limit=12", "data=ties",
    };
    const char *text = test_one_in(random, 3) ? "style=cpu" : "style=gpu";
    for (size_t i = 0; i < SF_LENGTH(words); i++) {
        if (test_one_in(random, 5))
            text = test_format("%s %s", text, words[i]);
    }
    return text;
}

/* A sum of floats shows any change of order, and an index any change of numbering. */
static const char *random_operator(test_random *random)
{
    static const char *const choices[] = {"sum f32",   "sum:f32 f16", "sum f64",    "sum c128",
                                          "argmin u8", "argmax bf16", "argmax i64", "var f32",
                                          "max i16",   "prod c64",    "sum i8",     "mean,min f32"};
    return choices[test_random_between(random, 0, SF_LENGTH(choices) - 1)];
}

static void random_layouts(void **state)
{
    (void)state;
    for (int i = 0; i < RANDOM_CASES * test_effort(); i++) {
        test_random random = test_random_stream((uint64_t)i << 32);
        const char *what = random_operator(&random);
        const char *layout = test_random_layout(&random, MOST_ELEMENTS);
        test_check_case("%s %s %s seed=%d", what, layout, random_words(&random), i);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chosen_layouts),
        cmocka_unit_test(random_layouts),
    };
    return TEST_ON_DEVICES(tests);
}
