/* Plans tiles.cl and serial.cl of kernels/groups/segments/; units.cl there explains the tiling. */

#include "core/planner/patches.h"
#include "core/schedules/common/traits.h"
#include "core/schedules/groups/pieces.h"

enum {
    GROUP_SIZE = 256,
    /* Local memory for one group, so that eight fit in a multiprocessor. */
    LOCAL_BYTES = 26 << 10,
    SPARE_BYTES = 64, /* For what tiles.cl keeps there beside its nodes. */
    MOST_TILE_NODES = 2048,
    /* Elements that are read singly need the first-level cache, which local memory takes from. */
    MOST_SINGLE_NODES = 1024,
    /* What all the resident groups gather must stay in the last-level cache, with room to spare. */
    MOST_GATHERED_UNITS = 512,
    /* With more groups than this, a lane lacks the registers to have all its gathers in flight. */
    GATHERING_GROUPS = 6,
    SMALL_STATE = 4, /* Larger ones need more registers than that leaves. */
    /* The same for look-ups in tables. Unless it is given a limit, the compiler saves registers by
     * making them wait for each other. */
    GUESSING_GROUPS = 4,
    GUESSING_STATE = 8,
    /* Tiles give a lane more than one run only once there are this many to a multiprocessor. */
    TILES_PER_MULTIPROCESSOR = 16,
    /* A tile is narrower than a warp where pieces would be so short that roots crowd the scratch.
     */
    FEWEST_TILE_UNITS = 16,
    /* The elements in a run that is read singly: one sf_fold_eight(). */
    SINGLE_HEIGHT = 8,
    /* A CPU's run down a single output: two levels of sf_fold_eight(). */
    CPU_HEIGHT = 64,
    /* The nodes of a CPU's pack stay in the first-level cache. */
    CPU_PACK_BYTES = 1024,
    /* Units of work for one work-item: enough to hide its dispatch, and few enough to share evenly.
     */
    CPU_DEPTH = 10,
    GENERAL_DEPTH = 8
};

static bool reads_patches(const sf_segment_tiles *tiles)
{
    return tiles->job->style == SF_GPU_STYLE && !sf_gathers(tiles->job);
}

/* The nodes in a GPU's tile. Each needs an offset, a twin for the pieces that run on, and half a
 * byte of the chart. */
static int64_t tile_nodes(const sf_segment_tiles *tiles)
{
    const sf_job *job = tiles->job;
    const bool spans = reads_patches(tiles) && sf_runs_down(job->geometry);
    const int64_t row_bytes = 2 * sf_spread(SF_BANK_COUNT) * job->folds->state_size +
                              (int64_t)SF_BANK_COUNT * job->index_size + SF_BANK_COUNT / 2;
    const int64_t bytes = sf_min(LOCAL_BYTES, job->device->local_memory_size - SPARE_BYTES);
    return sf_floor_power_of_two(
        sf_min(bytes * SF_BANK_COUNT / row_bytes, spans ? MOST_TILE_NODES : MOST_SINGLE_NODES));
}

/* As much as a lane can load at once, unless that is more than the average segment holds. */
static int64_t patch_height(const sf_job *job)
{
    const int64_t average = job->geometry->reduced.count / job->problem->bin_count;
    const int64_t wanted = sf_min(SF_PATCH_BYTES / sf_total_reach(job, true), average);
    return sf_floor_power_of_two(
        sf_min(sf_override(job->overrides->height, sf_max(wanted, SINGLE_HEIGHT)), SF_MAX_PATCH));
}

static void tile_for_gpu(sf_segment_tiles *tiles)
{
    const sf_job *job = tiles->job;
    const int64_t outputs = job->geometry->kept.count, room = tile_nodes(tiles);
    tiles->height = reads_patches(tiles) ? patch_height(job) : SINGLE_HEIGHT;
    tiles->width = 1;
    if (!sf_runs_down(job->geometry))
        tiles->width = sf_clamp(SF_LANES_ACROSS, 1, sf_min(outputs, room / FEWEST_TILE_UNITS));
    const int64_t share =
        sf_unit_count(tiles) * outputs / (job->device->compute_units * TILES_PER_MULTIPROCESSOR);
    const int64_t wanted = sf_clamp(sf_max(share, GROUP_SIZE) / tiles->width, FEWEST_TILE_UNITS,
                                    sf_gathers(tiles->job) ? MOST_GATHERED_UNITS : room);
    tiles->units = sf_min(sf_override(job->overrides->steps, wanted), room / tiles->width);
}

static int serial_depth(const sf_segment_tiles *tiles)
{
    return tiles->job->style == SF_CPU_STYLE ? CPU_DEPTH : GENERAL_DEPTH;
}

static void tile_serially(sf_segment_tiles *tiles)
{
    const sf_job *job = tiles->job;
    const int64_t units = INT64_C(1) << serial_depth(tiles);
    tiles->units = sf_min(sf_override(job->overrides->steps, units), units);
    tiles->width = tiles->height = 1;
    if (tiles->job->style == SF_GENERAL_STYLE)
        return;
    if (!sf_runs_down(job->geometry))
        tiles->width = sf_max(CPU_PACK_BYTES / job->folds->state_size, 1);
    tiles->height = tiles->width > 1 ? SINGLE_HEIGHT : CPU_HEIGHT;
}

/* Adds runs.cl. `patch` is what a lane takes at once. */
static void add_runs(sf_draft *draft, const sf_segment_tiles *tiles, sf_patch patch)
{
    sf_add_windows(draft, patch, false);
    if (reads_patches(tiles)) {
        SF_SET(draft, SF_RAGGED, true);
        sf_add_patches(draft, patch);
    }
    SF_SET(draft, SF_PATCHES, reads_patches(tiles));
    SF_SET(draft, SF_GUESSES, reads_patches(tiles) && sf_can_guess(tiles->job->problem));
}

static int resident_groups(const sf_segment_tiles *tiles)
{
    const sf_job *job = tiles->job;
    if (sf_gathers(job))
        return job->folds->state_size <= SMALL_STATE ? GATHERING_GROUPS : 0;
    const bool fits = job->folds->state_size <= GUESSING_STATE && tiles->height == SINGLE_HEIGHT;
    return fits && sf_can_guess(job->problem) ? GUESSING_GROUPS : 0;
}

static samefold_status plan_gpu_pieces(const sf_segment_tiles *tiles)
{
    const sf_job *job = tiles->job;
    sf_draft draft;
    sf_begin_with_lists(&draft, tiles->job, sf_group_size(job, GROUP_SIZE));
    sf_add_segments(&draft, tiles, sf_tiles_abreast(tiles));
    add_runs(&draft, tiles, (sf_patch){.width = 1, .height = tiles->height, .floats = true});
    SF_SET(&draft, SF_RESIDENT_GROUPS, resident_groups(tiles));
    SF_SET(&draft, SF_TILE_NODES, tile_nodes(tiles));
    SF_SET(&draft, SF_ONE_OUTPUT, tiles->width == 1);
    SF_PASS(&draft, tile_width, tiles->width);
    return sf_draft_finish(&draft, SF_FILE_GROUPS_SEGMENTS_TILES,
                           tiles->count * sf_tiles_abreast(tiles));
}

static samefold_status plan_serial_pieces(const sf_segment_tiles *tiles)
{
    const sf_patch patch = {.width = tiles->width, .height = tiles->height};
    const int64_t packs = sf_pack_count(tiles->job->geometry, patch);
    sf_draft draft;
    if (tiles->job->style == SF_CPU_STYLE)
        sf_begin_with_lists(&draft, tiles->job, 1);
    else
        sf_begin_tasks(&draft, tiles->job);
    if (tiles->job->style == SF_CPU_STYLE && patch.width > 1)
        draft.constants.across = 1;
    sf_add_segments(&draft, tiles, packs);
    add_runs(&draft, tiles, patch);
    SF_SET(&draft, SF_DEPTH, serial_depth(tiles));
    return sf_finish_tasks(&draft, SF_FILE_GROUPS_SEGMENTS_SERIAL, tiles->count * packs);
}

static samefold_status plan(const sf_job *job)
{
    if (job->problem->bin_count == 0)
        return SAMEFOLD_OK;
    sf_segment_tiles tiles = {.job = job};
    if (job->style == SF_GPU_STYLE)
        tile_for_gpu(&tiles);
    else
        tile_serially(&tiles);
    return sf_plan_tiled(tiles, job->style == SF_GPU_STYLE ? plan_gpu_pieces : plan_serial_pieces);
}

const sf_schedule sf_segments = {
    .name = "segments",
    .kinds = SF_SEGMENTS_JOB,
    .style = SF_GPU_STYLE,
    .plan = plan,
};

const sf_schedule sf_cpu_segments = {
    .name = "cpu_segments",
    .kinds = SF_SEGMENTS_JOB,
    .style = SF_CPU_STYLE,
    .plan = plan,
};

const sf_schedule sf_general_segments = {
    .name = "general",
    .kinds = SF_SEGMENTS_JOB,
    .style = SF_GENERAL_STYLE,
    .plan = plan,
};
