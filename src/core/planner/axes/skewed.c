/* Plans kernels/schedules/skewed.cl. */

#include <inttypes.h>

#include "core/planner/axes/stage.h"

enum {
    GROUP_SIZE = 128,
    SECTOR = 32,
    /* Shorter rows are served well enough by the rows schedule, whose warps span several. */
    SHORTEST_ROW = 16,
    MOST_DEPTH = 4,
    /* A lane idles for up to one chunk in each stretch. */
    CHUNKS_PER_STRETCH = 4
};

/* The reduced axis along which the lead moves least. */
static int closest_axis(const sf_geometry *geometry)
{
    return sf_closest_axis(&geometry->reduced, 0, geometry->lead);
}

/* The positions inside that axis; all of them, if it is the innermost. */
static int64_t row_length(const sf_geometry *geometry)
{
    const int closest = closest_axis(geometry);
    return closest == 0 ? geometry->reduced.count : sf_inner_count(&geometry->reduced, closest);
}

bool sf_suits_skewed(const sf_stage *stage)
{
    const sf_geometry *geometry = stage->geometry;
    const int lead = geometry->lead, closest = closest_axis(geometry);
    const sf_axis *beside = &geometry->reduced.axes[closest];
    const int64_t reach = sf_lead_reach(stage, beside->steps[lead]);
    return closest != 0 && beside->steps[lead] != 0 && reach < SECTOR &&
           row_length(geometry) >= SHORTEST_ROW &&
           sf_lead_reach(stage, sf_step_down(geometry, lead)) >= 2 * reach &&
           (geometry->kept.count == 1 ||
            sf_lead_reach(stage, sf_step_across(geometry, lead)) >= SECTOR) &&
           sf_deserves_own_kernel(stage);
}

samefold_status sf_plan_skewed(sf_stage *stage)
{
    const sf_geometry *geometry = stage->geometry;
    const int64_t length = row_length(geometry), rows = geometry->reduced.count / length;
    const int64_t depth = sf_clamp(sf_floor_log2(length / 8) - 1, 1, MOST_DEPTH);
    const int64_t chunk = INT64_C(8) << depth;
    const int64_t stretches = sf_max(length / (CHUNKS_PER_STRETCH * chunk), 1);
    const int64_t stretch = sf_divide_up(length, stretches);
    const int64_t group_size = sf_group_size(stage->job, GROUP_SIZE);

    sf_draft draft;
    sf_draft_begin(&draft, stage->job, stage->schedule, group_size);
    sf_define(&draft, "SF_DEPTH", depth);
    sf_define(&draft, "SF_STAYS_INSIDE", sf_stays_inside(stage->job->problem));
    sf_argument(&draft, "row_count", rows);
    sf_argument(&draft, "row_length", length);
    sf_argument(&draft, "stretch_count", sf_divide_up(length, stretch));
    sf_argument(&draft, "stretch_length", stretch);
    sf_add_leaves(&draft, stage, SF_NO_CONSTANT_STEPS);
    sf_add_chunks(&draft, stage, sf_divide_up(geometry->reduced.count, chunk), chunk);
    sf_text_format(&draft.pass.summary,
                   "tile of %" PRId64 " rows by %" PRId64 " positions, in chunks of %" PRId64,
                   group_size, stretch, chunk);
    const int64_t lanes = geometry->kept.count * rows * sf_divide_up(length, stretch);
    return sf_draft_finish(&draft, "schedules/skewed.cl", sf_divide_up(lanes, group_size));
}
