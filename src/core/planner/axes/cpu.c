/* Plans kernels/schedules/cpu_rows.cl and cpu_columns.cl. Each group is one work-item. */

#include <inttypes.h>

#include "core/planner/axes/stage.h"

enum {
    /* Elements for one work-item: enough to hide its dispatch, and few enough to share evenly. */
    TILE_ELEMENTS = 1 << 18,
    /* A block of nodes stays in the first-level cache. */
    BLOCK_BYTES = 4096,
    ROWS_DEPTH = 8,
    /* Rows that are read side by side: more streams than this defeat the prefetchers. */
    COLUMNS_HEIGHT = 8,
    COLUMNS_DEPTH = 5,
    /* A shorter loop does not fill a vector. */
    SHORTEST_LOOP = 16
};

bool sf_suits_cpu_rows(const sf_stage *stage)
{
    const sf_geometry *geometry = stage->geometry;
    const int64_t down = geometry->reduced.axes[0].extent, across = geometry->kept.axes[0].extent;
    if (down < SHORTEST_LOOP || across < SHORTEST_LOOP)
        return down >= across;
    return sf_runs_down(geometry);
}

static int64_t block_length(const sf_stage *stage)
{
    return sf_floor_power_of_two(sf_clamp(BLOCK_BYTES / stage->job->folds.state_size, 2, 1024));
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
    const int64_t block =
        sf_floor_power_of_two(sf_max(sf_override(forced->height, block_length(stage)), 2));
    /* Outputs that are interleaved in memory share a tile, so that it is read only once. */
    const int64_t together =
        stage->first && !sf_runs_down(geometry) ? sf_min(geometry->kept.count, SHORTEST_LOOP) : 1;
    const int64_t blocks = sf_override(forced->steps, TILE_ELEMENTS / together / block);
    const int64_t chunk = block * sf_floor_power_of_two(sf_min(blocks, 1 << ROWS_DEPTH));
    const int64_t outputs = sf_clamp(TILE_ELEMENTS / sf_min(chunk, geometry->reduced.count),
                                     together, geometry->kept.count);

    sf_draft draft;
    sf_draft_begin(&draft, stage->job, stage->schedule, 1);
    sf_define(&draft, "SF_HEIGHT", block);
    sf_define(&draft, "SF_DEPTH", ROWS_DEPTH);
    sf_argument(&draft, "outputs_per_tile", outputs);
    sf_argument(&draft, "chunk_length", chunk);
    sf_add_leaves(&draft, stage, (sf_constant_steps){.down = SHORTEST_LOOP, .across = -1});
    return finish(&draft, stage, "schedules/cpu_rows.cl", outputs, chunk,
                  sf_divide_up(geometry->kept.count, outputs));
}

samefold_status sf_plan_cpu_columns(sf_stage *stage)
{
    const sf_geometry *geometry = stage->geometry;
    const sf_overrides *forced = stage->job->overrides;
    const bool tailored = sf_deserves_own_kernel(stage);
    const bool whole = geometry->reduced.count <= (tailored ? COLUMNS_HEIGHT : 1);
    const sf_patch patch = {.width = sf_override(forced->width, block_length(stage)),
                            .height = whole ? geometry->reduced.count : COLUMNS_HEIGHT};
    const int64_t steps =
        sf_floor_power_of_two(sf_min(sf_override(forced->steps, INT32_MAX), 1 << COLUMNS_DEPTH));

    sf_draft draft;
    sf_draft_begin(&draft, stage->job, stage->schedule, 1);
    sf_define(&draft, "SF_DEPTH", COLUMNS_DEPTH);
    sf_argument(&draft, "steps", steps);
    sf_add_leaves(&draft, stage,
                  (sf_constant_steps){.down = -1, .across = tailored ? SHORTEST_LOOP : 1});
    sf_add_windows(&draft, patch, whole);
    return finish(&draft, stage, "schedules/cpu_columns.cl", patch.width, steps * patch.height,
                  sf_pack_count(geometry, patch));
}
