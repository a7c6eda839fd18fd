/* Makes prepared groupings, by running a plan whose output is the grouping's buffer. */

#include "core/problem/grouping.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/runtime/plan/plan.h"
#include "core/runtime/plan/transfer.h"

/* The bytes in the usual element, for judging whether the values will fit the cache. */
enum { USUAL_VALUE_SIZE = 4 };

/* Reads a histogram of the keys, which has every check that a grouping needs. */
static samefold_status read_histogram(sf_problem *problem, const samefold_array *keys,
                                      const samefold_grouping *grouping, uint32_t flags)
{
    const samefold_array *output =
        SAMEFOLD_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(grouping->bin_count));
    return sf_problem_read(
        problem,
        SAMEFOLD_PROBLEM(.kind = SAMEFOLD_KEYS, .order = grouping->order, .flags = flags,
                         .keys = keys,
                         SAMEFOLD_RESULTS(SAMEFOLD_RESULT(.op = SAMEFOLD_COUNT, .output = output,
                                                          .axes = SAMEFOLD_ALL_AXES))));
}

/* Allocates the grouping's buffer, and makes it the problem's output. */
static samefold_status allocate(samefold_grouping *grouping, sf_problem *problem)
{
    const samefold_context *context = grouping->context;
    const int64_t count = sf_element_count(problem->shape, problem->rank, SAMEFOLD_ALL_AXES);
    grouping->type =
        count <= INT32_MAX && !context->overrides.wide_indices ? SAMEFOLD_I32 : SAMEFOLD_I64;
    grouping->routed = count > context->capabilities.cache_size / USUAL_VALUE_SIZE;
    problem->flags |= SF_MAKES_GROUPING | (grouping->routed ? SF_ROUTED : 0);

    sf_operand *output = &problem->operands[problem->results[0].output];
    const int64_t length = sf_grouping_start(grouping->routed ? SF_GROUPING_LISTS : SF_FIRST_LEG,
                                             grouping->bin_count, count);
    SF_TRY(sf_array_read(
        SAMEFOLD_ARRAY(.type = grouping->type, .memory = SAMEFOLD_DEVICE, SAMEFOLD_SHAPE(length)),
        "the grouping", &output->layout, &output->place, NULL));
    SF_TRY(samefold_allocate(grouping->context, (uint64_t)output->layout.end, &grouping->buffer));
    output->place.data = grouping->buffer;
    return SAMEFOLD_OK;
}

/* The plan is not cached, since its scratch is large and would seldom be used again. */
static samefold_status fill(samefold_grouping *grouping, const samefold_array *keys, uint32_t flags,
                            void *stream)
{
    sf_problem problem;
    SF_TRY(read_histogram(&problem, keys, grouping, flags));
    SF_TRY(allocate(grouping, &problem));
    samefold_plan *plan = NULL;
    SF_TRY(sf_plan_create(grouping->context, &problem, 0, &plan));
    samefold_status status = samefold_plan_run(plan, SAMEFOLD_RUN(.stream = stream));
    status = status == SAMEFOLD_OK ? samefold_plan_wait(plan, stream)
                                   : sf_settle(grouping->context, stream, status);
    samefold_plan_destroy(plan);
    return status;
}

samefold_status samefold_grouping_create(samefold_context *context, const samefold_array *keys,
                                         int64_t bin_count, samefold_order order, uint32_t flags,
                                         void *stream, samefold_grouping **grouping)
{
    if (!grouping)
        return SF_REFUSE("grouping is NULL");
    *grouping = NULL;
    if (!context)
        return SF_REFUSE("context is NULL");
    if (flags & ~(uint32_t)SAMEFOLD_DROP_BAD_KEYS)
        return SF_REFUSE("flags 0x%" PRIx32 " has a bit other than SAMEFOLD_DROP_BAD_KEYS", flags);
    if (bin_count < 0)
        return SF_REFUSE("bin_count is negative: %" PRId64, bin_count);
    samefold_grouping wanted = {.context = context, .bin_count = bin_count, .order = order};
    sf_place place;
    SF_TRY(sf_array_read(keys, "the keys", &wanted.keys, &place, NULL));
    if (wanted.keys.rank == 0)
        return SF_REFUSE("the keys have rank 0, but must have at least one axis");

    samefold_grouping *made = malloc(sizeof *made);
    if (!made)
        return SF_OUT_OF_HOST_MEMORY();
    *made = wanted;
    const samefold_status status = fill(made, keys, flags, stream);
    if (status == SAMEFOLD_OK)
        *grouping = made;
    else
        samefold_grouping_destroy(made);
    return status;
}

void samefold_grouping_destroy(samefold_grouping *grouping)
{
    if (grouping)
        samefold_free(grouping->context, grouping->buffer);
    free(grouping);
}
