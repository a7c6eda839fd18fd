#include <string.h>

#include "checks.h"

enum { POINTS = 300, WIDTH = 3, CENTROIDS = 9, SOURCES = 200 };

static float points[POINTS][WIDTH], weights[POINTS];

static void check_k_means_step(samefold_context *context, float centroids[CENTROIDS][WIDTH])
{
    int32_t nearest[POINTS];
    float before[CENTROIDS][WIDTH];
    memcpy(before, centroids, sizeof before);
    check(k_means_step(context, POINTS, CENTROIDS, WIDTH, (float *)points, (float *)centroids,
                       nearest));

    double sums[CENTROIDS][WIDTH] = {{0}};
    int counts[CENTROIDS] = {0};
    for (int i = 0; i < POINTS; i++) {
        int best = 0;
        double least = INFINITY;
        for (int k = 0; k < CENTROIDS; k++) {
            const double squares = squared_distance(points[i], before[k], WIDTH);
            if (squares < least) {
                least = squares;
                best = k;
            }
        }
        expect(nearest[i] == best, "a nearest centroid is wrong");
        counts[best]++;
        for (int d = 0; d < WIDTH; d++)
            sums[best][d] += points[i][d];
    }
    for (int k = 0; k < CENTROIDS; k++) {
        for (int d = 0; d < WIDTH; d++) {
            if (counts[k] > 0)
                expect_near(centroids[k][d], sums[k][d] / counts[k], "a new centroid is wrong");
            else
                expect(isnan(centroids[k][d]), "a centroid with no points is not NaN");
        }
    }
}

static void check_k_means(samefold_context *context)
{
    float centroids[CENTROIDS][WIDTH];
    memcpy(centroids, points, sizeof centroids);
    centroids[0][0] = 100; /* It gets no points, so the second step meets a NaN. */
    for (int step = 0; step < 2; step++)
        check_k_means_step(context, centroids);
}

static void check_gaussian_sum(samefold_context *context)
{
    float(*sources)[WIDTH] = &points[POINTS - SOURCES], sums[POINTS];
    check(gaussian_sum(context, POINTS, SOURCES, WIDTH, (float *)points, (float *)sources, weights,
                       sums));
    for (int i = 0; i < POINTS; i++) {
        double sum = 0;
        for (int j = 0; j < SOURCES; j++)
            sum += weights[j] * exp(-squared_distance(points[i], sources[j], WIDTH));
        expect_near(sums[i], sum, "gaussian_sum is wrong");
    }
}

static void check_n_body(samefold_context *context)
{
    const float softening = 0.01f;
    float forces[POINTS][WIDTH], energy;
    check(n_body(context, POINTS, (float *)points, weights, softening, (float *)forces, &energy));

    double potential = 0;
    for (int i = 0; i < POINTS; i++) {
        double force[WIDTH] = {0}, strength = 0;
        for (int j = 0; j < POINTS; j++) {
            const double distance = sqrt(squared_distance(points[i], points[j], WIDTH) + softening);
            const double masses = (double)weights[i] * weights[j];
            for (int d = 0; d < WIDTH; d++)
                force[d] += masses * ((double)points[j][d] - points[i][d]) / pow(distance, 3);
            strength += masses / pow(distance, 2);
            if (j < i)
                potential -= masses / distance;
        }
        /* The pulls cancel, so the error is measured against their sizes, not their sum. */
        for (int d = 0; d < WIDTH; d++)
            expect(fabs(forces[i][d] - force[d]) <= 1e-6 * strength, "a force is wrong");
    }
    expect_near(energy, potential, "the energy is wrong");
}

void check_pairs(samefold_context *context)
{
    for (int i = 0; i < POINTS; i++) {
        weights[i] = (float)uniform();
        for (int d = 0; d < WIDTH; d++)
            points[i][d] = (float)uniform();
    }
    check_k_means(context);
    check_gaussian_sum(context);
    check_n_body(context);
}
