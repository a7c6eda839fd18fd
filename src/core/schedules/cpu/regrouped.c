/* For problems whose lines are too short to fill a vector. A pass that only leaves roots is not
 * bound by the outputs' layout, so it can have longer lines. Other schedules then plan both it and
 * the pass that takes its roots to the outputs. */

#include "core/planner/access.h"
#include "core/schedules/common/traits.h"

enum {
    SHORT_LINE_BYTES = 128,
    /* A root is slow to finish, so it must stand for this many of the bytes that are read. */
    BYTES_PER_ROOT = 128
};

/* Whether the order is free, and a short line of positions is followed in memory by the next
 * output's. Each of its positions can then be folded as an output of its own. */
static bool can_split_lines(const sf_job *job)
{
    const sf_geometry *geometry = job->geometry;
    const int64_t across = sf_abs(sf_stride_across(geometry, geometry->lead));
    return job->folds->commute && geometry->reduced.rank > 1 &&
           across == geometry->reduced.axes[0].extent * sf_stride_down(geometry, geometry->lead);
}

static bool can_serve(const sf_job *job)
{
    return job->folds->count > 0 && !sf_stays_inside(job->problem) && !sf_is_ranged(job->problem);
}

static bool suits(const sf_job *job)
{
    const sf_geometry *geometry = job->geometry;
    const bool splits = can_split_lines(job);
    const int64_t line = (splits ? &geometry->reduced : &geometry->kept)->axes[0].extent;
    if (!sf_deserves_own_kernel(job) || line * sf_lead_reach(job, 1) >= SHORT_LINE_BYTES)
        return false;

    const sf_geometry forwards = sf_orient_outputs(geometry, 1);
    const sf_geometry regrouped = sf_regroup(&forwards, job->problem, splits);
    uint64_t read, written;
    sf_problem_traffic(job->problem, &read, &written);
    return !sf_runs_down(&regrouped) && regrouped.kept.axes[0].extent > line &&
           (uint64_t)regrouped.kept.count <= read / BYTES_PER_ROOT;
}

static samefold_status plan(const sf_job *job)
{
    const sf_geometry forwards = sf_orient_outputs(job->geometry, 1);
    const sf_geometry regrouped = sf_regroup(&forwards, job->problem, can_split_lines(job));
    sf_job renumbered = *job;
    renumbered.geometry = &forwards;
    return sf_plan_regrouped(&renumbered, &regrouped);
}

const sf_schedule sf_cpu_regrouped = {
    .name = "cpu_regrouped",
    .kinds = SF_FOLD_JOB,
    .style = SF_CPU_STYLE,
    .can_serve = can_serve,
    .suits = suits,
    .plan = plan,
};
