#include "routes/routes.h"

#include "core/runtime/context.h"
#include "reference/reference.h"
#include "routes/guards.h"
#include "samefold_partial.h"

static ref_lists lists_of(const samefold_problem *problem)
{
    return ref_lists_of(problem, problem->results[0]);
}

/* ---- Whole ----------------------------------------------------------------------------------- */

static void one_call(const samefold_problem *problem, test_random *random)
{
    (void)random;
    assert_ok(samefold_compute(test_context(), problem, NULL));
}

static void plan(const samefold_problem *problem, test_random *random)
{
    (void)random;
    assert_ok(test_compute(problem));
}

static void general_schedule(const samefold_problem *problem, test_random *random)
{
    samefold_problem general = *problem;
    general.flags |= SAMEFOLD_GENERAL_SCHEDULE;
    plan(&general, random);
}

/* ---- Streamed -------------------------------------------------------------------------------- */

static void lift_staging_limit(void *context)
{
    ((samefold_context *)context)->staging_limit = 0;
}

/* From a limit that would take a few slabs, rises to the first that leaves room for one. */
static void streamed(const samefold_problem *problem, test_random *random)
{
    samefold_context *context = test_context();
    test_defer(lift_staging_limit, context);
    const ref_lists lists = lists_of(problem);
    const int64_t bytes = lists.list_count * lists.length * ref_size(lists.input->type);
    context->staging_limit = (uint64_t)(bytes / test_random_between(random, 2, 4) + 1);
    samefold_status status = samefold_compute(context, problem, NULL);
    while (status == SAMEFOLD_ERROR_UNSUPPORTED && context->staging_limit < UINT32_MAX) {
        context->staging_limit += context->staging_limit / 2 + 64;
        status = samefold_compute(context, problem, NULL);
    }
    assert_ok(status);
}

/* ---- Partials -------------------------------------------------------------------------------- */

static const samefold_array *narrowed(const samefold_array *array, int axis, int64_t first,
                                      int64_t end)
{
    if (!array)
        return NULL;
    samefold_array *block = test_outline(array);
    int64_t *strides = test_allocate(SAMEFOLD_MAX_RANK * sizeof *strides);
    for (int i = 0; i < array->rank; i++)
        strides[i] = ref_stride(array, i);
    block->strides = strides;
    ((int64_t *)block->shape)[axis] = end - first;
    if (first < end)
        block->offset += (uint64_t)(first * strides[axis] * ref_size(array->type));
    return block;
}

/* In memory order, an axis of extent 1 has a stride too. */
static int split_axis(const samefold_problem *problem)
{
    const ref_lists lists = lists_of(problem);
    int axis = lists.axes[lists.kept_rank];
    for (int i = lists.kept_rank; problem->order == SAMEFOLD_MEMORY_ORDER && i < lists.rank; i++) {
        const int other = lists.axes[i];
        const int64_t own = sf_abs(ref_stride(lists.input, axis));
        const int64_t rival = sf_abs(ref_stride(lists.input, other));
        axis = rival > own || (rival == own && other < axis) ? other : axis;
    }
    return axis;
}

const samefold_problem *test_block(const samefold_problem *problem, int64_t first, int64_t end)
{
    const int axis = split_axis(problem);
    const samefold_array *input = narrowed(problem->inputs[0], axis, first, end);
    samefold_problem *block = TEST_KEEP(problem);
    block->inputs = test_keep((const void *)&input, sizeof(void *));
    block->mask = narrowed(problem->mask, axis, first, end);
    return block;
}

static void free_partial(void *partial)
{
    samefold_partial_free(partial);
}

/* A block of the split axis, and then the rest as two ranges that meet anywhere. */
static void partials(const samefold_problem *problem, test_random *random)
{
    samefold_context *context = test_context();
    samefold_partial *parts = test_allocate(4 * sizeof *parts);
    for (int i = 0; i < 4; i++)
        test_defer(free_partial, &parts[i]);
    int64_t extent = 0;
    assert_ok(samefold_partial_extent(problem, &extent));
    const int64_t length = lists_of(problem).length, cut = test_random_between(random, 0, extent);
    const int64_t begin = length / extent * cut;
    const int64_t bounds[] = {begin, test_random_between(random, begin, length), length};

    assert_ok(samefold_partial_compute(context, test_block(problem, 0, cut),
                                       SAMEFOLD_BLOCK(.extent = extent), NULL, &parts[0]));
    for (int i = 0; i < 2; i++)
        assert_ok(samefold_partial_compute(
            context, test_block(problem, cut, extent),
            SAMEFOLD_BLOCK(.origin = cut, .extent = extent, .range = &bounds[i]), NULL,
            &parts[1 + i]));
    assert_ok(samefold_partial_merge(context, problem, parts, 2, NULL, &parts[3]));
    assert_ok(samefold_partial_finish(context, problem, &parts[2], 2, NULL));
}

/* ---- One group ------------------------------------------------------------------------------- */

/* The same problem as one of a single segment or bin: each output gains an axis of extent 1. */
static samefold_problem *as_one_group(const samefold_problem *problem, samefold_kind kind)
{
    const ref_lists lists = lists_of(problem);
    const samefold_result **results = test_allocate(problem->result_count * sizeof(void *));
    for (uint32_t i = 0; i < problem->result_count; i++) {
        samefold_result *result = TEST_KEEP(problem->results[i]);
        int64_t shape[SAMEFOLD_MAX_RANK], strides[SAMEFOLD_MAX_RANK];
        samefold_array output = *result->output;
        const int leading = result->quantile_count > 1;
        const int first = leading + __builtin_ctz(result->axes);
        assert_int_equal(output.rank++, leading + lists.kept_rank);
        for (int axis = 0; axis < output.rank; axis++) {
            shape[axis] = axis == first ? 1 : result->output->shape[axis - (axis > first)];
            strides[axis] = axis == first ? 0 : ref_stride(result->output, axis - (axis > first));
        }
        output.shape = shape;
        output.strides = strides;
        result->output = test_outline(&output);
        results[i] = result;
    }
    samefold_problem *group = TEST_KEEP(problem);
    group->kind = kind;
    group->results = results;
    return group;
}

static void one_segment(const samefold_problem *problem, test_random *random)
{
    samefold_problem *group = as_one_group(problem, SAMEFOLD_SEGMENTS);
    group->offsets = TEST_SET(TEST_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(2)), 0,
                              (double)lists_of(problem).length);
    plan(group, random);
}

static const samefold_problem *with_one_key(const samefold_problem *problem)
{
    const samefold_array *input = problem->inputs[0];
    int64_t shape[SAMEFOLD_MAX_RANK];
    samefold_array *keys = SAMEFOLD_ARRAY(.type = SAMEFOLD_I32, .shape = shape);
    for (int axis = 0; axis < input->rank; axis++)
        if (problem->results[0]->axes & SAMEFOLD_AXIS(axis))
            shape[keys->rank++] = input->shape[axis];
    samefold_problem *group = as_one_group(problem, SAMEFOLD_KEYS);
    group->keys = test_set_all(test_array(keys), 0);
    return group;
}

static void one_key(const samefold_problem *problem, test_random *random)
{
    plan(with_one_key(problem), random);
}

/* A grouping is made without the inputs, so it cannot follow their order in memory. */
static void prepared_grouping(const samefold_problem *problem, test_random *random)
{
    const samefold_problem *keyed = with_one_key(problem);
    plan(problem->order == SAMEFOLD_MEMORY_ORDER ? keyed : test_prepared(keyed), random);
}

/* ---- All of them ----------------------------------------------------------------------------- */

bool test_has_groups(samefold_op op)
{
    return op != SAMEFOLD_TOP && op != SAMEFOLD_BOTTOM;
}

const test_route test_routes[] = {
    {"one call", one_call, NULL},
    {"a plan", plan, NULL},
    {"the general schedule", general_schedule, NULL},
    {"streaming", streamed, NULL},
    {"partials", partials, test_is_fold},
    {"one segment", one_segment, test_has_groups},
    {"one key", one_key, test_has_groups},
    {"a prepared grouping", prepared_grouping, test_has_groups},
    {0},
};

static bool serves_all(const test_route *route, const samefold_problem *problem)
{
    for (uint32_t i = 0; route->serves && i < problem->result_count; i++)
        if (!route->serves(problem->results[i]->op))
            return false;
    return true;
}

static const samefold_problem *expected_of(const test_case *parsed, const samefold_problem *problem)
{
    if (!parsed->value && !parsed->where && !parsed->finish)
        return test_expected(problem);
    const samefold_problem *expected = test_copy_outputs(problem);
    one_call(expected, NULL);
    return expected;
}

void test_take_routes(const char *name, const samefold_problem *problem,
                      const samefold_problem *expected, const test_route *routes, int seed)
{
    for (const test_route *route = routes; route->name; route++) {
        if (!serves_all(route, problem))
            continue;
        test_describe("'%s', by %s", name, route->name);
        test_random random = test_random_stream((uint64_t)seed);
        const samefold_problem *actual = test_copy_outputs(problem);
        const size_t before = test_mark();
        test_start_guards();
        const size_t guarded = test_mark();
        route->take(actual, &random);
        test_release_to(guarded);
        test_check_guards();
        test_release_to(before);
        test_check_outputs(actual, expected);
    }
}

bool test_check_routes(const char *line, const test_route *routes)
{
    const size_t mark = test_mark();
    const test_case *parsed = test_parse_case(line);
    if (parsed->host || parsed->prepared)
        test_fail("each route decides for itself what host and prepared would");
    const bool runs = test_device_can_run(parsed);
    if (runs) {
        const samefold_problem *problem = test_case_problem(parsed);
        const samefold_problem *expected = expected_of(parsed, problem);
        test_apply(&parsed->setup);
        test_take_routes(line, problem, expected, routes, parsed->seed);
    }
    test_release_to(mark);
    return runs;
}
