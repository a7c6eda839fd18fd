/* Finds the calls in the caller's text whose results can differ from one device to another. */
#ifndef SF_VENDORS_H
#define SF_VENDORS_H

#include "core/problem/problem.h"

/* Appends a line for each such function of the vendors', for people. */
void sf_explain_vendors_calls(const sf_problem *problem, sf_text *text);

#endif
