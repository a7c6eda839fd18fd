#include "core/schedules/cpu/choice.h"

#include "core/problem/types.h"

enum {
    /* Fewer outputs in a line than this do not fill a vector. */
    NARROW_LINE = 8,
    /* Shorter lines of positions are spliced only to avoid gathers, and fewer positions never. */
    SHORTEST_SPLICED_LINE = 4,
    FEWEST_SPLICED = 64,
    /* Whole lines share a vector if they are no longer than this, and so many follow each other. */
    MOST_CHANNELS = 40,
    MOST_CHANNEL_BYTES = 80,
    FEWEST_CHANNEL_ROWS = 1024,
    /* Larger nodes for a pack leave the registers, and then vectors gain little. */
    LARGEST_PACK_BYTES = 256
};

bool sf_cpu_goes_down(const sf_job *job)
{
    const sf_geometry *geometry = job->geometry;
    const int64_t down = geometry->reduced.axes[0].extent, across = geometry->kept.axes[0].extent;
    if (!sf_runs_down(geometry))
        return false;
    if (across < NARROW_LINE)
        return down >= across;
    return geometry->reduced.rank > 1 ? down >= NARROW_LINE : down > SF_LONGEST_PATTERN;
}

bool sf_cpu_splices_lines(const sf_job *job)
{
    const sf_geometry *geometry = job->geometry;
    const sf_axes *positions = &geometry->reduced;
    const bool gathers = sf_abs(sf_stride_across(geometry, geometry->lead)) > SF_LONGEST_PATTERN;
    return sf_runs_down(geometry) && positions->rank > 1 && positions->count >= FEWEST_SPLICED &&
           (positions->axes[0].extent >= SHORTEST_SPLICED_LINE || gathers);
}

int64_t sf_cpu_channels(const sf_job *job)
{
    const sf_geometry *geometry = job->geometry;
    const int64_t line = geometry->kept.axes[0].extent;
    const bool interleaved =
        !sf_runs_down(geometry) && line <= SF_LONGEST_PATTERN &&
        sf_abs(sf_stride_down(geometry, geometry->lead)) <= SF_LONGEST_PATTERN &&
        geometry->reduced.count > SF_LONGEST_PATTERN;
    return interleaved && line * job->folds->state_size <= LARGEST_PACK_BYTES ? line : 1;
}

bool sf_cpu_can_mix_channels(const sf_job *job, int64_t width)
{
    const sf_problem *problem = job->problem;
    bool continues = problem->index_axes == 0;
    for (int i = 0; i < problem->array_count; i++)
        if (sf_is_per_element(problem, &problem->operands[i]))
            continues &=
                sf_stride_down(job->geometry, i) == width * sf_stride_across(job->geometry, i);
    return job->folds->commute && (width == 1 || continues);
}

bool sf_cpu_has_many_channels(const sf_job *job)
{
    const sf_geometry *geometry = job->geometry;
    const int64_t line = geometry->kept.axes[0].extent;
    return line > SF_LONGEST_PATTERN && line <= MOST_CHANNELS &&
           sf_row_bytes(job) <= MOST_CHANNEL_BYTES &&
           line * job->folds->state_size <= LARGEST_PACK_BYTES &&
           geometry->reduced.axes[0].extent >= FEWEST_CHANNEL_ROWS && sf_deserves_own_kernel(job) &&
           !sf_runs_down(geometry) && sf_cpu_can_mix_channels(job, line);
}

bool sf_is_laborious(const sf_folds *folds)
{
    for (const sf_fold *fold = folds->folds; fold < folds->folds + folds->count; fold++)
        if (sf_is_floating(fold->value_type) && fold->state_size > sf_type(fold->value_type)->size)
            return true;
    return false;
}

bool sf_allows_strands(const sf_job *job)
{
    return job->folds->state_size <= LARGEST_PACK_BYTES;
}

bool sf_deserves_strands(const sf_job *job)
{
    return sf_deserves_own_kernel(job) && sf_allows_strands(job);
}
