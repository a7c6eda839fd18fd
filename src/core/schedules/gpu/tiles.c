#include "core/schedules/gpu/tiles.h"

#include <inttypes.h>

#include "core/planner/patches.h"
#include "core/schedules/common/bands.h"
#include "core/schedules/common/trees.h"
#include "core/schedules/gpu/tiling.h"
#include "core/schedules/gpu/winners.h"

enum {
    /* A patch's leaves are unrolled, and beyond this many bytes of them compiling takes minutes. */
    LEAF_BYTES = 2048,
    /* With fewer patches to an output than this, most warps meet an output's last. */
    RAGGED_PATCHES = 64,
    /* From this height, it pays to tell the whole runs of a cut patch from the one that is not. */
    TALL_PATCH = 32,
    /* Writes that are one part in this many of the reads disturb them when they leave the cache. */
    NOTICEABLE_WRITES = 128,
    HINTS_ARCHITECTURE = 80,
    /* A multiprocessor has 65,536 registers. This many lanes leave each 64, 80 and 128 of them. */
    MANY_LANES = 1024,
    SOME_LANES = 768,
    FEW_LANES = 512,
    /* Smaller groups count as this size, since a multiprocessor also limits its groups. */
    SMALLEST_RESIDENT_GROUP = 64,
    /* The nodes that a lane joins between barriers, and fewer where they are large. */
    RADIX = 8,
    LARGE_STATE_RADIX = 4
};

/* Applies the overrides, and the limits that the kernel and the order put on any patch. */
static sf_patch settle_patch(const sf_job *job, sf_patch patch)
{
    if (!sf_reads_inputs(job))
        return patch;
    const int64_t room = job->device->local_memory_size / 2 / job->folds->state_size;
    patch.width = sf_clamp(sf_override(job->overrides->width, patch.width), 1,
                           sf_min(room, SF_MAX_PATCH / 2));
    patch.height =
        sf_min(sf_override(job->overrides->height, patch.height),
               sf_stays_inside(job->problem) ? SF_MAX_PATCH / patch.width : SF_MAX_PATCH);
    patch.height = sf_min(patch.height, sf_floor_power_of_two(LEAF_BYTES / job->folds->state_size));
    if (patch.height < job->geometry->reduced.count && !job->folds->exact)
        patch.height = sf_floor_power_of_two(patch.height);
    return patch;
}

/* Left alone, the compiler saves registers by not having a whole patch's loads in flight. This says
 * how many lanes a multiprocessor need hold, and so how many registers each may use; or gives 0
 * where the elements are so narrow that more warps are worth more. */
static int64_t resident_lanes(const sf_job *job, sf_patch patch, bool lanes_run_down)
{
    const int state_size = job->folds->state_size;
    if (!sf_reads_inputs(job))
        return 0;
    if (lanes_run_down && sf_lead_reach(job, 1) < (int64_t)sizeof(double))
        return 0;
    if (lanes_run_down)
        return state_size > SF_HUGE_STATE    ? FEW_LANES
               : state_size == SF_HUGE_STATE ? SOME_LANES
                                             : MANY_LANES;
    if (patch.width >= SF_VECTOR_SIZE)
        return 0;
    return state_size >= 2 * SF_LARGE_STATE && !job->folds->exact ? FEW_LANES : SOME_LANES;
}

/* See kernels/parts/patches/patch_fold.cl. Unless lines are long, most warps meet the end of one.
 */
static int raggedness(sf_patch patch, int64_t line)
{
    const bool tall = patch.height >= TALL_PATCH;
    if (line % patch.height == 0 || line / patch.height >= (tall ? 4 : 1) * RAGGED_PATCHES)
        return 0;
    return tall ? 2 : 1;
}

/* Adds parts/patches/tile.cl, perhaps with a little fewer packs. Returns the number of tiles
 * across. */
static int64_t add_tile(sf_draft *draft, const sf_job *job, sf_patch patch, int64_t *packs)
{
    const int64_t pack_count = sf_pack_count(job->geometry, patch);
    int64_t tiles = sf_divide_up(pack_count, *packs);
    SF_SET(draft, SF_BANDED, job->geometry->band != 0);
    if (job->geometry->band != 0) {
        const int64_t band_count = job->geometry->kept.count / job->geometry->band;
        const int64_t band = pack_count / band_count;
        /* No taller than wide, where the tile is too small for both. */
        const int64_t square = INT64_C(1) << (sf_floor_log2(*packs * patch.width) / 2);
        const int64_t tall = sf_min(sf_min(sf_neighbouring_bands(job), square), *packs);
        const int64_t tiles_per_band = sf_divide_up(band, *packs / tall);
        const int64_t run = sf_divide_up(band, tiles_per_band);
        const int64_t bands = sf_min(tiles_per_band == 1 ? *packs / run : tall, band_count);
        SF_PASS(draft, packs_per_band, band);
        SF_PASS(draft, tiles_per_band, tiles_per_band);
        SF_PASS(draft, bands_per_tile, bands);
        SF_PASS(draft, run, run);
        *packs = bands * run;
        tiles = sf_divide_up(band_count, bands) * tiles_per_band;
    }
    SF_PASS(draft, packs_per_tile, *packs);
    SF_PASS(draft, tiles_across, tiles);
    return tiles;
}

/* For a single input that the cache cannot hold. Evicting it first lets results and roots stay
 * there, but costs a second read of the cache lines that a tile shares with its neighbours.
 * Widening each read fetches those lines for the neighbours too. */
static void advise_cache(sf_draft *draft, const sf_job *job, int64_t chunks, bool lanes_run_down)
{
    const sf_geometry *geometry = job->geometry;
    const uint64_t cache = (uint64_t)job->device->cache_size;
    uint64_t read, written;
    sf_problem_traffic(job->problem, &read, &written);
    if (job->device->ptx_architecture < HINTS_ARCHITECTURE ||
        sf_per_element_count(job->problem) != 1 || read <= cache)
        return;
    if (chunks > 1)
        written += (uint64_t)(geometry->kept.count * chunks * job->folds->state_size);
    const int64_t row = sf_row_bytes(job);
    const bool shares_no_cache_lines = !lanes_run_down && row % SF_GPU_CACHE_LINE == 0;
    if (written <= cache && (shares_no_cache_lines || written >= read / NOTICEABLE_WRITES))
        SF_SET(draft, SF_EVICTS_READS, 1);
    else if (!lanes_run_down)
        SF_SET(draft, SF_WIDENS_READS, 1);
}

static samefold_status plan(const sf_job *job, sf_patch patch, bool lanes_run_down)
{
    const sf_geometry *geometry = job->geometry;
    patch = settle_patch(job, patch);
    sf_tiling tile = sf_choose_tiling(job, patch, lanes_run_down);
    const int64_t length = tile.slots * tile.steps;
    const int64_t chunks = sf_divide_up(sf_patch_count(geometry, patch), length);
    const int64_t line =
        patch.restarts ? geometry->reduced.axes[0].extent : geometry->reduced.count;
    const bool tailored = sf_reads_inputs(job) && sf_deserves_own_kernel(job);
    const bool one_slot = tailored && tile.slots == 1;
    /* Passing through local memory makes neighbouring lanes write neighbouring outputs. Packs of
     * one do so anyway, and for two large nodes it costs more than it saves. */
    const bool lanes_emit =
        one_slot && geometry->band == 0 && patch.width <= (sf_has_large_state(job) ? 2 : 1);

    sf_draft draft;
    sf_draft_begin(&draft, job, tile.group_size);
    const int64_t resident = resident_lanes(job, patch, lanes_run_down);
    if (resident != 0)
        SF_SET(&draft, SF_RESIDENT_GROUPS,
               sf_max(resident / sf_max(tile.group_size, SMALLEST_RESIDENT_GROUP), 1));
    SF_SET(&draft, SF_RADIX, sf_has_large_state(job) ? LARGE_STATE_RADIX : RADIX);
    SF_SET(&draft, SF_DEPTH, tile.depth);
    SF_SET(&draft, SF_ALONE, tile.alone);
    SF_SET(&draft, SF_ROUNDS, tile.rounds);
    SF_SET(&draft, SF_TEAM_SIZE, tile.team);
    SF_SET(&draft, SF_LANES_RUN_DOWN, lanes_run_down);
    SF_SET(&draft, SF_INTERLEAVES, tile.depth > 0 && job->folds->commute);
    SF_SET(&draft, SF_ONE_SLOT, one_slot);
    SF_SET(&draft, SF_LANES_EMIT, lanes_emit);
    SF_SET(&draft, SF_RAGGED, tailored && lanes_run_down ? raggedness(patch, line) : 0);
    SF_PASS(&draft, steps, tile.steps);
    SF_PASS(&draft, slots_per_pack, tile.slots);

    sf_add_leaves(&draft);
    const bool whole_height = tailored && line % patch.height == 0;
    sf_add_windows(&draft, patch, whole_height);
    if (sf_reads_inputs(job)) {
        advise_cache(&draft, job, chunks, lanes_run_down);
        sf_add_patches(&draft, patch);
        sf_add_winners(&draft, patch, whole_height);
    }
    const int64_t nodes = tile.group_size * tile.rounds * patch.width / tile.team;
    sf_add_nodes(&draft, lanes_emit ? 1 : nodes, SF_BANKS);
    const int64_t tiles_across = add_tile(&draft, job, patch, &tile.packs);
    /* Where a warp writes to neighbouring bands, each lane may as well emit its whole pack. */
    const bool bursts =
        one_slot && job->geometry->band != 0 && sf_neighbouring_bands(job) >= SF_WARP_SIZE;
    SF_SET(&draft, SF_BURST, bursts ? patch.width : 1);
    const sf_chunks launched = sf_add_chunks(&draft, chunks, length * patch.height);
    sf_text_format(&draft.pass.summary,
                   "tile of %" PRId64 " outputs by %" PRId64 " positions, patch of %" PRId64
                   " by %" PRId64 ", %" PRId64 " in a row",
                   tile.packs * patch.width, length * patch.height, patch.width, patch.height,
                   tile.steps);
    return sf_finish_chunks(&draft, &launched, SF_FILE_SCHEDULES_TILES,
                            tiles_across * launched.count);
}

samefold_status sf_plan_tiles(const sf_job *job, sf_patch patch, bool lanes_run_down)
{
    sf_geometry arranged;
    const sf_job banded = sf_with_bands(job, &arranged);
    return plan(&banded, patch, lanes_run_down);
}
