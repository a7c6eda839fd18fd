/* Runs any chain, as a sub-problem for each stage. What a later stage uses of an earlier one goes
 * through that result's output, or else through the scratch. */

#include <inttypes.h>

#include "core/planner/subproblem.h"
#include "core/problem/chain.h"
#include "core/problem/types.h"

/* The chain's arrays, as its stages find them. */
typedef struct lowering {
    const sf_job *job;
    sf_operand arrays[SF_MAX_ARRAYS];
    sf_home homes[SF_MAX_ARRAYS];
} lowering;

/* Dense, with its axes in the order of the largest array's. */
static samefold_status store_temporary(lowering *self, const sf_result *result)
{
    const sf_problem *chain = self->job->problem;
    sf_operand *array = &self->arrays[result->output];
    sf_layout *layout = &array->layout;
    layout->rank = chain->rank;
    sf_spanned_shape(chain, sf_result_spans(result), layout->shape);

    int axes[SAMEFOLD_MAX_RANK];
    const int64_t *order = chain->operands[self->job->geometry->lead].strides;
    int64_t count = 1;
    for (int i = sf_order_axes(chain, SAMEFOLD_ALL_AXES, false, order, axes) - 1; i >= 0; i--) {
        const int64_t extent = layout->shape[axes[i]];
        array->strides[axes[i]] = layout->strides[axes[i]] = extent > 1 ? count : 0;
        count *= extent;
    }

    const int size = sf_type(layout->type)->size;
    sf_home *home = &self->homes[result->output];
    *home = (sf_home){.array = SF_IN_SCRATCH};
    if (sf_reserve_scratch(self->job, count, size, &home->offset) != SAMEFOLD_OK)
        return SF_FAIL(SAMEFOLD_ERROR_MEMORY,
                       "\"%s\" has to be stored, and takes %.0f bytes, so %s", array->name,
                       (double)count * size, samefold_error_message());
    layout->end = count * size;
    return SAMEFOLD_OK;
}

/* Gives the index that the array has in the sub-problem. */
static int add_array(const lowering *self, sf_subproblem *sub, int array, sf_role role)
{
    sf_operand *added = sf_subproblem_add(sub, &self->arrays[array], self->homes[array]);
    added->role = role;
    if (role == SF_OUTPUT)
        added->name = NULL;
    return sub->problem.array_count - 1;
}

static void add_operands(const lowering *self, sf_subproblem *sub, const sf_stage *stage)
{
    const sf_problem *chain = self->job->problem;
    const int mask = sf_find_operand(chain, SF_MASK);
    int renumbered[SF_MAX_ARRAYS];
    for (int i = 0; i < chain->array_count; i++)
        if ((stage->reads >> i & 1) && i != mask)
            renumbered[i] = add_array(self, sub, i, SF_INPUT);
    if (mask >= 0 && (stage->reads >> mask & 1))
        sf_subproblem_borrow(sub, SF_MASK);
    sf_subproblem_borrow(sub, SF_TABLE);

    sf_problem *problem = &sub->problem;
    for (int i = 0; i < chain->result_count; i++) {
        if (!(stage->results >> i & 1))
            continue;
        sf_result result = chain->results[i];
        const sf_role role = stage->inlined >> i & 1 ? SF_TEMPORARY : SF_OUTPUT;
        result.output = renumbered[result.output] = add_array(self, sub, result.output, role);
        if (result.value_operand >= 0)
            result.value_operand = renumbered[result.value_operand];
        problem->operands[result.output].number = problem->result_count;
        problem->results[problem->result_count++] = result;
    }
}

static samefold_status plan_stage(lowering *self, const sf_stage *stage)
{
    const sf_problem *chain = self->job->problem;
    for (int i = 0; i < chain->result_count; i++)
        if (((stage->results & ~stage->inlined) >> i & 1) &&
            chain->operands[chain->results[i].output].role == SF_TEMPORARY)
            SF_TRY(store_temporary(self, &chain->results[i]));

    sf_subproblem sub;
    sf_subproblem_begin(&sub, self->job, SAMEFOLD_REDUCE);
    sf_problem *problem = &sub.problem;
    sf_spanned_shape(chain, stage->spans, problem->shape);
    problem->axes = stage->axes;
    problem->index_axes = stage->index_axes;
    problem->where = stage->filtered ? chain->where : NULL;
    problem->body = stage->runs_body ? chain->body : NULL;
    problem->part = chain->part;
    static const int64_t row_major[SAMEFOLD_MAX_RANK];
    problem->ordering_strides =
        chain->operands[0].role == SF_INPUT ? chain->operands[0].strides : row_major;
    add_operands(self, &sub, stage);
    if (!sf_writes_anything(problem))
        return SAMEFOLD_OK;

    sf_recipe *recipe = self->job->recipe;
    SF_TRY(sf_plan_subproblem(&sub));
    sf_text *summary = &recipe->passes[recipe->pass_count - 1].summary;
    sf_text_add(summary, "; gives ");
    sf_name_results(summary, chain, stage->results);
    return summary->failed ? SF_OUT_OF_HOST_MEMORY() : SAMEFOLD_OK;
}

static samefold_status plan(const sf_job *job)
{
    lowering self = {.job = job};
    for (int i = 0; i < job->problem->array_count; i++) {
        self.arrays[i] = job->problem->operands[i];
        self.homes[i] = job->homes[i];
    }
    sf_stages stages;
    sf_stages_make(&stages, job->problem,
                   job->style == SF_GENERAL_STYLE ? SF_STEP_BY_STEP : SF_INLINING);
    for (int i = 0; i < stages.count; i++)
        SF_TRY(plan_stage(&self, &stages.list[i]));
    return SAMEFOLD_OK;
}

const sf_schedule sf_chain_stages = {
    .name = "stages",
    .kinds = SF_CHAIN_JOB,
    .style = SF_EITHER_STYLE,
    .plan = plan,
};

const sf_schedule sf_chain_general = {
    .name = "general",
    .kinds = SF_CHAIN_JOB,
    .style = SF_GENERAL_STYLE,
    .plan = plan,
};
