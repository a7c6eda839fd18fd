/* The two functions that are written around the caller's expressions, and the folds they call. */
#ifndef SF_EXPRESSIONS_H
#define SF_EXPRESSIONS_H

#include "core/source/draft.h"

/* Instantiates an operator and parts/trees/fold.cl, with names that start with `prefix`. */
void sf_add_fold(sf_draft *draft, const sf_fold *fold, const char *prefix);

/* bool sf_evaluate(sf_call *, const sf_inputs *, sf_index output, sf_index position,
 *                  sf_state *leaf, sf_outputs *values)
 * Returns false, having set nothing, for an element that the mask leaves out. */
void sf_add_evaluate(sf_draft *draft);

/* void sf_finish(const sf_call *, sf_state root, sf_ordinal count, sf_outputs *values)
 * An accumulating result's value must hold the output's old one. */
void sf_add_finish(sf_draft *draft);

#endif
