/* Plans kernels/schedules/cpu/short_rows.cl. */

#include "core/schedules/cpu/bundles.h"

/* cpu_columns is faster for shorter rows, whose loads a compiler can turn into shuffles. */
enum { SHORTEST_ROW = 5 };

static bool can_serve(const sf_job *job)
{
    return sf_allows_strands(job) && sf_has_one_patch(job) && !sf_stays_inside(job->problem) &&
           job->geometry->kept.axes[0].extent >= SF_BUNDLE_SIZE;
}

static bool suits(const sf_job *job)
{
    return sf_deserves_strands(job) && sf_runs_down(job->geometry) &&
           job->geometry->reduced.count >= SHORTEST_ROW;
}

static samefold_status plan(const sf_job *job)
{
    const sf_geometry *geometry = job->geometry;
    const int64_t length = geometry->reduced.count;
    const int64_t reach = sf_lead_reach(job, sf_stride_across(geometry, geometry->lead));
    const int64_t rows = sf_override(job->overrides->width, SF_CPU_TILE_ELEMENTS / length);
    sf_cpu_tile tile = {
        .patch = {.width = 1, .height = length},
        .whole_height = true,
        .packs = sf_round_up(rows, SF_BUNDLE_SIZE),
        .positions = length,
        .ahead =
            sf_round_up(sf_divide_up(SF_BYTES_AHEAD / SF_WRITING_READERS, reach), SF_BUNDLE_SIZE),
        .constants = {.down = SF_LONGEST_PATTERN, .across = length},
    };

    sf_draft draft;
    sf_begin_bundles(&draft, job, &tile, SF_BUNDLE_SIZE);
    SF_SET(&draft, SF_READERS, SF_WRITING_READERS);
    SF_SET(&draft, SF_ROWS_PER_PREFETCH,
           sf_floor_power_of_two(sf_clamp(SF_CACHE_LINE / reach, 1, SF_BUNDLE_SIZE)));
    return sf_finish_cpu_pass(&draft, &tile, SF_FILE_SCHEDULES_CPU_SHORT_ROWS);
}

const sf_schedule sf_cpu_short_rows = {
    .name = "cpu_short_rows",
    .kinds = SF_FOLD_JOB,
    .style = SF_CPU_STYLE,
    .can_serve = can_serve,
    .suits = suits,
    .plan = plan,
};
