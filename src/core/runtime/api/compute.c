/* The one-call functions. */
#include "core/runtime/api/compute.h"

#include "core/base/log.h"
#include "core/reader/reader.h"
#include "core/runtime/enqueue/backlogs.h"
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

/* The caches hold device memory that the caller has no other way to free. Returns `status`. */
static samefold_status relieve_memory(const samefold_context *context, samefold_status status)
{
    if (status == SAMEFOLD_ERROR_MEMORY) {
        sf_plan_cache_clear(context->plans);
        sf_backlogs_free_scratch(context->backlogs);
    }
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
    return relieve_memory(context, streams ? compute_in_slabs(context, problem, places, stream)
                                           : compute_whole(context, problem, places, stream));
}

samefold_status samefold_compute(samefold_context *context, const samefold_problem *problem,
                                 void *stream)
{
    sf_problem checked;
    SF_TRY(sf_problem_read_for(context, &checked, problem));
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

samefold_status samefold_enqueue(samefold_context *context, const samefold_problem *problem,
                                 void *stream)
{
    sf_problem checked;
    SF_TRY(sf_problem_read_for(context, &checked, problem));
    sf_place places[SF_MAX_OPERANDS];
    sf_problem_places(&checked, places);
    for (int i = 0; i < checked.array_count; i++) {
        const sf_operand *operand = &checked.operands[i];
        if (sf_is_on_host(operand, &places[i]))
            return SF_REFUSE("%s is in host memory, but samefold_enqueue() takes only device "
                             "arrays; upload it, or call samefold_compute()",
                             sf_operand_label(operand->role, operand->number).text);
    }
    SF_TRY(sf_check_places(&checked, places, context->description.flat_addresses));
    return relieve_memory(context,
                          sf_backlogs_enqueue(context->backlogs, &checked, places, stream));
}

samefold_status samefold_wait(samefold_context *context, void *stream)
{
    SF_TRY(sf_context_check(context));
    return sf_backlogs_wait(context->backlogs, stream);
}
