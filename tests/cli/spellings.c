/* The ways to write a type, an operator, an order and a list of integers. */
#include <string.h>

#include "cli/jobs/names.h"
#include "cli/words.h"
#include "support/runner.h"

static void types(void **state)
{
    (void)state;
    static const struct {
        samefold_type type;
        const char *names;
    } cases[] = {
        {SAMEFOLD_BOOL, "bool BOOL bool_ np.bool_ ? |b1"},
        {SAMEFOLD_I8, "i8 I8 int8 Int8 byte i1 b"},
        {SAMEFOLD_I16, "int16 short i2"},
        {SAMEFOLD_I32, "int32 intc i4 <i4 i"},
        {SAMEFOLD_I64, "int64 intp int_ long <i8 =i8"},
        {SAMEFOLD_U8, "u8 U8 uint8 UInt8 ubyte |u1 B"},
        {SAMEFOLD_U16, "uint16 u2"},
        {SAMEFOLD_U32, "uint32 <u4"},
        {SAMEFOLD_U64, "uint64 <u8"},
        {SAMEFOLD_F16, "f16 F16 float16 half f2 e"},
        {SAMEFOLD_BF16, "BF16 bfloat16"},
        {SAMEFOLD_F32, "F32 float32 FLOAT32 np.float32 numpy.float32 single f4 <f4 f"},
        {SAMEFOLD_F64, "float64 Double f8 d"},
        {SAMEFOLD_C64, "c64 complex64 c8 F"},
        {SAMEFOLD_C128, "complex128 complex c16 D"},
        {SAMEFOLD_NO_TYPE, "float Int uint >f4 <U4 <f16 float128 f33 np. <"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        for (const char *name = cases[i].names; *name; name += *name == ' ') {
            const size_t length = strcspn(name, " ");
            test_describe("%.*s", (int)length, name);
            assert_int_equal(find_type(name, length), cases[i].type);
            name += length;
        }
    }
}

static void operators(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        samefold_op op;
        uint32_t flags;
    } cases[] = {
        {"SUM", SAMEFOLD_SUM, 0},
        {"ArgMax", SAMEFOLD_ARGMAX, 0},
        {"np.mean", SAMEFOLD_MEAN, 0},
        {"amin", SAMEFOLD_MIN, 0},
        {"Maximum", SAMEFOLD_MAX, 0},
        {"product", SAMEFOLD_PROD, 0},
        {"count_nonzero", SAMEFOLD_COUNT, 0},
        {"numpy.linalg.norm", SAMEFOLD_NORM2, 0},
        {"cumprod", SAMEFOLD_PROD, 0},
        {"cumulative_sum", SAMEFOLD_SUM, 0},
        {"NaNStd", SAMEFOLD_STD, SAMEFOLD_SKIP_NAN},
        {"np.nancumsum", SAMEFOLD_SUM, SAMEFOLD_SKIP_NAN},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        test_describe("%s", cases[i].name);
        samefold_result result = {0};
        assert_int_equal(parse_op_name(cases[i].name, true, &result), DONE);
        assert_int_equal(result.op, cases[i].op);
        assert_int_equal(result.flags, cases[i].flags);
    }
}

static void orders(void **state)
{
    (void)state;
    static const char *const names[][2] = {{"ROW", "C"}, {"Column", "f"}, {"memory", "K"}};
    static const samefold_order expected[] = {SAMEFOLD_ROW_MAJOR, SAMEFOLD_COLUMN_MAJOR,
                                              SAMEFOLD_MEMORY_ORDER};
    for (size_t i = 0; i < 2 * LENGTH(names); i++) {
        samefold_order order;
        assert_int_equal(parse_order_name(names[i / 2][i % 2], &order), DONE);
        assert_int_equal(order, expected[i / 2]);
    }
}

static void lists(void **state)
{
    (void)state;
    static const char *const good[] = {"2,-3", "2,-3,", " 2 , -3 ", "(2, -3)", "[2, -3, ] "};
    static const char *const bad[] = {"2 3", "2;3", "2,,3", ",", "(2, 3", "2)", "[2)", "(2) 3"};
    integer_list list;
    for (size_t i = 0; i < LENGTH(good); i++) {
        assert_int_equal(parse_integers(good[i], ',', &list), DONE);
        assert_true(list.length == 2 && list.items[0] == 2 && list.items[1] == -3);
    }
    for (size_t i = 0; i < LENGTH(bad); i++)
        assert_int_equal(parse_integers(bad[i], ',', &list), REFUSED);
    assert_int_equal(parse_integers("", ',', &list), DONE);
    assert_int_equal(list.length, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(types),
        cmocka_unit_test(operators),
        cmocka_unit_test(orders),
        cmocka_unit_test(lists),
    };
    return TEST_ON_HOST(tests);
}
