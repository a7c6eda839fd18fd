/* What the two programs here share. */
#ifndef BENCH_DISTRIBUTED_TIMING_H
#define BENCH_DISTRIBUTED_TIMING_H

#include "example.h"

static inline int compare_seconds(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Sorts the times. */
static inline double median(double *seconds, int count)
{
    qsort(seconds, (size_t)count, sizeof *seconds, compare_seconds);
    return seconds[count / 2];
}

static inline float *fill(float *values, int64_t count)
{
    expect(values, "out of memory");
    for (int64_t i = 0; i < count; i++)
        values[i] = (float)uniform() - 0.5F;
    return values;
}

#endif
