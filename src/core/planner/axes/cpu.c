/* Plans kernels/schedules/cpu_rows.cl and cpu_columns.cl. Each group is one work-item. */

#include <inttypes.h>

#include "core/planner/axes/stage.h"

enum {
    /* Elements for one work-item: enough to hide its dispatch, and few enough to share evenly. */
    TILE_ELEMENTS = 1 << 18,
    VECTOR_BYTES = 64,
    /* A block's nodes stay in the first-level cache. */
    BLOCK_BYTES = 6144,
    /* What is read between one round of prefetches and the next. */
    BURST_BYTES = 512,
    ROWS_DEPTH = 8,
    /* Compilers turn loads into shuffles only where they repeat within this many elements. */
    LONGEST_PATTERN = 8,
    /* A row up to this long is unrolled whole, and the vectors run across the rows. */
    TINY_ROW = 40,
    /* Fewer outputs in a line than this do not fill a vector. */
    NARROW_LINE = 8,
    /* A line up to this long is one pack, with its width in the kernel's text. */
    SHORT_LINE = 32,
    /* Rows that are read side by side: more streams than this defeat the prefetchers. Short lines
     * are one stream, however many. */
    COLUMNS_HEIGHT = 8,
    SHORT_LINES_HEIGHT = 32,
    COLUMNS_DEPTH = 10,
    /* A pack's row is a page or two, and its stack stays in the second-level cache. */
    PACK_BYTES = 8192,
    STACK_BYTES = 128 << 10
};

bool sf_suits_cpu_rows(const sf_stage *stage)
{
    const sf_geometry *geometry = stage->geometry;
    const int64_t down = geometry->reduced.axes[0].extent, across = geometry->kept.axes[0].extent;
    if (!sf_runs_down(geometry))
        return false;
    if (across < NARROW_LINE)
        return down >= across;
    return geometry->reduced.rank > 1 ? down >= NARROW_LINE : down > TINY_ROW;
}

/* Vector loops are dear to compile, so small problems go without. */
static void define_lanes(sf_draft *draft, const sf_stage *stage, int64_t longest_loop)
{
    const sf_folds *folds = &stage->job->folds;
    const int64_t word = folds->count > 0 ? folds->alignment : sf_max(sf_lead_reach(stage, 1), 2);
    const int64_t lanes =
        sf_floor_power_of_two(sf_min(VECTOR_BYTES / sf_min(word, 8), longest_loop));
    sf_define(draft, "SF_VECTOR_LANES", stage->first && sf_deserves_own_kernel(stage) ? lanes : 1);
}

/* The most nodes that local memory holds, up to `bytes` of it. */
static int64_t nodes_within(const sf_stage *stage, int64_t bytes)
{
    return sf_min(bytes, stage->job->device->local_memory_size) / stage->job->folds.state_size;
}

static samefold_status finish(sf_draft *draft, sf_stage *stage, const char *file, int64_t outputs,
                              int64_t positions, int64_t tiles_across)
{
    sf_divisor_argument(draft, "tiles_across", tiles_across);
    const int64_t chunks = sf_add_chunks(
        draft, stage, sf_divide_up(stage->geometry->reduced.count, positions), positions);
    sf_text_format(&draft->pass.summary, "tile of %" PRId64 " outputs by %" PRId64 " positions",
                   outputs, positions);
    return sf_draft_finish(draft, file, tiles_across * chunks);
}

samefold_status sf_plan_cpu_rows(sf_stage *stage)
{
    const sf_geometry *geometry = stage->geometry;
    const sf_overrides *forced = stage->job->overrides;
    const bool commutes = stage->job->folds.commute;
    const int64_t step = stage->first ? sf_abs(sf_step_down(geometry, geometry->lead)) : 1;
    const int64_t radix = commutes ? 8 : 4 * step <= LONGEST_PATTERN ? 4 : 2;
    const int64_t room =
        sf_floor_power_of_two(sf_max(BLOCK_BYTES / stage->job->folds.state_size, 2));
    const int64_t nodes =
        sf_floor_power_of_two(sf_clamp(sf_override(forced->height, room), 2, room));
    const int64_t block = nodes * radix;

    const int64_t blocks = sf_override(forced->steps, TILE_ELEMENTS / block);
    const int64_t chunk = block * sf_floor_power_of_two(sf_min(blocks, 1 << ROWS_DEPTH));
    const int64_t length = sf_min(chunk, geometry->reduced.count);
    const int64_t outputs = sf_clamp(TILE_ELEMENTS / length, 1, geometry->kept.count);

    sf_draft draft;
    sf_draft_begin(&draft, stage->job, stage->schedule, 1);
    define_lanes(&draft, stage, geometry->reduced.axes[0].extent / radix / 2);
    sf_define(&draft, "SF_BURST_NODES", BURST_BYTES / sf_min(sf_lead_reach(stage, 1), 8) / radix);
    sf_define(&draft, "SF_RADIX", radix);
    sf_define(&draft, "SF_COMMUTES", commutes);
    sf_define(&draft, "SF_DEPTH", ROWS_DEPTH);
    sf_argument(&draft, "outputs_per_tile", outputs);
    sf_argument(&draft, "rows_together",
                sf_max(block / sf_ceil_power_of_two(sf_max(length, radix)), 1));
    sf_argument(&draft, "chunk_length", chunk);
    sf_add_leaves(&draft, stage, (sf_constant_steps){.down = LONGEST_PATTERN, .across = -1});
    sf_add_nodes(&draft, nodes, SF_PRIVATE_VECTORS);
    return finish(&draft, stage, "schedules/cpu_rows.cl", outputs, chunk,
                  sf_divide_up(geometry->kept.count, outputs));
}

samefold_status sf_plan_cpu_columns(sf_stage *stage)
{
    const sf_geometry *geometry = stage->geometry;
    const sf_overrides *forced = stage->job->overrides;
    const int64_t positions = geometry->reduced.count, line = geometry->kept.axes[0].extent;
    const bool tailored = sf_deserves_own_kernel(stage);
    const int64_t tallest = !tailored ? 1 : sf_runs_down(geometry) ? TINY_ROW : COLUMNS_HEIGHT;
    const bool one_patch = positions <= tallest && !sf_is_ranged(stage->job->problem);
    const int64_t depth = one_patch ? 0 : COLUMNS_DEPTH;

    const int64_t widest = sf_min(nodes_within(stage, STACK_BYTES) / (depth + 1),
                                  PACK_BYTES / sf_max(sf_lead_reach(stage, 1), 4));
    const bool short_line = tailored && line <= sf_min(SHORT_LINE, widest) && !forced->width;
    const sf_patch patch = {.width = short_line ? line
                                                : sf_floor_power_of_two(sf_min(
                                                      sf_override(forced->width, widest), widest)),
                            .height = one_patch    ? positions
                                      : short_line ? SHORT_LINES_HEIGHT
                                                   : COLUMNS_HEIGHT};
    const int64_t steps = sf_floor_power_of_two(
        sf_min(sf_override(forced->steps, 4 * TILE_ELEMENTS / (patch.width * patch.height)),
               (1 << depth) / patch.height));
    const int64_t pack_elements =
        sf_min(patch.width, line) * sf_min(steps * patch.height, positions);
    const int64_t packs = sf_max(TILE_ELEMENTS / 4 / pack_elements, 1);

    sf_draft draft;
    sf_draft_begin(&draft, stage->job, stage->schedule, 1);
    define_lanes(&draft, stage, sf_min(line, patch.width));
    sf_define(&draft, "SF_DEPTH", depth);
    sf_define(&draft, "SF_WHOLE_WIDTH", short_line);
    sf_argument(&draft, "steps", steps);
    sf_argument(&draft, "packs_per_tile", packs);
    const int64_t constant = tailored ? TINY_ROW : -1;
    sf_add_leaves(&draft, stage, (sf_constant_steps){.down = constant, .across = constant});
    sf_add_windows(&draft, patch, one_patch);
    sf_add_nodes(&draft, one_patch ? 1 : patch.width, SF_LOCAL_VECTORS);
    return finish(&draft, stage, "schedules/cpu_columns.cl", packs * patch.width,
                  steps * patch.height, sf_divide_up(sf_pack_count(geometry, patch), packs));
}
