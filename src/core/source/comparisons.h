/* Makes `x > t` mean what it says where x is unsigned and t is negative. C would first convert t to
 * a huge unsigned number. */
#ifndef SF_COMPARISONS_H
#define SF_COMPARISONS_H

#include "core/problem/problem.h"

/* Appends the caller's text, with SF_COMPARE() around each comparison that may be between a u32
 * or u64 and a negative integer. Lines keep their numbers. */
void sf_add_with_safe_comparisons(sf_text *out, const sf_problem *problem, const char *text);

/* Whether that would change the text, which may be NULL. */
bool sf_has_mixed_comparison(const sf_problem *problem, const char *text);

#endif
