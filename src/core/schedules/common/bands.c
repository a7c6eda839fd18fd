#include "core/schedules/common/bands.h"

enum {
    /* An output that is written on its own costs about as much as reading this many bytes. */
    SCATTERED_WRITE_BYTES = 64,
    /* It is worth saving from one part in this many of the whole. */
    NOTICEABLE_SHARE = 16
};

static int first_folded_output(const sf_problem *problem)
{
    int number = 0;
    while (!sf_is_folded(&problem->results[number]) || (problem->nest.inner.results >> number & 1))
        number++;
    return problem->results[number].output;
}

/* The array that bands are for: a folded output, or in a map the first that lies across the lead.
 * It is -1 if there is none. */
static int banded_array(const sf_job *job)
{
    const sf_problem *problem = job->problem;
    if (job->folds->count > 0)
        return first_folded_output(problem);
    const sf_axes *kept = &job->geometry->kept;
    for (int i = 0; i < problem->array_count; i++) {
        const int closest = sf_closest_axis(kept, 0, i);
        if (sf_is_per_element(problem, &problem->operands[i]) && closest != 0 &&
            kept->axes[closest].strides[i] != 0)
            return i;
    }
    return -1;
}

sf_job sf_with_bands(const sf_job *job, sf_geometry *arranged)
{
    if (!sf_reads_inputs(job) || job->original || sf_is_ranged(job->problem))
        return *job;
    const int array = banded_array(job);
    const int outside = array < 0 ? 0 : sf_closest_axis(&job->geometry->kept, 0, array);
    if (outside == 0 || !sf_deserves_own_kernel(job) ||
        job->geometry->reduced.count >
            SCATTERED_WRITE_BYTES * NOTICEABLE_SHARE / sf_lead_reach(job, 1))
        return *job;

    *arranged = *job->geometry;
    sf_axes *kept = &arranged->kept;
    for (int axis = outside; axis < kept->rank; axis++) {
        const int closest = sf_closest_axis(kept, axis, array);
        const sf_axis displaced = kept->axes[axis];
        kept->axes[axis] = kept->axes[closest];
        kept->axes[closest] = displaced;
    }
    arranged->band = sf_inner_count(kept, outside);
    sf_job banded = *job;
    banded.geometry = arranged;
    return banded;
}

int64_t sf_neighbouring_bands(const sf_job *job)
{
    const sf_axes *kept = &job->geometry->kept;
    const int array = banded_array(job);
    int axis = sf_closest_axis(kept, 0, array);
    const int64_t stride = sf_abs(kept->axes[axis].strides[array]);
    int64_t run = 1;
    for (; axis < kept->rank && sf_abs(kept->axes[axis].strides[array]) == run * stride; axis++)
        run *= kept->axes[axis].extent;
    return sf_min(run, SF_GPU_CACHE_LINE / sf_element_size(job, array));
}
