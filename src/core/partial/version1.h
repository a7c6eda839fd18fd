/* Reads partials of format version 1, whose prod, mean, var, std and logsumexp had other states. */
#ifndef SF_VERSION1_H
#define SF_VERSION1_H

#include "core/partial/format.h"

/* Makes the present version of partial `number` of a caller's list, which sf_partial_open() has
 * passed, and updates its `header`. `expected` is the header of the problem's own partials. It
 * refuses a partial that release 0.1 can be seen to have got wrong. The caller frees `upgraded`,
 * even after a failure. */
samefold_status sf_upgrade_version1(const sf_problem *problem, const sf_header *expected,
                                    const samefold_partial *partial, uint32_t number,
                                    sf_header *header, samefold_partial *upgraded);

#endif
