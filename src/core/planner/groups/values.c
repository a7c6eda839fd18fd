/* Where it is all that the folds need, the first input is itself rearranged, and then read in
 * order. */

#include "core/planner/groups/groups.h"
#include "core/problem/operators.h"
#include "core/problem/types.h"

/* A larger element costs more to move in every pass than to gather once. */
enum { LARGEST_CARRIED = 8 };

bool sf_can_carry_values(const sf_job *job)
{
    const sf_problem *problem = job->problem;
    for (int i = 0; i < job->folds.count; i++) {
        const samefold_op op = job->folds.folds[i].op;
        if (op == SAMEFOLD_NO_OP || sf_operator(op)->family == SF_POSITION)
            return false;
    }
    const sf_operand *first = &problem->operands[0], *second = &problem->operands[1];
    return first->role == SF_INPUT && second->role != SF_INPUT && second->role != SF_MASK &&
           sf_type(first->layout.type)->size <= LARGEST_CARRIED && job->geometry.kept.count == 1 &&
           problem->index_axes == 0;
}

samefold_status sf_reserve_values(sf_job *job, int64_t *offset)
{
    return sf_reserve_scratch(job, job->geometry.reduced.count,
                              sf_type(job->problem->operands[0].layout.type)->size, offset);
}

samefold_status sf_fold_values(const sf_grouper *grouper, const sf_segments *segments,
                               int64_t values)
{
    const int64_t count = grouper->job->geometry.reduced.count;
    sf_problem problem = *grouper->job->problem;
    sf_operand *input = &problem.operands[0];
    input->layout.begin = 0;
    input->layout.end = count * sf_type(input->layout.type)->size;
    input->place = (sf_place){0};

    sf_job job = *grouper->job;
    job.problem = &problem;
    for (int i = 0; i < job.folds.count; i++)
        job.folds.folds[i].result =
            problem.results + (job.folds.folds[i].result - grouper->job->problem->results);
    sf_axes_reset(&job.geometry.reduced, count);
    job.geometry.reduced.axes[0].steps[0] = 1;
    job.geometry.lead = 0;

    sf_grouper dense = *grouper;
    dense.job = &job;
    dense.stand_ins[dense.stand_in_count++] = (sf_stand_in){0, values};
    return sf_plan_segments(&dense, segments);
}
