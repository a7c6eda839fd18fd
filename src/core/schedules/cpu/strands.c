/* Plans the schedules that use kernels/parts/cpu/strands.cl: cpu/rows.cl and cpu/long_rows.cl. */

#include "core/schedules/cpu/bundles.h"

enum {
    DOUBLE_BUNDLE = 2 * SF_BUNDLE_SIZE,
    LARGE_PROBLEM = 1 << 22, /* Fewer elements would not repay a longer compile, or another. */
    /* A doubled bundle's reads come in bursts between long stretches of arithmetic, so it looks
       further ahead. */
    DOUBLE_BUNDLE_FORESIGHT = 4,
    /* From this many rows, a last bundle's idle strands hardly count. */
    MANY_ROWS = 128,
    /* From this many positions, the small subtrees that end a row, which are slow, hardly count. */
    LONG_ROW = 65536,
    /* Memory is slow to serve shorter runs, so shorter lines are read beside their neighbours. */
    RUN_BYTES = 4096,
    /* For lines shorter than this, that pays even if this few strands have work. */
    SHORT_LINE_BYTES = 256,
    FEWEST_NEIGHBOURS = 3,
    /* From one part in this many of a row, a tail that goes a leaf at a time is noticeable. */
    TAIL_SHARE = 32,
    /* The nodes of one level of the stack, over all its bundles. */
    LEVEL_BYTES = 2048,
    /* What a strand has in a splice. More would ask memory for too much at once. */
    SPLICE_BYTES = 256,
    /* A longer copy takes long to compile where it goes an element at a time. */
    LONGEST_COPY = 32,
    /* Reading straight from the lines stops wherever any strand's ends, so they must be this long:
     * where they all end together, and where they do not. */
    LONG_LINE_BYTES = 4096,
    LONG_STAGGERED_LINE_BYTES = 16384
};

/* Whether lines are short, and the next pack's lies closer than a pack's own next one. */
static bool lines_interleave(const sf_job *job)
{
    return sf_line_bytes(job) < RUN_BYTES &&
           sf_lines_follow_across(job->geometry, sf_cpu_channels(job) > 1 ? 1 : 0);
}

static bool is_large(const sf_geometry *geometry)
{
    return geometry->kept.count * geometry->reduced.count >= LARGE_PROBLEM;
}

/* A bundle is doubled where its arithmetic outlasts its reads, and would only half fill a vector.
 */
static int64_t count_strands(const sf_job *job)
{
    const bool pays = sf_is_laborious(job->folds) && !lines_interleave(job) &&
                      sf_vector_length(job, DOUBLE_BUNDLE) == DOUBLE_BUNDLE &&
                      is_large(job->geometry);
    const int64_t wanted = sf_override(job->overrides->lanes, pays ? DOUBLE_BUNDLE : 0);
    return wanted >= DOUBLE_BUNDLE ? DOUBLE_BUNDLE : SF_BUNDLE_SIZE;
}

/* Whether rows are too few to be a strand each. */
static bool has_few_rows(const sf_job *job)
{
    const int64_t packs = job->geometry->kept.count / sf_cpu_channels(job);
    if (lines_interleave(job) && sf_line_bytes(job) < SHORT_LINE_BYTES)
        return packs < FEWEST_NEIGHBOURS;
    const int64_t strands = count_strands(job);
    const bool idles = packs % strands != 0 && packs < MANY_ROWS;
    return packs < strands || (idles && job->geometry->reduced.count >= LONG_ROW);
}

static sf_patch choose_patch(const sf_job *job)
{
    int64_t height = sf_min(sf_tallest_patch(job), SF_CACHE_LINE / sf_lead_reach(job, 1));
    height = sf_min(height, job->geometry->reduced.count);
    height = sf_clamp(sf_override(job->overrides->height, height), 2, SF_MAX_PATCH);
    return (sf_patch){.width = sf_cpu_channels(job), .height = sf_floor_power_of_two(height)};
}

/* The settings of kernels/parts/cpu/splice.cl. */
typedef struct splicing {
    bool long_lines; /* Only the patches at their ends are spliced. */
    int64_t height, copy_height, line_copies;
} splicing;

/* Strands are `abreast` if they are all at one position. */
static splicing choose_splicing(const sf_job *job, sf_patch patch, bool abreast)
{
    const sf_axes *positions = &job->geometry->reduced;
    const int64_t line = positions->axes[0].extent, row = patch.width * sf_input_bytes(job);
    /* A copy may take more than its strand's own elements, which a map could be overwriting. */
    const bool singly = sf_stays_inside(job->problem);
    const int64_t long_line = abreast ? LONG_LINE_BYTES : LONG_STAGGERED_LINE_BYTES;

    splicing chosen = {.long_lines = positions->rank == 1 || sf_line_bytes(job) >= long_line ||
                                     (singly && line >= patch.height)};
    chosen.height = patch.height;
    while (!chosen.long_lines && 2 * chosen.height * row <= SPLICE_BYTES)
        chosen.height *= 2;
    const int64_t longest =
        singly ? 1 : sf_clamp(SF_CACHE_LINE / sf_max(row, sf_row_bytes(job)), 1, LONGEST_COPY);
    chosen.copy_height = sf_floor_power_of_two(sf_min(sf_min(line, chosen.height), longest));
    if (!chosen.long_lines && line < 2 * chosen.copy_height)
        chosen.line_copies = sf_divide_up(line, chosen.copy_height);
    return chosen;
}

static void begin(sf_draft *draft, const sf_job *job, sf_cpu_tile *tile, bool abreast)
{
    const sf_problem *problem = job->problem;
    const splicing splices = choose_splicing(job, tile->patch, abreast);
    const int64_t strands = count_strands(job);
    if (strands == DOUBLE_BUNDLE)
        tile->ahead *= DOUBLE_BUNDLE_FORESIGHT;
    /* Whole lines ahead, so that one distance serves every copy. */
    if (!splices.long_lines)
        tile->ahead = sf_round_up(splices.height, job->geometry->reduced.axes[0].extent);

    sf_begin_bundles(draft, job, tile, strands);
    SF_SET(draft, SF_DEPTH, tile->whole_height ? 0 : SF_CPU_TILE_DEPTH);
    SF_SET(draft, SF_ABREAST, abreast ? strands : 1);
    SF_SET(draft, SF_TAILS, abreast && !tile->whole_height);
    /* Outside a scan, only maps write as they read. */
    SF_SET(draft, SF_MAPS, sf_stays_inside(problem));
    SF_SET(draft, SF_LONG_LINES, splices.long_lines);
    SF_SET(draft, SF_SPLICE_HEIGHT, splices.height);
    SF_SET(draft, SF_COPY_HEIGHT, splices.copy_height);
    SF_SET(draft, SF_LINE_COPIES, splices.line_copies);
    for (int i = 0; i < problem->array_count; i++)
        if (sf_is_input_or_mask(&problem->operands[i]))
            SF_INSTANTIATE(
                &draft->pass.spec, SF_FILE_PARTS_CPU_SPLICE, i,
                SF_WITH(SF_STEP_DOWN, sf_choose_sheet_steps(job, i, tile->patch.width).down));
}

/* The bundles that give each strand a run, when neighbouring rows' lines lie side by side. */
static int64_t count_bundles(const sf_job *job)
{
    const int64_t level = count_strands(job) * sf_cpu_channels(job) * job->folds->state_size;
    return sf_floor_power_of_two(sf_min(RUN_BYTES / sf_line_bytes(job), LEVEL_BYTES / level));
}

/* A tail is a row's last patch, if that is cut short. It is folded in one round, or in one for each
 * leaf. A partial result's pieces have tails of many heights. */
static void tailor_tails(sf_draft *draft, sf_patch patch)
{
    const sf_job *job = draft->job;
    if (sf_is_ranged(job->problem))
        return;
    const sf_axes *positions = &job->geometry->reduced;
    const int64_t tail = positions->count % patch.height;
    const bool pays = tail * TAIL_SHARE > positions->count && is_large(job->geometry);
    if (sf_override(job->overrides->rounds, pays ? 1 : 0) == 1)
        SF_SET(draft, SF_TAIL_HEIGHT, tail);
    /* An overlap may lie in another group's chunk, which a map could be overwriting. */
    SF_SET(draft, SF_TAILS_OVERLAP,
           positions->rank == 1 && positions->count >= patch.height &&
               !sf_stays_inside(job->problem));
}

static samefold_status plan_oriented_rows(const sf_job *job)
{
    const int64_t bundles = lines_interleave(job) ? count_bundles(job) : 1;
    const int64_t strands = count_strands(job);
    sf_cpu_tile tile = sf_tile_down(job, choose_patch(job), strands, bundles * strands);
    tile.whole_height =
        sf_has_one_patch(job) && sf_deserves_own_kernel(job) && !job->overrides->height;
    if (tile.whole_height)
        tile.positions = tile.patch.height = job->geometry->reduced.count;

    sf_draft draft;
    begin(&draft, job, &tile, true);
    SF_SET(&draft, SF_BUNDLES, bundles);
    tailor_tails(&draft, tile.patch);
    return sf_finish_cpu_pass(&draft, &tile, SF_FILE_SCHEDULES_CPU_ROWS);
}

/* A strand prefetches past the end of its row, so that is where its next row should lie. */
static samefold_status plan_rows(const sf_job *job)
{
    if (job->original)
        return plan_oriented_rows(job);
    const sf_axes *positions = &job->geometry->reduced;
    const int64_t onwards = positions->axes[positions->rank - 1].strides[job->geometry->lead];
    const sf_geometry oriented = sf_orient_outputs(job->geometry, onwards);
    sf_job renumbered = *job;
    renumbered.geometry = &oriented;
    return plan_oriented_rows(&renumbered);
}

static samefold_status plan_long_rows(const sf_job *job)
{
    sf_cpu_tile tile = sf_tile_down(job, choose_patch(job), count_strands(job), 1);
    sf_draft draft;
    begin(&draft, job, &tile, false);
    return sf_finish_cpu_pass(&draft, &tile, SF_FILE_SCHEDULES_CPU_LONG_ROWS);
}

const sf_schedule sf_cpu_long_rows = {
    .name = "cpu_long_rows",
    .kinds = SF_FOLD_JOB,
    .style = SF_CPU_STYLE,
    .can_serve = sf_allows_strands,
    .suits = has_few_rows,
    .plan = plan_long_rows,
};

const sf_schedule sf_cpu_rows = {
    .name = "cpu_rows",
    .kinds = SF_FOLD_JOB,
    .style = SF_CPU_STYLE,
    .can_serve = sf_allows_strands,
    .plan = plan_rows,
};
