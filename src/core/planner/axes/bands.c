/* Folds whose output is, in effect, a transpose of their input. */

#include "core/planner/axes/stage.h"
#include "core/problem/types.h"

enum {
    /* An output that is written on its own costs about as much as reading this many bytes. */
    SCATTERED_WRITE_BYTES = 64,
    /* It is worth saving from one part in this many of the whole. */
    NOTICEABLE_SHARE = 16
};

static int first_folded_output(const sf_problem *problem)
{
    int number = 0;
    while (!sf_is_folded(&problem->results[number]))
        number++;
    return problem->results[number].output;
}

int64_t sf_arrange_bands(sf_job *job)
{
    const sf_stage stage = {.job = job, .geometry = &job->geometry};
    const int output = first_folded_output(job->problem);
    sf_axes *kept = &job->geometry.kept;
    const int outside = sf_closest_axis(kept, 0, output);
    if (outside == 0 || !sf_deserves_own_kernel(&stage) ||
        job->geometry.reduced.count >
            SCATTERED_WRITE_BYTES * NOTICEABLE_SHARE / sf_lead_reach(&stage, 1))
        return 0;

    for (int axis = outside; axis < kept->rank; axis++) {
        const int closest = sf_closest_axis(kept, axis, output);
        const sf_axis displaced = kept->axes[axis];
        kept->axes[axis] = kept->axes[closest];
        kept->axes[closest] = displaced;
    }
    return sf_inner_count(kept, outside);
}

int64_t sf_neighbouring_bands(const sf_stage *stage)
{
    const sf_problem *problem = stage->job->problem;
    const sf_axes *kept = &stage->geometry->kept;
    const int output = first_folded_output(problem);
    int axis = sf_closest_axis(kept, 0, output);
    const int64_t step = sf_abs(kept->axes[axis].steps[output]);
    int64_t run = 1;
    for (; axis < kept->rank && sf_abs(kept->axes[axis].steps[output]) == run * step; axis++)
        run *= kept->axes[axis].extent;
    return sf_min(run, SF_GPU_CACHE_LINE / sf_type(problem->operands[output].layout.type)->size);
}
