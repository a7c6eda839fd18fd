/* Offsets, keys and prepared groupings for tests. */
#ifndef TEST_GROUPS_H
#define TEST_GROUPS_H

#include "support/device.h"

/* Each fills an array and returns it. If `spoiled`, about one key in 8 names no bin. The offsets
 * need start neither at 0 nor end at `length`. */
const samefold_array *test_fill_keys(const samefold_array *keys, int64_t bin_count,
                                     test_spread spread, bool spoiled, uint64_t salt);
const samefold_array *test_fill_offsets(const samefold_array *offsets, int64_t length,
                                        test_spread spread, uint64_t salt);

/* A grouping that lasts until the test ends. */
const samefold_grouping *test_grouping(const samefold_array *keys, int64_t bin_count,
                                       samefold_order order, uint32_t flags);

/* A copy of a problem, with a grouping in place of its keys. */
const samefold_problem *test_prepared(const samefold_problem *problem);

#endif
