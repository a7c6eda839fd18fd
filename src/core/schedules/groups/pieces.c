#include "core/schedules/groups/pieces.h"

#include <inttypes.h>

#include "core/schedules/common/traits.h"

enum {
    MERGED = 64, /* Two levels of sf_fold_eight(). */
    /* Most roots need no merging, and a lane takes longer to find that out than to merge one. So
     * beyond this many lanes for each multiprocessor, each takes several outputs. */
    MERGING_LANES = 4096,
    MOST_MERGED_OUTPUTS = 16
};

bool sf_can_guess(const sf_problem *problem)
{
    for (int i = 0; i < problem->array_count; i++) {
        const sf_operand *array = &problem->operands[i];
        if (array->role == SF_TABLE && array->layout.begin == array->layout.end)
            return false;
    }
    return sf_find_operand(problem, SF_TABLE) >= 0;
}

int64_t sf_tiles_abreast(const sf_segment_tiles *tiles)
{
    return sf_divide_up(tiles->job->geometry->kept.count, tiles->width);
}

static void add_roots(sf_draft *draft, const sf_segment_tiles *tiles)
{
    sf_add_units(draft, tiles);
    sf_add_geometry(draft);
    sf_add_folds(draft);
    sf_add_results(draft);
    SF_PASS(draft, roots, tiles->roots);
}

void sf_add_segments(sf_draft *draft, const sf_segment_tiles *tiles, int64_t across)
{
    add_roots(draft, tiles);
    sf_add_elements(draft);
    sf_add_items(draft);
    SF_PASS(draft, tiles_across, across);
    sf_text_format(&draft->pass.summary,
                   "%s tiles of %" PRId64 " outputs by %" PRId64 " runs of %" PRId64,
                   sf_gathers(tiles->job) ? "gathers and folds" : "folds", tiles->width,
                   tiles->units, tiles->height);
}

static samefold_status plan_merge(const sf_segment_tiles *tiles, int64_t stride)
{
    const sf_job *job = tiles->job;
    const int64_t outputs = job->geometry->kept.count, roots = 2 * tiles->count;
    const int64_t each = sf_clamp(roots * outputs / (job->device->compute_units * MERGING_LANES), 1,
                                  MOST_MERGED_OUTPUTS);
    const int64_t lanes =
        sf_min(sf_round_up(sf_divide_up(outputs, each), SF_LANES_ACROSS), outputs);
    sf_draft draft;
    sf_begin_tasks(&draft, tiles->job);
    SF_SET(&draft, SF_MERGED, MERGED);
    add_roots(&draft, tiles);
    SF_PASS(&draft, stride, stride);
    SF_PASS(&draft, lanes_across, lanes);
    sf_text_format(&draft.pass.summary, "merges segments of up to %" PRId64 " pieces",
                   stride * MERGED);
    return sf_finish_tasks(&draft, SF_FILE_GROUPS_SEGMENTS_MERGE, roots * lanes);
}

samefold_status sf_plan_tiled(sf_segment_tiles tiles,
                              samefold_status (*plan_pieces)(const sf_segment_tiles *tiles))
{
    const sf_job *job = tiles.job;
    SF_TRY(sf_plan_borders(&tiles));
    SF_TRY(plan_pieces(&tiles));
    const int64_t most_pieces =
        sf_divide_up(job->geometry->reduced.count, tiles.units * tiles.height);
    for (int64_t stride = 1; stride < most_pieces; stride *= MERGED)
        SF_TRY(plan_merge(&tiles, stride));
    return SAMEFOLD_OK;
}
