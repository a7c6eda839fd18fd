#include "core/planner/axes/stage.h"

#include "core/planner/cpu/cpu.h"
#include "core/problem/types.h"

enum {
    /* Below this many elements, a run takes less time than another compile could ever save. */
    OWN_KERNEL_ELEMENTS = 1 << 16,
    /* From this many outputs, a chunk's roots are stored together: a sector that leaves the cache
     * half written must be read back. */
    ROW_OF_ROOTS = 32,
    /* Unless, on a GPU, chunks outnumber outputs this many times. An output's neighbouring roots
     * are then written at about the same time, and the next pass reads them faster in a run. */
    TALL_ROOTS = 4
};

typedef struct schedule {
    const char *name;
    samefold_status (*plan)(sf_stage *stage);
    int merger; /* The schedule of the passes after it. */
} schedule;

enum {
    ROWS,
    CHANNELS,
    COLUMNS,
    SKEWED,
    MAP,
    CPU_ROWS,
    CPU_LONG_ROWS,
    CPU_UNORDERED,
    CPU_WALK,
    CPU_COLUMNS,
    GENERAL,
    SCHEDULE_COUNT
};

static const schedule schedules[SCHEDULE_COUNT] = {
    [ROWS] = {"rows", sf_plan_rows, ROWS},
    [CHANNELS] = {"channels", sf_plan_channels, ROWS},
    [COLUMNS] = {"columns", sf_plan_columns, ROWS},
    [SKEWED] = {"skewed", sf_plan_skewed, ROWS},
    [MAP] = {"map", sf_plan_map, ROWS},
    [CPU_ROWS] = {"cpu_rows", sf_plan_cpu_rows, CPU_WALK},
    [CPU_LONG_ROWS] = {"cpu_long_rows", sf_plan_cpu_long_rows, CPU_WALK},
    [CPU_UNORDERED] = {"cpu_unordered", sf_plan_cpu_unordered, CPU_WALK},
    [CPU_WALK] = {"cpu_walk", sf_plan_cpu_walk, CPU_WALK},
    [CPU_COLUMNS] = {"cpu_columns", sf_plan_cpu_columns, CPU_WALK},
    [GENERAL] = {"general", sf_plan_general, GENERAL},
};

bool sf_runs_down(const sf_geometry *geometry)
{
    const int64_t down = sf_abs(sf_step_down(geometry, geometry->lead));
    const int64_t across = sf_abs(sf_step_across(geometry, geometry->lead));
    if (geometry->kept.count == 1 || geometry->reduced.count == 1)
        return geometry->kept.count == 1;
    /* Outputs that share their elements favour neither way, unless positions are far apart. */
    return across == 0 ? down <= 1 : down <= across && (down != 0 || across != 1);
}

int64_t sf_lead_reach(const sf_stage *stage, int64_t step)
{
    const sf_operand *lead = &stage->job->problem->operands[stage->geometry->lead];
    return sf_max(sf_abs(step), 1) * sf_type(lead->layout.type)->size;
}

bool sf_deserves_own_kernel(const sf_stage *stage)
{
    return stage->geometry->kept.count * stage->geometry->reduced.count >= OWN_KERNEL_ELEMENTS;
}

/* From one output's `count` roots to the next's, where they lie output by output. */
static int64_t root_pitch(int64_t count, bool padded)
{
    return padded ? sf_round_up(count, SF_TALLEST_ROOTS) : count;
}

void sf_add_leaves(sf_draft *draft, const sf_stage *stage, sf_constant_steps constants)
{
    sf_add_geometry(draft, stage->geometry);
    sf_add_folds(draft);
    const unsigned results = sf_is_ranged(stage->job->problem) ? 0 : SF_RESULTS;
    sf_add_operands(draft, stage->first ? SF_ELEMENTS | results : results, constants);
    if (!stage->first) {
        const sf_geometry *roots = stage->geometry;
        sf_wide_argument(draft, "source", stage->source);
        sf_wide_argument(draft, "source_across",
                         stage->reads_rows ? 1
                                           : root_pitch(roots->reduced.count, stage->reads_padded));
        sf_wide_argument(draft, "source_down", stage->reads_rows ? roots->kept.count : 1);
        sf_include(draft, "parts/trees/roots.cl");
    }
}

int64_t sf_add_chunks(sf_draft *draft, sf_stage *stage, int64_t count, int64_t length)
{
    sf_job *job = stage->job;
    if (sf_is_ranged(job->problem)) {
        const int64_t pieces = sf_add_pieces(draft, &stage->range, length, &stage->destination);
        stage->chunk_count = stage->range.end - stage->range.begin;
        return pieces;
    }
    stage->chunk_count = count;
    if (count > 1) {
        const int64_t outputs = stage->geometry->kept.count;
        const bool gpu = job->device->gpu;
        stage->writes_rows = outputs >= ROW_OF_ROOTS && !(gpu && count >= TALL_ROOTS * outputs);
        stage->writes_padded = gpu && !stage->writes_rows;
        const int64_t pitch = root_pitch(count, stage->writes_padded);
        stage->destination =
            sf_scratch_argument(draft, "destination", outputs * pitch, job->folds.state_size);
        sf_wide_argument(draft, "destination_across", stage->writes_rows ? 1 : pitch);
        sf_wide_argument(draft, "destination_down", stage->writes_rows ? outputs : 1);
    }
    sf_define(draft, "SF_LAST_PASS", count == 1);
    sf_argument(draft, "chunk_count", count);
    sf_wide_argument(draft, "element_count", job->geometry.reduced.count);
    sf_include(draft, "parts/trees/chunks.cl");
    return count;
}

void sf_add_nodes(sf_draft *draft, int64_t count, sf_node_layout layout)
{
    const sf_folds *folds = &draft->job->folds;
    const int64_t word = sf_min(folds->alignment, layout == SF_BANKS ? 4 : 8);
    sf_define(draft, "SF_NODE_COUNT", count);
    sf_define(draft, "SF_SPREADS", layout == SF_BANKS);
    sf_define(draft, "SF_PRIVATE_NODES", layout == SF_PRIVATE_VECTORS);
    sf_define(draft, "SF_PLANE_BITS", 8 * word);
    sf_define(draft, "SF_PLANES", folds->state_size / word);
    sf_include(draft, "parts/trees/nodes.cl");
}

static int choose_for_cpu(const sf_stage *stage)
{
    const bool vectors = sf_deserves_own_kernel(stage) && sf_allows_strands(stage);
    const bool down = sf_suits_cpu_rows(stage) || (vectors && sf_cpu_channels(stage) > 1);
    if (!down || stage->job->folds.count == 0)
        return CPU_COLUMNS;
    if (!vectors)
        return CPU_WALK;
    if (sf_suits_cpu_unordered(stage))
        return CPU_UNORDERED;
    return sf_suits_cpu_long_rows(stage) ? CPU_LONG_ROWS : CPU_ROWS;
}

static bool can_serve(int number, const sf_stage *stage)
{
    switch (number) {
    case MAP:
        return stage->job->folds.count == 0;
    case SKEWED:
        return !sf_is_ranged(stage->job->problem);
    case CPU_ROWS:
    case CPU_LONG_ROWS:
        return sf_allows_strands(stage);
    case CPU_UNORDERED:
        return sf_allows_cpu_unordered(stage);
    default:
        return true;
    }
}

static int choose_schedule(const sf_stage *stage)
{
    const sf_job *job = stage->job;
    if (stage->geometry->reduced.count == 0)
        return GENERAL;
    for (int i = 0; i < SCHEDULE_COUNT; i++)
        if (sf_is_forced(job, schedules[i].name) && can_serve(i, stage))
            return i;

    if (!job->device->gpu)
        return choose_for_cpu(stage);
    if (can_serve(MAP, stage))
        return MAP;
    if (can_serve(SKEWED, stage) && sf_suits_skewed(stage))
        return SKEWED;
    if (sf_suits_rows(stage))
        return ROWS;
    return sf_has_channels(stage) ? CHANNELS : COLUMNS;
}

/* A GPU's rows schedule takes roots in either layout; a CPU has a schedule for each. */
static int merger(const schedule *last, const sf_stage *next)
{
    return last->merger == CPU_WALK && next->reads_rows ? CPU_COLUMNS : last->merger;
}

static samefold_status plan(sf_job *job)
{
    const sf_part *part = &job->problem->part;
    if (part->goal == SF_MERGE_NODES || part->goal == SF_FINISH_NODES)
        return sf_plan_merge(job);
    sf_stage stage = {
        .job = job, .geometry = &job->geometry, .first = true, .range = sf_first_range(part)};
    const schedule *chosen = &schedules[choose_schedule(&stage)];
    if (chosen->merger == ROWS && job->folds.count > 0 && !sf_is_ranged(job->problem))
        stage.band = sf_arrange_bands(job);
    for (sf_geometry roots = job->geometry;; chosen = &schedules[merger(chosen, &stage)]) {
        stage.schedule = chosen->name;
        SF_TRY(chosen->plan(&stage));
        if (stage.chunk_count <= 1)
            return SAMEFOLD_OK;
        sf_axes_reset(&roots.reduced, stage.chunk_count);
        stage = (sf_stage){.job = job,
                           .geometry = &roots,
                           .source = stage.destination,
                           .reads_rows = stage.writes_rows,
                           .reads_padded = stage.writes_padded,
                           .range = stage.range};
    }
}

static const char *schedule_name(int position)
{
    return position >= 0 && position < SCHEDULE_COUNT ? schedules[position].name : NULL;
}

const sf_planner sf_axis_planner = {plan, schedule_name};
