/* What the checks of the recipes share. */
#ifndef RECIPES_CHECKS_H
#define RECIPES_CHECKS_H

#include <math.h>

#include "../example.h"
#include "recipes.h"

static inline void expect_near(double actual, double expected, const char *complaint)
{
    expect(fabs(actual - expected) <= 1e-5 * fabs(expected), complaint);
}

static inline double squared_distance(const float *from, const float *to, int width)
{
    double sum = 0;
    for (int i = 0; i < width; i++)
        sum += pow((double)from[i] - to[i], 2);
    return sum;
}

/* The recipes of rows.c and of pairs.c. */
void check_rows(samefold_context *context);
void check_pairs(samefold_context *context);

#endif
