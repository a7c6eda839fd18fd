/* Seeded random numbers and array contents, the same on every machine. */
#ifndef TEST_RANDOM_H
#define TEST_RANDOM_H

#include <stdbool.h>

#include "language/case.h"

/* Any state is a good seed. */
typedef struct test_random {
    uint64_t state;
} test_random;

/* A stream that depends on SAMEFOLD_TEST_SEED and on `salt`. */
test_random test_random_stream(uint64_t salt);

uint64_t test_random_bits(test_random *random);
int64_t test_random_between(test_random *random, int64_t lowest, int64_t highest); /* Inclusive. */
bool test_one_in(test_random *random, int64_t odds);

/* Fills a host array's elements, in row-major order whatever its strides, and returns it. */
samefold_array *test_fill(const samefold_array *array, test_data data, uint64_t salt);

#endif
