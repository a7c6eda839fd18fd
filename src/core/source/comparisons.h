/* Makes `x > t` mean what it says where x is unsigned and t is negative. C would first convert t to
 * a huge unsigned number. */
#ifndef SF_COMPARISONS_H
#define SF_COMPARISONS_H

#include "core/problem/problem.h"

/* Appends the caller's text, with SF_COMPARE() around each <, <=, > or >= that mentions both an
 * unsigned operand of 32 or 64 bits and something signed. Lines keep their numbers. */
void sf_add_with_safe_comparisons(sf_text *out, const sf_problem *problem, const char *text);

#endif
