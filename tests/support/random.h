/* Seeded random numbers and array contents, the same on every machine. */
#ifndef TEST_RANDOM_H
#define TEST_RANDOM_H

#include <stdbool.h>

#include "samefold.h"

/* Any state is a good seed. */
typedef struct test_random {
    uint64_t state;
} test_random;

/* A stream that depends on SAMEFOLD_TEST_SEED and on `salt`. */
test_random test_random_stream(uint64_t salt);

uint64_t test_random_bits(test_random *random);
int64_t test_random_between(test_random *random, int64_t lowest, int64_t highest); /* Inclusive. */
bool test_one_in(test_random *random, int64_t odds);

typedef enum test_data {
    TEST_VARIED,   /* Both signs and many magnitudes, so that any other order rounds differently. */
    TEST_FACTORS,  /* Of magnitude near 1, or odd, so that a long product keeps every factor. */
    TEST_TIES,     /* A few small values, with both zeros. */
    TEST_SPARSE,   /* Zeros, with about one varied value in 64. */
    TEST_NANS,     /* Varied, with about one NaN in 8, of either sign and with a payload. */
    TEST_EXTREMES, /* Varied, with NaNs, infinities, zeros, denormals and the type's limits. */
    TEST_DATA_KINDS
} test_data;

extern const char *const test_data_names[TEST_DATA_KINDS + 1]; /* Ends in NULL. */

/* Fills a host array's elements, in row-major order whatever its strides, and returns it. */
samefold_array *test_fill(const samefold_array *array, test_data data, uint64_t salt);

#endif
