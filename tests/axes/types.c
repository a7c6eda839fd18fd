/* Every type with every operator, eight results to a kernel, and with other output types. */
#include "support/cases.h"

static void check_each_kind_of_data(const char *line)
{
    for (test_data data = 0; data < TEST_DATA_KINDS; data++)
        test_check_case("%s data=%s", line, test_data_names[data]);
}

/* The schedules and the sources of holes take turns, so that each operator meets them all. */
static void every_type_has_its_operators(void **state)
{
    (void)state;
    static const char *const schedules[] = {
        "11x203 axes=1 schedule=general",     "11x203 axes=1 schedule=rows",
        "11x203 axes=1 schedule=cpu_rows",    "203x3 axes=0 schedule=channels",
        "203x11 axes=0 schedule=cpu_columns", "203x11 axes=0 schedule=columns",
    };
    static const char *const holes[] = {"", "mask", "skip-nan ddof=1"};
    for (int turn = 0; turn < sf_min(test_effort(), SF_LENGTH(schedules) * SF_LENGTH(holes));
         turn++) {
        for (samefold_type type = 1; samefold_type_name(type); type++) {
            for (int half = 0; half < 2; half++) {
                check_each_kind_of_data(test_format(
                    "%s %s %s %s", test_operators_of(type, 1 + half * SAMEFOLD_MAX_RESULTS),
                    samefold_type_name(type),
                    schedules[(type + turn + 3 * half) % SF_LENGTH(schedules)],
                    holes[(type + type / 6 + turn / 6) % SF_LENGTH(holes)]));
            }
        }
    }
}

static void the_output_type_decides_the_accumulator(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "sum:bool,prod:bool,sum:u8,sum:f16,mean:f32,any:i32,count:u16,argmax:u8 bool",
        "sum:i8,sum:u16,prod:i32,sum:f32,sum:bf16,mean:f16,var:f32,sum:c64 i16",
        "sum:u8,sum:f32,sum:f64,mean:f32,prod:f32,norm1:f32,logsumexp:f32,argmin:i16 i64",
        "sum:f32,sum:bf16,sum:f64,mean:f64,var:f32,norm2:f64,mean:c64,logsumexp:f32 f16",
        "sum:f16,sum:f32,mean:bf16,std:f32,norm2:f32,prod:f32,sum:c64,norminf:f16 f64",
        "sum:c128,prod:c128,mean:c128,var:f64,norm1:f16,norm2:f64,norminf:f64 c64",
    };
    for (size_t i = 0; i < SF_LENGTH(cases); i++)
        check_each_kind_of_data(test_format("%s 11x203 axes=1", cases[i]));
}

static void default_types(void **state)
{
    (void)state;
    static const struct {
        samefold_op op;
        samefold_type input, output;
    } rows[] = {
        {SAMEFOLD_SUM, SAMEFOLD_BOOL, SAMEFOLD_I64},   {SAMEFOLD_SUM, SAMEFOLD_I8, SAMEFOLD_I64},
        {SAMEFOLD_PROD, SAMEFOLD_U16, SAMEFOLD_U64},   {SAMEFOLD_SUM, SAMEFOLD_F16, SAMEFOLD_F16},
        {SAMEFOLD_MEAN, SAMEFOLD_I32, SAMEFOLD_F64},   {SAMEFOLD_MEAN, SAMEFOLD_C64, SAMEFOLD_C64},
        {SAMEFOLD_VAR, SAMEFOLD_C64, SAMEFOLD_F32},    {SAMEFOLD_NORM2, SAMEFOLD_U8, SAMEFOLD_F64},
        {SAMEFOLD_MAX, SAMEFOLD_BF16, SAMEFOLD_BF16},  {SAMEFOLD_ARGMIN, SAMEFOLD_U8, SAMEFOLD_I64},
        {SAMEFOLD_COUNT, SAMEFOLD_C128, SAMEFOLD_I64}, {SAMEFOLD_ALL, SAMEFOLD_F32, SAMEFOLD_BOOL},
    };
    for (size_t i = 0; i < SF_LENGTH(rows); i++)
        assert_int_equal(samefold_default_type(rows[i].op, rows[i].input), rows[i].output);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_has_its_operators),
        cmocka_unit_test(the_output_type_decides_the_accumulator),
        cmocka_unit_test(default_types),
    };
    return TEST_ON_DEVICES(tests);
}
