/* Text that does not compile, bad names, and the stated limits. */
#include <string.h>

#include "support/cases.h"

static const char sum_of_floats[] =
    "typedef f32 state;\n"
    "typedef f32 result;\n"
    "FUNCTION state identity(void) { return 0; }\n"
    "FUNCTION state lift(value x, ordinal position) { return x; }\n"
    "FUNCTION state combine(state left, state right) { return left + right; }\n"
    "FUNCTION result finish(state total, ordinal count) { return total; }\n";

static samefold_array *vector(const char *name)
{
    return TEST_SET(TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(3), .name = name), 1, 2, 4);
}

/* Completes a problem and its one result into a sum over all axes, by default of a vector x. */
static samefold_status compute(samefold_problem problem, samefold_result result,
                               const samefold_array *output)
{
    const samefold_array *x = vector(NULL);
    const samefold_result *results[] = {&result};
    result.op = result.custom ? SAMEFOLD_NO_OP : SAMEFOLD_SUM;
    result.axes = SAMEFOLD_ALL_AXES;
    result.output = output;
    if (!problem.inputs) {
        problem.input_count = 1;
        problem.inputs = &x;
    }
    problem.result_count = 1;
    problem.results = results;
    return samefold_compute(test_context(), &problem, NULL);
}

/* A NULL problem or result has no field set. */
static void expect_refusal(samefold_status status, const char *words,
                           const samefold_problem *problem, const samefold_result *result)
{
    const samefold_array *output = TEST_ARRAY(.type = SAMEFOLD_F32);
    const samefold_array *before = test_copy(output);
    assert_refused(compute(problem ? *problem : *SAMEFOLD_PROBLEM(.flags = 0),
                           result ? *result : *SAMEFOLD_RESULT(.flags = 0), output),
                   status, words);
    assert_same_bits(output, before);
}

static void expect_sum(double sum, const samefold_problem *problem, const char *value)
{
    const samefold_array *output = TEST_ARRAY(.type = SAMEFOLD_F32);
    assert_ok(compute(*problem, *SAMEFOLD_RESULT(.value = value), output));
    assert_elements(output, sum);
}

static void a_compile_error_has_the_callers_line_and_column(void **state)
{
    (void)state;
    const samefold_status status = SAMEFOLD_ERROR_EXPRESSION;
    expect_refusal(status, "value:1:5", NULL, SAMEFOLD_RESULT(.value = "x * typo"));
    assert_non_null(strstr(samefold_error_message(), "typo"));
    expect_refusal(status, "value:1:1", NULL, SAMEFOLD_RESULT(.value = "index1"));
    expect_refusal(status, "finish:1:10", NULL, SAMEFOLD_RESULT(.finish = "result + x"));
    expect_refusal(status, "where:2:3", SAMEFOLD_PROBLEM(.where = "x > 0 &&\n  typo"), NULL);
    expect_refusal(status, "body:3:9", SAMEFOLD_PROBLEM(.body = "f32 a = x;\n\nf32 b = typo;"),
                   NULL);
    expect_refusal(status, "source:2:12",
                   SAMEFOLD_PROBLEM(.source = "FUNCTION f32 twice(f32 a) {\n    return typo;\n}"),
                   NULL);
    const char *source = test_format("%sFUNCTION int more(void) { return typo; }", sum_of_floats);
    expect_refusal(status, "operator:7:34", NULL,
                   SAMEFOLD_RESULT(.custom = TEST_OPERATOR(.state_size = 4, .source = source)));

    expect_sum(21, SAMEFOLD_PROBLEM(.flags = 0), "x * x");
}

static void a_missing_return_is_an_error(void **state)
{
    (void)state;
    const samefold_status status = SAMEFOLD_ERROR_EXPRESSION;
    expect_refusal(status, "value:1:20", NULL, SAMEFOLD_RESULT(.value = "if (x > 5) return x;"));
    expect_refusal(status, "value:1", NULL,
                   SAMEFOLD_RESULT(.value = "if (x > 5) return; else return x;"));
    expect_refusal(status, "source:1",
                   SAMEFOLD_PROBLEM(.source = "FUNCTION f32 f(f32 a) { if (a > 5) return a; }"),
                   SAMEFOLD_RESULT(.value = "f(x)"));
    expect_sum(5, SAMEFOLD_PROBLEM(.flags = 0), "if (x > 1) return x; else return -x;");
}

static void an_open_bracket_is_blamed_on_its_own_field(void **state)
{
    (void)state;
    const samefold_status status = SAMEFOLD_ERROR_EXPRESSION;
    expect_refusal(status, "body:2:12: this '{' is never closed",
                   SAMEFOLD_PROBLEM(.body = "f32 a = '}';\nif (x > 1) { a = 1; // }"), NULL);
    expect_refusal(status, "source:1:23: this '{'",
                   SAMEFOLD_PROBLEM(.source = "FUNCTION f32 f(f32 a) { return a;"), NULL);
    expect_refusal(status, "source:1:1: this '/*'", SAMEFOLD_PROBLEM(.source = "/* later"), NULL);
    expect_refusal(status, "body:1:8: this '/*'", SAMEFOLD_PROBLEM(.body = "f32 a; /* later"),
                   NULL);
    expect_refusal(status, "body:1:1: this '}' closes nothing", SAMEFOLD_PROBLEM(.body = "}"),
                   NULL);
    expect_refusal(status, "finish:1:5: this '('", NULL, SAMEFOLD_RESULT(.finish = "sqrt(result"));
    const char *source = test_format("%s{", sum_of_floats);
    expect_refusal(status, "operator:7:1: this '{'", NULL,
                   SAMEFOLD_RESULT(.custom = TEST_OPERATOR(.state_size = 4, .source = source)));
}

static void a_body_may_not_return(void **state)
{
    (void)state;
    expect_refusal(SAMEFOLD_ERROR_ARGUMENT, "return",
                   SAMEFOLD_PROBLEM(.body = "if (x > 1) return;"), NULL);
}

static void names_are_checked(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        const char *words;
    } cases[] = {
        {NULL, "needs a name"},       {"", "not an identifier"},   {"2x", "not an identifier"},
        {"a b", "not an identifier"}, {"y;", "not an identifier"}, {"x", "twice"},
        {"float", "reserved"},        {"class", "reserved"},       {"kernel", "reserved"},
        {"sf_call", "reserved"},      {"index0", "reserved"},      {"f32", "reserved"},
        {"c64_mul", "reserved"},      {"__y", "reserved"},         {"result", "reserved"},
        {"INT_MAX", "reserved"},      {"popcount", "reserved"},
    };
    for (size_t i = 0; i < SF_LENGTH(cases); i++) {
        test_describe("the name \"%s\"", cases[i].name ? cases[i].name : "(none)");
        expect_refusal(SAMEFOLD_ERROR_ARGUMENT, cases[i].words,
                       SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(vector(NULL), vector(cases[i].name))),
                       NULL);
    }
}

/* Each is a word that the kernels, or a vendor's built-in functions, use. */
static void other_names_are_free(void **state)
{
    (void)state;
    expect_sum(7 * 9 + 3 * 2,
               SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(vector("value"), vector("real"), vector("ordinal"),
                                                vector("min"), vector("step"), vector("threadIdx"),
                                                vector("plan"), vector("lift"), vector("input0")),
                                SAMEFOLD_TABLES(vector("distance")),
                                SAMEFOLD_SCALARS(test_scalar("length", SAMEFOLD_I32, 1))),
               "value + real + ordinal + min + step + threadIdx + plan + lift + input0 + "
               "distance(length)");
}

static void shapes_that_do_not_broadcast_are_named(void **state)
{
    (void)state;
    const samefold_array *other =
        TEST_ARRAY(.type = SAMEFOLD_BOOL, SAMEFOLD_SHAPE(2, 4), .name = "y");
    expect_refusal(SAMEFOLD_ERROR_ARGUMENT,
                   "(y) has shape (2, 4), which does not broadcast to (2, 3)",
                   SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(vector(NULL), other)), NULL);
    expect_refusal(SAMEFOLD_ERROR_ARGUMENT, "the mask has shape (2, 4)",
                   SAMEFOLD_PROBLEM(.mask = other), NULL);
    expect_refusal(SAMEFOLD_ERROR_ARGUMENT, "(x) has shape (3)",
                   SAMEFOLD_PROBLEM(SAMEFOLD_SHAPE(5)), NULL);
}

/* ---- Limits ---------------------------------------------------------------------------------- */

/* Named prefix0, prefix1 and so on. */
static const samefold_array **operands(const char *prefix, uint32_t count, bool scalar)
{
    const samefold_array **list = test_allocate(count * sizeof(void *));
    for (uint32_t i = 0; i < count; i++) {
        const char *name = test_format("%s%u", prefix, i);
        list[i] = scalar ? test_scalar(name, SAMEFOLD_F32, i) : vector(name);
    }
    return list;
}

static samefold_problem *with_operands(uint32_t inputs, uint32_t tables, uint32_t scalars)
{
    return TEST_KEEP(SAMEFOLD_PROBLEM(.input_count = inputs, .inputs = operands("a", inputs, false),
                                      .table_count = tables, .tables = operands("t", tables, false),
                                      .scalar_count = scalars,
                                      .scalars = operands("s", scalars, true)));
}

static const char *padded(const char *text, int length)
{
    return test_format("%*s", length, text);
}

static const char *name_of_length(size_t length)
{
    return memset(test_allocate(length + 1), 'n', length);
}

static void everything_at_its_limit(void **state)
{
    (void)state;
    samefold_problem *problem =
        with_operands(SAMEFOLD_MAX_INPUTS, SAMEFOLD_MAX_TABLES, SAMEFOLD_MAX_SCALARS);
    expect_sum(7 + 3 * (4 + 15), problem, padded("a11 + t7(2) + s15", SAMEFOLD_MAX_TEXT));
    const char *name = name_of_length(SAMEFOLD_MAX_NAME);
    expect_sum(7, SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(vector(name))), name);
}

static void one_past_each_limit(void **state)
{
    (void)state;
    const samefold_status status = SAMEFOLD_ERROR_UNSUPPORTED;
    expect_refusal(status, "inputs; the limit is 12", with_operands(SAMEFOLD_MAX_INPUTS + 1, 0, 0),
                   NULL);
    expect_refusal(status, "tables; the limit is 8", with_operands(1, SAMEFOLD_MAX_TABLES + 1, 0),
                   NULL);
    expect_refusal(status, "scalars; the limit is 16",
                   with_operands(1, 0, SAMEFOLD_MAX_SCALARS + 1), NULL);
    expect_refusal(status, "limit of 65536", NULL,
                   SAMEFOLD_RESULT(.value = padded("x", SAMEFOLD_MAX_TEXT + 1)));
    expect_refusal(status, "limit of 65536",
                   SAMEFOLD_PROBLEM(.source = padded("", SAMEFOLD_MAX_TEXT + 1)), NULL);
    expect_refusal(
        status, "the limit is 256", NULL,
        SAMEFOLD_RESULT(.custom = TEST_OPERATOR(.state_size = SAMEFOLD_MAX_STATE_SIZE + 1,
                                                .source = sum_of_floats)));
    expect_refusal(SAMEFOLD_ERROR_ARGUMENT, "longer than 63",
                   SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(vector(name_of_length(SAMEFOLD_MAX_NAME + 1)))),
                   NULL);

    samefold_problem problem = *test_case_problem(test_parse_case("sum f32 3"));
    problem.result_count = SAMEFOLD_MAX_RESULTS + 1;
    assert_refused(samefold_compute(test_context(), &problem, NULL), status,
                   "results; the limit is 16");
}

static void a_state_larger_than_declared(void **state)
{
    (void)state;
    expect_refusal(
        SAMEFOLD_ERROR_EXPRESSION, "state_size", NULL,
        SAMEFOLD_RESULT(.custom = TEST_OPERATOR(.state_size = 2, .source = sum_of_floats)));
}

static void results_over_different_axes(void **state)
{
    (void)state;
    const samefold_problem *rows = test_case_problem(test_parse_case("sum f32 3x4 axes=1"));
    const samefold_problem *columns = test_case_problem(test_parse_case("sum f32 3x4 axes=0"));
    assert_refused(
        test_compute(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(rows->inputs[0]),
                                      SAMEFOLD_RESULTS(rows->results[0], columns->results[0]))),
        SAMEFOLD_ERROR_UNSUPPORTED, "different axes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_compile_error_has_the_callers_line_and_column),
        cmocka_unit_test(a_missing_return_is_an_error),
        cmocka_unit_test(an_open_bracket_is_blamed_on_its_own_field),
        cmocka_unit_test(a_body_may_not_return),
        cmocka_unit_test(names_are_checked),
        cmocka_unit_test(other_names_are_free),
        cmocka_unit_test(shapes_that_do_not_broadcast_are_named),
        cmocka_unit_test(everything_at_its_limit),
        cmocka_unit_test(one_past_each_limit),
        cmocka_unit_test(a_state_larger_than_declared),
        cmocka_unit_test(results_over_different_axes),
    };
    return TEST_ON_DEVICES(tests);
}
