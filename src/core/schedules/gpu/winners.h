/* Plans kernels/parts/patches/winners.cl, a shortcut for folds that one narrow element decides. */
#ifndef SF_WINNERS_H
#define SF_WINNERS_H

#include "core/planner/access.h"
#include "core/planner/draft.h"

/* Adds it, if it applies. `whole_height` is as for sf_add_windows(). */
void sf_add_winners(sf_draft *draft, sf_patch patch, bool whole_height);

#endif
