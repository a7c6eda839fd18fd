#include "errands.h"

#include "samefold_partial.h"

enum { LENGTH = TEST_ERRAND_TOTAL };

/* A stride of 2 has gaps, so streaming it takes pinned memory. */
static float ones[2 * LENGTH];
static int32_t zeros[LENGTH];

#define ONES(length, stride)                                                                       \
    SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(length), TEST_STRIDES(stride), .data = ones)
#define KEYS SAMEFOLD_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(LENGTH), .data = zeros)
#define SUM(input, total, ...)                                                                     \
    SAMEFOLD_PROBLEM(                                                                              \
        SAMEFOLD_INPUTS(input),                                                                    \
        SAMEFOLD_RESULTS(                                                                          \
            SAMEFOLD_RESULT(.op = SAMEFOLD_SUM, .axes = 1,                                         \
                            .output = SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(1),      \
                                                     .data = (total)))),                           \
        __VA_ARGS__)

samefold_status test_plan_keys(samefold_context *context)
{
    samefold_plan *plan;
    SF_TRY(samefold_plan_create(
        context, SUM(ONES(LENGTH, 1), NULL, .kind = SAMEFOLD_KEYS, .keys = KEYS), 0, &plan));
    samefold_plan_destroy(plan);
    return SAMEFOLD_OK;
}

static samefold_status through_a_grouping(samefold_context *context, void *stream, float *total)
{
    samefold_grouping *grouping;
    SF_TRY(samefold_grouping_create(context, KEYS, 1, SAMEFOLD_ROW_MAJOR, 0, stream, &grouping));
    const samefold_status status = samefold_compute(
        context, SUM(ONES(LENGTH, 1), total, .kind = SAMEFOLD_KEYS, .grouping = grouping), stream);
    samefold_grouping_destroy(grouping);
    return status;
}

static samefold_status through_a_plan(samefold_context *context, void *stream, float *total)
{
    samefold_plan *plan;
    SF_TRY(samefold_plan_create(
        context, SUM(ONES(LENGTH, 1), total, .kind = SAMEFOLD_KEYS, .keys = KEYS), 0, &plan));
    samefold_status status = samefold_plan_run(plan, SAMEFOLD_RUN(.stream = stream));
    if (status == SAMEFOLD_OK)
        status = samefold_plan_wait(plan, stream);
    samefold_plan_destroy(plan);
    return status;
}

static samefold_status through_a_partial(samefold_context *context, void *stream, float *total)
{
    const samefold_problem *problem = SUM(ONES(LENGTH, 1), total, .kind = SAMEFOLD_REDUCE);
    samefold_partial partial;
    SF_TRY(samefold_partial_compute(context, problem, NULL, stream, &partial));
    const samefold_status status = samefold_partial_finish(context, problem, &partial, 1, stream);
    samefold_partial_free(&partial);
    return status;
}

static samefold_status run_in(samefold_context *whole, samefold_context *narrow, void *stream,
                              float *totals)
{
    void *buffer;
    SF_TRY(samefold_allocate(whole, 4, &buffer));
    samefold_free(whole, buffer);
    SF_TRY(samefold_compute(whole, SUM(ONES(LENGTH, 1), &totals[0], .flags = 0), stream));
    SF_TRY(samefold_compute(narrow, SUM(ONES(LENGTH, 2), &totals[1], .flags = 0), stream));
    SF_TRY(through_a_plan(whole, stream, &totals[2]));
    SF_TRY(through_a_grouping(whole, stream, &totals[3]));
    return through_a_partial(whole, stream, &totals[4]);
}

samefold_status test_run_errands(const char *device, void *stream, float totals[TEST_ERRAND_COUNT])
{
    for (size_t i = 0; i < SF_LENGTH(ones); i++)
        ones[i] = 1;
    samefold_context *whole = NULL;
    samefold_context *narrow = NULL;
    samefold_status status =
        samefold_context_create(TEST_OPTIONS(.device = device, .cache_directory = ""), &whole);
    if (status == SAMEFOLD_OK)
        status = samefold_context_create(
            TEST_OPTIONS(.device = device, .cache_directory = "", .staging_limit = 1 << 20),
            &narrow);
    if (status == SAMEFOLD_OK)
        status = run_in(whole, narrow, stream, totals);
    samefold_context_destroy(narrow);
    samefold_context_destroy(whole);
    return status;
}
