#include "core/schedules/gpu/limits.h"

enum { NODE_BYTES = 64 /* Registers for a lane's nodes. */ };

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

int64_t sf_widest_patch(const sf_job *job)
{
    return sf_max(NODE_BYTES / sf_node_registers(job), 1);
}

bool sf_takes_whole_lines(const sf_job *job)
{
    const int64_t line = job->geometry->reduced.axes[0].extent;
    return line <= SF_MAX_PATCH && (job->folds->exact || line == sf_floor_power_of_two(line));
}

int64_t sf_fill_width(const sf_job *job, int64_t column_bytes)
{
    const int64_t wanted = sf_min(SF_PATCH_BYTES / column_bytes, sf_widest_patch(job));
    return sf_floor_power_of_two(sf_min(wanted, job->geometry->kept.axes[0].extent));
}
