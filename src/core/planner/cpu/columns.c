/* Plans kernels/schedules/cpu/columns.cl. */

#include "core/planner/cpu/tile.h"

enum {
    /* Steps up to this many elements enter the text. */
    CONSTANT_STEP = 32,
    /* A line up to this long is one pack, with its width in the kernel's text. */
    SHORT_LINE = 32,
    /* Rows that are read side by side: more streams than this defeat the prefetchers. Short lines
     * are one stream, however many. */
    HEIGHT = 8,
    SHORT_LINES_HEIGHT = 16,
    DEPTH = 10,
    /* A pack's row is a page or two, and its stack stays in the second-level cache. */
    PACK_BYTES = 8192,
    STACK_BYTES = 128 << 10,
    /* A longer row is a stream that the processor picks up by itself. */
    PREFETCHED_PACK_BYTES = 1024
};

/* Whether a pack is tiny rows that follow each other in memory. */
static bool is_one_stream(const sf_stage *stage, int64_t depth)
{
    const sf_geometry *geometry = stage->geometry;
    return depth == 0 && geometry->reduced.count > 1 && geometry->reduced.rank == 1 &&
           sf_runs_down(geometry) && sf_line_bytes(stage) <= SF_CACHE_LINE;
}

static int64_t widest_pack(const sf_stage *stage, int64_t depth, bool one_stream)
{
    const sf_job *job = stage->job;
    const int64_t nodes =
        sf_min(STACK_BYTES, job->device->local_memory_size) / job->folds.state_size;
    if (one_stream)
        return sf_min(nodes, PREFETCHED_PACK_BYTES / sf_line_bytes(stage));
    return sf_min(nodes / (depth + 1), PACK_BYTES / sf_max(sf_lead_reach(stage, 1), 4));
}

samefold_status sf_plan_cpu_columns(sf_stage *stage)
{
    const sf_geometry *geometry = stage->geometry;
    const sf_overrides *forced = stage->job->overrides;
    const int64_t positions = geometry->reduced.count, line = geometry->kept.axes[0].extent;
    const bool tailored = sf_deserves_own_kernel(stage);
    const bool one_patch =
        positions <= (tailored ? HEIGHT : 1) && !sf_is_ranged(stage->job->problem);
    const int64_t depth = one_patch ? 0 : DEPTH;
    const bool one_stream = is_one_stream(stage, depth);
    const int64_t widest = widest_pack(stage, depth, one_stream);
    const bool short_line = tailored && line <= sf_min(SHORT_LINE, widest) && !forced->width;

    const int64_t width =
        short_line ? line
                   : sf_floor_power_of_two(sf_min(sf_override(forced->width, widest), widest));
    const int64_t height = one_patch ? positions : short_line ? SHORT_LINES_HEIGHT : HEIGHT;
    const int64_t steps = sf_floor_power_of_two(
        sf_min(sf_override(forced->steps, 4 * SF_CPU_TILE_ELEMENTS / (width * height)),
               (1 << depth) / height));
    const int64_t pack_elements = sf_min(width, line) * sf_min(steps * height, positions);
    const int64_t pack_bytes =
        sf_min(width, line) * sf_lead_reach(stage, sf_step_across(geometry, geometry->lead));
    const int64_t constant = tailored ? CONSTANT_STEP : -1;
    const sf_cpu_tile tile = {
        .patch = {.width = width, .height = height},
        .whole_height = one_patch,
        .packs = sf_max(SF_CPU_TILE_ELEMENTS / 4 / pack_elements, 1),
        .positions = steps * height,
        .ahead =
            sf_max(2 * SF_BYTES_AHEAD / (one_stream ? sf_row_bytes(stage) : pack_bytes), height),
        /* Vector loops are dear to compile, so small problems go without. */
        .lanes = stage->first && tailored ? sf_vector_lanes(stage, sf_min(line, width)) : 1,
        .constants = {.down = constant, .across = constant},
    };

    sf_draft draft;
    sf_begin_cpu_pass(&draft, stage, &tile);
    sf_define(&draft, "SF_DEPTH", depth);
    sf_define(&draft, "SF_WHOLE_WIDTH", short_line);
    const bool prefetches = tile.lanes > 1 && depth > 0 && pack_bytes <= PREFETCHED_PACK_BYTES;
    sf_define(&draft, "SF_PREFETCHED_ROWS", prefetches ? height : one_stream);
    sf_add_nodes(&draft, one_patch ? 1 : width, SF_LOCAL_VECTORS);
    sf_include(&draft, "parts/cpu/stack.cl");
    return sf_finish_cpu_pass(&draft, stage, &tile, "schedules/cpu/columns.cl");
}
