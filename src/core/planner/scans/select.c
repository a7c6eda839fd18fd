/* Plans selections, as scans of how many elements pass. */

#include <stdio.h>

#include "core/planner/axes/tiles.h"
#include "core/planner/scans/scan.h"
#include "core/problem/types.h"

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

static void begin_pass(sf_draft *draft, const sf_scan *scan, sf_constant_steps constants)
{
    const sf_problem *problem = scan->stage.job->problem;
    sf_begin_scan_pass(draft, scan, constants);
    int64_t most_room = 0;
    for (int i = 0; i < problem->result_count; i++) {
        const int output = problem->results[i].output;
        const int64_t room = problem->operands[output].layout.shape[0];
        char field[32];
        snprintf(field, sizeof field, "sf_array%d_room", output);
        sf_argument(draft, field, room);
        most_room = sf_max(most_room, room);
    }
    sf_argument(draft, "most_room", most_room);
    if (sf_find_operand(problem, SF_COUNT) >= 0)
        sf_define(draft, "SF_COUNT_BUFFER", sf_find_operand(problem, SF_COUNT));
    sf_include(draft, "parts/scans/selected.cl");
}

static bool fits_local_memory(const sf_scan *scan)
{
    const sf_job *job = scan->stage.job;
    /* A lane's values and its count. Local memory spreads 32 of them over the room of 33, and
     * twice that slack holds the teams' counts too. */
    const int64_t lane =
        scan->rounds * scan->patch.height * selected_size(job->problem) + (int64_t)sizeof(uint32_t);
    return (scan->group_size + 2) * lane * 34 / 32 + sf_look_back_bytes(scan) <=
           job->device->local_memory_size;
}

static void choose_tiles(sf_scan *scan)
{
    const sf_job *job = scan->stage.job;
    const int64_t held =
        sf_max(sf_total_reach(&scan->stage, true), sf_max(selected_size(job->problem), 4) / 2);
    const int64_t height = sf_override(job->overrides->height, HELD_BYTES / held);
    scan->patch =
        (sf_patch){.width = 1, .height = sf_floor_power_of_two(sf_min(height, MOST_HEIGHT))};
    scan->group_size = sf_group_size(job, GROUP_SIZE);
    scan->rounds = sf_min(
        sf_override(job->overrides->rounds, sf_deserves_own_kernel(&scan->stage) ? MOST_ROUNDS : 1),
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
    begin_pass(&draft, scan, SF_NO_CONSTANT_STEPS);
    sf_define(&draft, "SF_ROUNDS", scan->rounds);
    sf_add_windows(&draft, scan->patch, scan->totals);
    sf_add_patches(&draft, scan->patch);
    sf_include(&draft, "parts/prefix.cl");
    return sf_draft_finish(&draft, "schedules/scans/select_tiles.cl", scan->section_count);
}

static void choose_cpu(sf_scan *scan)
{
    const sf_job *job = scan->stage.job;
    const int64_t height =
        sf_override(job->overrides->height, CPU_STEP_BYTES / selected_size(job->problem));
    scan->group_size = 1;
    scan->patch = (sf_patch){.width = 1, .height = sf_floor_power_of_two(height)};
    scan->depth = CPU_DEPTH;
    sf_choose_cpu_sections(scan);
}

static void choose_general(sf_scan *scan)
{
    sf_scan_general.choose(scan);
}

static samefold_status add_walk(const sf_scan *scan)
{
    sf_draft draft;
    begin_pass(&draft, scan,
               scan->patch.height > 1 ? (sf_constant_steps){.down = 1, .across = -1}
                                      : SF_NO_CONSTANT_STEPS);
    sf_define(&draft, "SF_HEIGHT", scan->patch.height);
    return sf_draft_finish(&draft, "schedules/scans/select_walk.cl",
                           sf_divide_up(scan->section_count, scan->group_size));
}

static const sf_scan_schedule rows = {"rows", choose_tiles, add_tiles, &sf_scan_rows, false};
static const sf_scan_schedule look_back = {"look_back", choose_tiles, add_tiles, NULL, true};
static const sf_scan_schedule cpu_rows = {"cpu_rows", choose_cpu, add_walk, &sf_scan_general,
                                          false};
static const sf_scan_schedule general = {"general", choose_general, add_walk, &sf_scan_general,
                                         false};
static const sf_scan_schedule *const schedules[] = {&rows, &look_back, &cpu_rows, &general};

static const sf_scan_schedule *choose_schedule(const sf_stage *stage)
{
    const sf_scan_schedule *forced =
        sf_forced_schedule(stage->job, schedules, SF_LENGTH(schedules));
    if (forced)
        return forced;
    if (!stage->job->device->gpu)
        return &cpu_rows;
    return sf_looking_back_pays(stage, &rows) ? &look_back : &rows;
}

static samefold_status plan(sf_job *job)
{
    /* The one fold is a count, which belongs to none of the results. */
    const sf_problem counting = {
        .result_count = 1,
        .results = {{.op = SAMEFOLD_COUNT,
                     .value_type = SAMEFOLD_BOOL,
                     .result_type = SAMEFOLD_I64}},
    };
    sf_job selecting = *job;
    sf_folds_make(&selecting.folds, &counting,
                  job->folds.ordinal_size == 4 ? INT32_MAX : INT64_MAX);
    for (int i = 0; i < job->problem->result_count; i++)
        selecting.folds.of_result[i] = -1;

    const sf_stage stage = {.job = &selecting, .geometry = &job->geometry, .first = true};
    return sf_plan_scan(&stage, choose_schedule(&stage));
}

static const char *schedule_name(int position)
{
    return (size_t)position < SF_LENGTH(schedules) ? schedules[position]->name : NULL;
}

const sf_planner sf_select_planner = {plan, schedule_name};
