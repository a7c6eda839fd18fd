/* The schedules of kernels/schedules/cpu/, and how one is chosen. */
#ifndef SF_CPU_H
#define SF_CPU_H

#include "core/planner/axes/stage.h"

samefold_status sf_plan_cpu_rows(sf_stage *stage);
samefold_status sf_plan_cpu_long_rows(sf_stage *stage);
samefold_status sf_plan_cpu_unordered(sf_stage *stage);
samefold_status sf_plan_cpu_walk(sf_stage *stage);
samefold_status sf_plan_cpu_columns(sf_stage *stage);

/* Whether a work-item does better to go down the positions than across the outputs. */
bool sf_suits_cpu_rows(const sf_stage *stage);

/* The outputs that are taken together on the way down: a whole line, if that is a few channels
 * interleaved in memory, or else 1. */
int64_t sf_cpu_channels(const sf_stage *stage);

/* Whether the states are small enough for cpu_rows and cpu_long_rows. */
bool sf_allows_strands(const sf_stage *stage);

/* Whether rows are too few to be a strand each. */
bool sf_suits_cpu_long_rows(const sf_stage *stage);

/* Whether cpu_unordered would give the right bits, and whether it would also be the fastest. */
bool sf_allows_cpu_unordered(const sf_stage *stage);
bool sf_suits_cpu_unordered(const sf_stage *stage);

#endif
