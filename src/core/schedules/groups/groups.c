#include "core/schedules/groups/groups.h"

#include "core/problem/types.h"

enum { TASK_GROUP_SIZE = 128 };

samefold_type sf_position_type(const sf_job *job)
{
    const sf_problem *problem = job->problem;
    for (int i = 0; i < problem->array_count; i++) {
        const sf_role role = problem->operands[i].role;
        if (role == SF_POSITIONS || role == SF_GROUPING ||
            (role == SF_OUTPUT && problem->makes_grouping))
            return problem->operands[i].layout.type;
    }
    return job->folds->ordinal_size == 4 ? SAMEFOLD_I32 : SAMEFOLD_I64;
}

void sf_begin_with_lists(sf_draft *draft, const sf_job *job, int64_t group_size)
{
    sf_draft_begin(draft, job, group_size);
    SF_SET(draft, SF_POSITION_BITS, INT64_C(8) * sf_type(sf_position_type(job))->size);
}

void sf_begin_tasks(sf_draft *draft, const sf_job *job)
{
    const int64_t limit = sf_min(TASK_GROUP_SIZE, job->device->max_group_size);
    sf_begin_with_lists(draft, job, sf_floor_power_of_two(limit));
}

samefold_status sf_finish_tasks(sf_draft *draft, sf_file main, int64_t task_count)
{
    return sf_draft_finish(draft, main, sf_divide_up(task_count, draft->pass.group_size));
}

void sf_add_keys(sf_draft *draft)
{
    const sf_problem *problem = draft->job->problem;
    const int keys = sf_find_operand(problem, SF_KEYS);
    SF_SET(draft, SF_KEYS, keys);
    SF_SET(draft, SF_KEY_TYPE, problem->operands[keys].layout.type);
    SF_PASS(draft, drops_bad_keys, (problem->flags & SAMEFOLD_DROP_BAD_KEYS) != 0);
    sf_add_track(draft, keys);
}
