/* Planning for partial results: folding any range of positions to its subtrees, and merging. */
#ifndef SF_PARTIALS_H
#define SF_PARTIALS_H

#include "core/source/draft.h"

/* The bytes of one node of the problem's partials, with all its folds. A multiple of 4. */
int64_t sf_node_size(const sf_problem *problem);

/* Adds parts/partials/records.cl, after the geometry and the folds. */
void sf_add_records(sf_draft *draft);

/* What is left to fold: [begin, end) of the whole's positions or, later, of its equal subtrees. */
typedef struct sf_range {
    int64_t begin, end;
    int64_t first;             /* The one that the pass's geometry counts from. */
    int first_node, last_node; /* The stretch of each record that it has to fill. */
} sf_range;

sf_range sf_first_range(const sf_part *part);

/* Adds parts/partials/pieces.cl, for a pass that can fold up to `chunk_length` positions at once.
 * Returns how many pieces it has. The range becomes that of the roots left at `*destination` in the
 * scratch, and is empty after the last pass. */
int64_t sf_add_pieces(sf_draft *draft, sf_range *range, int64_t chunk_length, int64_t *destination);

/* The one pass of SF_MERGE_NODES and SF_FINISH_NODES. */
samefold_status sf_plan_merge(sf_job *job);

#endif
