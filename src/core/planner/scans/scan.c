/* Chooses the schedule of a scan. */

#include "core/planner/scans/scan.h"

#include "core/planner/cpu/cpu.h"

enum {
    /* Channels whose rows are closer than this would leave lanes across them part of a sector. */
    CHANNEL_ROW_BYTES = 32
};

static const sf_scan_schedule *const schedules[] = {
    &sf_scan_rows,     &sf_scan_look_back,   &sf_scan_channels, &sf_scan_columns,
    &sf_scan_cpu_rows, &sf_scan_cpu_columns, &sf_scan_general,
};

static const sf_scan_schedule *choose_schedule(const sf_stage *stage)
{
    const sf_job *job = stage->job;
    const sf_geometry *geometry = stage->geometry;
    const sf_scan_schedule *forced = sf_forced_schedule(job, schedules, SF_LENGTH(schedules));
    if (forced)
        return forced;
    if (!job->device->gpu)
        return sf_suits_cpu_rows(stage) ? &sf_scan_cpu_rows : &sf_scan_cpu_columns;
    if (sf_runs_down(geometry))
        return sf_looking_back_pays(stage, &sf_scan_rows) ? &sf_scan_look_back : &sf_scan_rows;
    const int64_t row = sf_lead_reach(stage, sf_step_down(geometry, geometry->lead));
    return row < CHANNEL_ROW_BYTES && sf_deserves_own_kernel(stage) ? &sf_scan_channels
                                                                    : &sf_scan_columns;
}

static samefold_status plan(sf_job *job)
{
    const sf_stage stage = {.job = job, .geometry = &job->geometry, .first = true};
    return sf_plan_scan(&stage, choose_schedule(&stage));
}

static const char *schedule_name(int position)
{
    return (size_t)position < SF_LENGTH(schedules) ? schedules[position]->name : NULL;
}

const sf_planner sf_scan_planner = {plan, schedule_name};
