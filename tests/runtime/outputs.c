/* samefold_output_describe() gives outputs that the problem then accepts. */
#include "support/cases.h"

static samefold_output_info describe(const samefold_problem *problem, uint32_t number)
{
    samefold_problem bare = *test_copy_outputs(problem);
    for (uint32_t i = 0; i < bare.result_count; i++)
        ((samefold_result *)bare.results[i])->output = NULL;
    samefold_output_info info = {.struct_size = sizeof info};
    assert_ok(samefold_output_describe(&bare, number, &info));
    return info;
}

static void every_kind_has_its_usual_output(void **state)
{
    (void)state;
    static const char *const lines[] = {
        "sum,mean,argmax,any u8 3x4x5 axes=0,2",
        "std c64 scalar",
        "max f16 3x4x5 axes=1 scan",
        "select,positions i16 3x4 mask",
        "var,count i32 3x4x5 axes=1 segments=7",
        "prod f32 3x4x5 axes=1,2 bins=9",
    };
    for (size_t i = 0; i < SF_LENGTH(lines); i++) {
        const test_case *parsed = test_parse_case(lines[i]);
        const samefold_problem *problem = test_case_problem(parsed);
        for (uint32_t number = 0; number < problem->result_count; number++) {
            const samefold_array *output = problem->results[number]->output;
            samefold_output_info info = describe(problem, number);
            assert_int_equal(info.bin_axis, problem->keys || problem->offsets ? 1 : -1);
            if (problem->keys) {
                assert_int_equal(info.shape[1], -1);
                info.shape[1] = parsed->bins;
            }
            assert_int_equal(info.type, output->type);
            assert_int_equal(info.rank, output->rank);
            assert_memory_equal(info.shape, output->shape, (size_t)info.rank * sizeof(int64_t));
        }
    }
}

static void an_expression_gets_room_for_its_values(void **state)
{
    (void)state;
    static const struct {
        const char *line;
        samefold_type type;
    } cases[] = {
        {"sum u8 3 value=x*x", SAMEFOLD_U64},         {"sum u8 3 value=x-1", SAMEFOLD_I64},
        {"sum u8 3 value=x/2.0", SAMEFOLD_F64},       {"max u8 3 value=x*x", SAMEFOLD_I32},
        {"max u8 3 value=x>1", SAMEFOLD_U8},          {"min i32 3 value=x+index0", SAMEFOLD_I64},
        {"mean u8 3 value=x*0.5f", SAMEFOLD_F64},     {"sum f16 3 value=x*0.5", SAMEFOLD_F16},
        {"select i8 3 value=x*0x1p1f", SAMEFOLD_F32},
    };
    for (size_t i = 0; i < SF_LENGTH(cases); i++)
        assert_int_equal(describe(test_case_problem(test_parse_case(cases[i].line)), 0).type,
                         cases[i].type);
}

static void bad_calls_are_refused(void **state)
{
    (void)state;
    const samefold_status status = SAMEFOLD_ERROR_ARGUMENT;
    const samefold_problem *problem = test_case_outline(test_parse_case("max:f32 c64 3"));
    samefold_output_info info = {.struct_size = sizeof info};
    assert_refused(samefold_output_describe(problem, 0, &info), status, "c64 has no max");
    assert_refused(samefold_output_describe(problem, 1, &info), status, "no result 1");
    assert_refused(samefold_output_describe(NULL, 0, &info), status, "NULL");
    problem = test_case_outline(test_parse_case("max f32 3"));
    assert_refused(samefold_output_describe(problem, 0, NULL), status, "NULL");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_has_its_usual_output),
        cmocka_unit_test(an_expression_gets_room_for_its_values),
        cmocka_unit_test(bad_calls_are_refused),
    };
    return TEST_ON_HOST(tests);
}
