/* Short ways to write a test's chain. */
#ifndef TEST_STEPS_H
#define TEST_STEPS_H

#include "support/cases.h"

enum { DOWN = SAMEFOLD_AXIS(0), ALONG = SAMEFOLD_AXIS(1) };

#define FLOATS(...) TEST_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(__VA_ARGS__))
#define FOLD(name_, op_, axes_, ...)                                                               \
    SAMEFOLD_RESULT(.name = (name_), .op = SAMEFOLD_##op_, .axes = (axes_), .value = __VA_ARGS__)
#define MAP(name_, ...) SAMEFOLD_RESULT(.name = (name_), .value = __VA_ARGS__)

static inline const samefold_array *named(const char *name, samefold_array *array)
{
    array->name = name;
    return array;
}

#endif
