/* Plans kernels/schedules/chains/crews.cl. */

#include <inttypes.h>

#include "core/planner/patches.h"
#include "core/problem/types.h"
#include "core/schedules/chains/rows.h"
#include "core/schedules/common/traits.h"

enum {
    LARGEST_GROUP = 1024,
    /* Two groups of this size fit a compute unit, so that one's loads overlap the other's work. A
     * larger crew is a cluster where there are any, of groups of the next size if that is enough.
     */
    LARGEST_LONE_GROUP = 512,
    CLUSTERED_GROUP = 256,
    /* Each size of crew is another kernel, so without sub-groups sizes go up in steps of this. */
    CREW_GRAIN = 32,
    SMALLEST_GROUP = 128,
    TALLEST_PATCH = 16,
    MOST_ROUNDS = 8,
    /* Where elements move singly, a taller patch would put neighbouring lanes too far apart. */
    MISALIGNED_PATCH_BYTES = 8,
    /* What a lane of the largest group can keep from stage to stage, in half of its 64 registers.
     */
    HELD_BYTES = 128,
    HELD_ELEMENTS = 32,
    /* With more, the joins alone would fill those registers. */
    LARGEST_STATE = 128,
    /* The lanes that keep a compute unit busy. */
    LANES_PER_UNIT = 512
};

typedef struct tiling {
    sf_stages stages;
    int64_t height, rounds, steps, team_size, teams;
    int64_t groups; /* In a crew's cluster, or 1. */
} tiling;

/* ---- Choosing a tiling ----------------------------------------------------------------------- */

/* The most bytes that one element keeps in registers between two stages. */
static int64_t held_bytes(const sf_job *job, const sf_stages *stages)
{
    const sf_problem *chain = job->problem;
    const uint64_t element_steps = sf_element_steps(job);
    uint64_t present = 0;
    int64_t most = 1;
    for (int stage = 0; stage < stages->count; stage++) {
        present |= stages->list[stage].reads | sf_result_arrays(chain, stages->list[stage].results);
        uint64_t needed = 0;
        for (int later = stage + 1; later < stages->count; later++)
            needed |= stages->list[later].reads;
        int64_t bytes = 0;
        for (int i = 0; i < chain->array_count; i++) {
            const int64_t size = sf_type(chain->operands[i].layout.type)->size;
            if (!((present & needed) >> i & 1))
                continue;
            /* An input stays packed in the words that it was loaded in. */
            if (element_steps >> i & 1)
                bytes += sf_max(size, 4);
            else if (sf_stride_down(job->geometry, i) != 0)
                bytes += size;
        }
        most = sf_max(most, bytes);
    }
    return most;
}

static int64_t choose_height(const sf_job *job, int64_t elements)
{
    int64_t height = sf_min(elements, TALLEST_PATCH);
    for (int i = 0; i < job->problem->array_count; i++) {
        const sf_operand *array = &job->problem->operands[i];
        const int64_t bytes = array->role == SF_OUTPUT ? SF_LARGEST_WRITE : SF_PATCH_BYTES;
        if (sf_stride_down(job->geometry, i) != 0)
            height = sf_min(height, bytes / sf_type(array->layout.type)->size);
    }
    /* Whole patches need no tests, so they are worth some height, down to one access. */
    const int64_t length = job->geometry->reduced.count;
    if ((length & -length) * sf_lead_reach(job, 1) >= SF_VECTOR_SIZE)
        height = sf_min(height, length & -length);
    const sf_patch patch = {.width = 1, .height = sf_floor_power_of_two(height)};
    for (int i = 0; i < job->problem->array_count; i++) {
        const int64_t size = sf_type(job->problem->operands[i].layout.type)->size;
        if (sf_stride_down(job->geometry, i) != 0 && sf_stride_across(job->geometry, i) != 0 &&
            sf_choose_access(job, patch, i).unit < sf_min(SF_VECTOR_SIZE, patch.height * size))
            height = sf_clamp(MISALIGNED_PATCH_BYTES / size, 1, height);
    }
    return sf_floor_power_of_two(sf_override((int)sf_min(job->overrides->height, TALLEST_PATCH),
                                             sf_min(height, sf_ceil_power_of_two(length))));
}

static int64_t choose_rounds(const sf_job *job, int64_t most, int64_t patches, int64_t largest_crew)
{
    const int64_t lanes_per_row =
        job->device->compute_units * LANES_PER_UNIT / job->geometry->kept.count;
    int64_t rounds = sf_floor_power_of_two(sf_clamp(sf_min(most, patches), 1, MOST_ROUNDS));
    /* A small problem is quicker on more lanes, with less for each to do. */
    while (rounds > 1 && sf_divide_up(patches, rounds / 2) <= largest_crew &&
           sf_divide_up(patches, rounds) < lanes_per_row)
        rounds /= 2;
    return sf_floor_power_of_two(sf_min(sf_override(job->overrides->rounds, rounds), MOST_ROUNDS));
}

/* Shares a row's patches out among a crew's lanes. */
static void choose_crew(const sf_job *job, int64_t most_rounds, tiling *chosen)
{
    const sf_capabilities *device = job->device;
    const int64_t largest_group = sf_group_size(job, LARGEST_GROUP);
    const int64_t subgroup =
        largest_group >= device->subgroup_size ? sf_max(device->subgroup_size, 1) : 1;
    const int64_t most_groups = subgroup > 1 ? sf_max(device->cluster_size, 1) : 1;
    const int64_t patches = sf_divide_up(job->geometry->reduced.count, chosen->height);
    chosen->rounds =
        choose_rounds(job, most_rounds, patches, sf_min(largest_group, LARGEST_LONE_GROUP));

    const int64_t lanes = sf_divide_up(patches, chosen->rounds);
    chosen->steps = sf_ceil_power_of_two(sf_divide_up(lanes, largest_group * most_groups));
    chosen->team_size = sf_min(sf_ceil_power_of_two(lanes), subgroup);
    const int64_t teams = sf_divide_up(lanes, chosen->steps * chosen->team_size);
    const int64_t group =
        sf_group_size(job, lanes > LARGEST_LONE_GROUP ? CLUSTERED_GROUP : LARGEST_GROUP);
    chosen->groups =
        sf_min(sf_ceil_power_of_two(sf_divide_up(teams * chosen->team_size, group)), most_groups);
    const int64_t grain =
        subgroup > 1 ? chosen->groups : sf_min(sf_ceil_power_of_two(teams), CREW_GRAIN);
    chosen->teams = sf_round_up(teams, grain);
}

/* False if the row is too long to hold, and a stage needs what only registers could have kept. */
static bool choose_tiling(const sf_job *job, tiling *chosen)
{
    sf_stages_make(&chosen->stages, job->problem, SF_MERGING);
    const int64_t elements =
        sf_clamp(HELD_BYTES / held_bytes(job, &chosen->stages), 1, HELD_ELEMENTS);
    chosen->height = choose_height(job, elements);
    choose_crew(job, elements / chosen->height, chosen);
    if (chosen->steps == 1)
        return true;

    sf_stages_make(&chosen->stages, job->problem, SF_INLINING);
    return sf_kept_steps(job, &chosen->stages) == 0;
}

static int64_t crews_per_group(const sf_job *job, const tiling *tiles)
{
    return sf_max(sf_group_size(job, SMALLEST_GROUP) / (tiles->teams * tiles->team_size), 1);
}

/* ---- The pass -------------------------------------------------------------------------------- */

static void add_blocks_and_folds(sf_draft *draft, const sf_stages *stages, sf_patch patch)
{
    const sf_job *job = draft->job;
    const sf_problem *chain = job->problem;
    const uint64_t element_steps = sf_element_steps(job);
    for (int i = 0; i < chain->array_count; i++)
        if (sf_is_input_or_mask(&chain->operands[i]) ||
            (chain->operands[i].role == SF_OUTPUT && (element_steps >> i & 1)))
            sf_add_blocks(draft, patch, i);
    for (int i = 0; i < chain->result_count; i++) {
        const int fold = job->folds->of_result[i];
        if (fold >= 0)
            SF_INSTANTIATE(&draft->pass.spec, SF_FILE_PARTS_CHAINS_CREW_FOLD, fold,
                           SF_WITH(SF_NUMBER, fold), SF_WITH(SF_STAGE, sf_stage_of(stages, i)),
                           SF_WITH(SF_BUILT_IN, !chain->results[i].custom_source));
    }
}

static samefold_status plan(const sf_job *job)
{
    tiling tiles;
    choose_tiling(job, &tiles);
    const sf_patch patch = {.width = 1, .height = tiles.height};
    const int64_t crew = tiles.teams * tiles.team_size, crews = crews_per_group(job, &tiles);
    const int64_t group_size = crew * crews / tiles.groups;

    sf_draft draft;
    sf_draft_begin(&draft, job, group_size);
    SF_SET(&draft, SF_CLUSTER_SIZE, tiles.groups > 1 ? tiles.groups : 0);
    if (crew >= LARGEST_LONE_GROUP)
        SF_SET(&draft, SF_RESIDENT_GROUPS, LARGEST_GROUP / group_size);
    SF_SET(&draft, SF_TEAMS, tiles.teams);
    SF_SET(&draft, SF_TEAM_SIZE, tiles.team_size);
    SF_SET(&draft, SF_ROUNDS, tiles.rounds);
    SF_SET(&draft, SF_DEPTH, sf_round_up(sf_ceil_log2(tiles.steps), 8));
    SF_PASS(&draft, steps, tiles.steps);
    sf_add_stages(&draft, &tiles.stages, SF_FILE_PARTS_CHAINS_CREW_STAGE, tiles.steps == 1);
    sf_add_windows(&draft, patch, job->geometry->reduced.count % patch.height == 0);
    add_blocks_and_folds(&draft, &tiles.stages, patch);

    sf_text *summary = &draft.pass.summary;
    sf_text_format(summary,
                   "%" PRId64 " lanes a row, each with %" PRId64 " patches of %" PRId64
                   ", %s; fuses ",
                   crew, tiles.steps * tiles.rounds, patch.height,
                   tiles.steps == 1 ? "held in registers" : "read again for each stage");
    sf_name_results(summary, job->problem, sf_all_results(job->problem));
    return sf_draft_finish(&draft, SF_FILE_SCHEDULES_CHAINS_CREWS,
                           sf_divide_up(job->geometry->kept.count, crews) * tiles.groups);
}

static bool can_serve(const sf_job *job)
{
    tiling tiles;
    return sf_follows_rows(job) && job->folds->state_size <= LARGEST_STATE &&
           choose_tiling(job, &tiles) &&
           crews_per_group(job, &tiles) * tiles.teams * job->folds->state_size <=
               job->device->local_memory_size / 2;
}

/* Rows that are too long to hold must be many, since each has only a few compute units. */
static bool suits(const sf_job *job)
{
    tiling tiles;
    choose_tiling(job, &tiles);
    return sf_runs_down(job->geometry) &&
           (tiles.steps == 1 ||
            2 * tiles.groups * job->geometry->kept.count >= job->device->compute_units);
}

const sf_schedule sf_chain_crews = {
    .name = "crews",
    .kinds = SF_CHAIN_JOB,
    .style = SF_GPU_STYLE,
    .gives_way = true,
    .can_serve = can_serve,
    .suits = suits,
    .plan = plan,
};
