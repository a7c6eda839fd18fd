/* The schedule for all pairs, which a chain's fold of a fold can also take. */
#ifndef SF_PAIRS_H
#define SF_PAIRS_H

#include "core/planner/job.h"

/* Whether `pairs` would take a sub-problem of the job's that has a nest. No other schedule can. */
bool sf_pairs_take_nest(const sf_job *parent, const sf_problem *problem);

#endif
