/* Plans kernels/schedules/chains/cpu_sweeps.cl. */

#include <inttypes.h>

#include "core/schedules/chains/rows.h"
#include "core/schedules/cpu/tile.h"

enum {
    /* Its leaves stay in the first cache, and the tree's top levels, which are too narrow for
     * vectors, are a small part of it. Those levels would be most of a row shorter than the next.
     */
    BLOCK = 1024,
    SHORTEST_ROW = 64,
    /* Kept maps that outgrow a core's own cache cost more than working them out again. */
    LARGEST_HELD_BYTES = 512 << 10,
    LARGEST_STATE = 128,
    /* Its trees cost more than the other schedules'. On fewer cores memory keeps up with them, so
     * the passes that it saves do not pay for that. */
    MANY_CORES = 8,
    /* Elements between two requests for those further on, and how far on that is. */
    RUN = 128,
    AHEAD = 1024,
    VECTOR_LENGTH = 16
};

typedef struct tiling {
    sf_stages stages;
    int64_t block, held_length;
} tiling;

static bool repeats_a_map(const sf_stages *stages)
{
    uint32_t seen = 0, repeated = 0;
    for (int i = 0; i < stages->count; i++) {
        repeated |= seen & stages->list[i].inlined;
        seen |= stages->list[i].inlined;
    }
    return repeated;
}

/* A map that is kept takes a sweep of its own, which pays only if it is used more than once.
 * False if the row's maps are too large to keep, and one cannot be worked out again. */
static bool choose_tiling(const sf_job *job, tiling *chosen)
{
    const int64_t room = job->device->local_memory_size / 2;
    chosen->block = sf_floor_power_of_two(
        sf_clamp(room / job->folds->state_size, 1, sf_override(job->overrides->height, BLOCK)));
    chosen->held_length = 1;
    sf_stages_make(&chosen->stages, job->problem, SF_INLINING);
    const bool can_inline = sf_kept_steps(job, &chosen->stages) == 0;
    if (can_inline && !repeats_a_map(&chosen->stages))
        return true;

    sf_stages keeping;
    sf_stages_make(&keeping, job->problem, SF_MERGING);
    const int64_t length = sf_ceil_power_of_two(sf_max(job->geometry->reduced.count, BLOCK));
    const uint64_t kept = sf_kept_steps(job, &keeping);
    int64_t bytes = 0;
    for (int i = 0; i < job->problem->array_count; i++)
        if (kept >> i & 1)
            bytes += sf_element_size(job, i);
    if (bytes > sf_min(room, LARGEST_HELD_BYTES) / length)
        return can_inline;
    chosen->stages = keeping;
    chosen->held_length = length;
    return true;
}

static samefold_status plan(const sf_job *job)
{
    const sf_problem *chain = job->problem;
    const int64_t length = job->geometry->reduced.count;
    const int64_t rows_per_group = sf_divide_up(SF_CPU_TILE_ELEMENTS, length);
    tiling tiles;
    choose_tiling(job, &tiles);

    sf_draft draft;
    sf_draft_begin(&draft, job, 1);
    draft.constants = (sf_constant_strides){.down = 1, .across = -1};
    SF_SET(&draft, SF_VECTOR_LENGTH, VECTOR_LENGTH);
    SF_SET(&draft, SF_RUN, RUN);
    SF_PASS(&draft, ahead, AHEAD);
    SF_SET(&draft, SF_BLOCK, tiles.block);
    SF_SET(&draft, SF_DEPTH, INT64_C(8) * job->index_size);
    SF_SET(&draft, SF_HELD, (int64_t)sf_kept_steps(job, &tiles.stages));
    SF_SET(&draft, SF_HELD_LENGTH, tiles.held_length);
    SF_PASS(&draft, rows_per_group, rows_per_group);
    sf_add_stages(&draft, &tiles.stages, SF_FILE_PARTS_CHAINS_CPU_STAGE, SF_LOAD_ONCE);
    for (int i = 0; i < chain->result_count; i++)
        if (sf_is_folded(&chain->results[i]))
            SF_INSTANTIATE(&draft.pass.spec, SF_FILE_PARTS_CHAINS_CPU_FOLD,
                           job->folds->of_result[i],
                           SF_WITH(SF_STAGE, sf_stage_of(&tiles.stages, i)));

    sf_text_format(&draft.pass.summary, "tile of %" PRId64 " rows; fuses ", rows_per_group);
    sf_name_results(&draft.pass.summary, chain, sf_all_results(chain));
    return sf_draft_finish(&draft, SF_FILE_SCHEDULES_CHAINS_CPU_SWEEPS,
                           sf_divide_up(job->geometry->kept.count, rows_per_group));
}

static bool can_serve(const sf_job *job)
{
    tiling tiles;
    return sf_follows_rows(job) && job->geometry->reduced.rank == 1 &&
           job->folds->state_size <= LARGEST_STATE && choose_tiling(job, &tiles);
}

static bool suits(const sf_job *job)
{
    const sf_geometry *geometry = job->geometry;
    const int64_t cores = job->device->compute_units;
    /* A row has only one core, so long ones must be enough for all. */
    if (sf_stride_down(geometry, geometry->lead) != 1 || geometry->reduced.count < SHORTEST_ROW ||
        (geometry->kept.count < cores && geometry->reduced.count > SF_CPU_TILE_ELEMENTS))
        return false;
    tiling tiles;
    return cores >= MANY_CORES || (choose_tiling(job, &tiles) && tiles.held_length > 1);
}

const sf_schedule sf_chain_cpu_sweeps = {
    .name = "cpu_sweeps",
    .kinds = SF_CHAIN_JOB,
    .style = SF_CPU_STYLE,
    .gives_way = true,
    .can_serve = can_serve,
    .suits = suits,
    .plan = plan,
};
