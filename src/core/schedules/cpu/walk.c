/* Plans kernels/schedules/cpu/long_rows.cl with no strands. Vector loops are dear to compile, and
 * small problems and later passes would never repay them. */

#include "core/schedules/cpu/tile.h"

static samefold_status plan(const sf_job *job)
{
    sf_cpu_tile tile = sf_tile_down(job, (sf_patch){.width = 1, .height = 1}, 1, 1);
    tile.constants = SF_NO_CONSTANT_STRIDES;

    sf_draft draft;
    sf_begin_cpu_pass(&draft, job, &tile);
    SF_SET(&draft, SF_STRANDS, 0);
    SF_SET(&draft, SF_DEPTH, SF_CPU_TILE_DEPTH);
    return sf_finish_cpu_pass(&draft, &tile, SF_FILE_SCHEDULES_CPU_LONG_ROWS);
}

static bool suits(const sf_job *job)
{
    return !sf_reads_inputs(job) || !sf_deserves_strands(job);
}

const sf_schedule sf_cpu_walk = {
    .name = "cpu_walk",
    .kinds = SF_FOLD_JOB | SF_ROOTS_JOB,
    .style = SF_CPU_STYLE,
    .suits = suits,
    .plan = plan,
};
