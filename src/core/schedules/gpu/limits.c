#include "core/schedules/gpu/limits.h"

enum {
    NODE_BYTES = 64, /* Registers for a lane's nodes. */
    /* A patch has so few elements of more bytes than this that they are quicker read singly. Twice
     * as many will do where the taller patch also saves passing large nodes between lanes. */
    WIDEST_STITCHED = 2
};

bool sf_has_large_state(const sf_job *job)
{
    return job->folds->state_size >= SF_LARGE_STATE;
}

bool sf_has_bulky_state(const sf_job *job)
{
    const sf_folds *folds = job->folds;
    const bool dwarfs = !folds->exact && folds->state_size > 8 * sf_lead_reach(job, 1);
    return folds->state_size >= 2 * SF_LARGE_STATE || (dwarfs && sf_has_large_state(job));
}

bool sf_has_dear_joins(const sf_job *job)
{
    const int64_t element = sf_max(sf_lead_reach(job, 1), sizeof(int32_t));
    return !job->folds->exact && (job->folds->state_size > element || sf_has_large_state(job));
}

int64_t sf_widest_patch(const sf_job *job)
{
    return sf_max(NODE_BYTES / sf_node_registers(job), 1);
}

bool sf_takes_whole_lines(const sf_job *job)
{
    const int64_t line = job->geometry->reduced.axes[0].extent;
    return line <= SF_MAX_PATCH && (job->folds->exact || line == sf_floor_power_of_two(line));
}

bool sf_can_stitch(const sf_job *job)
{
    const int64_t reach = sf_total_reach(job, true);
    const int64_t widest = sf_has_large_state(job) ? 2 * WIDEST_STITCHED : WIDEST_STITCHED;
    return reach <= widest && sf_row_bytes(job) <= widest &&
           job->geometry->reduced.axes[0].extent * reach >= SF_PATCH_BYTES / 2 &&
           !job->folds->exact && !sf_stays_inside(job->problem);
}

bool sf_stitches_across(const sf_job *job)
{
    const int64_t row = sf_row_bytes(job);
    return sf_can_stitch(job) && row <= WIDEST_STITCHED && !sf_takes_whole_lines(job) &&
           job->geometry->reduced.axes[0].extent * row > SF_SHORT_LINE_BYTES;
}

sf_patch sf_stitched_patch(const sf_job *job)
{
    const int64_t height =
        sf_min(job->geometry->reduced.axes[0].extent, SF_PATCH_BYTES / sf_total_reach(job, true));
    return (sf_patch){.width = 1, .height = sf_floor_power_of_two(height), .stitches = true};
}

int64_t sf_fill_width(const sf_job *job, int64_t column_bytes)
{
    const int64_t wanted = sf_min(SF_PATCH_BYTES / column_bytes, sf_widest_patch(job));
    const int64_t line = job->geometry->kept.axes[0].extent;
    return line <= wanted ? sf_max(line, 1) : sf_floor_power_of_two(wanted);
}
