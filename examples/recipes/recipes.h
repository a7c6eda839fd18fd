/* The code of docs/recipes.md. Matrices are dense and row-major. */
#ifndef RECIPES_H
#define RECIPES_H

#include <samefold.h>

#define F32(label, address, ...)                                                                   \
    SAMEFOLD_ARRAY(.name = (label), .type = SAMEFOLD_F32, .data = (address), __VA_ARGS__)
#define MAP(text, out) SAMEFOLD_RESULT(.value = (text), .output = (out))
#define FOLD(how, text, axis, out)                                                                 \
    SAMEFOLD_RESULT(.op = (how), .value = (text), .axes = SAMEFOLD_AXIS(axis), .output = (out))

/* ---- On host arrays -------------------------------------------------------------------------- */

samefold_status dot(samefold_context *context, int64_t n, float *a, float *b, float *out);
samefold_status weighted_mean(samefold_context *context, int64_t n, float *x, float *w, float *out);
samefold_status squared_distances(samefold_context *context, int64_t rows, int64_t columns,
                                  float *points, float *query, float *out);

/* Rewrites `x`. `peaks` and `totals` each have room for one number a row. */
samefold_status softmax(samefold_context *context, int64_t rows, int64_t columns, float *x,
                        float *peaks, float *totals);

typedef struct statistics {
    float min, max, mean, var;
} statistics;
samefold_status masked_statistics(samefold_context *context, int64_t n, float *x, float limit,
                                  statistics *out);

samefold_status nearest_centroid(samefold_context *context, int64_t n, int64_t k, int32_t width,
                                 float *points, float *centroids, int64_t *nearest);

/* The last term of y = a[i] * y + b[i], starting from y = 0. */
samefold_status recurrence(samefold_context *context, int64_t n, float *a, float *b, float *out);

/* ---- On device buffers ----------------------------------------------------------------------- */

enum { SOLVER_STAGES = 5 };

/* Conjugate gradients for a x = b. Start with x = 0 and r = p = b. */
typedef struct solver {
    int64_t n;
    void *a, *x, *r, *p, *q; /* An n x n matrix and four vectors. */
    void *pq, *rr, *rr_next; /* One number each. */
    samefold_plan *stages[SOLVER_STAGES];
} solver;

samefold_status solver_plan(samefold_context *context, solver *s);
samefold_status solver_step(const solver *s);

#endif
