/* A test case as one line of text, checked bit for bit against the host reference:
 *
 *     OPERATOR[:OUTPUT_TYPE][,...] TYPE SHAPE [WORD...]
 *     min,mean:f64 f32 5x300x7 axes=0,2 strides=1,-5,1500 mask schedule=general
 *
 * `build/tests/rerun 'LINE'` runs one again. SHAPE is `scalar` for rank 0. The words are:
 *
 *     The problem   axes=LIST (default: all; `axes=` is none), order=row|column|memory, skip-nan,
 *                   ddof=N, accumulate, mask (a random one), keep (reduced axes stay, as 1)
 *     Expressions   value=TEXT, where=TEXT, finish=TEXT, with no spaces. The reference has none, so
 *                   only tests/routes/ can check them.
 *     Segments      segments=N, spread=even|skewed|equal|patchy, key-type=TYPE (of the offsets;
 *                   default i32), key-strides=LIST
 *     Keys          bins=N, and the same; drop (some are bad), prepared
 *     Scans         scan, exclusive, in-place
 *     Selections    `select` or `positions` for an operator, and room=N (default: for everything)
 *     The data      data=varied|factors|ties|sparse|nans|extremes, seed=N
 *     The layout    strides=LIST, offset=ELEMENTS, scatter (random output strides and offset),
 *                   tight (no junk around the buffers), host (not device memory)
 *     The setup     style=gpu|cpu, group-limit=N, units=N, cache=BYTES, no-fp64, portable, waits
 *     Overrides     schedule=NAME (which must then run), wide, group=N, width=N, height=N, steps=N,
 *                   rounds=N, lanes=N
 */
#ifndef TEST_CASES_H
#define TEST_CASES_H

#include "support/groups.h"

typedef struct test_case {
    int result_count;
    samefold_op ops[SAMEFOLD_MAX_RESULTS];
    samefold_type output_types[SAMEFOLD_MAX_RESULTS];
    samefold_type type;
    int rank;
    int64_t shape[SAMEFOLD_MAX_RANK];
    const int64_t *strides;
    uint32_t axes;
    samefold_order order;
    uint32_t flags; /* Of each result. */
    int ddof;
    const char *value, *where, *finish;
    int segments, bins; /* Negative for a problem of another kind. */
    test_spread spread;
    samefold_type key_type;
    int64_t *key_strides;
    bool drop;
    bool prepared;
    bool scan;
    bool in_place;
    bool select;
    bool positions[SAMEFOLD_MAX_RESULTS];
    int room; /* Negative for everything. */
    test_data data;
    int seed;
    int offset;
    bool mask;
    bool keep;
    bool scatter;
    bool tight;
    bool host;
    test_setup setup;
} test_case;

/* Also makes the line the test's description. */
const test_case *test_parse_case(const char *line);

/* The case's problem: with filled host arrays, or with no data, which is enough to plan it. */
const samefold_problem *test_case_problem(const test_case *parsed);
const samefold_problem *test_case_outline(const test_case *parsed);

/* False if the case needs fp64 and the device has none. */
bool test_device_can_run(const test_case *parsed);

/* Checks a case, unless it needs fp64 and the device has none, which it reports. */
void test_check_case(const char *format, ...) SF_PRINTF(1);

#define TEST_CHECK_CASES(lines) test_check_cases(lines, SF_LENGTH(lines))
void test_check_cases(const char *const *lines, size_t count);

/* Runs a problem that the reference can compute, on device memory, and compares the outputs. */
void test_check_problem(const samefold_problem *problem);

/* A copy of a problem whose outputs are copies that hold the reference's results. */
const samefold_problem *test_expected(const samefold_problem *problem);
void test_check_outputs(const samefold_problem *actual, const samefold_problem *expected);

/* What a result's output should become, in row-major order, given its expression's `values` as
 * worked out on the host. `mask` may be NULL. */
const samefold_array *test_folded(const samefold_result *result, const samefold_array *values,
                                  const samefold_array *mask);

/* Those of the `count` operators from `first` on that a type has, as in "min,max". */
const char *test_operators_of(samefold_type type, samefold_op first, int count);

/* A shape, with words for its axes, strides and offset. */
const char *test_random_layout(test_random *random, int64_t most_elements);

/* Such as "3x4" or "0,2". */
const char *test_join(const int64_t *numbers, int count, const char *separator);

#endif
