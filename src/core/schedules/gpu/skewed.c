/* Plans kernels/schedules/skewed.cl. */

#include <inttypes.h>

#include "core/planner/patches.h"
#include "core/schedules/common/bands.h"
#include "core/schedules/common/trees.h"

enum {
    GROUP_SIZE = 128,
    /* Shorter rows are served well enough by the rows schedule, whose warps span several. */
    SHORTEST_ROW = 16,
    SHORTEST_ROW_BYTES = 64, /* The roots of less would be nearly as large as the input. */
    /* Unless rows are a multiple of this, a warp's lanes are at as many different columns. */
    HEIGHT = 8,
    MOST_DEPTH = 4,
    /* A lane idles for up to one chunk in each stretch, unless every row starts a chunk. */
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

static bool can_serve(const sf_job *job)
{
    return !sf_is_ranged(job->problem);
}

/* The outputs that share their sectors, and so go to neighbouring lanes. */
static int64_t outputs_abreast(const sf_job *job)
{
    const sf_geometry *geometry = job->geometry;
    const int64_t across = sf_lead_reach(job, sf_stride_across(geometry, geometry->lead));
    return across < SF_GPU_SECTOR ? geometry->kept.axes[0].extent : 1;
}

/* Whether only an outer reduced axis runs through memory, or that and too few outputs to fill half
 * a sector. */
static bool suits(const sf_job *job)
{
    const sf_geometry *geometry = job->geometry;
    const int lead = geometry->lead, closest = closest_axis(geometry);
    const sf_axis *beside = &geometry->reduced.axes[closest];
    const int64_t reach = sf_lead_reach(job, beside->strides[lead]);
    const int64_t size = sf_lead_reach(job, 1), abreast = outputs_abreast(job);
    return closest != 0 && beside->strides[lead] != 0 && reach < SF_GPU_SECTOR &&
           row_length(geometry) >= sf_max(SHORTEST_ROW, SHORTEST_ROW_BYTES / size) &&
           sf_row_bytes(job) >= 2 * reach && (abreast == 1 || 2 * abreast * size < SF_GPU_SECTOR) &&
           sf_deserves_own_kernel(job);
}

static samefold_status plan(const sf_job *given)
{
    sf_geometry arranged;
    const sf_job banded = sf_with_bands(given, &arranged), *job = &banded;
    const sf_geometry *geometry = job->geometry;
    const int64_t length = row_length(geometry), rows = geometry->reduced.count / length;
    const sf_patch patch = {.width = 1, .height = HEIGHT};
    const int64_t depth = sf_clamp(sf_floor_log2(length / HEIGHT) - 1, 1, MOST_DEPTH);
    const int64_t chunk = HEIGHT << depth;
    const int64_t stretches =
        length % chunk == 0 ? length / chunk : sf_max(length / (CHUNKS_PER_STRETCH * chunk), 1);
    const int64_t stretch = sf_divide_up(length, stretches);
    const int64_t group_size = sf_group_size(job, GROUP_SIZE);

    sf_draft draft;
    sf_draft_begin(&draft, job, group_size);
    SF_SET(&draft, SF_DEPTH, depth);
    SF_SET(&draft, SF_RAGGED, 0);
    SF_PASS(&draft, abreast, outputs_abreast(job));
    SF_PASS(&draft, row_count, rows);
    SF_PASS(&draft, row_length, length);
    SF_PASS(&draft, stretch_count, sf_divide_up(length, stretch));
    SF_PASS(&draft, stretch_length, stretch);
    sf_add_leaves(&draft);
    sf_add_windows(&draft, patch, geometry->reduced.count % HEIGHT == 0);
    sf_add_patches(&draft, patch);
    const sf_chunks chunks =
        sf_add_chunks(&draft, sf_divide_up(geometry->reduced.count, chunk), chunk);
    sf_text_format(&draft.pass.summary,
                   "tile of %" PRId64 " rows by %" PRId64 " positions, in chunks of %" PRId64,
                   sf_divide_up(group_size, outputs_abreast(job)), stretch, chunk);
    const int64_t lanes = geometry->kept.count * rows * sf_divide_up(length, stretch);
    return sf_finish_chunks(&draft, &chunks, SF_FILE_SCHEDULES_SKEWED,
                            sf_divide_up(lanes, group_size));
}

const sf_schedule sf_skewed = {
    .name = "skewed",
    .kinds = SF_FOLD_JOB,
    .style = SF_GPU_STYLE,
    .can_serve = can_serve,
    .suits = suits,
    .plan = plan,
};
