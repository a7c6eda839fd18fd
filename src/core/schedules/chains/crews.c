/* Plans kernels/schedules/chains/crews.cl. */

#include <inttypes.h>

#include "core/planner/patches.h"
#include "core/problem/text_traits.h"
#include "core/schedules/chains/crew_transit.h"
#include "core/schedules/common/traits.h"

/* With more bytes, the joins alone would fill the registers that a row is meant to be held in. */
enum { LARGEST_STATE = 128 };

static sf_access choose_access(const sf_job *job, const sf_crew_tiling *tiles, int operand)
{
    const int64_t size = sf_element_size(job, operand);
    if ((tiles->relayed | tiles->trayed) >> operand & 1)
        return (sf_access){.block_height = tiles->height,
                           .block_width = 1,
                           .stride_down = 1,
                           .span_size = tiles->height * size};
    /* A span's gaps would hold the neighbouring crews' elements, which they may be overwriting. */
    const int64_t across = sf_abs(sf_stride_across(job->geometry, operand));
    if (across != 0 && across < sf_abs(sf_stride_down(job->geometry, operand)))
        return (sf_access){.block_height = 1, .block_width = 1, .span_size = size};
    return sf_choose_access(job, (sf_patch){.width = 1, .height = tiles->height}, operand);
}

static bool is_half(const sf_operand *array)
{
    return array->layout.type == SAMEFOLD_F16 || array->layout.type == SAMEFOLD_BF16;
}

/* Whether NaNs in f16 and bf16 can wait to be settled in pairs, as kernels/types/half.cl explains.
 * Every such output must be stored as dense patches, and no later step may tell the difference. */
static bool settles_pairs(const sf_job *job, const sf_crew_tiling *tiles)
{
    bool has_halves = false;
    for (int i = 0; i < job->problem->array_count; i++) {
        const sf_operand *array = &job->problem->operands[i];
        if (array->role != SF_OUTPUT || !is_half(array))
            continue;
        if (!(sf_element_steps(job) >> i & 1) || choose_access(job, tiles, i).stride_down != 1)
            return false;
        has_halves = true;
    }
    return has_halves && tiles->height > 1 && job->device->ptx_architecture >= 80 &&
           !sf_can_tell_nans_apart(job->problem);
}

static void add_array(sf_draft *draft, const sf_crew_tiling *tiles, int operand, bool settles)
{
    const sf_operand *array = &draft->job->problem->operands[operand];
    sf_add_blocks(draft, operand, choose_access(draft->job, tiles, operand));
    const bool written = array->role == SF_OUTPUT;
    const int64_t size = sf_element_size(draft->job, operand);
    if (tiles->trayed >> operand & 1)
        SF_INSTANTIATE(&draft->pass.spec, SF_FILE_PARTS_CHAINS_CREW_TRAY, operand,
                       SF_WITH(SF_TRAY, sf_end_of_trays(draft->job, tiles, written, operand)),
                       SF_WITH(SF_PREFETCHED, tiles->prefetched >> operand & 1),
                       SF_WITH(SF_WRITTEN, written), SF_WITH(SF_SIZE, size));
    SF_INSTANTIATE(&draft->pass.spec, SF_FILE_PARTS_CHAINS_CREW_ARRAY, operand,
                   SF_WITH(SF_TYPE, array->layout.type),
                   SF_WITH(SF_UNSETTLED, written && is_half(array) && settles),
                   SF_WITH(SF_TRAYED, tiles->trayed >> operand & 1),
                   SF_WITH(SF_RELAYED, tiles->relayed >> operand & 1),
                   SF_WITH(SF_PREFETCHED, tiles->prefetched >> operand & 1),
                   SF_WITH(SF_WRITTEN, written), SF_WITH(SF_SIZE, size));
}

static void add_arrays_and_folds(sf_draft *draft, const sf_crew_tiling *tiles)
{
    const sf_job *job = draft->job;
    const sf_problem *chain = job->problem;
    const uint64_t element_steps = sf_element_steps(job);
    const bool settles = settles_pairs(job, tiles);
    SF_SET(draft, SF_SETTLES_PAIRS, settles);
    for (int i = 0; i < chain->array_count; i++)
        if (sf_is_input_or_mask(&chain->operands[i]) ||
            (chain->operands[i].role == SF_OUTPUT && (element_steps >> i & 1)))
            add_array(draft, tiles, i, settles);
    for (int i = 0; i < chain->result_count; i++) {
        const int fold = job->folds->of_result[i];
        if (fold < 0)
            continue;
        sf_spec_instantiate(&draft->pass.spec, SF_FILE_PARTS_TREES_EXCHANGE, fold, NULL, 0);
        SF_INSTANTIATE(&draft->pass.spec, SF_FILE_PARTS_CHAINS_CREW_FOLD, fold,
                       SF_WITH(SF_NUMBER, fold), SF_WITH(SF_STAGE, sf_stage_of(&tiles->stages, i)),
                       SF_WITH(SF_BUILT_IN, !chain->results[i].custom_source));
    }
}

static void summarise(sf_text *summary, const sf_job *job, const sf_crew_tiling *tiles)
{
    sf_text_format(summary, "%" PRId64 " lanes a row",
                   tiles->groups * tiles->teams * tiles->team_size);
    if (tiles->abreast > 1)
        sf_text_format(summary, " and %" PRId64 " rows abreast", tiles->crews);
    sf_text_format(summary, ", each with %" PRId64 " %spatches of %" PRId64 ", %s; fuses ",
                   tiles->steps * tiles->rounds,
                   tiles->relayed  ? "relayed "
                   : tiles->trayed ? "trayed "
                                   : "",
                   tiles->height,
                   tiles->steps == 1 ? "held in registers" : "read again for each stage");
    sf_name_results(summary, job->problem, sf_all_results(job->problem));
}

static samefold_status plan(const sf_job *job)
{
    sf_crew_tiling tiles;
    sf_choose_crews(job, &tiles);
    const sf_patch patch = {.width = 1, .height = tiles.height};

    sf_draft draft;
    sf_draft_begin(&draft, job, sf_crews_group_size(&tiles));
    draft.constants.down = 1;
    SF_SET(&draft, SF_CLUSTER_SIZE, tiles.groups > 1 ? tiles.groups : 0);
    SF_SET(&draft, SF_RESIDENT_GROUPS, sf_resident_crew_groups(&tiles));
    SF_SET(&draft, SF_CRAMPED, sf_resident_crew_groups(&tiles) || tiles.relayed || tiles.trayed);
    SF_SET(&draft, SF_ABREAST, tiles.abreast > 1);
    SF_SET(&draft, SF_TEAMS, tiles.teams);
    SF_SET(&draft, SF_TEAM_SIZE, tiles.team_size);
    SF_SET(&draft, SF_ROUNDS, tiles.rounds);
    SF_SET(&draft, SF_RELAY_VECTORS, sf_relay_vectors(job, &tiles));
    SF_SET(&draft, SF_HAS_TRAYS, tiles.trayed != 0);
    SF_SET(&draft, SF_TRANSIT_VECTORS, sf_transit_vectors(job, &tiles));
    SF_SET(&draft, SF_TAIL, tiles.tail);
    SF_SET(&draft, SF_LONE_TAIL, tiles.has_lone_tail);
    SF_SET(&draft, SF_DEPTH, sf_round_up(sf_ceil_log2(tiles.steps), 8));
    SF_PASS(&draft, steps, tiles.steps);
    SF_PASS(&draft, ahead, tiles.ahead);
    sf_add_stages(&draft, &tiles.stages, SF_FILE_PARTS_CHAINS_CREW_STAGE, tiles.loading);
    sf_add_windows(&draft, patch, job->geometry->reduced.count % patch.height == 0);
    add_arrays_and_folds(&draft, &tiles);
    summarise(&draft.pass.summary, job, &tiles);
    return sf_draft_finish(&draft, SF_FILE_SCHEDULES_CHAINS_CREWS,
                           sf_divide_up(job->geometry->kept.count, tiles.crews) * tiles.groups);
}

static bool can_serve(const sf_job *job)
{
    sf_crew_tiling tiles;
    if (!sf_follows_rows(job) || job->folds->state_size > LARGEST_STATE ||
        !sf_choose_crews(job, &tiles))
        return false;
    int64_t nodes = 0;
    for (int i = 0; i < job->folds->count; i++)
        nodes += tiles.crews * (tiles.teams + tiles.groups) *
                 sf_stored_words(&job->folds->folds[i]) * (int64_t)sizeof(uint32_t);
    return nodes <= sf_room_beside_transit(job, &tiles);
}

static bool suits(const sf_job *job)
{
    const sf_geometry *geometry = job->geometry;
    sf_crew_tiling tiles;
    sf_choose_crews(job, &tiles);
    /* Rows that are too long to hold must be many, since each has only a few compute units. */
    if (sf_runs_down(geometry))
        return tiles.steps == 1 ||
               2 * tiles.groups * geometry->kept.count >= job->device->compute_units;
    /* Crews abreast must fill the sectors that they read and write, unless they are all there is.
     */
    const int64_t neighbours = sf_min(tiles.abreast, geometry->kept.axes[0].extent);
    return tiles.steps == 1 && sf_abs(sf_stride_across(geometry, geometry->lead)) == 1 &&
           (neighbours * sf_lead_reach(job, 1) >= SF_GPU_SECTOR ||
            neighbours == geometry->kept.count);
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
