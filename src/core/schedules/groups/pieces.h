/* What the schedules that fold by segment share: each folds the pieces of its own kind of tile. */
#ifndef SF_PIECES_H
#define SF_PIECES_H

#include "core/schedules/groups/units.h"

/* Whether the problem has tables, and a kernel may guess at their indices: see guesses.cl. */
bool sf_can_guess(const sf_problem *problem);

/* The tiles side by side that cover all the outputs. */
int64_t sf_tiles_abreast(const sf_segment_tiles *tiles);

/* Adds roots.cl, items.cl and the elements, for a launch with `across` tiles side by side. */
void sf_add_segments(sf_draft *draft, const sf_segment_tiles *tiles, int64_t across);

/* Plans the tiles' borders, then their pieces, and then the merging of long segments' roots. */
samefold_status sf_plan_tiled(sf_segment_tiles tiles,
                              samefold_status (*plan_pieces)(const sf_segment_tiles *tiles));

#endif
