/* Host arrays that last until the test ends, with junk in and around their elements. */
#ifndef TEST_ARRAYS_H
#define TEST_ARRAYS_H

#include "support/random.h"

/* Gives storage to a description. Its type, rank, shape, strides and name are kept, and its
 * `offset` says how many bytes past a 64-byte boundary the lowest element lies:
 *
 *     samefold_array *x = TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(5, 3), .offset = 4);
 *
 * `data` and `buffer_size` then span the junk too. */
#define TEST_ARRAY(...) test_array(SAMEFOLD_ARRAY(__VA_ARGS__))
#define TEST_STRIDES(...) .strides = ((const int64_t[]){__VA_ARGS__})
samefold_array *test_array(const samefold_array *description);

/* The same with no margins, so that a memory checker sees a stray access. */
samefold_array *test_tight_array(const samefold_array *description);

/* The description alone, with no storage. */
samefold_array *test_outline(const samefold_array *description);

/* Sets all the elements, in row-major order, and returns the array. */
#define TEST_SET(array, ...)                                                                       \
    test_set(array, (const double[]){__VA_ARGS__},                                                 \
             sizeof((const double[]){__VA_ARGS__}) / sizeof(double))
samefold_array *test_set(samefold_array *array, const double *values, size_t count);
samefold_array *test_set_all(samefold_array *array, double value);

/* An array of varied random elements. Arrays described on different lines get different ones. */
#define TEST_RANDOM(...) test_fill(TEST_ARRAY(__VA_ARGS__), TEST_VARIED, __LINE__)

samefold_array *test_scalar(const char *name, samefold_type type, double value);

/* A copy, junk and all. Take one of an output before the run, and write what is expected in it. */
samefold_array *test_copy(const samefold_array *array);

/* An element by its row-major index, for working an expression out on the host. */
float test_get_float(const samefold_array *array, int64_t flat);
void test_put(const samefold_array *array, int64_t flat, double value);

/* Chooses strides for a shape: transposed, sliced, stepped, reversed and, if `broadcast`, zero. */
void test_random_strides(test_random *random, int rank, const int64_t *shape, bool broadcast,
                         int64_t *strides);

/* Compares whole buffers, so the junk must have survived too. The layouts must be equal. */
#define assert_same_bits(actual, expected) test_check_bits(actual, expected, __FILE__, __LINE__)
void test_check_bits(const samefold_array *actual, const samefold_array *expected, const char *file,
                     int line);

/* Compares the elements with these values, each rounded to the array's type. */
#define assert_elements(array, ...) assert_same_bits(array, TEST_SET(test_copy(array), __VA_ARGS__))

#endif
