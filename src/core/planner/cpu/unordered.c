/* Plans kernels/schedules/cpu/unordered.cl. */

#include "core/planner/cpu/tile.h"

enum {
    STREAMS = 8,
    /* With fewer, the streams' addresses cost as much as adding narrow elements to wide totals. */
    FEWEST_LANES = 16,
    /* From this many bytes in a line, adding up a vector's lanes hardly counts. */
    SHORTEST_LINE_BYTES = 2048,
    /* A shorter line has no room for streams to get going, so it is read as one. */
    STREAMING_LINE_BYTES = 16384
};

/* Channels share a vector only if every stream steps evenly through channels and positions. */
bool sf_allows_cpu_unordered(const sf_stage *stage)
{
    const sf_problem *problem = stage->job->problem;
    const int64_t channels = sf_cpu_channels(stage);
    bool continues = problem->index_axes == 0;
    for (int i = 0; i < problem->array_count; i++)
        if (sf_is_streamed(problem, &problem->operands[i]))
            continues &=
                sf_step_down(stage->geometry, i) == channels * sf_step_across(stage->geometry, i);
    return stage->job->folds.commute && (channels == 1 || continues);
}

bool sf_suits_cpu_unordered(const sf_stage *stage)
{
    /* Strands get their bytes as words, which the compiler adds in 32 bits before it widens them.
     */
    const bool widens = stage->job->folds.alignment >= 8 * sf_lead_reach(stage, 1);
    return sf_allows_cpu_unordered(stage) && sf_line_bytes(stage) >= SHORTEST_LINE_BYTES && !widens;
}

samefold_status sf_plan_cpu_unordered(sf_stage *stage)
{
    const sf_patch patch = {.width = sf_cpu_channels(stage),
                            .height = SF_CACHE_LINE / sf_lead_reach(stage, 1)};
    sf_cpu_tile tile = sf_tile_down(stage, patch, STREAMS, 1);
    tile.lanes = sf_max(sf_vector_lanes(stage, patch.height), sf_min(FEWEST_LANES, patch.height));
    const bool single = sf_line_bytes(stage) < STREAMING_LINE_BYTES;
    if (single)
        tile.ahead *= 2 * STREAMS;

    sf_draft draft;
    sf_begin_cpu_pass(&draft, stage, &tile);
    sf_define(&draft, "SF_STREAMS", STREAMS);
    sf_argument(&draft, "longest_run", single ? STREAMS * patch.height : tile.positions);
    sf_add_nodes(&draft, patch.width * patch.height, SF_PRIVATE_VECTORS);
    return sf_finish_cpu_pass(&draft, stage, &tile, "schedules/cpu/unordered.cl");
}
