/* How the caller's text reaches the functions, and what it is told about the vendors'. */
#include <string.h>

#include "core/reader/reader.h"
#include "core/source/vendors.h"
#include "support/device.h"

/* A problem of one result, over the f32 values 1, 2 and 3. */
static samefold_problem *problem_of(const char *source, const samefold_result *result)
{
    const samefold_array *x =
        TEST_SET(TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(3)), 1, 2, 3);
    const samefold_result *results[] = {TEST_KEEP(result)};
    return TEST_KEEP(SAMEFOLD_PROBLEM(.input_count = 1, .inputs = TEST_KEEP(&x), .source = source,
                                      .result_count = 1, .results = TEST_KEEP(&results)));
}

static samefold_problem *sum_of(const char *source, const char *value)
{
    return problem_of(source,
                      SAMEFOLD_RESULT(.op = SAMEFOLD_SUM, .axes = SAMEFOLD_ALL_AXES, .value = value,
                                      .output = TEST_ARRAY(.type = SAMEFOLD_F32)));
}

static void assert_gives(const samefold_problem *problem, double expected)
{
    assert_ok(test_compute(problem));
    assert_elements(problem->results[0]->output, expected);
}

/* The names of the files of functions/ in the problem's kernel, in order. */
static const char *files_of(const samefold_problem *problem, const sf_capabilities *device)
{
    static const char marker[] = "#line 1 \"functions/";
    const char *text = test_source(test_recipe_for(problem, device, NULL)->passes), *names = "";
    while ((text = strstr(text, marker))) {
        text += strlen(marker);
        names = test_format("%s%s%.*s", names, *names ? " " : "", (int)strcspn(text, "."), text);
    }
    return names;
}

static void a_kernel_has_only_the_functions_that_are_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"x * x", ""},
        {"f32_exp(x) + sin(x) + my_f32_sin(x) + f32_sine(x)", ""},
        {"f32_sin(x) * f32_cos(x) + f32_sin(2 * x)", "common sines"},
        {"f32_erfc(x)", "common expm1 erfc"},
        {"f32_rsqrt(x) + f64_pow(x, 2)", "common common exp2 pow rsqrt"},
    };
    for (size_t i = 0; i < SF_LENGTH(cases); i++)
        assert_string_equal(files_of(sum_of(NULL, cases[i][0]), &test_h100), cases[i][1]);

    sf_capabilities without_fp64 = test_h100;
    without_fp64.fp64 = false;
    assert_string_equal(files_of(sum_of(NULL, "f32_tanh(x) + f64_erf"), &without_fp64),
                        "common tanh");
}

static void every_text_can_call_them(void **state)
{
    (void)state;
    const samefold_operator *sum_of_powers = TEST_OPERATOR(
            .state_size = 4,
            .source = "typedef f32 state;\ntypedef f32 result;\n"
                      "FUNCTION state identity(void) { return 0; }\n"
                      "FUNCTION state lift(f32 x, ordinal position) { return f32_exp2(x); }\n"
                      "FUNCTION state combine(state left, state right) { return left + right; }\n"
                      "FUNCTION result finish(state total, ordinal count) { return total; }\n");
    samefold_problem *problem = problem_of(
        "#define ONE f32_cos(0)\nFUNCTION f32 edge(int n) { return f32_erf(100 * n); }\n",
        SAMEFOLD_RESULT(.custom = sum_of_powers, .axes = SAMEFOLD_ALL_AXES,
                        .value = "f32_log2(8) * edge(1) + y", .finish = "f32_pow(result, 2)",
                        .output = TEST_ARRAY(.type = SAMEFOLD_F32)));
    problem->where = "f32_rsqrt(x) < 0.9f";
    problem->body = "const f32 y = x * ONE * f32_tanh(INFINITY);";
    assert_gives(problem, (32 + 64) * (32 + 64));
}

/* Programs could use these names before the library did. */
static void the_callers_own_definitions_win(void **state)
{
    (void)state;
    samefold_problem *problem =
        sum_of("FUNCTION i32 f32_expm1(f32 x) { return 10; }\n"
               "#define f32_sin(x) 100\n"
               "#define DEFINE(type) FUNCTION type type##_tanh(type x) { return 1000; }\n"
               "DEFINE(f32)\n"
               "typedef struct { f32 f32_cos; } holder;\n",
               "f32_expm1(x) + f32_sin(x) + f32_tanh(x) + f32_erf + held.f32_cos + f32_erfc(-99)");
    problem->body = "const f32 f32_erf = 10000; const holder held = {f32_cos(0)};";
    assert_gives(problem, 3 * 11113);
}

static void the_planner_knows_their_types(void **state)
{
    (void)state;
    /* Where it cannot follow a call, it takes the widest type mentioned: here f64. */
    samefold_problem *problem = sum_of(NULL, "f32_erf((f64)x)");
    const samefold_array *bytes = TEST_ARRAY(.type = SAMEFOLD_U8, SAMEFOLD_SHAPE(3));
    problem->inputs = &bytes;
    ((samefold_result *)problem->results[0])->op = SAMEFOLD_ARGMAX;
    ((samefold_result *)problem->results[0])->output = TEST_ARRAY(.type = SAMEFOLD_I64);
    sf_problem read;
    assert_ok(sf_problem_read(&read, problem));
    assert_int_equal(read.results[0].value_type, SAMEFOLD_F32);
}

static const char *notes_on(const samefold_problem *problem)
{
    sf_problem read;
    assert_ok(sf_problem_read(&read, problem));
    sf_text text = {0};
    sf_explain_vendors_calls(&read, &text);
    const char *notes = test_format("%s", text.data ? text.data : "");
    sf_text_free(&text);
    return notes;
}

#define DIFFERS " is the vendor's function, whose bits can differ between devices"

static void vendors_functions_are_pointed_out_once(void **state)
{
    (void)state;
    assert_string_equal(
        notes_on(sum_of("FUNCTION f32 twice(f32 x) { return __expf(x) + native_sqrt(x); }",
                        "atan2(x, x) + powf(x, 2) + erf(x) * erf(-x)")),
        "__expf" DIFFERS "; those of f32_exp and f64_exp cannot\n"
        "native_sqrt" DIFFERS "\n"
        "atan2" DIFFERS "\n"
        "powf" DIFFERS "; those of f32_pow and f64_pow cannot\n"
        "erf" DIFFERS "; those of f32_erf and f64_erf cannot\n");
}

static void other_names_are_not(void **state)
{
    (void)state;
    samefold_problem *problem = sum_of("FUNCTION f32 norm(f32 x) { return x; }\n#define tan(x) x",
                                       "norm(tan(x)) + sin(0) + cos + f32_erf(sqrtf(x)) // exp(x)");
    const samefold_array *table =
        TEST_ARRAY(.name = "sin", .type = SAMEFOLD_F32, SAMEFOLD_SHAPE(1));
    problem->tables = &table;
    problem->table_count = 1;
    problem->body = "const f32 cos = fma(x, x, x);";
    assert_string_equal(notes_on(problem), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernel_has_only_the_functions_that_are_named),
        cmocka_unit_test(every_text_can_call_them),
        cmocka_unit_test(the_callers_own_definitions_win),
        cmocka_unit_test(the_planner_knows_their_types),
        cmocka_unit_test(vendors_functions_are_pointed_out_once),
        cmocka_unit_test(other_names_are_not),
    };
    return TEST_ON_DEVICES(tests);
}
