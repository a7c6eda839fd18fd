#include "core/schedules/gpu/tiling.h"

enum {
    GROUP_SIZE = 256,
    /* Where folding a tile's nodes takes long, smaller groups leave fewer lanes idle meanwhile. */
    BULKY_GROUP_SIZE = 128,
    SHORT_CHUNK = 16, /* Positions too few for that to take long, where lanes run across. */
    /* A later pass has few groups, and its time is that of one lane's work. */
    ROOTS_GROUP_SIZE = 1024,
    /* Lanes do more than one patch each only once there are this many groups for each
     * multiprocessor, so that the last wave of groups is a small part of the work. The more that
     * folding a tile's slots costs beside reading them, the fewer tiles are best. */
    GROUPS_PER_UNIT_LIGHT = 96,
    GROUPS_PER_UNIT_MEDIUM = 48,
    GROUPS_PER_UNIT_HEAVY = 24,
    GROUPS_PER_UNIT_BUSY = 12,
    /* Tiles that run across leave many roots each, unless their slots are single patches. */
    GROUPS_PER_UNIT_ACROSS = 12,
    SHALLOW_TILES_FACTOR = 4,
    /* Local memory for one group, so that eight fit in a multiprocessor beside a useful cache.
     * Large states need so many registers that only four fit anyway. */
    LOCAL_BYTES = 17 << 10,
    MOST_ROUNDS = 8,
    /* Registers for a lane's stack of nodes, in bytes. */
    STACK_BYTES = 96,
    MOST_DEPTH = 4,
    MOST_EXACT_STEPS = 64,
    /* The fewest lanes across a tile, for narrow rows. */
    FEWEST_LANES_ACROSS = 8,
    /* A second launch costs about as long as a lane takes over this many patches in turn. */
    PATCHES_PER_LAUNCH = 4,
    /* With this many groups for each multiprocessor, none idles for long. */
    FILLING_GROUPS = 4,
    /* A state of up to a word is quick to join. One of this many elements' size is slow. */
    LIGHT_STATE = 4,
    HEAVY_STATE_ELEMENTS = 4
};

/* The work to be tiled. */
typedef struct work {
    int64_t packs, patches;
    int64_t pack_bytes; /* From one pack to the next, in the lead. */
    int64_t share;      /* Patches for each lane that still leave enough groups. */
} work;

static bool fills_device(const sf_job *job, int64_t groups)
{
    return groups >= FILLING_GROUPS * job->device->compute_units;
}

static bool is_large(const sf_job *job, work todo, const sf_tiling *tile)
{
    return fills_device(job, todo.packs * todo.patches / tile->group_size);
}

/* Lanes take neighbouring patches, in as many rounds as the work allows. */
static void tile_down(const sf_job *job, work todo, sf_tiling *tile)
{
    const sf_overrides *forced = job->overrides;
    const int64_t rounds = sf_min(sf_override(forced->rounds, todo.share), tile->rounds);
    const int64_t room = tile->group_size * sf_floor_power_of_two(rounds);
    const int64_t slots = sf_round_up(todo.patches, tile->team);
    const bool one_chunk_pays =
        !forced->rounds && slots <= tile->group_size * tile->rounds &&
        (fills_device(job, todo.packs) ||
         slots <= tile->group_size *
                      (sf_reads_inputs(job) ? PATCHES_PER_LAUNCH / 2 : PATCHES_PER_LAUNCH));
    tile->slots = one_chunk_pays ? slots : sf_min(slots, room);
    tile->packs = sf_max(room / tile->slots, 1);
    /* Roots are few, so every multiprocessor should help to read them. */
    if (!sf_reads_inputs(job))
        tile->packs = sf_min(tile->packs, sf_divide_up(todo.packs, job->device->compute_units));
}

/* Whether each line of outputs is one pack, whose many rows are closer than the next pack is. */
static bool packs_lie_apart(const sf_job *job, int64_t packs)
{
    const sf_geometry *geometry = job->geometry;
    const int64_t row = sf_row_bytes(job);
    return geometry->kept.rank > 1 &&
           packs * geometry->kept.axes[0].extent == geometry->kept.count &&
           !sf_runs_down(geometry) && row <= SF_PATCH_BYTES &&
           geometry->reduced.axes[0].extent >= GROUP_SIZE &&
           sf_lead_reach(job, geometry->kept.axes[1].strides[geometry->lead]) > row;
}

/* Narrow elements keep the lanes busy, so their tiles shrink while a fifth of the lanes would lie
 * past the edge. Or to one pack, if slots that interleave then keep a warp on one run of memory. */
static int64_t lanes_across(const sf_job *job, int64_t packs)
{
    int64_t lanes = SF_LANES_ACROSS;
    if (!sf_reads_inputs(job) || !sf_is_narrow(job))
        return lanes;
    if (job->folds->commute && packs_lie_apart(job, packs))
        return 1;
    if (packs > lanes)
        while (lanes > FEWEST_LANES_ACROSS && 5 * packs < 4 * sf_round_up(packs, lanes))
            lanes /= 2;
    return lanes;
}

/* How fast a group folds `packs`, if its longest slots have `steps`. Ending a slot counts as half a
 * step. */
static double pace(int64_t packs, int64_t steps)
{
    return (double)packs / ((double)steps + 0.5);
}

/* Where a pack has few slots, rounding them up to a power of two may leave half the lanes idle.
 * This looks for a tile of one chunk, with any number of slots, that is an eighth faster. */
static void fit_slots(const sf_job *job, work todo, int64_t most_steps, sf_tiling *tile)
{
    const int64_t given = tile->steps, chunks = sf_divide_up(todo.patches, given * tile->slots);
    double best = pace(tile->packs, sf_min(given, todo.patches)) / (double)chunks * 9 / 8;
    for (int64_t steps = sf_min(2 * given, most_steps); steps > 1 && 4 * steps >= given;
         steps /= 2) {
        const int64_t slots = sf_divide_up(todo.patches, steps);
        const int64_t packs = tile->group_size / slots / FEWEST_LANES_ACROSS * FEWEST_LANES_ACROSS;
        const double speed = pace(packs, sf_min(steps, todo.patches));
        if (speed > best && packs * todo.pack_bytes >= SF_GPU_CACHE_LINE &&
            fills_device(job, todo.packs / packs / (steps > given ? 2 : 1))) {
            best = speed;
            tile->steps = steps;
            tile->slots = slots;
            tile->packs = packs;
        }
    }
}

/* Lanes take neighbouring packs, and each folds many patches in a row. */
static void tile_across(const sf_job *job, work todo, int64_t most_steps, sf_tiling *tile)
{
    const sf_overrides *forced = job->overrides;
    const int64_t lanes =
        sf_min(sf_override(forced->lanes, lanes_across(job, todo.packs)), todo.packs);
    int64_t most_slots = sf_max(tile->group_size / sf_ceil_power_of_two(lanes), 1);
    tile->steps = sf_min(sf_override(forced->steps, todo.share), most_steps);

    if (!forced->steps && todo.patches > tile->steps * most_slots) {
        /* Save the second pass, if longer slots or a narrower tile can at little cost. */
        const int64_t short_steps = sf_min(PATCHES_PER_LAUNCH, most_steps);
        if (todo.patches <= most_steps * most_slots && fills_device(job, todo.packs / lanes)) {
            tile->steps = sf_divide_up(todo.patches, most_slots);
        } else if (todo.patches <= short_steps * tile->group_size && !is_large(job, todo, tile)) {
            most_slots = tile->group_size;
            tile->steps = sf_divide_up(todo.patches, most_slots);
        }
    }
    tile->steps = sf_ceil_power_of_two(sf_min(tile->steps, todo.patches));
    /* With a power of two of slots, no warp straddles two. */
    tile->slots = sf_min(sf_ceil_power_of_two(sf_divide_up(todo.patches, tile->steps)), most_slots);
    /* Further rounds help where slots are short, or the tile must be both wide and tall. */
    const int64_t rounds = job->geometry->band ? todo.share / tile->steps
                           : tile->steps == 1  ? todo.share / SHALLOW_TILES_FACTOR
                                               : 1;
    tile->packs = tile->group_size *
                  sf_clamp(sf_override(forced->rounds, rounds), 1, tile->rounds) / tile->slots;

    if (forced->steps || tile->steps == 1 || !sf_reads_inputs(job) || sf_is_ranged(job->problem))
        return;
    if (!job->folds->exact)
        fit_slots(job, todo, most_steps, tile);
    else if (todo.patches <= tile->steps * tile->slots)
        tile->steps = sf_divide_up(todo.patches, tile->slots);
}

/* The most slots whose nodes fit in `bytes` of local memory. */
static int64_t slots_within(const sf_job *job, sf_patch patch, int64_t bytes)
{
    const int64_t room = sf_min(bytes, job->device->local_memory_size);
    return sf_floor_power_of_two(sf_unspread(room) / (patch.width * job->folds->state_size));
}

static int64_t groups_per_unit(const sf_job *job, bool lanes_run_down)
{
    const sf_folds *folds = job->folds;
    const int64_t element = sf_lead_reach(job, 1);
    const bool narrow = sf_is_narrow(job);
    if (!lanes_run_down)
        return GROUPS_PER_UNIT_ACROSS;
    if (folds->state_size >= 2 * SF_LARGE_STATE ||
        (!folds->exact && folds->state_size >= 2 * element &&
         folds->state_size > (narrow ? LIGHT_STATE : SF_LARGE_STATE)))
        return GROUPS_PER_UNIT_BUSY;
    if (folds->state_size > HEAVY_STATE_ELEMENTS * element)
        return GROUPS_PER_UNIT_HEAVY;
    return narrow || sf_has_large_state(job) ? GROUPS_PER_UNIT_MEDIUM : GROUPS_PER_UNIT_LIGHT;
}

/* Shuffles are quicker than local memory, but cost every lane a join for each level. So they serve
 * where the time is all latency, and where joins are cheap beside the loads. */
static bool shuffles_pay(const sf_job *job, sf_patch patch, work todo, const sf_tiling *tile)
{
    const sf_folds *folds = job->folds;
    const int64_t element = sf_lead_reach(job, 1);
    const int64_t subgroup = job->device->subgroup_size;
    if (subgroup == 0 || tile->group_size < subgroup)
        return false;
    if (!sf_reads_inputs(job))
        return true;
    const bool fills_subgroups =
        todo.packs == 1 || todo.patches % subgroup == 0 || todo.patches >= GROUP_SIZE;
    const bool cheap = folds->state_size <= (folds->exact ? sf_max(element, 8) : element) &&
                       element >= 4 && patch.width == 1 &&
                       patch.height * sf_total_reach(job, true) >= SF_PATCH_BYTES;
    return fills_subgroups && (cheap || !is_large(job, todo, tile));
}

static int64_t wanted_group_size(const sf_job *job, bool lanes_run_down)
{
    if (!sf_reads_inputs(job))
        return lanes_run_down && job->folds->state_size < 2 * SF_LARGE_STATE ? ROOTS_GROUP_SIZE
                                                                             : GROUP_SIZE;
    const bool bulky = lanes_run_down ? sf_has_bulky_state(job)
                                      : sf_has_large_state(job) && sf_deserves_own_kernel(job) &&
                                            job->geometry->reduced.count > SHORT_CHUNK;
    return bulky ? BULKY_GROUP_SIZE : GROUP_SIZE;
}

/* Shedding the spare rounds leaves a large problem more cache, and a tiny one less code. Shedding
 * the spare warps leaves their registers to other groups. */
static void shed_spares(sf_tiling *tile, bool lanes_run_down)
{
    const int64_t tasks = tile->packs * tile->slots;
    tile->rounds = sf_ceil_power_of_two(sf_divide_up(tasks, tile->group_size));
    if (!lanes_run_down && !tile->alone)
        tile->group_size = sf_min(tile->group_size, sf_round_up(tasks, SF_WARP_SIZE));
}

sf_tiling sf_choose_tiling(const sf_job *job, sf_patch patch, bool lanes_run_down)
{
    const bool few_groups = !sf_reads_inputs(job) && lanes_run_down;
    sf_tiling tile = {.steps = 1};
    tile.group_size = sf_min(sf_group_size(job, wanted_group_size(job, lanes_run_down)),
                             slots_within(job, patch, INT32_MAX));
    const sf_geometry *geometry = job->geometry;
    work todo = {
        .packs = sf_pack_count(geometry, patch),
        .patches = sf_patch_count(geometry, patch),
        .pack_bytes = patch.width * sf_lead_reach(job, sf_stride_across(geometry, geometry->lead)),
    };
    todo.share =
        sf_floor_power_of_two(todo.packs * todo.patches / tile.group_size /
                              (job->device->compute_units * groups_per_unit(job, lanes_run_down)));

    tile.team =
        lanes_run_down && shuffles_pay(job, patch, todo, &tile) ? job->device->subgroup_size : 1;
    const int64_t bytes = sf_has_large_state(job) || few_groups ? 2 * LOCAL_BYTES : LOCAL_BYTES;
    tile.rounds =
        sf_clamp(tile.team * slots_within(job, patch, bytes) / tile.group_size, 1, MOST_ROUNDS);
    const int64_t most_depth =
        sf_clamp(STACK_BYTES / (patch.width * sf_node_registers(job)), 1, MOST_DEPTH);
    const int64_t most_steps = job->folds->exact ? MOST_EXACT_STEPS : INT64_C(1) << most_depth;
    if (lanes_run_down)
        tile_down(job, todo, &tile);
    else
        tile_across(job, todo, most_steps, &tile);
    tile.depth = tile.steps > 1 ? most_depth : 0;
    tile.packs = sf_min(tile.packs, todo.packs);
    tile.alone =
        todo.packs == 1 && tile.steps * tile.slots >= todo.patches && !sf_is_ranged(job->problem);
    if (sf_reads_inputs(job) && !job->overrides->rounds &&
        (tile.alone || is_large(job, todo, &tile)))
        shed_spares(&tile, lanes_run_down);
    return tile;
}
