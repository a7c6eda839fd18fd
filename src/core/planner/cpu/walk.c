/* Plans kernels/schedules/cpu/long_rows.cl with no strands. Vector loops are dear to compile, and
 * small problems and later passes would never repay them. */

#include "core/planner/cpu/tile.h"

samefold_status sf_plan_cpu_walk(sf_stage *stage)
{
    sf_cpu_tile tile = sf_tile_down(stage, (sf_patch){.width = 1, .height = 1}, 1, 1);
    tile.constants = SF_NO_CONSTANT_STEPS;

    sf_draft draft;
    sf_begin_cpu_pass(&draft, stage, &tile);
    sf_define(&draft, "SF_STRANDS", 0);
    sf_define(&draft, "SF_DEPTH", SF_CPU_TILE_DEPTH);
    return sf_finish_cpu_pass(&draft, stage, &tile, "schedules/cpu/long_rows.cl");
}
