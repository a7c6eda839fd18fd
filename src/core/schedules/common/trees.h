/* What the schedules that fold over axes share. A pass folds chunks of positions to roots, and the
 * next pass takes those roots as its positions, until one is left. */
#ifndef SF_TREES_H
#define SF_TREES_H

#include "core/planner/operands.h"
#include "core/schedules/common/traits.h"

/* Each output's roots may be padded to a multiple of this, so that every patch of them is aligned,
 * and can be loaded whole. */
enum { SF_TALLEST_ROOTS = 32 };

/* Adds the geometry, the folds and parts/trees/leaves.cl, over the job's inputs or its roots. */
void sf_add_leaves(sf_draft *draft);

typedef struct sf_chunks {
    /* How many to launch for each output. On the way to a partial result there can be more than
     * were asked for, since a range's ends are cut into smaller subtrees. */
    int64_t count;
    sf_roots roots;
} sf_chunks;

/* Adds parts/trees/emit.cl, for a pass that cuts each output into chunks of `length` positions: a
 * power of two, unless there is only one chunk or the folds are exact. */
sf_chunks sf_add_chunks(sf_draft *draft, int64_t count, int64_t length);

/* As sf_draft_finish(), and then plans the passes that fold the chunks' roots. */
samefold_status sf_finish_chunks(sf_draft *draft, const sf_chunks *chunks, sf_file main,
                                 int64_t group_count);

/* Adds parts/trees/nodes.cl: laid out for the banks of a GPU's local memory, or for a CPU's
 * vectors. */
typedef enum sf_node_layout { SF_BANKS, SF_LOCAL_VECTORS, SF_PRIVATE_VECTORS } sf_node_layout;
void sf_add_nodes(sf_draft *draft, int64_t count, sf_node_layout layout);

#endif
