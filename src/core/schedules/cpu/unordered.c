/* Plans kernels/schedules/cpu/unordered.cl. */

#include "core/schedules/cpu/tile.h"

enum {
    READERS = 8, /* Places in a line that are read at once. */
    /* With fewer, the readers' addresses cost as much as adding narrow elements to wide totals. */
    SHORTEST_VECTOR = 16,
    /* From this many bytes in a line, adding up a vector's elements hardly counts. */
    SHORTEST_LINE_BYTES = 2048,
    /* A shorter line has no room for several readers to get going, so it has one. */
    SHARED_LINE_BYTES = 16384
};

static int64_t choose_width(const sf_job *job)
{
    return sf_cpu_has_many_channels(job) ? job->geometry->kept.axes[0].extent
                                         : sf_cpu_channels(job);
}

static bool can_serve(const sf_job *job)
{
    return sf_cpu_can_mix_channels(job, choose_width(job));
}

static bool suits(const sf_job *job)
{
    /* cpu_rows is faster where narrow elements widen, since it adds them in 32 bits first. */
    const bool widens = job->folds->alignment >= 8 * sf_lead_reach(job, 1);
    return (sf_line_bytes(job) >= SHORTEST_LINE_BYTES && !widens) || sf_cpu_has_many_channels(job);
}

static samefold_status plan(const sf_job *job)
{
    const sf_patch patch = {.width = choose_width(job),
                            .height = SF_CACHE_LINE / sf_lead_reach(job, 1)};
    sf_cpu_tile tile = sf_tile_down(job, patch, READERS, 1);
    tile.vector_length =
        sf_max(sf_vector_length(job, patch.height), sf_min(SHORTEST_VECTOR, patch.height));
    const bool single = sf_line_bytes(job) < SHARED_LINE_BYTES;
    if (single)
        tile.ahead *= 2 * READERS;

    sf_draft draft;
    sf_begin_cpu_pass(&draft, job, &tile);
    SF_SET(&draft, SF_READERS, READERS);
    SF_PASS(&draft, longest_run, single ? READERS * patch.height : tile.positions);
    sf_add_nodes(&draft, patch.width * patch.height, SF_PRIVATE_VECTORS);
    return sf_finish_cpu_pass(&draft, &tile, SF_FILE_SCHEDULES_CPU_UNORDERED);
}

const sf_schedule sf_cpu_unordered = {
    .name = "cpu_unordered",
    .kinds = SF_FOLD_JOB,
    .style = SF_CPU_STYLE,
    .can_serve = can_serve,
    .suits = suits,
    .plan = plan,
};
