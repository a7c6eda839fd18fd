#include "core/planner/cpu/tile.h"

#include <inttypes.h>

enum { VECTOR_BYTES = 64, WIDEST_WORD = 8 };

int64_t sf_row_bytes(const sf_stage *stage)
{
    return sf_lead_reach(stage, sf_step_down(stage->geometry, stage->geometry->lead));
}

int64_t sf_line_bytes(const sf_stage *stage)
{
    return stage->geometry->reduced.axes[0].extent * sf_row_bytes(stage);
}

int64_t sf_vector_lanes(const sf_stage *stage, int64_t longest_loop)
{
    const sf_folds *folds = &stage->job->folds;
    const int64_t word = folds->count > 0 ? folds->alignment : sf_max(sf_lead_reach(stage, 1), 2);
    return sf_floor_power_of_two(sf_min(VECTOR_BYTES / sf_min(word, WIDEST_WORD), longest_loop));
}

sf_cpu_tile sf_tile_down(const sf_stage *stage, sf_patch patch, int64_t streams,
                         int64_t least_packs)
{
    const int64_t longest = SF_CPU_TILE_ELEMENTS / least_packs;
    const int64_t steps = sf_override(stage->job->overrides->steps, longest);
    const int64_t positions =
        sf_floor_power_of_two(sf_clamp(steps * streams * patch.height, 2, longest));
    const int64_t pack_elements = patch.width * sf_min(positions, stage->geometry->reduced.count);
    return (sf_cpu_tile){
        .patch = patch,
        .packs = sf_round_up(sf_max(SF_CPU_TILE_ELEMENTS / pack_elements, 1), least_packs),
        .positions = positions,
        .ahead = sf_max(SF_BYTES_AHEAD / streams / sf_row_bytes(stage), patch.height),
        .lanes = 1,
        .constants = {.down = SF_LONGEST_PATTERN, .across = patch.width > 1 ? 1 : -1},
    };
}

void sf_begin_cpu_pass(sf_draft *draft, sf_stage *stage, const sf_cpu_tile *tile)
{
    sf_draft_begin(draft, stage->job, stage->schedule, 1);
    sf_define(draft, "SF_VECTOR_LANES", tile->lanes);
    sf_add_leaves(draft, stage, tile->constants);
    sf_add_windows(draft, tile->patch, tile->whole_height);
    sf_argument(draft, "ahead", tile->ahead);
    sf_include(draft, "parts/cpu/prefetch.cl");
}

samefold_status sf_finish_cpu_pass(sf_draft *draft, sf_stage *stage, const sf_cpu_tile *tile,
                                   const char *file)
{
    const sf_geometry *geometry = stage->geometry;
    const int64_t tiles_across = sf_divide_up(sf_pack_count(geometry, tile->patch), tile->packs);
    sf_divisor_argument(draft, "tiles_across", tiles_across);
    sf_argument(draft, "packs_per_tile", tile->packs);
    sf_argument(draft, "chunk_length", tile->positions);
    const int64_t chunks = sf_add_chunks(
        draft, stage, sf_divide_up(geometry->reduced.count, tile->positions), tile->positions);
    sf_include(draft, "parts/cpu/tile.cl");
    sf_text_format(&draft->pass.summary, "tile of %" PRId64 " outputs by %" PRId64 " positions",
                   tile->packs * tile->patch.width, tile->positions);
    return sf_draft_finish(draft, file, tiles_across * chunks);
}
