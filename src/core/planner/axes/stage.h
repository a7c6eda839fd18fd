/* Reductions over axes and maps. Each pass folds chunks of positions to roots, and the next pass
 * takes those roots as its positions, until one is left. */
#ifndef SF_STAGE_H
#define SF_STAGE_H

#include "core/planner/partials/partials.h"

enum { SF_GPU_CACHE_LINE = 128 };

/* Each output's roots may be padded to a multiple of this, so that every patch of them is aligned,
 * and can be loaded whole. */
enum { SF_TALLEST_ROOTS = 32 };

typedef struct sf_stage {
    sf_job *job;
    const char *schedule;
    const sf_geometry *geometry;
    bool first;      /* It reads the inputs, rather than roots. */
    int64_t source;  /* Where in the scratch its roots are, if not `first`. */
    bool reads_rows; /* They lie chunk by chunk, rather than output by output. */
    bool reads_padded;
    int64_t band;     /* If not 0, see sf_arrange_bands(). */
    bool writes_rows; /* Set by sf_add_chunks(), as are the next three. */
    bool writes_padded;
    int64_t destination;
    int64_t chunk_count;
    sf_range range; /* Only on the way to a partial result. */
} sf_stage;

/* Adds the geometry, the folds and sf_leaf_near(). */
void sf_add_leaves(sf_draft *draft, const sf_stage *stage, sf_constant_steps constants);

/* Adds sf_emit(), for a pass that cuts each output into `count` chunks of `length` positions.
 * Returns how many to launch, which differs on the way to a partial result. */
int64_t sf_add_chunks(sf_draft *draft, sf_stage *stage, int64_t count, int64_t length);

/* Adds parts/trees/nodes.cl: laid out for the banks of a GPU's local memory, or for a CPU's
 * vectors. */
typedef enum sf_node_layout { SF_BANKS, SF_LOCAL_VECTORS, SF_PRIVATE_VECTORS } sf_node_layout;
void sf_add_nodes(sf_draft *draft, int64_t count, sf_node_layout layout);

/* Whether the lead's elements lie closer together down the positions than across the outputs. */
bool sf_runs_down(const sf_geometry *geometry);

/* The bytes from one of the lead's elements to the next, but at least one element's size. */
int64_t sf_lead_reach(const sf_stage *stage, int64_t step);

/* Whether the problem is large enough to deserve kernels compiled for one of its extents. */
bool sf_deserves_own_kernel(const sf_stage *stage);

/* Where much is written, and the output lies in another order than the lead, a tile must be a
 * rectangle that has neighbours in both. This keeps the lead's innermost kept axes as a band, sorts
 * the others by the output's strides, and returns the outputs in a band; or 0 if there is no need.
 */
int64_t sf_arrange_bands(sf_job *job);

/* How many bands in a row are neighbours in the output, up to a cache line's worth. */
int64_t sf_neighbouring_bands(const sf_stage *stage);

/* The schedules, but for those of cpu/cpu.h. Each adds one pass to the recipe. */
samefold_status sf_plan_rows(sf_stage *stage);
samefold_status sf_plan_channels(sf_stage *stage);
samefold_status sf_plan_columns(sf_stage *stage);
samefold_status sf_plan_skewed(sf_stage *stage);
samefold_status sf_plan_map(sf_stage *stage);
samefold_status sf_plan_general(sf_stage *stage);

/* Whether only an outer reduced axis runs through memory. */
bool sf_suits_skewed(const sf_stage *stage);

/* Whether the outputs are a few channels, interleaved in memory. */
bool sf_has_channels(const sf_stage *stage);

/* Whether lines of positions are long enough for the rows schedule. */
bool sf_suits_rows(const sf_stage *stage);

#endif
