/* Folds several expressions in one problem, and so with one kernel, and checks each result. */
#ifndef TEST_EXPECTATIONS_H
#define TEST_EXPECTATIONS_H

#include "reference/values.h"
#include "support/cases.h"

#define VECTOR(name_, type_, ...)                                                                  \
    TEST_SET(TEST_ARRAY(.name = (name_), .type = (type_),                                          \
                        SAMEFOLD_SHAPE(SF_LENGTH(((double[]){__VA_ARGS__})))),                     \
             __VA_ARGS__)

/* Two integers that differ by 2, which a double may be unable to give. */
static inline const samefold_array *neighbours(const char *name, samefold_type type, uint64_t first)
{
    const samefold_array *array = TEST_ARRAY(.name = name, .type = type, SAMEFOLD_SHAPE(2));
    ref_set(array, 0, ref_integer(type, (int64_t)first));
    ref_set(array, 1, ref_integer(type, (int64_t)(first + 2)));
    return array;
}

typedef struct expectation {
    samefold_op op;
    samefold_type output;
    const char *value;
    double result;
} expectation;

static const samefold_problem *with_results(samefold_problem problem, const expectation *list,
                                            size_t count)
{
    const samefold_result **results = test_allocate(count * sizeof(void *));
    for (size_t i = 0; i < count; i++)
        results[i] = TEST_KEEP(SAMEFOLD_RESULT(.op = list[i].op, .axes = SAMEFOLD_ALL_AXES,
                                               .value = list[i].value,
                                               .output = TEST_ARRAY(.type = list[i].output)));
    problem.result_count = (uint32_t)count;
    problem.results = results;
    return TEST_KEEP(&problem);
}

#define EXPECT(problem, ...)                                                                       \
    expect(*(problem), (expectation[]){__VA_ARGS__}, SF_LENGTH(((expectation[]){__VA_ARGS__})))

static void expect(samefold_problem given, const expectation *list, size_t count)
{
    const samefold_problem *problem = with_results(given, list, count);
    assert_ok(test_compute(problem));
    for (size_t i = 0; i < count; i++) {
        test_describe("%s of %s", samefold_op_name(list[i].op), list[i].value);
        assert_elements(problem->results[i]->output, list[i].result);
    }
}

static void expect_misfit(const samefold_problem *problem, expectation one, const char *type)
{
    test_describe("%s of %s", samefold_op_name(one.op), one.value);
    assert_refused(test_compute(with_results(*problem, &one, 1)), SAMEFOLD_ERROR_DATA,
                   test_format("result 0 has a value that %s cannot hold", type));
}

#endif
