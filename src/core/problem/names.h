/* The little that the library must understand of the caller's names and text. */
#ifndef SF_NAMES_H
#define SF_NAMES_H

#include "core/problem/problem.h"

/* The first input's name, if it has none. */
extern const char sf_default_name[];

/* Checks the operands' names and the length of every text, and sets `index_axes`. */
samefold_status sf_check_names(sf_problem *problem);

/* Whether `text` has a return statement, which makes it a function's body. */
bool sf_returns(const char *text);

#endif
