/* Reductions over axes and maps. Each pass folds chunks of positions to roots, and the next pass
 * takes those roots as its positions, until one is left. */
#ifndef SF_STAGE_H
#define SF_STAGE_H

#include "core/planner/partials/partials.h"

typedef struct sf_stage {
    sf_job *job;
    const char *schedule;
    const sf_geometry *geometry;
    bool first;          /* It reads the inputs, rather than roots. */
    int64_t source;      /* Where in the scratch its roots are, if not `first`. */
    int64_t destination; /* Set by sf_add_chunks(), as is `chunk_count`. */
    int64_t chunk_count;
    sf_range range; /* Only on the way to a partial result. */
} sf_stage;

/* Adds the geometry, the folds and sf_leaf_near(). */
void sf_add_leaves(sf_draft *draft, const sf_stage *stage, sf_constant_steps constants);

/* Adds sf_emit(), for a pass that cuts each output into `count` chunks of `length` positions.
 * Returns how many to launch, which differs on the way to a partial result. */
int64_t sf_add_chunks(sf_draft *draft, sf_stage *stage, int64_t count, int64_t length);

/* Whether the lead's elements lie closer together down the positions than across the outputs. */
bool sf_runs_down(const sf_geometry *geometry);

/* The bytes from one of the lead's elements to the next, but at least one element's size. */
int64_t sf_lead_reach(const sf_stage *stage, int64_t step);

/* Whether the problem is large enough to deserve kernels compiled for one of its extents. */
bool sf_deserves_own_kernel(const sf_stage *stage);

/* The schedules. Each adds one pass to the recipe. */
samefold_status sf_plan_rows(sf_stage *stage);
samefold_status sf_plan_channels(sf_stage *stage);
samefold_status sf_plan_columns(sf_stage *stage);
samefold_status sf_plan_map(sf_stage *stage);
samefold_status sf_plan_cpu_rows(sf_stage *stage);
samefold_status sf_plan_cpu_columns(sf_stage *stage);
samefold_status sf_plan_general(sf_stage *stage);

/* Whether the outputs are a few channels, interleaved in memory. */
bool sf_has_channels(const sf_stage *stage);

/* Whether lines of positions are long enough for the rows schedules of a GPU, or of a CPU. */
bool sf_suits_rows(const sf_stage *stage);
bool sf_suits_cpu_rows(const sf_stage *stage);

#endif
