/* Plans the schedules that use kernels/parts/cpu/strands.cl: cpu/rows.cl and cpu/long_rows.cl. */

#include "core/problem/types.h"
#include "core/schedules/cpu/tile.h"

enum {
    STRANDS = 8,
    /* A strand's patch is unrolled whole. These bound its leaves, their states, and its inputs. */
    MOST_LEAVES = 32,
    LEAF_BYTES = 256,
    INPUT_BYTES = 128,
    /* A row up to this long is a single patch. */
    SHORT_ROW = 40,
    /* From this many rows, a last bundle's idle strands hardly count. */
    MANY_ROWS = 128,
    /* From this many positions, the small subtrees that end a row, which are slow, hardly count. */
    LONG_ROW = 65536,
    /* Memory is slow to serve shorter runs, so shorter lines are read beside their neighbours. */
    RUN_BYTES = 1024,
    /* That pays even if this few strands have work. */
    FEWEST_NEIGHBOURS = 3,
    /* The nodes of one level of the stack, over all its bundles. */
    LEVEL_BYTES = 1024
};

/* Whether lines are short, and the next pack's lies closer than a pack's own next one. */
static bool lines_interleave(const sf_job *job)
{
    const sf_geometry *geometry = job->geometry;
    const int axis = sf_cpu_channels(job) > 1 ? 1 : 0;
    return geometry->reduced.rank > 1 && geometry->kept.rank > axis &&
           sf_line_bytes(job) < RUN_BYTES &&
           sf_abs(geometry->kept.axes[axis].strides[geometry->lead]) <
               sf_abs(geometry->reduced.axes[1].strides[geometry->lead]);
}

/* Whether rows are too few to be a strand each. */
static bool has_few_rows(const sf_job *job)
{
    const int64_t packs = job->geometry->kept.count / sf_cpu_channels(job);
    if (lines_interleave(job))
        return packs < FEWEST_NEIGHBOURS;
    const bool idles = packs % STRANDS != 0 && packs < MANY_ROWS;
    return packs < STRANDS || (idles && job->geometry->reduced.count >= LONG_ROW);
}

/* The most positions in a patch, with all its bounds scaled to `leaves` from MOST_LEAVES. */
static int64_t tallest_patch(const sf_job *job, int64_t leaves)
{
    const sf_problem *problem = job->problem;
    int64_t size = 0;
    for (int i = 0; i < problem->array_count; i++)
        size += sf_is_input_or_mask(&problem->operands[i])
                    ? sf_type(problem->operands[i].layout.type)->size
                    : 0;
    const int64_t room = sf_min(LEAF_BYTES / job->folds->state_size, INPUT_BYTES / sf_max(size, 1));
    return sf_divide_up(sf_min(room * leaves / MOST_LEAVES, leaves), sf_cpu_channels(job));
}

static sf_patch choose_patch(const sf_job *job)
{
    int64_t height = sf_min(tallest_patch(job, MOST_LEAVES), SF_CACHE_LINE / sf_lead_reach(job, 1));
    height = sf_min(height, job->geometry->reduced.axes[0].extent);
    height = sf_clamp(sf_override(job->overrides->height, height), 2, SF_MAX_PATCH);
    return (sf_patch){.width = sf_cpu_channels(job), .height = sf_floor_power_of_two(height)};
}

static void add_sheets(sf_draft *draft)
{
    const sf_problem *problem = draft->job->problem;
    for (int i = 0; i < problem->array_count; i++) {
        if (!sf_is_input_or_mask(&problem->operands[i]))
            continue;
        const samefold_type type = problem->operands[i].layout.type;
        const sf_parameter words[] = {
            SF_WITH(SF_SIZE, sf_type(type)->size),
            SF_WITH(SF_WORD_BITS, 8 * sf_max(sf_type_alignment(type), 4)),
        };
        sf_spec *spec = &draft->pass.spec;
        sf_spec_instantiate(spec, SF_FILE_PARTS_ELEMENTS_UNPACK, i, words, SF_LENGTH(words));
        sf_spec_instantiate(spec, SF_FILE_PARTS_CPU_SHEET, i, words, SF_LENGTH(words));
    }
}

/* `tails` says whether a strand may end in the middle of a patch. */
static void begin(sf_draft *draft, const sf_job *job, sf_cpu_tile *tile, int64_t bundles,
                  bool tails)
{
    /* Outside a scan, only maps write as they read. */
    const bool maps = sf_stays_inside(job->problem);
    tile->vector_length = STRANDS;
    sf_begin_cpu_pass(draft, job, tile);
    SF_SET(draft, SF_STRANDS, STRANDS);
    SF_SET(draft, SF_BUNDLES, bundles);
    SF_SET(draft, SF_DEPTH, tile->whole_height ? 0 : SF_CPU_TILE_DEPTH);
    SF_SET(draft, SF_TAILS, tails);
    SF_SET(draft, SF_MAPS, maps);
    SF_SET(draft, SF_OVERREADS,
           !maps && job->geometry->reduced.axes[0].extent >= tile->patch.height);
    sf_add_nodes(draft, bundles * STRANDS * tile->patch.width, SF_PRIVATE_VECTORS);
    add_sheets(draft);
}

/* The bundles of strands that make up a run, when their lines lie side by side. */
static int64_t count_bundles(const sf_job *job)
{
    const int64_t node_bytes = sf_cpu_channels(job) * job->folds->state_size;
    return sf_floor_power_of_two(sf_min(RUN_BYTES / sf_line_bytes(job), LEVEL_BYTES / node_bytes) /
                                 STRANDS);
}

static samefold_status plan_rows(const sf_job *job)
{
    const sf_axes *positions = &job->geometry->reduced;
    const bool neighbours = lines_interleave(job);
    const int64_t bundles = neighbours ? count_bundles(job) : 1;
    sf_cpu_tile tile = sf_tile_down(job, choose_patch(job), STRANDS, bundles * STRANDS);
    if (neighbours)
        tile.ahead = sf_round_up(tile.ahead / bundles + 1, positions->axes[0].extent);
    tile.whole_height = positions->rank == 1 && positions->count <= tallest_patch(job, SHORT_ROW) &&
                        sf_deserves_own_kernel(job) && !sf_is_ranged(job->problem) &&
                        !job->overrides->height;
    if (tile.whole_height)
        tile.positions = tile.patch.height = positions->count;

    sf_draft draft;
    begin(&draft, job, &tile, bundles, !tile.whole_height);
    SF_SET(&draft, SF_NEIGHBOURS, neighbours);
    return sf_finish_cpu_pass(&draft, &tile, SF_FILE_SCHEDULES_CPU_ROWS);
}

static samefold_status plan_long_rows(const sf_job *job)
{
    sf_cpu_tile tile = sf_tile_down(job, choose_patch(job), STRANDS, 1);
    sf_draft draft;
    begin(&draft, job, &tile, 1, false);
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
