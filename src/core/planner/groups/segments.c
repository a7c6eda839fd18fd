/* Plans the kernels in kernels/groups/segments/; slots.cl there explains the tiling. */

#include <inttypes.h>

#include "core/planner/axes/tiles.h"
#include "core/planner/groups/groups.h"

enum {
    GROUP_SIZE = 256,
    /* Local memory for one group, so that eight fit in a multiprocessor. */
    LOCAL_BYTES = 26 << 10,
    MOST_TILE_NODES = 2048,
    /* Elements that are read singly need the first-level cache, which local memory takes from. */
    MOST_SINGLE_NODES = 1024,
    /* What all the resident groups gather must stay in the last-level cache, with room to spare. */
    MOST_GATHERED_SLOTS = 512,
    /* Tiles give a lane more than one run only once there are this many to a multiprocessor. */
    TILES_PER_UNIT = 16,
    /* Lanes across a tile, so that a warp reads one unbroken run... */
    LANES_ACROSS = 32,
    /* ...unless pieces would be so short that their roots crowd the scratch. */
    FEWEST_TILE_SLOTS = 16,
    /* The elements in a run that is read singly: one sf_fold_eight(). */
    SINGLE_HEIGHT = 8,
    /* A CPU's run down a single output: two levels of sf_fold_eight(). */
    CPU_HEIGHT = 64,
    /* The nodes of a CPU's pack stay in the first-level cache. */
    CPU_PACK_BYTES = 1024,
    /* Slots for one work-item: enough to hide its dispatch, and few enough to share evenly. */
    CPU_DEPTH = 10,
    GENERAL_DEPTH = 8,
    MERGED = 64 /* Two levels of sf_fold_eight(). */
};

typedef struct tiling {
    const sf_grouper *grouper;
    const sf_segments *segments;
    int64_t height; /* Elements in a run. */
    int64_t slots;  /* In a tile. */
    int64_t width;  /* Outputs in a tile. */
    int64_t count;
    int64_t borders, spoiled, roots; /* In the scratch. */
} tiling;

static bool reads_patches(const tiling *tiles)
{
    return tiles->grouper->style == SF_GPU_STYLE && !tiles->segments->gathers;
}

/* The nodes in a GPU's tile. Each needs an offset, and a twin for the pieces that run on. */
static int64_t tile_nodes(const tiling *tiles)
{
    const sf_job *job = tiles->grouper->job;
    const bool spans = reads_patches(tiles) && sf_runs_down(&job->geometry);
    const int64_t node_bytes =
        sf_divide_up(INT64_C(2) * 33 * job->folds.state_size, 32) + job->index_size;
    const int64_t bytes = sf_min(LOCAL_BYTES, job->device->local_memory_size - 64);
    return sf_floor_power_of_two(
        sf_min(bytes / node_bytes, spans ? MOST_TILE_NODES : MOST_SINGLE_NODES));
}

static int64_t slot_count(const tiling *tiles)
{
    const sf_job *job = tiles->grouper->job;
    return job->geometry.reduced.count / tiles->height + job->problem->bin_count;
}

/* As much as a lane can load at once, unless that is more than the average segment holds. */
static int64_t patch_height(sf_job *job)
{
    const sf_stage stage = {.job = job, .geometry = &job->geometry};
    const int64_t average = job->geometry.reduced.count / job->problem->bin_count;
    const int64_t wanted = sf_min(SF_PATCH_BYTES / sf_total_reach(&stage, true), average);
    return sf_floor_power_of_two(
        sf_min(sf_override(job->overrides->height, sf_max(wanted, SINGLE_HEIGHT)), SF_MAX_PATCH));
}

static void tile_for_gpu(tiling *tiles)
{
    sf_job *job = tiles->grouper->job;
    const int64_t outputs = job->geometry.kept.count, room = tile_nodes(tiles);
    tiles->height = reads_patches(tiles) ? patch_height(job) : SINGLE_HEIGHT;
    tiles->width = 1;
    if (!sf_runs_down(&job->geometry))
        tiles->width = sf_clamp(LANES_ACROSS, 1, sf_min(outputs, room / FEWEST_TILE_SLOTS));
    const int64_t share =
        slot_count(tiles) * outputs / (job->device->compute_units * TILES_PER_UNIT);
    const int64_t wanted = sf_clamp(sf_max(share, GROUP_SIZE) / tiles->width, FEWEST_TILE_SLOTS,
                                    tiles->segments->gathers ? MOST_GATHERED_SLOTS : room);
    tiles->slots = sf_min(sf_override(job->overrides->steps, wanted), room / tiles->width);
}

static int serial_depth(const tiling *tiles)
{
    return tiles->grouper->style == SF_CPU_STYLE ? CPU_DEPTH : GENERAL_DEPTH;
}

static void tile_serially(tiling *tiles)
{
    const sf_job *job = tiles->grouper->job;
    const int64_t slots = INT64_C(1) << serial_depth(tiles);
    tiles->slots = sf_min(sf_override(job->overrides->steps, slots), slots);
    tiles->width = tiles->height = 1;
    if (tiles->grouper->style == SF_GENERAL_STYLE)
        return;
    if (!sf_runs_down(&job->geometry))
        tiles->width = sf_max(CPU_PACK_BYTES / job->folds.state_size, 1);
    tiles->height = tiles->width > 1 ? SINGLE_HEIGHT : CPU_HEIGHT;
}

static samefold_status choose_tiling(tiling *tiles)
{
    sf_job *job = tiles->grouper->job;
    if (tiles->grouper->style == SF_GPU_STYLE)
        tile_for_gpu(tiles);
    else
        tile_serially(tiles);
    tiles->slots = sf_floor_power_of_two(tiles->slots);
    tiles->count = sf_divide_up(slot_count(tiles), tiles->slots);
    if (tiles->count == 1)
        return SAMEFOLD_OK;
    SF_TRY(sf_reserve_scratch(job, tiles->count + 1, job->index_size, &tiles->borders));
    SF_TRY(sf_reserve_scratch(job, 1, sizeof(uint32_t), &tiles->spoiled));
    return sf_reserve_scratch(job, 2 * tiles->count * job->geometry.kept.count,
                              job->folds.state_size, &tiles->roots);
}

static void add_slots(sf_draft *draft, const tiling *tiles)
{
    const sf_job *job = draft->job;
    sf_wide_argument(draft, "borders", tiles->borders);
    sf_wide_argument(draft, "spoiled", tiles->spoiled);
    sf_argument(draft, "offset_step", tiles->segments->offset_step);
    sf_argument(draft, "wide_offsets", tiles->segments->offset_type == SAMEFOLD_I64);
    sf_argument(draft, "position_count", job->geometry.reduced.count);
    sf_argument(draft, "segment_count", job->problem->bin_count);
    sf_argument(draft, "tile_count", tiles->count);
    sf_argument(draft, "run_shift", sf_floor_log2(tiles->height));
    sf_argument(draft, "tile_shift", sf_floor_log2(tiles->slots));
    sf_include(draft, "groups/segments/slots.cl");
}

static void add_roots(sf_draft *draft, const tiling *tiles, unsigned parts, sf_constant_steps steps)
{
    add_slots(draft, tiles);
    sf_add_geometry(draft, &draft->job->geometry);
    sf_add_folds(draft);
    sf_add_operands(draft, parts, steps);
    sf_wide_argument(draft, "roots", tiles->roots);
    sf_include(draft, "groups/segments/roots.cl");
}

static samefold_status plan_borders(const tiling *tiles)
{
    sf_draft draft;
    sf_begin_tasks(&draft, tiles->grouper);
    add_slots(&draft, tiles);
    sf_text_add(&draft.pass.summary, "finds each tile's first segment");
    return sf_finish_tasks(&draft, "groups/segments/borders.cl", tiles->count + 1);
}

/* `patch` is what a lane takes at once. */
static void add_runs(sf_draft *draft, const tiling *tiles, sf_patch patch, int64_t tiles_across)
{
    const bool vectorises = tiles->grouper->style == SF_CPU_STYLE && patch.width > 1;
    add_roots(draft, tiles, SF_ELEMENTS | SF_RESULTS,
              vectorises ? (sf_constant_steps){.down = -1, .across = 1} : SF_NO_CONSTANT_STEPS);
    sf_add_windows(draft, patch, false);
    if (reads_patches(tiles)) {
        sf_define(draft, "SF_RAGGED", true);
        sf_add_patches(draft, patch);
        sf_include(draft, "parts/patches/patch_fold.cl");
    }
    sf_define(draft, "SF_PATCHES", reads_patches(tiles));
    sf_define(draft, "SF_GATHERS", tiles->segments->gathers);
    sf_wide_argument(draft, "positions", tiles->segments->positions);
    sf_divisor_argument(draft, "tiles_across", tiles_across);
    sf_include(draft, "groups/segments/runs.cl");
    sf_text_format(&draft->pass.summary,
                   "%s tiles of %" PRId64 " outputs by %" PRId64 " runs of %" PRId64,
                   tiles->segments->gathers ? "gathers and folds" : "folds", tiles->width,
                   tiles->slots, tiles->height);
}

static samefold_status plan_gpu_pieces(const tiling *tiles)
{
    const sf_job *job = tiles->grouper->job;
    const int64_t tiles_across = sf_divide_up(job->geometry.kept.count, tiles->width);
    sf_draft draft;
    sf_begin_step(&draft, tiles->grouper, sf_group_size(job, GROUP_SIZE));
    add_runs(&draft, tiles, (sf_patch){.width = 1, .height = tiles->height, .floats = true},
             tiles_across);
    sf_define(&draft, "SF_TILE_NODES", tile_nodes(tiles));
    sf_define(&draft, "SF_ONE_OUTPUT", tiles->width == 1);
    sf_divisor_argument(&draft, "tile_width", tiles->width);
    return sf_draft_finish(&draft, "groups/segments/tiles.cl", tiles->count * tiles_across);
}

static samefold_status plan_serial_pieces(const tiling *tiles)
{
    const sf_patch patch = {.width = tiles->width, .height = tiles->height};
    const int64_t packs = sf_pack_count(&tiles->grouper->job->geometry, patch);
    sf_draft draft;
    if (tiles->grouper->style == SF_CPU_STYLE)
        sf_begin_step(&draft, tiles->grouper, 1);
    else
        sf_begin_tasks(&draft, tiles->grouper);
    add_runs(&draft, tiles, patch, packs);
    sf_define(&draft, "SF_DEPTH", serial_depth(tiles));
    return sf_finish_tasks(&draft, "groups/segments/serial.cl", tiles->count * packs);
}

static samefold_status plan_merge(const tiling *tiles, int64_t stride)
{
    const sf_job *job = tiles->grouper->job;
    sf_draft draft;
    sf_begin_tasks(&draft, tiles->grouper);
    sf_define(&draft, "SF_MERGED", MERGED);
    add_roots(&draft, tiles, SF_RESULTS, SF_NO_CONSTANT_STEPS);
    sf_argument(&draft, "stride", stride);
    sf_text_format(&draft.pass.summary, "merges segments of up to %" PRId64 " pieces",
                   stride * MERGED);
    return sf_finish_tasks(&draft, "groups/segments/merge.cl",
                           2 * tiles->count * job->geometry.kept.count);
}

samefold_status sf_plan_segments(const sf_grouper *grouper, const sf_segments *segments)
{
    if (grouper->job->problem->bin_count == 0)
        return SAMEFOLD_OK;
    tiling tiles = {.grouper = grouper, .segments = segments};
    SF_TRY(choose_tiling(&tiles));
    if (tiles.count > 1)
        SF_TRY(plan_borders(&tiles));
    SF_TRY(grouper->style == SF_GPU_STYLE ? plan_gpu_pieces(&tiles) : plan_serial_pieces(&tiles));
    const int64_t most_pieces =
        sf_divide_up(grouper->job->geometry.reduced.count, tiles.slots * tiles.height);
    for (int64_t stride = 1; stride < most_pieces; stride *= MERGED)
        SF_TRY(plan_merge(&tiles, stride));
    return SAMEFOLD_OK;
}

static const char *const schedules[SF_STYLE_COUNT] = {"segments", "cpu_segments", "general"};

static samefold_status plan(sf_job *job)
{
    const sf_layout *offsets = &job->problem->operands[sf_grouping_operand(job->problem)].layout;
    const sf_grouper grouper = sf_grouper_make(job, schedules);
    return sf_plan_segments(
        &grouper, &(sf_segments){.offset_type = offsets->type, .offset_step = offsets->strides[0]});
}

static const char *schedule_name(int position)
{
    return position >= 0 && position < SF_STYLE_COUNT ? schedules[position] : NULL;
}

const sf_planner sf_segment_planner = {plan, schedule_name};
