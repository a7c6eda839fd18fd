/* What the caller's text will ask of a compiler, which recurses once for each level of nesting and
 * for each term of an expression. */
#ifndef SF_TEXTS_H
#define SF_TEXTS_H

#include "core/problem/problem.h"

/* A statement of this many operators takes compilers up to a minute or two, and the time grows
 * faster than the count. PoCL does some of that work on threads whose stacks we cannot size. */
enum { SF_MAX_OPERATORS = 10000 };

/* Gives the bytes of stack that a compiler needs for the problem's kernels. Refuses a statement
 * with more than SF_MAX_OPERATORS operators. */
samefold_status sf_compiler_stack_size(const sf_problem *problem, size_t *size);

#endif
