/* Calls of every kind that an application might make beside work of its own. They use none of
 * cmocka's checks, so any thread may make them. */
#ifndef TEST_ERRANDS_H
#define TEST_ERRANDS_H

#include "fixtures.h"

/* Makes and destroys a plan for keys, which has scratch and an error record. */
samefold_status test_plan_keys(samefold_context *context);

/* Opens a context, and on `stream` makes every kind of call that takes one: on whole and streamed
 * host arrays, through plans, groupings and partials. Then it closes the context. Each of the
 * `totals` should become TEST_ERRAND_TOTAL. */
enum { TEST_ERRAND_COUNT = 5, TEST_ERRAND_TOTAL = 1 << 18 };
samefold_status test_run_errands(const char *device, void *stream, float totals[TEST_ERRAND_COUNT]);

#endif
