/* Plans kernels/schedules/cpu/columns.cl. */

#include "core/schedules/common/bands.h"
#include "core/schedules/cpu/tile.h"

enum {
    /* Strides up to this many elements enter the text. */
    CONSTANT_STRIDE = 32,
    /* A line up to this long that has no swaths is one pack, with its width in the kernel's text.
     */
    SHORT_LINE = 32,
    /* A shorter line does not fill a vector. */
    SHORTEST_SWATH = 8,
    /* A last swath may repeat one in this many of a pack's outputs. */
    REPEATED_PART = 8,
    /* Rows that are read side by side: more than this defeat the prefetchers. */
    HEIGHT = 8,
    /* Twice as many halve the work on the stack, which counts for more where lines are this short,
     * or states this large. It takes many rows, since those left over go one at a time. */
    TALL_HEIGHT = 16,
    SHORT_LINE_BYTES = 256,
    COSTLY_STATE = 16,
    MANY_ROWS = 128,
    DEPTH = 10,
    /* A pack's row is a page or two, and its stack stays in the second-level cache. */
    PACK_BYTES = 8192,
    STACK_BYTES = 128 << 10,
    /* Bands pay where a few rows make each output, and a band's outputs lie on more pages than the
     * processor remembers. A pack's cache lines of the output must then stay in the cache. */
    MOST_BANDED_ROWS = 16,
    SHORTEST_BAND = 2048,
    SHORTEST_MAPPED_BAND = 512, /* A map has less else to do. */
    BANDED_PACK = 512,
    /* The processor prefetches a row this long by itself. */
    LONG_PACK_BYTES = 4096,
    /* A pack of tiny rows is prefetched all at once. */
    TINY_ROWS_BYTES = 1024
};

/* Vector loops are dear to compile, so small problems and later passes go without. */
static bool has_vectors(const sf_job *job)
{
    return sf_deserves_own_kernel(job) && sf_reads_inputs(job);
}

/* Whether a pack is tiny rows that follow each other in memory. */
static bool has_tiny_rows(const sf_job *job, int64_t depth)
{
    const sf_geometry *geometry = job->geometry;
    return depth == 0 && geometry->reduced.count > 1 && geometry->reduced.rank == 1 &&
           sf_runs_down(geometry) && sf_line_bytes(job) <= SF_CACHE_LINE;
}

static int64_t widest_pack(const sf_job *job, int64_t depth, bool tiny_rows)
{
    const int64_t nodes =
        sf_min(STACK_BYTES, job->device->local_memory_size) / job->folds->state_size;
    if (tiny_rows)
        return sf_min(nodes, TINY_ROWS_BYTES / sf_line_bytes(job));
    const int64_t outputs =
        job->geometry->band ? BANDED_PACK : PACK_BYTES / sf_max(sf_lead_reach(job, 1), 4);
    return sf_min(nodes / (depth + 1), outputs);
}

/* Whether the kernel may take some outputs twice, and would gain by it. A vector loop over elements
 * with gaps between them must end in scalar code anyway. */
static bool allows_swaths(const sf_job *job)
{
    const sf_problem *problem = job->problem;
    bool dense = !sf_stays_inside(problem);
    for (int i = 0; i < problem->array_count; i++)
        if (sf_is_per_element(problem, &problem->operands[i]))
            dense &= sf_abs(sf_stride_across(job->geometry, i)) <= 1;
    return dense && job->geometry->kept.axes[0].extent >= SHORTEST_SWATH;
}

/* A cache line of outputs, or fewer where the last swath would repeat too many. */
static int64_t choose_swath(const sf_job *job, int64_t width, int64_t vector_length)
{
    int64_t swath = sf_floor_power_of_two(sf_min(SF_CACHE_LINE / sf_lead_reach(job, 1), width));
    while (swath > 1 && sf_round_up(width, swath) - width > width / REPEATED_PART)
        swath /= 2;
    return sf_max(swath, vector_length);
}

/* Whether each row starts about where the last one's `width` outputs end. */
static bool rows_follow(const sf_job *job, int64_t width)
{
    const sf_geometry *geometry = job->geometry;
    const int64_t rows =
        sf_stride_down(geometry, geometry->lead) * sf_stride_across(geometry, geometry->lead);
    return rows > 0 && rows <= width && geometry->reduced.axes[0].extent >= TALL_HEIGHT;
}

/* How a pack is taken. */
typedef struct packing {
    sf_patch patch;
    int64_t depth; /* Of the stack. With none, a patch has all of the positions. */
    bool tiny_rows, swaths, whole_line;
} packing;

static packing choose_packing(const sf_job *job)
{
    const sf_geometry *geometry = job->geometry;
    const int64_t positions = geometry->reduced.count, line = geometry->kept.axes[0].extent;
    const int forced = job->overrides->width;
    const bool tailored = sf_deserves_own_kernel(job);
    const bool one_patch = positions <= (tailored ? HEIGHT : 1) && !sf_is_ranged(job->problem);

    packing way = {.depth = one_patch ? 0 : DEPTH};
    way.tiny_rows = has_tiny_rows(job, way.depth);
    way.swaths = has_vectors(job) && !one_patch && allows_swaths(job);
    const int64_t widest = widest_pack(job, way.depth, way.tiny_rows);
    way.whole_line = tailored && !way.swaths && line <= sf_min(SHORT_LINE, widest) && !forced;
    way.patch.width =
        way.whole_line ? line : sf_floor_power_of_two(sf_min(sf_override(forced, widest), widest));

    const bool costly_stack =
        line * sf_lead_reach(job, 1) <= SHORT_LINE_BYTES || job->folds->state_size >= COSTLY_STATE;
    const bool tall = way.whole_line || (way.swaths && costly_stack && positions >= MANY_ROWS);
    way.patch.height = one_patch ? positions : tall ? TALL_HEIGHT : HEIGHT;
    return way;
}

/* Compilers take every other element with shuffles only in vectors that the elements fill. */
static int64_t choose_vector_length(const sf_job *job, int64_t width)
{
    const bool alternates = sf_abs(sf_stride_across(job->geometry, job->geometry->lead)) == 2;
    const int64_t least = alternates ? sf_min(SF_CACHE_LINE / sf_lead_reach(job, 2), width) : 1;
    return sf_max(sf_vector_length(job, width), sf_floor_power_of_two(least));
}

/* Gathering the lead's far-flung elements always pays. Scatters are slower than single stores, so
 * they need a loop that has much arithmetic. */
static bool gathering_pays(const sf_job *job, packing way)
{
    const sf_folds *folds = job->folds;
    const bool dear = sf_has_user_code(job->problem) ||
                      (!folds->exact && (sf_is_laborious(folds) || sf_is_narrow(job)));
    const int64_t across = sf_stride_across(job->geometry, job->geometry->lead);
    return has_vectors(job) && (sf_abs(across) > CONSTANT_STRIDE || (dear && way.depth == 0));
}

static void add_bands(sf_draft *draft, sf_patch patch)
{
    const sf_geometry *geometry = draft->job->geometry;
    SF_SET(draft, SF_BANDED, geometry->band != 0);
    if (geometry->band == 0)
        return;
    const int64_t bands = geometry->kept.count / geometry->band;
    SF_PASS(draft, packs_per_band, sf_pack_count(geometry, patch) / bands);
    SF_PASS(draft, bands_per_block, sf_neighbouring_bands(draft->job));
}

static samefold_status plan(const sf_job *given)
{
    sf_geometry arranged;
    const sf_job banded = sf_with_bands(given, &arranged);
    const int64_t shortest = given->folds->count > 0 ? SHORTEST_BAND : SHORTEST_MAPPED_BAND;
    const bool bands_pay =
        banded.geometry->band >= shortest && banded.geometry->reduced.count <= MOST_BANDED_ROWS;
    const sf_job *job = bands_pay ? &banded : given;
    const sf_geometry *geometry = job->geometry;
    const packing way = choose_packing(job);
    const int64_t width = sf_min(way.patch.width, geometry->kept.axes[0].extent);
    const int64_t height = way.patch.height;
    const int64_t steps = sf_floor_power_of_two(
        sf_min(sf_override(job->overrides->steps, 4 * SF_CPU_TILE_ELEMENTS / (width * height)),
               (1 << way.depth) / height));
    const int64_t pack_elements = width * sf_min(steps * height, geometry->reduced.count);
    const int64_t pack_bytes =
        width * sf_lead_reach(job, sf_stride_across(geometry, geometry->lead));
    const int64_t readers = way.tiny_rows ? SF_WRITING_READERS : 1;
    const int64_t row_bytes = way.tiny_rows ? sf_row_bytes(job) : pack_bytes;
    const int64_t constant = sf_deserves_own_kernel(job) ? CONSTANT_STRIDE : -1;
    const sf_cpu_tile tile = {
        .patch = way.patch,
        .whole_height = way.depth == 0,
        .packs = sf_max(SF_CPU_TILE_ELEMENTS / 4 / pack_elements, 1),
        .positions = steps * height,
        .ahead = sf_max(2 * SF_BYTES_AHEAD / readers / row_bytes, height),
        .vector_length = has_vectors(job) ? choose_vector_length(job, width) : 1,
        .constants = {.down = constant, .across = constant, .gathers = gathering_pays(job, way)},
    };
    const int64_t swath = way.swaths ? choose_swath(job, width, tile.vector_length) : 0;
    const bool prefetches = has_vectors(job) && way.depth > 0 && pack_bytes < LONG_PACK_BYTES;

    sf_draft draft;
    sf_begin_cpu_pass(&draft, job, &tile);
    SF_SET(&draft, SF_DEPTH, way.depth);
    SF_SET(&draft, SF_WHOLE_WIDTH, way.whole_line);
    SF_SET(&draft, SF_SWATH, swath);
    SF_SET(&draft, SF_READERS, readers);
    SF_SET(&draft, SF_PREFETCHED_ROWS, prefetches ? height : way.tiny_rows);
    SF_SET(&draft, SF_ONE_RUN,
           prefetches && way.swaths && rows_follow(job, sf_round_up(width, swath)));
    add_bands(&draft, way.patch);
    sf_add_nodes(&draft, way.depth == 0 ? 1 : way.patch.width, SF_LOCAL_VECTORS);
    return sf_finish_cpu_pass(&draft, &tile, SF_FILE_SCHEDULES_CPU_COLUMNS);
}

static bool suits(const sf_job *job)
{
    if (!sf_reads_inputs(job))
        return job->roots.in_rows;
    const bool takes_strands = sf_cpu_channels(job) > 1 || sf_cpu_splices_lines(job);
    return job->folds->count == 0 || !(sf_cpu_goes_down(job) || sf_cpu_has_many_channels(job) ||
                                       (sf_deserves_strands(job) && takes_strands));
}

const sf_schedule sf_cpu_columns = {
    .name = "cpu_columns",
    .kinds = SF_FOLD_JOB | SF_ROOTS_JOB,
    .style = SF_CPU_STYLE,
    .suits = suits,
    .plan = plan,
};
