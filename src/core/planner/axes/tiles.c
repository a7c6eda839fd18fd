#include "core/planner/axes/tiles.h"

#include <inttypes.h>

#include "core/planner/axes/tiling.h"
#include "core/problem/types.h"

enum {
    NODE_BYTES = 64, /* Registers for a lane's nodes. */
    /* A patch's leaves are unrolled, and beyond this many bytes of them compiling takes minutes. */
    LEAF_BYTES = 2048,
    /* With fewer patches to an output than this, most warps meet an output's last. */
    RAGGED_PATCHES = 64,
    /* From this height, it pays to tell the whole runs of a cut patch from the one that is not. */
    TALL_PATCH = 32,
    /* Writes that are one part in this many of the reads disturb them when they leave the cache. */
    NOTICEABLE_WRITES = 128,
    HINTS_ARCHITECTURE = 80
};

int64_t sf_total_reach(const sf_stage *stage, bool down)
{
    const sf_problem *problem = stage->job->problem;
    int64_t total = 0;
    for (int i = 0; i < problem->array_count; i++) {
        const int64_t size = sf_type(problem->operands[i].layout.type)->size;
        const int64_t step =
            sf_abs(down ? sf_step_down(stage->geometry, i) : sf_step_across(stage->geometry, i));
        /* Elements that are not loaded as spans fill a register each. */
        if (sf_is_streamed(problem, &problem->operands[i]) && step != 0)
            total += step == 1 || step * size <= SF_VECTOR_SIZE / 2 ? step * size : sf_max(size, 4);
    }
    return sf_max(total, sf_lead_reach(stage, 1));
}

int64_t sf_node_registers(const sf_stage *stage)
{
    return sf_round_up(stage->job->folds.state_size, 4);
}

bool sf_has_large_state(const sf_stage *stage)
{
    return stage->job->folds.state_size >= SF_LARGE_STATE;
}

bool sf_has_bulky_state(const sf_stage *stage)
{
    const sf_folds *folds = &stage->job->folds;
    const bool dwarfs = !folds->exact && folds->state_size > 8 * sf_lead_reach(stage, 1);
    return folds->state_size >= 2 * SF_LARGE_STATE || (dwarfs && sf_has_large_state(stage));
}

int64_t sf_widest_patch(const sf_stage *stage)
{
    return sf_max(NODE_BYTES / sf_node_registers(stage), 1);
}

/* Applies the overrides, and the limits that the kernel and the order put on any patch. */
static sf_patch settle_patch(const sf_stage *stage, sf_patch patch)
{
    const sf_job *job = stage->job;
    if (!stage->first)
        return patch;
    const int64_t room = job->device->local_memory_size / 2 / job->folds.state_size;
    patch.width = sf_clamp(sf_override(job->overrides->width, patch.width), 1,
                           sf_min(room, SF_MAX_PATCH / 2));
    patch.height =
        sf_min(sf_override(job->overrides->height, patch.height),
               sf_stays_inside(job->problem) ? SF_MAX_PATCH / patch.width : SF_MAX_PATCH);
    patch.height = sf_min(patch.height, sf_floor_power_of_two(LEAF_BYTES / job->folds.state_size));
    if (patch.height < stage->geometry->reduced.count && !job->folds.exact)
        patch.height = sf_floor_power_of_two(patch.height);
    return patch;
}

/* Left alone, the compiler saves registers by not having a whole patch's loads in flight. This says
 * how many lanes a multiprocessor need hold, and so how many registers each may use; or gives 0
 * where the elements are so narrow that more warps are worth more. */
static int64_t resident_lanes(const sf_stage *stage, sf_patch patch, bool lanes_run_down)
{
    const int state_size = stage->job->folds.state_size;
    if (!stage->first)
        return 0;
    if (lanes_run_down && sf_lead_reach(stage, 1) < 8)
        return 0;
    if (lanes_run_down)
        return state_size > SF_HUGE_STATE ? 512 : state_size == SF_HUGE_STATE ? 768 : 1024;
    return patch.width >= SF_VECTOR_SIZE ? 0 : state_size >= 2 * SF_LARGE_STATE ? 512 : 768;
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
static int64_t add_tile(sf_draft *draft, const sf_stage *stage, sf_patch patch, int64_t *packs)
{
    const int64_t pack_count = sf_pack_count(stage->geometry, patch);
    int64_t tiles = sf_divide_up(pack_count, *packs);
    sf_define(draft, "SF_BANDED", stage->band != 0);
    if (stage->band != 0) {
        const int64_t band_count = stage->geometry->kept.count / stage->band;
        const int64_t band = pack_count / band_count;
        /* No taller than wide, where the tile is too small for both. */
        const int64_t square = INT64_C(1) << (sf_floor_log2(*packs * patch.width) / 2);
        const int64_t tall = sf_min(sf_min(sf_neighbouring_bands(stage), square), *packs);
        const int64_t tiles_per_band = sf_divide_up(band, *packs / tall);
        const int64_t run = sf_divide_up(band, tiles_per_band);
        const int64_t bands = sf_min(tiles_per_band == 1 ? *packs / run : tall, band_count);
        sf_argument(draft, "packs_per_band", band);
        sf_divisor_argument(draft, "tiles_per_band", tiles_per_band);
        sf_divisor_argument(draft, "bands_per_tile", bands);
        sf_divisor_argument(draft, "run", run);
        *packs = bands * run;
        tiles = sf_divide_up(band_count, bands) * tiles_per_band;
    }
    sf_divisor_argument(draft, "packs_per_tile", *packs);
    sf_divisor_argument(draft, "tiles_across", tiles);
    sf_include(draft, "parts/patches/tile.cl");
    return tiles;
}

static int streamed_count(const sf_problem *problem)
{
    int count = 0;
    for (int i = 0; i < problem->array_count; i++)
        count += sf_is_streamed(problem, &problem->operands[i]);
    return count;
}

/* For a single input that the cache cannot hold. Evicting it first lets results and roots stay
 * there, but costs a second read of the lines that a tile shares with its neighbours. Widening each
 * read fetches those lines for the neighbours too. */
static void advise_cache(sf_draft *draft, const sf_stage *stage, int64_t chunks,
                         bool lanes_run_down)
{
    const sf_job *job = stage->job;
    const sf_geometry *geometry = stage->geometry;
    const uint64_t cache = (uint64_t)job->device->cache_size;
    uint64_t read, written;
    sf_problem_traffic(job->problem, &read, &written);
    if (job->device->ptx_architecture < HINTS_ARCHITECTURE || streamed_count(job->problem) != 1 ||
        read <= cache)
        return;
    if (chunks > 1)
        written += (uint64_t)(geometry->kept.count * chunks * job->folds.state_size);
    const int64_t row = sf_lead_reach(stage, sf_step_down(geometry, geometry->lead));
    const bool shares_no_lines = !lanes_run_down && row % SF_GPU_CACHE_LINE == 0;
    if (written <= cache && (shares_no_lines || written >= read / NOTICEABLE_WRITES))
        sf_define(draft, "SF_EVICTS_READS", 1);
    else if (!lanes_run_down)
        sf_define(draft, "SF_WIDENS_READS", 1);
}

samefold_status sf_plan_tiles(sf_stage *stage, sf_patch patch, bool lanes_run_down)
{
    const sf_geometry *geometry = stage->geometry;
    patch = settle_patch(stage, patch);
    sf_tiling tile = sf_choose_tiling(stage, patch, lanes_run_down);
    const int64_t length = tile.slots * tile.steps;
    const int64_t chunks = sf_divide_up(sf_patch_count(geometry, patch), length);
    const int64_t line =
        patch.restarts ? geometry->reduced.axes[0].extent : geometry->reduced.count;
    const bool tailored = stage->first && sf_deserves_own_kernel(stage);
    const bool one_slot = tailored && tile.slots == 1;

    sf_draft draft;
    sf_draft_begin(&draft, stage->job, stage->schedule, tile.group_size);
    const int64_t resident = resident_lanes(stage, patch, lanes_run_down);
    if (resident != 0)
        sf_define(&draft, "SF_RESIDENT_GROUPS", sf_max(resident / sf_max(tile.group_size, 128), 1));
    sf_define(&draft, "SF_RADIX", sf_has_large_state(stage) ? 4 : 8);
    sf_define(&draft, "SF_DEPTH", tile.depth);
    sf_define(&draft, "SF_ALONE", tile.alone);
    sf_define(&draft, "SF_ROUNDS", tile.rounds);
    sf_define(&draft, "SF_TEAM_SIZE", tile.team);
    sf_define(&draft, "SF_LANES_RUN_DOWN", lanes_run_down);
    sf_define(&draft, "SF_INTERLEAVES", tile.depth > 0 && stage->job->folds.commute);
    sf_define(&draft, "SF_ONE_SLOT", one_slot);
    sf_define(&draft, "SF_RAGGED", tailored && lanes_run_down ? raggedness(patch, line) : 0);
    sf_argument(&draft, "steps", tile.steps);
    sf_divisor_argument(&draft, "slots_per_pack", tile.slots);

    sf_add_leaves(&draft, stage, SF_NO_CONSTANT_STEPS);
    sf_add_windows(&draft, patch, tailored && line == patch.height);
    if (stage->first) {
        advise_cache(&draft, stage, chunks, lanes_run_down);
        sf_add_patches(&draft, patch);
    } else {
        if (stage->reads_padded)
            sf_define(&draft, "SF_PADDED_ROOTS", 1);
        sf_include(&draft, "parts/patches/roots_patch.cl");
    }
    sf_include(&draft, "parts/patches/patch_fold.cl");
    sf_add_nodes(&draft, tile.group_size * tile.rounds * patch.width / tile.team, SF_BANKS);
    const int64_t tiles_across = add_tile(&draft, stage, patch, &tile.packs);
    /* Where a warp writes to neighbouring bands, each lane may as well emit its whole pack. */
    const bool bursts =
        one_slot && stage->band != 0 && sf_neighbouring_bands(stage) >= SF_WARP_SIZE;
    sf_define(&draft, "SF_BURST", bursts ? patch.width : 1);
    const int64_t launched = sf_add_chunks(&draft, stage, chunks, length * patch.height);
    sf_text_format(&draft.pass.summary,
                   "tile of %" PRId64 " outputs by %" PRId64 " positions, patch of %" PRId64
                   " by %" PRId64 ", %" PRId64 " in a row",
                   tile.packs * patch.width, length * patch.height, patch.width, patch.height,
                   tile.steps);
    return sf_draft_finish(&draft, "schedules/tiles.cl", tiles_across * launched);
}
