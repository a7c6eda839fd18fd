/* Chooses how to reduce by key. */

#include "core/planner/groups/groups.h"
#include "core/problem/grouping.h"
#include "core/problem/types.h"

/* The sort's scratch stays within this many times the input, wherever positions alone can. */
enum { SCRATCH_RATIO = 3 };

enum { ATOMICS = SF_STYLE_COUNT, SCHEDULE_COUNT };
static const char *const schedules[SCHEDULE_COUNT] = {"sort", "cpu_sort", "general", "atomics"};

/* Whether keys can travel beside positions within the limit on scratch. */
static bool has_room_for_keys(const sf_grouper *grouper, const sf_sort *sort)
{
    const sf_problem *problem = grouper->job->problem;
    int64_t input_size = 0;
    for (int i = 0; i < problem->array_count; i++)
        if (sf_is_streamed(problem, &problem->operands[i]))
            input_size += sf_type(problem->operands[i].layout.type)->size;
    return 2 * (sort->key_size + sf_type(grouper->position_type)->size) <
           SCRATCH_RATIO * input_size;
}

static samefold_status sort_and_fold(const sf_grouper *grouper)
{
    sf_job *job = grouper->job;
    const int position_size = sf_type(grouper->position_type)->size;
    sf_sort sort = sf_sort_by_bin(job->problem);
    sort.carries_values = grouper->style != SF_GENERAL_STYLE && sf_can_carry_values(job);
    sort.stores_keys &= sort.carries_values || has_room_for_keys(grouper, &sort);
    SF_TRY(sf_reserve_keys(job, &sort));
    SF_TRY(sort.carries_values ? sf_reserve_values(job, &sort.sorted.payloads)
                               : sf_reserve_scratch(job, job->geometry.reduced.count, position_size,
                                                    &sort.sorted.payloads));
    SF_TRY(sf_reserve_scratch(job, job->problem->bin_count + 1, position_size, &sort.offsets));
    SF_TRY(sf_plan_sort(grouper, &sort));

    sf_grouper sorted = *grouper;
    sorted.stand_ins[sorted.stand_in_count++] =
        (sf_stand_in){sf_grouping_operand(job->problem), sort.offsets};
    const sf_segments segments = {.offset_type = grouper->position_type,
                                  .offset_step = 1,
                                  .gathers = !sort.carries_values,
                                  .positions = sort.sorted.payloads - sort.offsets};
    return sort.carries_values ? sf_fold_values(&sorted, &segments, sort.sorted.payloads)
                               : sf_plan_segments(&sorted, &segments);
}

static samefold_status plan(sf_job *job)
{
    const sf_problem *problem = job->problem;
    sf_grouper grouper = sf_grouper_make(job, schedules);
    if (problem->flags & SF_MAKES_GROUPING) {
        grouper.position_type = problem->operands[problem->results[0].output].layout.type;
        return sf_plan_grouping(&grouper);
    }
    const sf_operand *grouping = &problem->operands[sf_grouping_operand(problem)];
    if (grouping->role == SF_GROUPING) {
        grouper.position_type = grouping->layout.type;
        return sf_plan_with_grouping(&grouper);
    }
    if (sf_is_forced(job, grouper.schedule) || !sf_allows_atomics(job))
        return sort_and_fold(&grouper);
    grouper.schedule = schedules[ATOMICS];
    return sf_plan_atomics(&grouper);
}

static const char *schedule_name(int position)
{
    return position >= 0 && position < SCHEDULE_COUNT ? schedules[position] : NULL;
}

const sf_planner sf_key_planner = {plan, schedule_name};
