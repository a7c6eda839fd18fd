#include "core/schedules/cpu/tile.h"

#include <inttypes.h>

enum { SHORTEST_VECTOR = 32, LONGEST_VECTOR = 64, WIDEST_WORD = 8 }; /* In bytes. */

int64_t sf_line_bytes(const sf_job *job)
{
    return job->geometry->reduced.axes[0].extent * sf_row_bytes(job);
}

int64_t sf_vector_length(const sf_job *job, int64_t longest_loop)
{
    const sf_folds *folds = job->folds;
    const int64_t word = folds->count > 0 ? folds->alignment : sf_max(sf_lead_reach(job, 1), 2);
    const int64_t bytes = sf_clamp(job->device->vector_size, SHORTEST_VECTOR, LONGEST_VECTOR);
    return sf_floor_power_of_two(sf_min(bytes / sf_min(word, WIDEST_WORD), longest_loop));
}

sf_cpu_tile sf_tile_down(const sf_job *job, sf_patch patch, int64_t readers, int64_t least_packs)
{
    const int64_t longest = SF_CPU_TILE_ELEMENTS / least_packs;
    const int64_t steps = sf_override(job->overrides->steps, longest);
    const int64_t positions =
        sf_floor_power_of_two(sf_clamp(steps * readers * patch.height, 2, longest));
    const int64_t pack_elements = patch.width * sf_min(positions, job->geometry->reduced.count);
    return (sf_cpu_tile){
        .patch = patch,
        .packs = sf_round_up(sf_max(SF_CPU_TILE_ELEMENTS / pack_elements, 1), least_packs),
        .positions = positions,
        .ahead = sf_max(SF_BYTES_AHEAD / readers / sf_row_bytes(job), patch.height),
        .vector_length = 1,
        .constants = {.down = SF_LONGEST_PATTERN, .across = patch.width > 1 ? 1 : -1},
    };
}

void sf_begin_cpu_pass(sf_draft *draft, const sf_job *job, const sf_cpu_tile *tile)
{
    sf_draft_begin(draft, job, 1);
    draft->constants = tile->constants;
    SF_SET(draft, SF_VECTOR_LENGTH, tile->vector_length);
    sf_add_leaves(draft);
    sf_add_windows(draft, tile->patch, tile->whole_height);
    SF_PASS(draft, ahead, tile->ahead);
}

samefold_status sf_finish_cpu_pass(sf_draft *draft, const sf_cpu_tile *tile, sf_file main)
{
    const sf_geometry *geometry = draft->job->geometry;
    const int64_t tiles_across = sf_divide_up(sf_pack_count(geometry, tile->patch), tile->packs);
    SF_PASS(draft, tiles_across, tiles_across);
    SF_PASS(draft, tile_packs, tile->packs);
    SF_PASS(draft, chunk_length, tile->positions);
    const sf_chunks chunks = sf_add_chunks(
        draft, sf_divide_up(geometry->reduced.count, tile->positions), tile->positions);
    sf_text_format(&draft->pass.summary, "tile of %" PRId64 " outputs by %" PRId64 " positions",
                   tile->packs * tile->patch.width, tile->positions);
    return sf_finish_chunks(draft, &chunks, main, tiles_across * chunks.count);
}
