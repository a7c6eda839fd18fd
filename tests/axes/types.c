/* Every type with every operator, on the schedules that compile quickly with many results. */
#include "support/cases.h"

static void check_each_kind_of_data(const char *line)
{
    for (test_data data = 0; data < TEST_DATA_KINDS; data++)
        test_check_case("%s data=%s", line, test_data_names[data]);
}

/* The operators come in three groups. Groups and kinds of hole take turns, so that across the
 * three schedules each type meets every operator, and each operator every kind of hole. */
static void check_schedule(int number, const char *shape_and_schedule)
{
    enum { GROUPS = 3, GROUP_SIZE = 6 };
    static const char *const holes[] = {"", "mask", "skip-nan ddof=1"};
    for (int turn = 0; turn < sf_min(test_effort(), GROUPS); turn++) {
        for (samefold_type type = 1; samefold_type_name(type); type++) {
            const samefold_op first = 1 + (type + number + turn) % GROUPS * GROUP_SIZE;
            check_each_kind_of_data(test_format(
                "%s %s %s %s", test_operators_of(type, first, GROUP_SIZE), samefold_type_name(type),
                shape_and_schedule, holes[(type + turn) % SF_LENGTH(holes)]));
        }
    }
}

static void general(void **state)
{
    (void)state;
    check_schedule(0, "11x203 axes=1 schedule=general");
}

static void cpu_walk(void **state)
{
    (void)state;
    check_schedule(1, "11x203 axes=1 schedule=cpu_walk");
}

static void cpu_columns(void **state)
{
    (void)state;
    check_schedule(2, "203x11 axes=0 schedule=cpu_columns");
}

static void outputs_decide_the_accumulator(void **state)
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
        check_each_kind_of_data(test_format("%s 11x203 axes=1 schedule=general", cases[i]));
}

static void outputs_have_default_types(void **state)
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
        cmocka_unit_test(general),
        cmocka_unit_test(cpu_walk),
        cmocka_unit_test(cpu_columns),
        cmocka_unit_test(outputs_decide_the_accumulator),
        cmocka_unit_test(outputs_have_default_types),
    };
    return TEST_ON_DEVICES(tests);
}
