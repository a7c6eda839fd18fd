#include "distributed/sample.h"

#include <stdlib.h>

/* Any other bracketing, order or numbering gives another hash, as does a hole that gets in. */
static const char tree_hash[] =
    "typedef struct { u32 hash; } state;\n"
    "typedef u32 result;\n"
    "FUNCTION state identity(void) { const state s = {12345}; return s; }\n"
    "FUNCTION state lift(value x, ordinal position) {\n"
    "    const state s = {f32_to_bits(x) + (u32)position * 40503u + (u32)((i64)position >> 32)};\n"
    "    return s;\n"
    "}\n"
    "FUNCTION state combine(state l, state r) {\n"
    "    const state s = {(l.hash ^ l.hash >> 15) * 2654435761u + r.hash * 3u};\n"
    "    return s;\n"
    "}\n"
    "FUNCTION result finish(state s, ordinal count) { return s.hash + (u32)count; }\n";

static const samefold_result *result(samefold_result fields, samefold_type type, int64_t columns)
{
    fields.struct_size = sizeof fields;
    fields.axes = SAMEFOLD_AXIS(0);
    fields.value_type = SAMEFOLD_F32;
    fields.output = TEST_ARRAY(.type = type, SAMEFOLD_SHAPE(columns));
    return TEST_KEEP(&fields);
}

const samefold_problem *sample_problem(int64_t rows, int64_t columns)
{
    const samefold_array *const inputs[] = {
        TEST_RANDOM(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(rows, columns))};
    const samefold_operator hash = {sizeof hash, sizeof(uint32_t), tree_hash};
    const samefold_result *const results[] = {
        result((samefold_result){.op = SAMEFOLD_SUM, .value = "x * (1 + index0 % 3)"}, SAMEFOLD_F32,
               columns),
        result((samefold_result){.op = SAMEFOLD_VAR}, SAMEFOLD_F32, columns),
        result((samefold_result){.op = SAMEFOLD_ARGMIN}, SAMEFOLD_I64, columns),
        result((samefold_result){.op = SAMEFOLD_LOGSUMEXP}, SAMEFOLD_F32, columns),
        result((samefold_result){.custom = TEST_KEEP(&hash)}, SAMEFOLD_U32, columns),
    };
    const samefold_problem problem = {.struct_size = sizeof problem,
                                      .input_count = SF_LENGTH(inputs),
                                      .result_count = SF_LENGTH(results),
                                      .inputs = test_keep(inputs, sizeof inputs),
                                      .results = test_keep(results, sizeof results),
                                      .where = "(index0 + index1) % 7 != 3"};
    return TEST_KEEP(&problem);
}

const samefold_problem *sample_expected(const samefold_problem *problem)
{
    const samefold_problem *expected = test_copy_outputs(problem);
    assert_ok(test_compute(expected));
    return expected;
}

const samefold_problem *sample_block(const samefold_problem *problem, int axis, int64_t first,
                                     int64_t end)
{
    samefold_array *input = TEST_KEEP(problem->inputs[0]);
    int64_t *shape = test_keep(input->shape, (size_t)input->rank * sizeof *shape);
    shape[axis] = end - first;
    input->shape = shape;
    int64_t *strides = test_allocate((size_t)input->rank * sizeof *strides);
    int64_t dense = 1;
    for (int i = input->rank - 1; i >= 0; dense *= problem->inputs[0]->shape[i--])
        strides[i] = input->strides ? input->strides[i] : dense;
    input->strides = strides;
    if (first < end)
        input->offset += (uint64_t)(first * strides[axis]) * samefold_type_size(input->type);

    samefold_problem *block = TEST_KEEP(problem);
    block->inputs = test_keep(&input, sizeof(samefold_array *));
    return block;
}

static int compare(const void *left, const void *right)
{
    const int64_t a = *(const int64_t *)left;
    const int64_t b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

const int64_t *sample_bounds(test_random *random, int count, int64_t extent)
{
    int64_t *bounds = test_allocate(((size_t)count + 1) * sizeof *bounds);
    for (int i = 1; i < count; i++)
        bounds[i] = test_one_in(random, 5) ? bounds[i - 1] : test_random_between(random, 0, extent);
    bounds[count] = extent;
    qsort(bounds, (size_t)count + 1, sizeof *bounds, compare);
    return bounds;
}

static void free_partial(void *partial)
{
    samefold_partial_free(partial);
}

samefold_partial *sample_partial(void)
{
    samefold_partial *partial = test_allocate(sizeof *partial);
    test_defer(free_partial, partial);
    return partial;
}
