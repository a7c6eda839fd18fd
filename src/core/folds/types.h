/* The rules for accumulators in docs/numerics.md. */
#ifndef SF_FOLD_TYPES_H
#define SF_FOLD_TYPES_H

#include "core/folds/folds.h"

/* Sets the three types of a fold that has its result and its operator. No output has more than
 * `longest` elements. */
void sf_choose_fold_types(sf_fold *fold, samefold_type input, int64_t longest);

#endif
