/* Takes one axis reduction along every route that the library has, and requires the same bits. */
#ifndef TEST_ROUTES_H
#define TEST_ROUTES_H

#include "support/cases.h"

/* Writes the outputs of a problem whose arrays are on the host. */
typedef struct test_route {
    const char *name;
    void (*take)(const samefold_problem *problem, test_random *random);
    bool (*serves)(samefold_op op); /* NULL if it serves every operator. */
} test_route;

/* Whether an operator works by segment and by key. */
bool test_has_groups(samefold_op op);

/* All but MPI, which needs a program of its own. They end with one that has no name. */
extern const test_route test_routes[];

/* Takes a case of language/case.h along those `routes` that serve its operators, with guard bytes
 * around every output, partial and scratch buffer. The bits must be the reference's or, for a case
 * with expressions, those of one call. Returns false if the device lacks the case's fp64. */
bool test_check_routes(const char *line, const test_route *routes);

/* The same for a problem that no line can describe. Its first input must have its whole shape. */
void test_take_routes(const char *name, const samefold_problem *problem,
                      const samefold_problem *expected, const test_route *routes, int seed);

/* The problem with its arrays narrowed to indices [first, end) of the axis that partials split. */
const samefold_problem *test_block(const samefold_problem *problem, int64_t first, int64_t end);

/* Cases that between them have every operator in every form that the planner gives it, directly or
 * in a partial result, with at most `together` results each. They end with NULL. */
const char *const *test_every_form(int together);

#endif
