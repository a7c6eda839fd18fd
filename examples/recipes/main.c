/* Runs each recipe, and checks it against a plain loop in double precision. */
#include "checks.h"

enum { ROWS = 60, COLUMNS = 50, N = ROWS * COLUMNS };

static float a[N], b[N]; /* Random vectors, which also serve as ROWS x COLUMNS matrices. */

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
    float distances[ROWS];
    check(squared_distances(context, ROWS, COLUMNS, a, b, distances));
    for (int64_t row = 0; row < ROWS; row++)
        expect_near(distances[row], squared_distance(&a[row * COLUMNS], b, COLUMNS),
                    "squared_distances is wrong");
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
    check_statistics(context);
    check_solver(context);
    check_rows(context);
    check_pairs(context);
    samefold_context_destroy(context);
    puts("Every recipe agrees with its loop.");
    return 0;
}
