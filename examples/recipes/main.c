/* Runs each recipe, and checks it against a plain loop in double precision. */
#include <math.h>
#include <string.h>

#include "../example.h"
#include "recipes.h"

enum { ROWS = 60, COLUMNS = 50, N = ROWS * COLUMNS };

static float a[N], b[N]; /* Random vectors, which also serve as ROWS x COLUMNS matrices. */

static void expect_near(double actual, double expected, const char *complaint)
{
    expect(fabs(actual - expected) <= 1e-5 * fabs(expected), complaint);
}

static double squared_distance(const float *from, const float *to)
{
    double sum = 0;
    for (int i = 0; i < COLUMNS; i++)
        sum += pow((double)from[i] - to[i], 2);
    return sum;
}

static void check_single_numbers(samefold_context *context)
{
    double products = 0, weights = 0, y = 0;
    for (int i = 0; i < N; i++) {
        products += (double)a[i] * b[i];
        weights += b[i];
        y = a[i] * y + b[i];
    }
    float out;
    check(dot(context, N, a, b, &out));
    expect_near(out, products, "dot is wrong");
    check(weighted_mean(context, N, a, b, &out));
    expect_near(out, products / weights, "weighted_mean is wrong");
    check(recurrence(context, N, a, b, &out));
    expect_near(out, y, "recurrence is wrong");
}

static void check_distances(samefold_context *context)
{
    enum { CENTROIDS = 7 };
    float distances[ROWS];
    int64_t nearest[ROWS];
    check(squared_distances(context, ROWS, COLUMNS, a, b, distances));
    check(nearest_centroid(context, ROWS, CENTROIDS, COLUMNS, a, b, nearest));

    for (int64_t row = 0; row < ROWS; row++) {
        const float *point = &a[row * COLUMNS];
        expect_near(distances[row], squared_distance(point, b), "squared_distances is wrong");
        int64_t best = 0;
        for (int64_t k = 1; k < CENTROIDS; k++)
            if (squared_distance(point, &b[k * COLUMNS]) <
                squared_distance(point, &b[best * COLUMNS]))
                best = k;
        expect(nearest[row] == best, "nearest_centroid is wrong");
    }
}

static void check_softmax(samefold_context *context)
{
    float x[N], peaks[ROWS], totals[ROWS];
    memcpy(x, a, sizeof x);
    check(softmax(context, ROWS, COLUMNS, x, peaks, totals));

    for (int first = 0; first < N; first += COLUMNS) {
        double total = 0;
        for (int i = first; i < first + COLUMNS; i++)
            total += exp((double)a[i]);
        for (int i = first; i < first + COLUMNS; i++)
            expect_near(x[i], exp((double)a[i]) / total, "softmax is wrong");
    }
}

static void check_softmax_extremes(samefold_context *context)
{
    enum { CASES = 6, WIDTH = 4 };
    float x[CASES][WIDTH] = {
        {-1e9f, -1e9f, -1e9f, -1e9f}, {3e38f, -3e38f, 3e38f, 0},
        {-INFINITY, 7, -1e9f, 7},     {-INFINITY, -INFINITY, -INFINITY, -INFINITY},
        {1, INFINITY, 2, 3},          {1, NAN, 2, 3},
    };
    const float expected[CASES][WIDTH] = {
        {0.25f, 0.25f, 0.25f, 0.25f}, {0.5f, 0, 0.5f, 0},   {0, 0.5f, 0, 0.5f},
        {NAN, NAN, NAN, NAN},         {NAN, NAN, NAN, NAN}, {NAN, NAN, NAN, NAN},
    };
    float peaks[CASES], totals[CASES];
    check(softmax(context, CASES, WIDTH, (float *)x, peaks, totals));

    for (int row = 0; row < CASES; row++)
        for (int i = 0; i < WIDTH; i++)
            expect(isnan(expected[row][i]) ? isnan(x[row][i]) : x[row][i] == expected[row][i],
                   "softmax is wrong on an extreme row");
}

static void check_statistics(samefold_context *context)
{
    const float limit = 0.7f;
    double count = 0, sum = 0, squares = 0, least = INFINITY, greatest = -INFINITY;
    for (int i = 0; i < N; i++) {
        const double x = a[i];
        if (x < limit) {
            count += 1;
            sum += x;
            squares += x * x;
            least = fmin(least, x);
            greatest = fmax(greatest, x);
        }
    }
    statistics out;
    check(masked_statistics(context, N, a, limit, &out));
    expect(out.min == least && out.max == greatest, "a masked extreme is wrong");
    expect_near(out.mean, sum / count, "the masked mean is wrong");
    expect_near(out.var, squares / count - pow(sum / count, 2), "the masked variance is wrong");
}

static void check_solver(samefold_context *context)
{
    /* Symmetric with a heavy diagonal, and so positive definite. */
    float matrix[COLUMNS][COLUMNS], x[COLUMNS] = {0}, target[COLUMNS];
    for (int i = 0; i < COLUMNS; i++) {
        target[i] = 1 + b[i];
        for (int j = 0; j <= i; j++)
            matrix[i][j] = matrix[j][i] = i == j ? COLUMNS : a[i * COLUMNS + j];
    }
    solver s = {
        .n = COLUMNS,
        .a = to_device(context, matrix, sizeof matrix),
        .x = to_device(context, x, sizeof x),
        .r = to_device(context, target, sizeof target),
        .p = to_device(context, target, sizeof target),
    };
    check(samefold_allocate(context, sizeof x, &s.q));
    check(samefold_allocate(context, sizeof(float), &s.pq));
    check(samefold_allocate(context, sizeof(float), &s.rr));
    check(samefold_allocate(context, sizeof(float), &s.rr_next));

    check(solver_plan(context, &s));
    for (int step = 0; step < 8; step++)
        check(solver_step(&s));
    check(samefold_download(context, x, s.x, 0, sizeof x));

    for (int i = 0; i < COLUMNS; i++) {
        double product = 0;
        for (int j = 0; j < COLUMNS; j++)
            product += (double)matrix[i][j] * x[j];
        expect_near(product, target[i], "the solver has not converged");
    }

    for (int i = 0; i < SOLVER_STAGES; i++)
        samefold_plan_destroy(s.stages[i]);
    void *const buffers[] = {s.a, s.x, s.r, s.p, s.q, s.pq, s.rr, s.rr_next};
    for (size_t i = 0; i < sizeof buffers / sizeof buffers[0]; i++)
        samefold_free(context, buffers[i]);
}

int main(void)
{
    for (int i = 0; i < N; i++) {
        a[i] = (float)uniform();
        b[i] = (float)uniform();
    }
    samefold_context *context = open_device();
    check_single_numbers(context);
    check_distances(context);
    check_softmax(context);
    check_softmax_extremes(context);
    check_statistics(context);
    check_solver(context);
    samefold_context_destroy(context);
    puts("Every recipe agrees with its loop.");
    return 0;
}
