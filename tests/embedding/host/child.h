/* For checks that need a process in which no driver has started. Use them with TEST_ON_HOST. */
#ifndef TEST_CHILD_H
#define TEST_CHILD_H

#include "embedding/support/fixtures.h"

/* cmocka's checks do not work in a child, so this makes the calling function return false. */
#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return test_complain(#condition, __FILE__, __LINE__);                                  \
    } while (0)
bool test_complain(const char *condition, const char *file, int line);

/* Whether a call ended with this status, and with these words in its message. */
bool test_failed_with(samefold_status status, samefold_status expected, const char *words);

/* Runs `check` in a new process, which is ended if it hangs. */
bool test_in_child(bool (*check)(const char *device), const char *device);

/* Likewise once for each kind of device that is present, or for that of SAMEFOLD_BACKEND. */
void test_on_fresh_drivers(bool (*check)(const char *device));

/* Sums `value` over the f32 elements 1, 1, 1, 1. */
samefold_status test_sum_ones(samefold_context *context, const char *value, float *total);

#endif
