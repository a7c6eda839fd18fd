/* Plans the schedules that use kernels/parts/cpu/strands.cl: cpu/rows.cl and cpu/long_rows.cl. */

#include "core/planner/cpu/tile.h"
#include "core/problem/types.h"

enum {
    STRANDS = 8,
    /* A strand's patch is unrolled whole. These bound its leaves, their states, and its inputs. */
    MOST_LEAVES = 32,
    LEAF_BYTES = 256,
    INPUT_BYTES = 128,
    /* A row up to this long is a single patch. */
    SHORT_ROW = 40,
    /* From this many rows, a last bundle's idle lanes hardly count. */
    MANY_ROWS = 128,
    /* From this many positions, the small subtrees that end a row, which are slow, hardly count. */
    LONG_ROW = 65536,
    /* Memory is slow to serve shorter runs, so shorter lines are read beside their neighbours. */
    RUN_BYTES = 1024,
    /* That pays even if this few lanes have work. */
    FEWEST_NEIGHBOURS = 3,
    /* The nodes of one level of the stack, over all its bundles. */
    LEVEL_BYTES = 1024
};

/* Whether lines are short, and the next pack's lies closer than a pack's own next one. */
static bool lines_interleave(const sf_stage *stage)
{
    const sf_geometry *geometry = stage->geometry;
    const int axis = sf_cpu_channels(stage) > 1 ? 1 : 0;
    return geometry->reduced.rank > 1 && geometry->kept.rank > axis &&
           sf_line_bytes(stage) < RUN_BYTES &&
           sf_abs(geometry->kept.axes[axis].steps[geometry->lead]) <
               sf_abs(geometry->reduced.axes[1].steps[geometry->lead]);
}

bool sf_suits_cpu_long_rows(const sf_stage *stage)
{
    const int64_t packs = stage->geometry->kept.count / sf_cpu_channels(stage);
    if (lines_interleave(stage))
        return packs < FEWEST_NEIGHBOURS;
    const bool idles = packs % STRANDS != 0 && packs < MANY_ROWS;
    return packs < STRANDS || (idles && stage->geometry->reduced.count >= LONG_ROW);
}

/* The most positions in a patch, with all its bounds scaled to `leaves` from MOST_LEAVES. */
static int64_t tallest_patch(const sf_stage *stage, int64_t leaves)
{
    const sf_problem *problem = stage->job->problem;
    int64_t size = 0;
    for (int i = 0; i < problem->array_count; i++)
        size += sf_is_input_or_mask(&problem->operands[i])
                    ? sf_type(problem->operands[i].layout.type)->size
                    : 0;
    const int64_t room =
        sf_min(LEAF_BYTES / stage->job->folds.state_size, INPUT_BYTES / sf_max(size, 1));
    return sf_divide_up(sf_min(room * leaves / MOST_LEAVES, leaves), sf_cpu_channels(stage));
}

static sf_patch choose_patch(const sf_stage *stage)
{
    int64_t height =
        sf_min(tallest_patch(stage, MOST_LEAVES), SF_CACHE_LINE / sf_lead_reach(stage, 1));
    height = sf_min(height, stage->geometry->reduced.axes[0].extent);
    height = sf_clamp(sf_override(stage->job->overrides->height, height), 2, SF_MAX_PATCH);
    return (sf_patch){.width = sf_cpu_channels(stage), .height = sf_floor_power_of_two(height)};
}

static void add_sheets(sf_draft *draft)
{
    const sf_problem *problem = draft->job->problem;
    sf_include(draft, "dialect/vectors.cl");
    for (int i = 0; i < problem->array_count; i++) {
        if (!sf_is_input_or_mask(&problem->operands[i]))
            continue;
        const samefold_type type = problem->operands[i].layout.type;
        sf_bind(draft, "SF_THIS", "sf_array%d", i);
        sf_bind_number(draft, "SF_SIZE", sf_type(type)->size);
        sf_bind_number(draft, "SF_WORD_BITS", 8 * sf_max(sf_type_alignment(type), 4));
        sf_include(draft, "parts/cpu/sheet.cl");
        sf_unbind(draft);
    }
}

/* `tails` says whether a strand may end in the middle of a patch. */
static void begin(sf_draft *draft, sf_stage *stage, sf_cpu_tile *tile, int64_t bundles, bool tails)
{
    /* Outside a scan, only maps write as they read. */
    const bool maps = sf_stays_inside(stage->job->problem);
    tile->lanes = STRANDS;
    sf_begin_cpu_pass(draft, stage, tile);
    sf_define(draft, "SF_STRANDS", STRANDS);
    sf_define(draft, "SF_BUNDLES", bundles);
    sf_define(draft, "SF_DEPTH", tile->whole_height ? 0 : SF_CPU_TILE_DEPTH);
    sf_define(draft, "SF_TAILS", tails);
    sf_define(draft, "SF_MAPS", maps);
    sf_define(draft, "SF_OVERREADS",
              !maps && stage->geometry->reduced.axes[0].extent >= tile->patch.height);
    sf_add_nodes(draft, bundles * STRANDS * tile->patch.width, SF_PRIVATE_VECTORS);
    sf_include(draft, "parts/cpu/stack.cl");
    add_sheets(draft);
    sf_include(draft, "parts/cpu/strands.cl");
    sf_include(draft, "parts/cpu/strands_fold.cl");
}

/* The bundles of strands that make up a run, when their lines lie side by side. */
static int64_t count_bundles(const sf_stage *stage)
{
    const int64_t node_bytes = sf_cpu_channels(stage) * stage->job->folds.state_size;
    return sf_floor_power_of_two(
        sf_min(RUN_BYTES / sf_line_bytes(stage), LEVEL_BYTES / node_bytes) / STRANDS);
}

samefold_status sf_plan_cpu_rows(sf_stage *stage)
{
    const sf_axes *positions = &stage->geometry->reduced;
    const bool neighbours = lines_interleave(stage);
    const int64_t bundles = neighbours ? count_bundles(stage) : 1;
    sf_cpu_tile tile = sf_tile_down(stage, choose_patch(stage), STRANDS, bundles * STRANDS);
    if (neighbours)
        tile.ahead = sf_round_up(tile.ahead / bundles + 1, positions->axes[0].extent);
    tile.whole_height = positions->rank == 1 &&
                        positions->count <= tallest_patch(stage, SHORT_ROW) &&
                        sf_deserves_own_kernel(stage) && !sf_is_ranged(stage->job->problem) &&
                        !stage->job->overrides->height;
    if (tile.whole_height)
        tile.positions = tile.patch.height = positions->count;

    sf_draft draft;
    begin(&draft, stage, &tile, bundles, !tile.whole_height);
    sf_define(&draft, "SF_NEIGHBOURS", neighbours);
    return sf_finish_cpu_pass(&draft, stage, &tile, "schedules/cpu/rows.cl");
}

samefold_status sf_plan_cpu_long_rows(sf_stage *stage)
{
    sf_cpu_tile tile = sf_tile_down(stage, choose_patch(stage), STRANDS, 1);
    sf_draft draft;
    begin(&draft, stage, &tile, 1, false);
    return sf_finish_cpu_pass(&draft, stage, &tile, "schedules/cpu/long_rows.cl");
}
