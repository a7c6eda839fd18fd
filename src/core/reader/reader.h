/* Checks a caller's structs, once, and turns them into a problem. */
#ifndef SF_READER_H
#define SF_READER_H

#include "core/problem/problem.h"

/* Checks everything about `given` that depends neither on the device nor on addresses. `data` may
 * still be NULL; sf_check_places() is the check before a run. */
samefold_status sf_problem_read(sf_problem *problem, const samefold_problem *given);

/* The same in two steps, for a block whose outputs have `count` positions in the whole. */
samefold_status sf_problem_read_block(sf_problem *problem, const samefold_problem *given);
samefold_status sf_check_position_count(const sf_problem *problem, int64_t count);

/* Checks one array on its own: its type, its sizes, and its view against `buffer_size`. */
samefold_status sf_array_read(const samefold_array *given, const char *what, sf_layout *layout,
                              sf_place *place, const char **name);

/* Checks that an array is a scalar, and copies its value into `place`. */
samefold_status sf_scalar_read(const sf_layout *layout, sf_place *place, const char *what);

/* Refuses a problem whose grouping was made in another context. */
samefold_status sf_check_grouping_context(const sf_problem *problem,
                                          const samefold_context *context);

#endif
