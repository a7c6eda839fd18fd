/* Every operator, and callers' own, by segment and by key. Sorted keys fold as segments do. */
#include <math.h>

#include "support/cases.h"

static void every_operator_among_holes(void **state)
{
    (void)state;
    for (samefold_op first = 1; samefold_op_name(first); first += TEST_OPERATORS_AT_ONCE) {
        const char *operators = test_operators_of(SAMEFOLD_F32, first, TEST_OPERATORS_AT_ONCE);
        if (!*operators)
            continue;
        const char *line =
            test_format("%s f32 3001 segments=400 spread=skewed mask skip-nan steps=16", operators);
        test_check_case("%s data=nans", line);
        test_check_case("%s data=factors", line);
        test_check_case("%s data=ties", line);
    }
    test_check_case("mean,var,argmin f32 3001 segments=400 spread=skewed mask steps=16 style=gpu");
}

static void every_exact_operator_by_atomics(void **state)
{
    (void)state;
    static const char integers[] = "sum,sum:i8,mean:f32,min,max,any,all,count i16 2003x3 axes=0";
    test_check_case("%s bins=40 spread=skewed mask style=gpu schedule=atomics", integers);
    test_check_case("%s bins=40 data=sparse mask style=gpu schedule=atomics", integers);
    test_check_case("%s bins=40 data=extremes mask style=gpu schedule=atomics", integers);
    for (int data = 0; data < TEST_DATA_KINDS; data++) {
        test_check_case("min,max,norminf f32 2003 bins=300 data=%s accumulate schedule=atomics",
                        test_data_names[data]);
        test_check_case("min,max,norminf f32 2003 bins=900 data=%s skip-nan schedule=atomics",
                        test_data_names[data]);
    }
}

static void an_empty_bin_gives_the_value_for_nothing(void **state)
{
    (void)state;
    const samefold_problem *problem = test_case_problem(test_parse_case("max f32 3 bins=3"));
    samefold_problem small = *problem;
    small.inputs = (const samefold_array *[]){TEST_SET(test_copy(problem->inputs[0]), -2, -3, 3)};
    small.keys = TEST_SET(test_copy(problem->keys), 0, 0, 2);
    assert_ok(test_compute(&small));
    assert_elements(small.results[0]->output, -2, -INFINITY, 3);

    const samefold_array *indices = TEST_ARRAY(.type = SAMEFOLD_I64, SAMEFOLD_SHAPE(3));
    small.results = (const samefold_result *[]){
        SAMEFOLD_RESULT(.op = SAMEFOLD_ARGMAX, .axes = SAMEFOLD_AXIS(0), .output = indices)};
    assert_ok(test_compute(&small));
    assert_elements(indices, 0, -1, 2);
}

/* Applied to a partial count too, the expression would turn it into 1. */
static void an_expression_is_applied_once(void **state)
{
    (void)state;
    const samefold_array *ones =
        test_set_all(TEST_ARRAY(.type = SAMEFOLD_U32, SAMEFOLD_SHAPE(129)), 1);
    const samefold_array *keys =
        test_set_all(TEST_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(129)), 0);
    const samefold_array *count = TEST_ARRAY(.type = SAMEFOLD_U32, SAMEFOLD_SHAPE(1));
    assert_ok(test_compute(
        SAMEFOLD_PROBLEM(.kind = SAMEFOLD_KEYS, SAMEFOLD_INPUTS(ones), .keys = keys,
                         SAMEFOLD_RESULTS(
                             SAMEFOLD_RESULT(.op = SAMEFOLD_SUM, .axes = SAMEFOLD_AXIS(0),
                                             .value = "x > 0 ? 1 : 0", .output = count)))));
    assert_elements(count, 129);
}

/* ---- A fingerprint of the tree: any other order, bracket, position or count changes it ---------
 */

static const char fingerprint[] =
    "typedef u32 state;\n"
    "typedef u32 result;\n"
    "FUNCTION state identity(void) { return 12345; }\n"
    "FUNCTION state lift(value x, ordinal position) { return x + 7u * (u32)position; }\n"
    "FUNCTION state combine(state left, state right) { return 31 * left + 17 * right + 1; }\n"
    "FUNCTION result finish(state total, ordinal count) { return total ^ (u32)count; }\n";

enum { LENGTH = 5003, BINS = 60 };

typedef struct node {
    uint32_t print, count;
} node;

static uint32_t fingerprint_of(const samefold_array *x, const int *bins, int bin)
{
    static node nodes[LENGTH];
    int count = 0;
    nodes[0].count = 0;
    for (int i = 0; i < LENGTH; i++) {
        const uint32_t value = (uint32_t)test_get_float(x, i);
        if (bins[i] == bin)
            nodes[count++] = (node){3 * value + 7 * (uint32_t)i, (value + (uint32_t)i) % 3 != 0};
    }
    for (int stride = 1; stride < count; stride *= 2) {
        for (int i = 0; i + stride < count; i += 2 * stride) {
            const node left = nodes[i], right = nodes[i + stride];
            if (left.count == 0)
                nodes[i] = right;
            else if (right.count != 0)
                nodes[i] = (node){31 * left.print + 17 * right.print + 1, left.count + right.count};
        }
    }
    return ~(nodes[0].count ? nodes[0].print ^ nodes[0].count : 12345);
}

static void check_fingerprints(samefold_problem *problem, const int *bins)
{
    const samefold_array *x = TEST_RANDOM(.type = SAMEFOLD_U16, SAMEFOLD_SHAPE(LENGTH));
    const samefold_array *output = TEST_ARRAY(.type = SAMEFOLD_U32, SAMEFOLD_SHAPE(BINS));
    const samefold_array *expected = test_copy(output);
    for (int bin = 0; bin < BINS; bin++)
        test_put(expected, bin, fingerprint_of(x, bins, bin));
    const samefold_result *result =
        SAMEFOLD_RESULT(.custom = TEST_OPERATOR(.state_size = 4, .source = fingerprint),
                        .axes = SAMEFOLD_AXIS(0), .value = "3 * x", .value_type = SAMEFOLD_U32,
                        .finish = "~result", .output = output);
    problem->input_count = problem->result_count = 1;
    problem->inputs = &x;
    problem->results = &result;
    problem->where = "(x + index0) % 3 != 0";
    static const test_setup setups[] = {
        {.style = TEST_GPU_STYLE, .overrides.steps = 8},
        {.style = TEST_CPU_STYLE, .overrides.steps = 8},
        {.style = TEST_GPU_STYLE, .overrides = {"strips", .steps = 8}},
    };
    for (size_t i = 0; i < SF_LENGTH(setups); i++) {
        test_apply(&setups[i]);
        const samefold_problem *copy = test_copy_outputs(problem);
        assert_ok(test_compute(copy));
        assert_same_bits(copy->results[0]->output, expected);
    }
}

static void a_callers_operator_by_segment(void **state)
{
    (void)state;
    const samefold_array *offsets = test_fill_offsets(
        TEST_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(BINS + 1)), LENGTH, TEST_SKEWED, 1);
    static int bins[LENGTH];
    for (int i = 0, bin = -1; i < LENGTH; i++) {
        while (bin < BINS && test_get_float(offsets, bin + 1) <= (float)i)
            bin++;
        bins[i] = bin;
    }
    check_fingerprints(SAMEFOLD_PROBLEM(.kind = SAMEFOLD_SEGMENTS, .offsets = offsets), bins);
}

static void a_callers_operator_by_key(void **state)
{
    (void)state;
    const samefold_array *keys = test_fill_keys(
        TEST_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(LENGTH)), BINS, TEST_SKEWED, false, 1);
    static int bins[LENGTH];
    for (int i = 0; i < LENGTH; i++)
        bins[i] = (int)test_get_float(keys, i);
    check_fingerprints(SAMEFOLD_PROBLEM(.kind = SAMEFOLD_KEYS, .keys = keys), bins);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_operator_among_holes),
        cmocka_unit_test(every_exact_operator_by_atomics),
        cmocka_unit_test(an_empty_bin_gives_the_value_for_nothing),
        cmocka_unit_test(an_expression_is_applied_once),
        cmocka_unit_test(a_callers_operator_by_segment),
        cmocka_unit_test(a_callers_operator_by_key),
    };
    return TEST_ON_DEVICES(tests);
}
