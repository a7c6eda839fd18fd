/* Writes a result's value as its sf_reading asks. */
#ifndef SF_READINGS_H
#define SF_READINGS_H

#include "core/problem/problem.h"

/* Appends the value of result `number`, with safe comparisons. Lines keep their numbers. */
void sf_add_value_text(sf_text *out, const sf_problem *problem, int number);

/* Closes the function whose statements are `value`. A compiler blames this brace for a missing
 * return, so it is given the line and column of the text's last character. */
void sf_add_closing_brace(sf_text *out, const char *value);

#endif
