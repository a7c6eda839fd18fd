/* The scans in which a lane walks alone: those for CPUs, and the general one. */

#include "core/planner/scans/scan.h"

enum {
    GENERAL_GROUP_SIZE = 64,
    GENERAL_DEPTH = 8, /* Sections of 256 keep the scratch near 1% of the input. */
    /* A step's nodes stay in registers, or nearly. */
    ROWS_STEP_BYTES = 64,
    ROWS_DEPTH = 26,
    /* The top few rows of a pack's trail stay in the first-level cache. */
    COLUMNS_PACK_BYTES = 1024,
    COLUMNS_DEPTH = 14,
    /* Steps up to this many elements enter the text, so that loops along them vectorise. */
    CONSTANT_STEP = 1
};

/* ---- general ---- */

static void choose_general(sf_scan *scan)
{
    scan->group_size = sf_group_size(scan->stage.job, GENERAL_GROUP_SIZE);
    scan->patch = (sf_patch){.width = 1, .height = 1};
    scan->depth = GENERAL_DEPTH;
    scan->steps = 1 << GENERAL_DEPTH;
}

static samefold_status add_general(const sf_scan *scan)
{
    sf_draft draft;
    sf_begin_scan_pass(&draft, scan, SF_NO_CONSTANT_STEPS);
    sf_define(&draft, "SF_HEIGHT", 1);
    sf_add_prefixes(&draft, scan);
    const int64_t lanes = sf_tiles_across(scan) * scan->section_count;
    return sf_draft_finish(&draft, "schedules/scans/general.cl",
                           sf_divide_up(lanes, scan->group_size));
}

const sf_scan_schedule sf_scan_general = {"general", choose_general, add_general, &sf_scan_general,
                                          false};

/* ---- cpu_rows ---- */

static void choose_cpu_rows(sf_scan *scan)
{
    const sf_job *job = scan->stage.job;
    const sf_geometry *geometry = scan->stage.geometry;
    const int64_t height = sf_clamp(ROWS_STEP_BYTES / job->folds.state_size, 2, 16);
    scan->group_size = 1;
    scan->patch.width = 1;
    scan->patch.height =
        sf_floor_power_of_two(sf_min(sf_override(job->overrides->height, height), SF_MAX_PATCH));
    scan->depth = ROWS_DEPTH;
    /* Outputs that are interleaved in memory share a tile, so that no two cores write one line. */
    const int64_t together = sf_runs_down(geometry) ? 1 : sf_min(geometry->kept.count, 16);
    scan->packs =
        sf_clamp(SF_CPU_SECTION_ELEMENTS / geometry->reduced.count, together, geometry->kept.count);
    sf_choose_cpu_sections(scan);
}

static samefold_status add_cpu_rows(const sf_scan *scan)
{
    sf_draft draft;
    sf_begin_scan_pass(&draft, scan, (sf_constant_steps){.down = CONSTANT_STEP, .across = -1});
    sf_define(&draft, "SF_HEIGHT", scan->patch.height);
    sf_argument(&draft, "outputs_per_tile", scan->packs);
    sf_add_prefixes(&draft, scan);
    return sf_draft_finish(&draft, "schedules/scans/cpu_rows.cl",
                           sf_tiles_across(scan) * scan->section_count);
}

const sf_scan_schedule sf_scan_cpu_rows = {"cpu_rows", choose_cpu_rows, add_cpu_rows,
                                           &sf_scan_general, false};

/* ---- cpu_columns ---- */

static void choose_cpu_columns(sf_scan *scan)
{
    const sf_job *job = scan->stage.job;
    scan->group_size = 1;
    scan->patch.width =
        sf_override(job->overrides->width,
                    COLUMNS_PACK_BYTES / sf_min(job->folds.state_size, COLUMNS_PACK_BYTES));
    scan->patch.height = 1;
    scan->depth = COLUMNS_DEPTH;
    sf_choose_cpu_sections(scan);
}

static samefold_status add_cpu_columns(const sf_scan *scan)
{
    sf_draft draft;
    sf_begin_scan_pass(&draft, scan, (sf_constant_steps){.down = -1, .across = CONSTANT_STEP});
    sf_add_windows(&draft, scan->patch, true);
    sf_add_prefixes(&draft, scan);
    return sf_draft_finish(&draft, "schedules/scans/cpu_columns.cl",
                           sf_tiles_across(scan) * scan->section_count);
}

const sf_scan_schedule sf_scan_cpu_columns = {"cpu_columns", choose_cpu_columns, add_cpu_columns,
                                              &sf_scan_general, false};
