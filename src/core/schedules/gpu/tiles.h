/* Plans kernels/schedules/tiles.cl, for the strategies that choose its patch. */
#ifndef SF_TILES_H
#define SF_TILES_H

#include "core/schedules/gpu/limits.h"

/* Adds the passes, with neighbouring lanes either running down one pack or across several. */
samefold_status sf_plan_tiles(const sf_job *job, sf_patch patch, bool lanes_run_down);

#endif
