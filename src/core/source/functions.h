/* Gives a kernel those functions of kernels/functions/ that the caller's text names. */
#ifndef SF_SOURCE_FUNCTIONS_H
#define SF_SOURCE_FUNCTIONS_H

#include "core/problem/problem.h"
#include "core/source/spec.h"

/* Call it before the caller's `source` is written. A name that the caller defines stays theirs. */
void sf_add_functions(sf_spec *spec, const sf_problem *problem, bool has_fp64);

#endif
