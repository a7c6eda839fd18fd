/* The code of docs/recipes.md. Matrices are dense and row-major. */
#ifndef RECIPES_H
#define RECIPES_H

#include <samefold.h>

#define F32(label, address, ...)                                                                   \
    SAMEFOLD_ARRAY(.name = (label), .type = SAMEFOLD_F32, .data = (address), __VA_ARGS__)
#define MAP(text, out) SAMEFOLD_RESULT(.value = (text), .output = (out))
#define FOLD(how, text, axis, out)                                                                 \
    SAMEFOLD_RESULT(.op = (how), .value = (text), .axes = SAMEFOLD_AXIS(axis), .output = (out))

#define LET(label, text) SAMEFOLD_RESULT(.name = (label), .value = (text))
#define LET_FOLD(label, how, axis, ...)                                                            \
    SAMEFOLD_RESULT(.name = (label), .op = (how), .axes = SAMEFOLD_AXIS(axis), .value = __VA_ARGS__)

/* ---- On host arrays -------------------------------------------------------------------------- */

samefold_status dot(samefold_context *context, int64_t n, float *a, float *b, float *out);
samefold_status weighted_mean(samefold_context *context, int64_t n, float *x, float *w, float *out);
samefold_status squared_distances(samefold_context *context, int64_t rows, int64_t columns,
                                  float *points, float *query, float *out);

typedef struct statistics {
    float min, max, mean, var;
} statistics;
samefold_status masked_statistics(samefold_context *context, int64_t n, float *x, float limit,
                                  statistics *out);

/* The last term of y = a[i] * y + b[i], starting from y = 0. */
samefold_status recurrence(samefold_context *context, int64_t n, float *a, float *b, float *out);

/* ---- Chains along the rows of a host matrix -------------------------------------------------- */

/* Rewrites `x`. */
samefold_status softmax(samefold_context *context, int64_t rows, int64_t columns, float *x);

/* `labels` holds the right column of each row. */
samefold_status cross_entropy(samefold_context *context, int64_t rows, int64_t columns,
                              float *logits, int32_t *labels, float *losses);

/* Of each row's mean, leaving out NaN. */
samefold_status standard_error(samefold_context *context, int64_t rows, int64_t columns, float *x,
                               float *out);

/* ---- Chains over all pairs of host points, which are the rows of a matrix -------------------- */

/* Gives each of n points the number of the nearest of k centroids, and then moves the centroids. */
samefold_status k_means_step(samefold_context *context, int64_t n, int64_t k, int64_t width,
                             float *points, float *centroids, int32_t *nearest);

/* For each of n targets, the sum of weight * exp(-distance^2) over m sources. */
samefold_status gaussian_sum(samefold_context *context, int64_t n, int64_t m, int64_t width,
                             float *targets, float *sources, float *weights, float *out);

/* Gravity with G = 1. `positions` and `forces` are n x 3, and `energy` is the potential energy. */
samefold_status n_body(samefold_context *context, int64_t n, float *positions, float *masses,
                       float softening, float *forces, float *energy);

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
