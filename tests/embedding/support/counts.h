/* Sums for samefold_enqueue() of any length, whose totals are known and differ from call to call.
 * Call N sums `length` consecutive integers from 4 N, which keeps every input aligned alike. The
 * functions that return a status use none of cmocka's checks, so any thread may call them. */
#ifndef TEST_COUNTS_H
#define TEST_COUNTS_H

#include "fixtures.h"

/* The greatest length. Those near it take more than one launch on any device. */
enum { TEST_LONG_COUNT = 1 << 20 };

typedef struct test_counts {
    samefold_context *context;
    void *integers;
    void *totals; /* One for each call. */
} test_counts;

test_counts *test_make_counts(samefold_context *context, int call_count);

samefold_status test_enqueue_count(const test_counts *counts, int call, int64_t length,
                                   void *stream);

/* Likewise, with each integer multiplied by element `index` of a table that holds 0 and 1. */
samefold_status test_enqueue_lookup(const test_counts *counts, int call, int64_t length,
                                    int32_t index, void *stream);

/* Enqueues calls 0 to TEST_MANY_SIZES - 1, which are more than a stream's cache holds. Call N has
 * the length `longest` - N, and every other one has an error record. */
enum { TEST_MANY_SIZES = 80 };
samefold_status test_enqueue_many(const test_counts *counts, int64_t longest, void *stream);

/* Checks a call's total, after the default stream's work. */
void test_check_count(const test_counts *counts, int call, int64_t length);

#endif
