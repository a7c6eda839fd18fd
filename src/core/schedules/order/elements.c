/* Gives a kernel the keys of the elements, and the means to store what it picks. */

#include <string.h>

#include "core/problem/types.h"
#include "core/schedules/order/order.h"
#include "core/schedules/pairs/pairs.h"

/* Saving less than this is not worth more passes. */
enum { LEAST_SCRATCH_LIMIT = 64 << 10 };

bool sf_has_one_ranking(const sf_job *job)
{
    const sf_problem *problem = job->problem;
    const uint32_t ranking = sf_one_ranking(problem, sf_ranked_results(problem));
    for (int i = 0; i < problem->result_count; i++)
        if (problem->operands[problem->results[i].output].role == SF_OUTPUT && !(ranking >> i & 1))
            return false;
    return true;
}

static int first_result(const sf_job *job)
{
    return __builtin_ctz(sf_ranked_results(job->problem));
}

const sf_result *sf_ranking(const sf_job *job)
{
    return &job->problem->results[first_result(job)];
}

int64_t sf_list_count(const sf_job *job)
{
    return job->geometry->kept.count * sf_results_per_output(job->problem);
}

static samefold_type value_type(const sf_job *job)
{
    return job->folds->folds[job->folds->of_result[first_result(job)]].value_type;
}

int sf_key_size(const sf_job *job)
{
    return (int)sf_max(sf_type(value_type(job))->size, sizeof(uint32_t));
}

int sf_entry_size(const sf_job *job)
{
    return 2 * sf_key_size(job);
}

int64_t sf_scratch_limit(const sf_job *job)
{
    const sf_problem *problem = job->problem;
    int64_t size = 1;
    for (int i = 0; i < problem->array_count; i++)
        if (problem->operands[i].role == SF_INPUT)
            size = sf_max(size, sf_type(problem->operands[i].layout.type)->size);
    const int64_t elements = job->geometry->kept.count * job->geometry->reduced.count;
    return sf_max(2 * size * sf_min(elements, INT64_MAX / (2 * size)), LEAST_SCRATCH_LIMIT);
}

sf_picks sf_picks_from(const sf_job *job, int64_t first, int64_t most)
{
    const sf_result *ranking = sf_ranking(job);
    const int64_t left = ranking->pick_count - first;
    return (sf_picks){.first = first, .count = ranking->quantiles ? sf_min(left, most) : left};
}

void sf_begin_ranking(sf_draft *draft, const sf_job *job, int64_t group_size)
{
    const samefold_type type = value_type(job);
    sf_draft_begin(draft, job, group_size);
    draft->constants = (sf_constant_strides){.down = 1, .across = 1};
    sf_add_geometry(draft);
    sf_add_folds(draft);
    SF_SET(draft, SF_FOLD, job->folds->of_result[first_result(job)]);
    SF_SET(draft, SF_VALUE, type);
    SF_SET(draft, SF_KEY_BITS, INT64_C(8) * sf_type(type)->size);
    SF_SET(draft, SF_HAS_NANS, sf_is_floating(type));
    SF_SET(draft, SF_DESCENDS, sf_ranking(job)->op == SAMEFOLD_TOP);
}

void sf_add_ranked_elements(sf_draft *draft)
{
    sf_add_elements(draft);
    if (draft->job->problem->nest.length > 0)
        sf_add_pair_inputs(draft);
}

void sf_add_ranks(sf_draft *draft, sf_picks picks)
{
    const sf_result *ranking = sf_ranking(draft->job);
    /* Only two lengths of the list, so that few counts need a kernel of their own. */
    const int length = !ranking->quantiles ? 0 : picks.count == 1 ? 1 : SF_MOST_PICKS;
    SF_SET(draft, SF_QUANTILES, length);
    if (length == 0)
        return;
    int64_t bits[SF_MOST_PICKS] = {0};
    memcpy(bits, ranking->quantiles + picks.first, (size_t)picks.count * sizeof(double));
    SF_PASS_LIST(draft, quantiles, bits, length);
    SF_PASS(draft, method, ranking->method);
}

void sf_add_brackets(sf_draft *draft, sf_picks picks)
{
    sf_add_ranks(draft, picks);
    SF_SET(draft, SF_KEEPS_BEST, sf_keeps_best(sf_ranking(draft->job)) && !picks.cuts);
    SF_SET(draft, SF_CUTS, picks.cuts);
    SF_PASS(draft, best_count, picks.first + picks.count);
}

void sf_add_picks(sf_draft *draft)
{
    const sf_problem *problem = draft->job->problem;
    const uint32_t ranked = sf_ranked_results(problem);
    sf_add_results(draft);
    SF_SET(draft, SF_TWIN_FOLD, draft->job->folds->of_result[sf_floor_log2(ranked)]);
    for (uint32_t left = ranked; left != 0; left &= left - 1) {
        const int output = problem->results[__builtin_ctz(left)].output;
        SF_PASS_FOR(draft, output, pick_stride, problem->operands[output].pick_stride);
    }
}

void sf_add_quantile_picks(sf_draft *draft, sf_picks picks)
{
    sf_add_picks(draft);
    SF_PASS(draft, first_pick, picks.first);
    SF_PASS(draft, pick_count, picks.count);
}
