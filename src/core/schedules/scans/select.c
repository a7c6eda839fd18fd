/* Plans selections, as scans of how many elements pass. */

#include "core/problem/types.h"
#include "core/schedules/scans/scan.h"

enum {
    GROUP_SIZE = 256,
    /* A lane's values wait in registers, and a bit of one word says whether each has passed. */
    HELD_BYTES = 80,
    MOST_HEIGHT = 32,
    MOST_ROUNDS = 2,
    /* A CPU's gathered values stay in the first-level cache. */
    CPU_STEP_BYTES = 4096,
    CPU_DEPTH = 24,
    /* A section's count fits 32 bits, and a lane's loop stays short. */
    GPU_DEPTH = 8
};

/* At least sizeof(sf_selected). */
static int64_t selected_size(const sf_problem *problem)
{
    int64_t size = 0, widest = 1;
    for (int i = 0; i < problem->result_count; i++) {
        const samefold_type type = problem->operands[problem->results[i].output].layout.type;
        size = sf_round_up(size, sf_type_alignment(type)) + sf_type(type)->size;
        widest = sf_max(widest, sf_type_alignment(type));
    }
    return sf_round_up(sf_max(size, 1), widest);
}

static void begin_pass(sf_draft *draft, const sf_scan *scan, sf_constant_strides constants)
{
    const sf_problem *problem = scan->job->problem;
    sf_begin_scan_pass(draft, scan, constants);
    int64_t most_room = 0;
    for (int i = 0; i < problem->result_count; i++) {
        const int output = problem->results[i].output;
        const int64_t room = problem->operands[output].layout.shape[0];
        SF_PASS_FOR(draft, output, room, room);
        most_room = sf_max(most_room, room);
    }
    SF_PASS(draft, most_room, most_room);
    SF_SET(draft, SF_COUNT_BUFFER, sf_find_operand(problem, SF_COUNT));
}

static bool fits_local_memory(const sf_scan *scan)
{
    const sf_job *job = scan->job;
    /* A lane's values and its count. Local memory spreads them over its banks, and as much
     * slack again holds the teams' counts. */
    const int64_t lane =
        scan->rounds * scan->patch.height * selected_size(job->problem) + (int64_t)sizeof(uint32_t);
    return (scan->group_size + 2) * lane * (SF_BANK_COUNT + 2) / SF_BANK_COUNT +
               sf_look_back_bytes(scan) <=
           job->device->local_memory_size;
}

static void choose_tiles(sf_scan *scan)
{
    const sf_job *job = scan->job;
    const int64_t held =
        sf_max(sf_total_reach(scan->job, true), sf_max(selected_size(job->problem), 4) / 2);
    const int64_t height = sf_override(job->overrides->height, HELD_BYTES / held);
    scan->patch =
        (sf_patch){.width = 1, .height = sf_floor_power_of_two(sf_min(height, MOST_HEIGHT))};
    scan->group_size = sf_group_size(job, GROUP_SIZE);
    scan->rounds = sf_min(
        sf_override(job->overrides->rounds, sf_deserves_own_kernel(scan->job) ? MOST_ROUNDS : 1),
        MOST_ROUNDS);
    if (!fits_local_memory(scan))
        scan->rounds = 1;
    while (!fits_local_memory(scan) && scan->patch.height > 1)
        scan->patch.height /= 2;
    while (!fits_local_memory(scan) && scan->group_size > 1)
        scan->group_size /= 2;
    scan->slots = scan->group_size * scan->rounds;
    scan->depth = GPU_DEPTH;
    sf_choose_gpu_sections(scan);
}

static samefold_status add_tiles(const sf_scan *scan)
{
    sf_draft draft;
    begin_pass(&draft, scan, SF_NO_CONSTANT_STRIDES);
    SF_SET(&draft, SF_ROUNDS, scan->rounds);
    sf_add_windows(&draft, scan->patch, scan->totals);
    sf_add_patches(&draft, scan->patch);
    return sf_draft_finish(&draft, SF_FILE_SCHEDULES_SCANS_SELECT_TILES, scan->section_count);
}

static void choose_cpu(sf_scan *scan)
{
    const sf_job *job = scan->job;
    const int64_t height =
        sf_override(job->overrides->height, CPU_STEP_BYTES / selected_size(job->problem));
    scan->group_size = 1;
    scan->patch = (sf_patch){.width = 1, .height = sf_floor_power_of_two(height)};
    scan->depth = CPU_DEPTH;
    sf_choose_cpu_sections(scan);
}

static samefold_status add_walk(const sf_scan *scan)
{
    sf_draft draft;
    begin_pass(&draft, scan,
               scan->patch.height > 1 ? (sf_constant_strides){.down = 1, .across = -1}
                                      : SF_NO_CONSTANT_STRIDES);
    SF_SET(&draft, SF_HEIGHT, scan->patch.height);
    return sf_draft_finish(&draft, SF_FILE_SCHEDULES_SCANS_SELECT_WALK,
                           sf_divide_up(scan->section_count, scan->group_size));
}

static samefold_status plan_look_back(const sf_job *job)
{
    sf_scan scan = sf_scan_of(job, true);
    choose_tiles(&scan);
    return sf_plan_scan(scan, add_tiles);
}

static samefold_status plan_rows(const sf_job *job)
{
    sf_scan scan = sf_scan_of(job, false);
    choose_tiles(&scan);
    return sf_plan_scan(scan, add_tiles);
}

static samefold_status plan_cpu_rows(const sf_job *job)
{
    sf_scan scan = sf_scan_of(job, false);
    choose_cpu(&scan);
    return sf_plan_scan(scan, add_walk);
}

static samefold_status plan_general(const sf_job *job)
{
    return sf_plan_scan(sf_general_scan(job), add_walk);
}

static bool suits_look_back(const sf_job *job)
{
    sf_scan portable = sf_scan_of(job, false);
    choose_tiles(&portable);
    return sf_looking_back_pays(portable);
}

const sf_schedule sf_select_look_back = {
    .name = "look_back",
    .kinds = SF_SELECT_JOB,
    .style = SF_GPU_STYLE,
    .can_serve = sf_can_look_back,
    .suits = suits_look_back,
    .plan = plan_look_back,
};

const sf_schedule sf_select_rows = {
    .name = "rows",
    .kinds = SF_SELECT_JOB,
    .style = SF_GPU_STYLE,
    .plan = plan_rows,
};

const sf_schedule sf_select_cpu_rows = {
    .name = "cpu_rows",
    .kinds = SF_SELECT_JOB,
    .style = SF_CPU_STYLE,
    .plan = plan_cpu_rows,
};

const sf_schedule sf_select_general = {
    .name = "general",
    .kinds = SF_SELECT_JOB,
    .style = SF_GENERAL_STYLE,
    .plan = plan_general,
};
