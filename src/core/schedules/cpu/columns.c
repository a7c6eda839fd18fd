/* Plans kernels/schedules/cpu/columns.cl. */

#include "core/schedules/cpu/tile.h"

enum {
    /* Strides up to this many elements enter the text. */
    CONSTANT_STRIDE = 32,
    /* A line up to this long is one pack, with its width in the kernel's text. */
    SHORT_LINE = 32,
    /* Rows that are read side by side: more than this defeat the prefetchers. Short lines
     * are one run of memory, however many. */
    HEIGHT = 8,
    SHORT_LINES_HEIGHT = 16,
    DEPTH = 10,
    /* A pack's row is a page or two, and its stack stays in the second-level cache. */
    PACK_BYTES = 8192,
    STACK_BYTES = 128 << 10,
    /* The processor prefetches a longer row by itself. */
    PREFETCHED_PACK_BYTES = 1024
};

/* Whether a pack is tiny rows that follow each other in memory. */
static bool is_one_run(const sf_job *job, int64_t depth)
{
    const sf_geometry *geometry = job->geometry;
    return depth == 0 && geometry->reduced.count > 1 && geometry->reduced.rank == 1 &&
           sf_runs_down(geometry) && sf_line_bytes(job) <= SF_CACHE_LINE;
}

static int64_t widest_pack(const sf_job *job, int64_t depth, bool one_run)
{
    const int64_t nodes =
        sf_min(STACK_BYTES, job->device->local_memory_size) / job->folds->state_size;
    if (one_run)
        return sf_min(nodes, PREFETCHED_PACK_BYTES / sf_line_bytes(job));
    return sf_min(nodes / (depth + 1), PACK_BYTES / sf_max(sf_lead_reach(job, 1), 4));
}

static samefold_status plan(const sf_job *job)
{
    const sf_geometry *geometry = job->geometry;
    const sf_overrides *forced = job->overrides;
    const int64_t positions = geometry->reduced.count, line = geometry->kept.axes[0].extent;
    const bool tailored = sf_deserves_own_kernel(job);
    const bool one_patch = positions <= (tailored ? HEIGHT : 1) && !sf_is_ranged(job->problem);
    const int64_t depth = one_patch ? 0 : DEPTH;
    const bool one_run = is_one_run(job, depth);
    const int64_t widest = widest_pack(job, depth, one_run);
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
        sf_min(width, line) * sf_lead_reach(job, sf_stride_across(geometry, geometry->lead));
    const int64_t constant = tailored ? CONSTANT_STRIDE : -1;
    const sf_cpu_tile tile = {
        .patch = {.width = width, .height = height},
        .whole_height = one_patch,
        .packs = sf_max(SF_CPU_TILE_ELEMENTS / 4 / pack_elements, 1),
        .positions = steps * height,
        .ahead = sf_max(2 * SF_BYTES_AHEAD / (one_run ? sf_row_bytes(job) : pack_bytes), height),
        /* Vector loops are dear to compile, so small problems go without. */
        .vector_length =
            sf_reads_inputs(job) && tailored ? sf_vector_length(job, sf_min(line, width)) : 1,
        .constants = {.down = constant, .across = constant},
    };

    sf_draft draft;
    sf_begin_cpu_pass(&draft, job, &tile);
    SF_SET(&draft, SF_DEPTH, depth);
    SF_SET(&draft, SF_WHOLE_WIDTH, short_line);
    const bool prefetches =
        tile.vector_length > 1 && depth > 0 && pack_bytes <= PREFETCHED_PACK_BYTES;
    SF_SET(&draft, SF_PREFETCHED_ROWS, prefetches ? height : one_run);
    sf_add_nodes(&draft, one_patch ? 1 : width, SF_LOCAL_VECTORS);
    return sf_finish_cpu_pass(&draft, &tile, SF_FILE_SCHEDULES_CPU_COLUMNS);
}

static bool suits(const sf_job *job)
{
    if (!sf_reads_inputs(job))
        return job->roots.in_rows;
    const bool takes_channels_down = sf_deserves_strands(job) && sf_cpu_channels(job) > 1;
    return job->folds->count == 0 || !(sf_cpu_goes_down(job) || takes_channels_down);
}

const sf_schedule sf_cpu_columns = {
    .name = "cpu_columns",
    .kinds = SF_FOLD_JOB | SF_ROOTS_JOB,
    .style = SF_CPU_STYLE,
    .suits = suits,
    .plan = plan,
};
