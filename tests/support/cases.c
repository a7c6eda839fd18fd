#include "support/cases.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "reference/ranks.h"

const test_case *test_parse_case(const char *line)
{
    test_describe("'%s'", line);
    test_case *parsed = test_allocate(sizeof *parsed);
    assert_ok(test_case_parse(parsed, line, TEST_FOR_TESTS));
    return parsed;
}

/* Turns a description into an array that lasts until the test ends. */
typedef samefold_array *array_maker(const samefold_array *description);

static samefold_array *make_output(const test_case *parsed, const samefold_result *result,
                                   int number, array_maker *make)
{
    int64_t shape[SAMEFOLD_MAX_RANK];
    int64_t strides[SAMEFOLD_MAX_RANK];
    samefold_array *output = SAMEFOLD_ARRAY(.type = parsed->output_types[number], .shape = shape);
    const bool keeps_best = result->op == SAMEFOLD_TOP || result->op == SAMEFOLD_BOTTOM;
    const int64_t bins = keeps_best ? result->k : sf_max(parsed->segments, parsed->bins);
    if (result->quantile_count > 1)
        shape[output->rank++] = result->quantile_count;
    for (int axis = 0; axis < parsed->rank; axis++) {
        if (parsed->scan || !(parsed->axes & SAMEFOLD_AXIS(axis)))
            shape[output->rank++] = parsed->shape[axis];
        else if (bins >= 0 && axis == __builtin_ctz(parsed->axes))
            shape[output->rank++] = bins;
        else if (parsed->keep)
            shape[output->rank++] = 1;
    }
    if (parsed->select)
        shape[output->rank++] =
            parsed->room >= 0 ? parsed->room
                              : sf_element_count(parsed->shape, parsed->rank, SAMEFOLD_ALL_AXES);
    if (parsed->scatter) {
        test_random random = test_random_stream((uint64_t)parsed->seed + (uint64_t)number);
        test_random_strides(&random, output->rank, shape, false, strides);
        output->strides = strides;
        output->offset = (uint64_t)(test_random_between(&random, 0, 3) * ref_size(output->type));
    }
    return make(output);
}

/* The key is the name of a second input. */
static void add_computed_keys(samefold_problem *problem, const test_case *parsed, array_maker *make)
{
    int64_t shape[SAMEFOLD_MAX_RANK];
    for (int axis = 0; axis < parsed->rank; axis++) {
        const bool varies =
            parsed->computed == TEST_OWN_KEYS || (parsed->axes & SAMEFOLD_AXIS(axis));
        shape[axis] = varies ? parsed->shape[axis] : 1;
    }
    problem->key = "label";
    const samefold_array *inputs[] = {
        problem->inputs[0], make(SAMEFOLD_ARRAY(.type = parsed->key_type, .rank = parsed->rank,
                                                .shape = shape, .name = problem->key))};
    problem->inputs = TEST_KEEP(&inputs);
    problem->input_count = SF_LENGTH(inputs);
}

static void add_groups(samefold_problem *problem, const test_case *parsed, array_maker *make)
{
    int64_t shape[SAMEFOLD_MAX_RANK] = {(int64_t)parsed->segments + 1};
    samefold_array *array =
        SAMEFOLD_ARRAY(.type = parsed->key_type, .shape = shape, .strides = parsed->key_strides);
    if (parsed->segments >= 0) {
        array->rank = 1;
        problem->kind = SAMEFOLD_SEGMENTS;
        problem->offsets = make(array);
    } else if (parsed->bins >= 0) {
        for (int axis = 0; axis < parsed->rank; axis++) {
            if (parsed->axes & SAMEFOLD_AXIS(axis))
                shape[array->rank++] = parsed->shape[axis];
        }
        problem->kind = SAMEFOLD_KEYS;
        if (parsed->edges)
            problem->edges = make(SAMEFOLD_ARRAY(.type = test_edge_type(parsed),
                                                 SAMEFOLD_SHAPE(test_edge_count(parsed))));
        else if (parsed->computed)
            add_computed_keys(problem, parsed, make);
        else
            problem->keys = make(array);
        problem->flags = parsed->drop ? SAMEFOLD_DROP_BAD_KEYS : 0;
    }
}

static const samefold_problem *make_problem(const test_case *parsed, array_maker *make)
{
    const samefold_array **inputs = test_allocate(sizeof(void *));
    inputs[0] =
        make(SAMEFOLD_ARRAY(.type = parsed->types[0], .rank = parsed->rank, .shape = parsed->shape,
                            .strides = parsed->strides,
                            .offset = (uint64_t)(parsed->offset * ref_size(parsed->types[0]))));
    const samefold_result **results = test_allocate(SAMEFOLD_MAX_RESULTS * sizeof(void *));
    for (int i = 0; i < parsed->result_count; i++) {
        const bool has_ddof = parsed->ops[i] == SAMEFOLD_VAR || parsed->ops[i] == SAMEFOLD_STD;
        const uint32_t flags = parsed->flags | (parsed->positions[i] ? SAMEFOLD_POSITIONS : 0);
        samefold_result *result =
            TEST_KEEP(SAMEFOLD_RESULT(.op = parsed->ops[i], .axes = parsed->axes, .flags = flags,
                                      .ddof = has_ddof ? parsed->ddof : 0, .value = parsed->value,
                                      .finish = parsed->finish));
        test_add_picks(parsed, result);
        result->output =
            parsed->in_place && i == 0 ? inputs[0] : make_output(parsed, result, i, make);
        results[i] = result;
    }
    samefold_problem *problem =
        TEST_KEEP(SAMEFOLD_PROBLEM(.order = parsed->order, .where = parsed->where, .input_count = 1,
                                   .inputs = inputs, .result_count = (uint32_t)parsed->result_count,
                                   .results = results));
    add_groups(problem, parsed, make);
    if (parsed->scan) {
        problem->kind = SAMEFOLD_SCAN;
        problem->bin_count = sf_max(parsed->bins, 0);
    }
    if (parsed->select) {
        problem->kind = SAMEFOLD_SELECT;
        problem->count = make(SAMEFOLD_ARRAY(.type = SAMEFOLD_I64));
    }
    if (parsed->mask)
        problem->mask = make(
            SAMEFOLD_ARRAY(.type = SAMEFOLD_BOOL, .rank = parsed->rank, .shape = parsed->shape));
    return problem;
}

const samefold_problem *test_case_outline(const test_case *parsed)
{
    return make_problem(parsed, test_outline);
}

const samefold_problem *test_case_problem(const test_case *parsed)
{
    const samefold_problem *problem =
        make_problem(parsed, parsed->tight ? test_tight_array : test_array);
    const uint64_t seed = (uint64_t)parsed->seed;
    test_fill(problem->inputs[0], parsed->data, seed);
    if (problem->mask)
        test_fill(problem->mask, TEST_VARIED, ~seed);
    if (problem->offsets)
        test_fill_offsets(problem->offsets,
                          sf_element_count(parsed->shape, parsed->rank, parsed->axes),
                          parsed->spread, seed + 2);
    if (problem->keys || problem->key)
        test_fill_keys(problem->key ? problem->inputs[1] : problem->keys, parsed->bins,
                       parsed->spread, parsed->drop, seed + 2);
    if (problem->edges)
        test_write_edges(parsed, ref_address(problem->edges, 0));
    for (int i = 0; i < parsed->result_count && (parsed->flags & SAMEFOLD_ACCUMULATE); i++)
        test_fill(problem->results[i]->output, TEST_VARIED, seed + 1);
    return problem;
}

const samefold_problem *test_expected(const samefold_problem *problem)
{
    const samefold_problem *expected = test_copy_outputs(problem);
    ref_compute(expected);
    return expected;
}

void test_check_outputs(const samefold_problem *actual, const samefold_problem *expected)
{
    for (uint32_t i = 0; i < actual->result_count; i++)
        if (actual->results[i]->output)
            test_check_bits(actual->results[i]->output, expected->results[i]->output, "result",
                            (int)i);
    if (actual->count)
        test_check_bits(actual->count, expected->count, "the count", 0);
}

void test_check_problem(const samefold_problem *problem)
{
    const size_t mark = test_mark();
    const samefold_problem *expected = test_expected(problem);
    assert_ok(test_compute(problem));
    test_check_outputs(problem, expected);
    test_release_to(mark);
}

const samefold_array *test_folded(const samefold_result *result, const samefold_array *values,
                                  const samefold_array *mask)
{
    const samefold_result *plain =
        SAMEFOLD_RESULT(.op = result->op, .axes = result->axes, .flags = result->flags,
                        .ddof = result->ddof, .output = test_copy(result->output));
    ref_compute(SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(values), SAMEFOLD_RESULTS(plain), .mask = mask));
    return plain->output;
}

bool test_device_can_run(const test_case *parsed)
{
    bool can = test_device_has(parsed->types[0]) && test_device_has(parsed->key_type);
    for (int i = 0; i < parsed->result_count; i++)
        can = can && test_device_has(parsed->output_types[i]);
    return can;
}

static void check(const test_case *parsed)
{
    if (parsed->value || parsed->where || parsed->finish)
        test_fail("the reference has no expressions; tests/routes/ checks those");
    const samefold_problem *problem = test_case_problem(parsed);
    const samefold_problem *expected = test_expected(problem);
    test_apply(&parsed->setup);
    if (parsed->prepared)
        problem = test_prepared(problem);
    const char *schedule = parsed->setup.overrides.schedule;
    if (schedule && !test_uses_schedule(test_recipe(problem), schedule))
        test_fail("no schedule called \"%s\" can serve the problem", schedule);
    assert_ok(parsed->host ? samefold_compute(test_context(), problem, NULL)
                           : test_compute(problem));
    test_check_outputs(problem, expected);
}

void test_check_case(const char *format, ...)
{
    char line[TEST_MAX_LINE + 1]; /* So that the parser refuses a line that was cut short. */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);

    const size_t mark = test_mark();
    const test_case *parsed = test_parse_case(line);
    if (test_device_can_run(parsed))
        check(parsed);
    else
        print_message("skipped, since the device has no fp64: %s\n", line);
    test_release_to(mark);
}

const sf_recipe *test_check_planned(const char *line)
{
    test_check_case("%s", line);
    const test_case *parsed = test_parse_case(line);
    test_apply(&parsed->setup);
    return test_recipe(test_case_outline(parsed));
}

void test_check_with(const char *definition, const char *line)
{
    assert_true(test_defines(test_check_planned(line)->passes, definition));
}

void test_check_cases(const char *const *lines, size_t count)
{
    for (size_t i = 0; i < count; i++)
        test_check_case("%s", lines[i]);
}

bool test_is_exact_sum(samefold_op op)
{
    return op == SAMEFOLD_EXACT_SUM || op == SAMEFOLD_EXACT_MEAN;
}

bool test_is_fold(samefold_op op)
{
    return samefold_op_name(op) && !ref_is_ranked(op);
}

const char *test_operators_of(samefold_type type, samefold_op first, int count)
{
    const char *list = "";
    for (samefold_op op = first; op < first + count; op++) {
        if (test_is_fold(op) && samefold_default_type(op, type) != SAMEFOLD_NO_TYPE &&
            !test_is_exact_sum(op))
            list = test_format("%s%s%s", list, *list ? "," : "", samefold_op_name(op));
    }
    return list;
}

const char *test_join(const int64_t *numbers, int count, const char *separator)
{
    const char *text = "";
    for (int i = 0; i < count; i++)
        text = test_format("%s%s%" PRId64, text, i ? separator : "", numbers[i]);
    return text;
}

/* Mostly tiny, or beside a power of two: that is where tilings go wrong. */
static int64_t random_extent(test_random *random, int64_t most)
{
    const int64_t power = INT64_C(1) << test_random_between(random, 0, sf_floor_log2(most));
    const int64_t choices[] = {test_random_between(random, 1, 5),
                               power + test_random_between(random, -1, 1),
                               test_random_between(random, 1, most)};
    return sf_clamp(choices[test_random_between(random, 0, 2)], 1, most);
}

const char *test_random_layout(test_random *random, int64_t most_elements)
{
    const int rank = (int)test_random_between(random, 1, 5);
    const int first = (int)test_random_between(random, 0, rank - 1);
    int64_t shape[SAMEFOLD_MAX_RANK];
    int64_t strides[SAMEFOLD_MAX_RANK];
    int64_t axes[SAMEFOLD_MAX_RANK];
    int axis_count = 0;
    int64_t room = most_elements;
    for (int i = 0; i < rank; i++) {
        const int axis = (first + i) % rank;
        shape[axis] = random_extent(random, sf_max(room >> 2 * (rank - 1 - i), 1));
        room /= shape[axis];
        if (i == 0 || test_one_in(random, 2))
            axes[axis_count++] = axis;
    }
    test_random_strides(random, rank, shape, true, strides);
    return test_format("%s axes=%s strides=%s offset=%" PRId64, test_join(shape, rank, "x"),
                       test_join(axes, axis_count, ","), test_join(strides, rank, ","),
                       test_random_between(random, 0, 15));
}
