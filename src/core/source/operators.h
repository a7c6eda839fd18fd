/* Instantiates operators, built-in and the caller's alike. */
#ifndef SF_SOURCE_OPERATORS_H
#define SF_SOURCE_OPERATORS_H

#include "core/folds/folds.h"
#include "core/source/spec.h"

/* Adds an instance of parts/trees/folds.cl. In the kernel its names start with sf_fold<number>_. */
void sf_instantiate_fold(sf_spec *spec, const sf_fold *fold, int number, int ordinal_size);

#endif
