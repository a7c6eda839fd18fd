/* Scalars from text, and elements to text. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/arrays/elements.h"
#include "support/runner.h"

enum { TEXT_SIZE = 128 };

typedef struct printed {
    char text[TEXT_SIZE];
} printed;

/* Without the last newline. */
static printed print(const cli_array *array)
{
    printed result = {""};
    FILE *file = fmemopen(result.text, sizeof result.text, "w");
    array_print(array, file);
    fclose(file);
    const size_t length = strlen(result.text);
    assert_true(length > 0 && result.text[length - 1] == '\n');
    result.text[length - 1] = '\0';
    return result;
}

static printed print_one(samefold_type type, void *element)
{
    cli_array array;
    assert_int_equal(array_describe(&array, type, 0, NULL), DONE);
    array.view.data = element;
    return print(&array);
}

static void scalars_parse_and_print(void **state)
{
    (void)state;
    static const struct {
        samefold_type type;
        const char *given;
        const char *expected; /* NULL if it is refused. */
    } cases[] = {
        {SAMEFOLD_BOOL, "true", "1"},
        {SAMEFOLD_BOOL, "0", "0"},
        {SAMEFOLD_BOOL, "2", NULL},
        {SAMEFOLD_I8, "-128", "-128"},
        {SAMEFOLD_I8, "+127", "127"},
        {SAMEFOLD_I8, "128", NULL},
        {SAMEFOLD_I8, "-129", NULL},
        {SAMEFOLD_I16, "-300", "-300"},
        {SAMEFOLD_I32, "1.5", NULL},
        {SAMEFOLD_I32, "", NULL},
        {SAMEFOLD_I64, "-9223372036854775808", "-9223372036854775808"},
        {SAMEFOLD_U16, "-1", NULL},
        {SAMEFOLD_U32, "4294967295", "4294967295"},
        {SAMEFOLD_U64, "18446744073709551615", "18446744073709551615"},
        {SAMEFOLD_U64, "18446744073709551616", NULL},
        {SAMEFOLD_F16, "0.1", "0.099975586"},
        {SAMEFOLD_F16, "2049", "2048"},
        {SAMEFOLD_F16, "65519", "65504"},
        {SAMEFOLD_F16, "65520", "inf"},
        {SAMEFOLD_F16, "4e-8", "5.9604645e-08"},
        {SAMEFOLD_BF16, "259", "260"},
        {SAMEFOLD_F32, "0.1", "0.1"},
        {SAMEFOLD_F32, "16777218", "16777218"},
        {SAMEFOLD_F32, "5e20", "5e+20"},
        {SAMEFOLD_F32, "1.5x", NULL},
        {SAMEFOLD_F64, "-0", "-0"},
        {SAMEFOLD_F64, "nan", "nan"},
        {SAMEFOLD_F64, "0.30000000000000004", "0.30000000000000004"},
        {SAMEFOLD_C64, "1.5-2j", "1.5-2j"},
        {SAMEFOLD_C64, "3", "3+0j"},
        {SAMEFOLD_C128, "-0.1j", "0-0.1j"},
        {SAMEFOLD_C128, "1+2", NULL},
        {SAMEFOLD_C128, "j", NULL},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        test_describe("%s:%s", samefold_type_name(cases[i].type), cases[i].given);
        cli_array scalar;
        const outcome result = array_parse_scalar(&scalar, cases[i].type, cases[i].given);
        assert_int_equal(result, cases[i].expected ? DONE : REFUSED);
        if (cases[i].expected) {
            const printed found = print(&scalar);
            assert_string_equal(found.text, cases[i].expected);
        }
        array_release(&scalar);
    }
}

static void sixteen_bit_reals_print_their_values(void **state)
{
    (void)state;
    static const struct {
        samefold_type type;
        uint16_t bits;
        const char *expected;
    } cases[] = {
        {SAMEFOLD_F16, 0x0001, "5.9604645e-08"}, {SAMEFOLD_F16, 0xbe00, "-1.5"},
        {SAMEFOLD_F16, 0x7bff, "65504"},         {SAMEFOLD_F16, 0xfc00, "-inf"},
        {SAMEFOLD_F16, 0x7e00, "nan"},           {SAMEFOLD_BF16, 0x4049, "3.140625"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const printed found = print_one(cases[i].type, &(uint16_t){cases[i].bits});
        assert_string_equal(found.text, cases[i].expected);
    }
}

static void printed_reals_read_back_exactly(void **state)
{
    (void)state;
    for (uint64_t i = 0; i < 20000; i++) {
        const uint64_t bits = i * UINT64_C(0x9e3779b97f4a7c15);
        float narrow;
        double wide;
        memcpy(&narrow, &bits, sizeof narrow);
        memcpy(&wide, &bits, sizeof wide);
        const printed narrow_text = print_one(SAMEFOLD_F32, &narrow);
        const printed wide_text = print_one(SAMEFOLD_F64, &wide);
        assert_true(isnan(narrow) || strtof(narrow_text.text, NULL) == narrow);
        assert_true(isnan(wide) || strtod(wide_text.text, NULL) == wide);
    }
}

static void rows_go_on_lines(void **state)
{
    (void)state;
    cli_array array;
    assert_int_equal(array_describe(&array, SAMEFOLD_I16, 3, (int64_t[]){2, 2, 2}), DONE);
    array.view.data = (int16_t[]){1, 2, 3, 4, 5, 6, 7, -8};
    const printed found = print(&array);
    assert_string_equal(found.text, "1 2\n3 4\n5 6\n7 -8");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scalars_parse_and_print),
        cmocka_unit_test(sixteen_bit_reals_print_their_values),
        cmocka_unit_test(printed_reals_read_back_exactly),
        cmocka_unit_test(rows_go_on_lines),
    };
    return TEST_ON_HOST(tests);
}
