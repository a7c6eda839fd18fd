/* The one-call functions that wait. */
#include "core/runtime/api/compute.h"

#include "core/base/log.h"
#include "core/problem/grouping.h"
#include "core/runtime/plan/cache.h"
#include "core/runtime/plan/data_errors.h"
#include "core/runtime/plan/plan.h"
#include "core/runtime/streaming/streaming.h"

static samefold_status find_plan(samefold_context *context, const sf_problem *problem,
                                 const sf_text *key, samefold_plan **plan)
{
    *plan = sf_plan_cache_take(context->plans, key);
    if (!*plan)
        return sf_plan_create(context, problem, 0, plan);
    sf_log("plan: found in the cache");
    return SAMEFOLD_OK;
}

static samefold_status compute_whole(samefold_context *context, const sf_problem *problem,
                                     sf_place *places, void *stream)
{
    sf_text key = {0};
    sf_problem_key(problem, &key);
    samefold_plan *plan = NULL;
    samefold_status status =
        key.failed ? SF_OUT_OF_HOST_MEMORY() : find_plan(context, problem, &key, &plan);
    if (status == SAMEFOLD_OK) {
        status = sf_plan_execute(plan, places, &plan->workspace, stream);
        status = status == SAMEFOLD_OK ? samefold_plan_wait(plan, stream)
                                       : sf_settle(context, stream, status);
    }

    /* After any other failure, the error record may not be clear. */
    if (status == SAMEFOLD_OK || status == SAMEFOLD_ERROR_DATA)
        sf_plan_cache_put(context->plans, &key, plan);
    else
        samefold_plan_destroy(plan);
    sf_text_free(&key);
    return status;
}

/* Each slab is planned as it comes, so the whole needs no plan. */
static samefold_status compute_in_slabs(const samefold_context *context, const sf_problem *problem,
                                        const sf_place *places, void *stream)
{
    void *errors = NULL;
    samefold_status status = sf_data_errors_create(context, &errors);
    if (status == SAMEFOLD_OK)
        status = sf_stream(context, problem, places, errors, SAMEFOLD_RUN(.stream = stream));
    if (status == SAMEFOLD_OK)
        status = sf_data_errors_collect(context, problem, errors, stream);
    if (errors)
        context->backend->release(context->device, errors);
    return status;
}

samefold_status sf_compute(samefold_context *context, const sf_problem *problem, void *stream)
{
    SF_TRY(sf_context_check(context));
    sf_place places[SF_MAX_OPERANDS];
    sf_problem_places(problem, places);
    SF_TRY(sf_check_places(problem, places, context->description.flat_addresses));
    bool streams;
    SF_TRY(sf_must_stream(context, problem, places, &streams));
    const samefold_status status = streams ? compute_in_slabs(context, problem, places, stream)
                                           : compute_whole(context, problem, places, stream);

    /* Idle plans hold device memory that the caller has no other way to free. */
    if (status == SAMEFOLD_ERROR_MEMORY)
        sf_plan_cache_clear(context->plans);
    return status;
}

samefold_status samefold_compute(samefold_context *context, const samefold_problem *problem,
                                 void *stream)
{
    SF_TRY(sf_context_check(context));
    sf_problem checked;
    SF_TRY(sf_problem_read(&checked, problem));
    SF_TRY(sf_check_grouping_context(&checked, context));
    return sf_compute(context, &checked, stream);
}

samefold_status samefold_reduce(samefold_context *context, samefold_op op,
                                const samefold_array *input, uint32_t axes,
                                const samefold_array *output)
{
    if (op == SAMEFOLD_NO_OP)
        return SF_REFUSE("op is SAMEFOLD_NO_OP; name an operator");
    const samefold_result *result = SAMEFOLD_RESULT(.op = op, .axes = axes, .output = output);
    return samefold_compute(
        context, SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(input), SAMEFOLD_RESULTS(result)), NULL);
}
