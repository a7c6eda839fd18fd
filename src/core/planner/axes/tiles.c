#include "core/planner/axes/tiles.h"

#include <inttypes.h>

#include "core/problem/types.h"

enum {
    GROUP_SIZE = 256,
    /* A later pass has few groups, and its time is that of one lane's work. */
    ROOTS_GROUP_SIZE = 1024,
    /* Lanes do more than one patch each only once there are this many groups for each
     * multiprocessor, so that the last wave of groups is a small part of the work. Tiles are better
     * few where arithmetic sets the pace, and where they run across and leave many roots each. */
    GROUPS_PER_UNIT_DOWN = 96,
    GROUPS_PER_UNIT_NARROW = 24,
    GROUPS_PER_UNIT_BUSY = 12,
    GROUPS_PER_UNIT_ACROSS = 12,
    /* Local memory for one group, so that eight fit in a multiprocessor beside a useful cache.
     * Large states need so many registers that only four fit anyway. */
    LOCAL_BYTES = 17 << 10,
    LARGE_STATE = 12,
    HUGE_STATE = 32, /* Beyond this, a few nodes fill 64 registers. */
    MOST_ROUNDS = 8,
    /* Registers for a lane's nodes and for its stack of them, in bytes. */
    NODE_BYTES = 64,
    STACK_BYTES = 96,
    MOST_DEPTH = 4,
    MOST_EXACT_STEPS = 64,
    /* A patch's leaves are unrolled, and beyond this many bytes of them compiling takes minutes. */
    LEAF_BYTES = 2048,
    /* Lanes across a tile, so that a warp reads one unbroken run. */
    LANES_ACROSS = 32,
    /* A second launch costs about as long as a lane takes over this many patches in turn. */
    PATCHES_PER_LAUNCH = 4,
    /* With fewer patches to an output than this, most warps meet an output's last. */
    RAGGED_PATCHES = 64,
    /* From this height, it pays to tell the whole runs of a cut patch from the one that is not. */
    TALL_PATCH = 32
};

typedef struct tiling {
    int64_t group_size;
    int64_t most_rounds; /* The slots for each lane that local memory has room for. */
    int64_t depth;       /* Levels in a lane's stack. */
    int64_t steps;       /* Patches in a slot. */
    int64_t slots;       /* For each pack. */
    int64_t packs;       /* In a tile. */
} tiling;

/* The work to be tiled. */
typedef struct work {
    int64_t packs, patches;
    int64_t share; /* Patches for each lane that still leave enough groups. */
} work;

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

/* A node's members fill a register each. */
static int64_t node_registers(const sf_stage *stage)
{
    return sf_round_up(stage->job->folds.state_size, 4);
}

bool sf_has_large_state(const sf_stage *stage)
{
    return stage->job->folds.state_size >= LARGE_STATE;
}

int64_t sf_widest_patch(const sf_stage *stage)
{
    return sf_max(NODE_BYTES / node_registers(stage), 1);
}

static bool fills_device(const sf_stage *stage, int64_t groups)
{
    return groups >= 4 * stage->job->device->compute_units;
}

/* Lanes take neighbouring patches, in as many rounds as the work allows. */
static void tile_down(const sf_stage *stage, work todo, tiling *tile)
{
    const sf_overrides *forced = stage->job->overrides;
    const int64_t rounds = sf_min(sf_override(forced->rounds, todo.share), tile->most_rounds);
    const int64_t room = tile->group_size * sf_floor_power_of_two(rounds);
    const int64_t slots = todo.patches;
    const bool one_chunk_pays =
        !forced->rounds && slots <= tile->group_size * tile->most_rounds &&
        (fills_device(stage, todo.packs) ||
         slots <= tile->group_size * (stage->first ? PATCHES_PER_LAUNCH / 2 : PATCHES_PER_LAUNCH));
    tile->slots = one_chunk_pays ? slots : sf_min(slots, room);
    tile->packs = sf_max(room / tile->slots, 1);
}

/* Lanes take neighbouring packs, and each folds many patches in a row. */
static void tile_across(const sf_stage *stage, work todo, int64_t most_steps, tiling *tile)
{
    const sf_overrides *forced = stage->job->overrides;
    const int64_t lanes = sf_min(sf_override(forced->lanes, LANES_ACROSS), todo.packs);
    int64_t most_slots = sf_max(tile->group_size / sf_ceil_power_of_two(lanes), 1);
    tile->steps = sf_min(sf_override(forced->steps, todo.share), most_steps);

    if (!forced->steps && todo.patches > tile->steps * most_slots) {
        /* Save the second pass, if longer slots or a narrower tile can at little cost. */
        const int64_t short_steps = sf_min(PATCHES_PER_LAUNCH, most_steps);
        if (todo.patches <= most_steps * most_slots && fills_device(stage, todo.packs / lanes)) {
            tile->steps = sf_divide_up(todo.patches, most_slots);
        } else if (todo.patches <= short_steps * tile->group_size &&
                   !fills_device(stage, todo.packs * todo.patches / tile->group_size)) {
            most_slots = tile->group_size;
            tile->steps = sf_divide_up(todo.patches, most_slots);
        }
    }
    tile->steps = sf_ceil_power_of_two(sf_min(tile->steps, todo.patches));
    tile->slots = sf_min(sf_divide_up(todo.patches, tile->steps), most_slots);
    /* Further rounds help where slots are short, or the tile must be both wide and tall. */
    const int64_t rounds =
        sf_override(forced->rounds, stage->band || tile->steps == 1 ? todo.share / tile->steps : 1);
    tile->packs = tile->group_size * sf_clamp(rounds, 1, tile->most_rounds) / tile->slots;
}

/* The most slots whose nodes fit in `bytes` of local memory, which leaves every 33rd empty. */
static int64_t slots_within(const sf_stage *stage, sf_patch patch, int64_t bytes)
{
    const int64_t room = sf_min(bytes, stage->job->device->local_memory_size);
    return sf_floor_power_of_two(room * 32 / 33 / (patch.width * stage->job->folds.state_size));
}

static int64_t groups_per_unit(const sf_stage *stage, bool lanes_run_down)
{
    const sf_folds *folds = &stage->job->folds;
    const bool narrow = sf_lead_reach(stage, 1) <= 2;
    if (!lanes_run_down)
        return GROUPS_PER_UNIT_ACROSS;
    if (sf_has_large_state(stage) || (narrow && !folds->exact && folds->state_size > 4))
        return GROUPS_PER_UNIT_BUSY;
    return narrow ? GROUPS_PER_UNIT_NARROW : GROUPS_PER_UNIT_DOWN;
}

static tiling choose_tiling(const sf_stage *stage, sf_patch patch, bool lanes_run_down)
{
    const sf_job *job = stage->job;
    const bool few_groups = !stage->first && lanes_run_down, large = sf_has_large_state(stage);
    tiling tile = {.steps = 1};
    tile.group_size = sf_min(sf_group_size(job, few_groups ? ROOTS_GROUP_SIZE : GROUP_SIZE),
                             slots_within(stage, patch, INT32_MAX));
    const int64_t room =
        slots_within(stage, patch, large || few_groups ? 2 * LOCAL_BYTES : LOCAL_BYTES);
    tile.most_rounds = sf_clamp(room / tile.group_size, 1, MOST_ROUNDS);

    work todo = {sf_pack_count(stage->geometry, patch), sf_patch_count(stage->geometry, patch), 0};
    todo.share = sf_floor_power_of_two(
        todo.packs * todo.patches / tile.group_size /
        (job->device->compute_units * groups_per_unit(stage, lanes_run_down)));
    const int64_t most_depth =
        sf_clamp(STACK_BYTES / (patch.width * node_registers(stage)), 1, MOST_DEPTH);
    const int64_t most_steps = job->folds.exact ? MOST_EXACT_STEPS : INT64_C(1) << most_depth;
    if (lanes_run_down)
        tile_down(stage, todo, &tile);
    else
        tile_across(stage, todo, most_steps, &tile);
    tile.depth = tile.steps > 1 ? most_depth : 0;
    tile.packs = sf_min(tile.packs, todo.packs);
    return tile;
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
    if (lanes_run_down)
        return sf_lead_reach(stage, 1) < 8 ? 0 : state_size > HUGE_STATE ? 512 : 1024;
    return patch.width >= SF_VECTOR_SIZE ? 0 : state_size >= 2 * LARGE_STATE ? 512 : 768;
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
        const int64_t square = INT64_C(1) << sf_floor_log2(*packs * patch.width) / 2;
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

samefold_status sf_plan_tiles(sf_stage *stage, sf_patch patch, bool lanes_run_down)
{
    const sf_geometry *geometry = stage->geometry;
    patch = settle_patch(stage, patch);
    tiling tile = choose_tiling(stage, patch, lanes_run_down);
    const int64_t patches = sf_patch_count(geometry, patch);
    const int64_t line =
        patch.restarts ? geometry->reduced.axes[0].extent : geometry->reduced.count;
    const bool tailored = stage->first && sf_deserves_own_kernel(stage);

    sf_draft draft;
    sf_draft_begin(&draft, stage->job, stage->schedule, tile.group_size);
    const int64_t resident = resident_lanes(stage, patch, lanes_run_down);
    if (resident != 0)
        sf_define(&draft, "SF_RESIDENT_GROUPS", sf_max(resident / sf_max(tile.group_size, 128), 1));
    sf_define(&draft, "SF_RADIX", sf_has_large_state(stage) ? 4 : 8);
    sf_define(&draft, "SF_DEPTH", tile.depth);
    sf_define(&draft, "SF_LANES_RUN_DOWN", lanes_run_down);
    sf_define(&draft, "SF_ONE_SLOT", tailored && tile.slots == 1);
    sf_define(&draft, "SF_RAGGED", tailored && lanes_run_down ? raggedness(patch, line) : 0);
    sf_argument(&draft, "steps", tile.steps);
    sf_divisor_argument(&draft, "slots_per_pack", tile.slots);

    sf_add_leaves(&draft, stage, SF_NO_CONSTANT_STEPS);
    sf_add_windows(&draft, patch, tailored && line == patch.height);
    if (stage->first)
        sf_add_patches(&draft, patch);
    else
        sf_include(&draft, "parts/patches/roots_patch.cl");
    sf_include(&draft, "parts/patches/patch_fold.cl");
    sf_add_nodes(&draft, tile.group_size * tile.most_rounds * patch.width, SF_BANKS);
    const int64_t tiles_across = add_tile(&draft, stage, patch, &tile.packs);
    const int64_t length = tile.slots * tile.steps;
    const int64_t chunks =
        sf_add_chunks(&draft, stage, sf_divide_up(patches, length), length * patch.height);
    sf_text_format(&draft.pass.summary,
                   "tile of %" PRId64 " outputs by %" PRId64 " positions, patch of %" PRId64
                   " by %" PRId64 ", %" PRId64 " in a row",
                   tile.packs * patch.width, length * patch.height, patch.width, patch.height,
                   tile.steps);
    return sf_draft_finish(&draft, "schedules/tiles.cl", tiles_across * chunks);
}
