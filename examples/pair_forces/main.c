/* Runs the plans of forces.c on 50 walkers, and checks them against a loop over the pairs. */
#include <math.h>
#include <string.h>

#include "../example.h"
#include "forces.h"

enum { WALKERS = 50 };

typedef float table[TABLE_SIDE][TABLE_SIDE];
typedef struct vector {
    float x, y;
} vector;

static table f, dfdx, dfdy;
static float dx[WALKERS][PAIRS], dy[WALKERS][PAIRS];
static vector forces[WALKERS][PARTICLES];

/* f = (1 + 2 r^2) / (1 + r^2), and separations of which some lie beyond the tables. */
static void make_data(void)
{
    for (int i = 0; i < TABLE_SIDE; i++)
        for (int j = 0; j < TABLE_SIDE; j++) {
            const float x = (float)i / CELLS_PER_UNIT, y = (float)j / CELLS_PER_UNIT;
            const float decay = 1 / (1 + x * x + y * y);
            f[i][j] = 2 - decay;
            dfdx[i][j] = 2 * x * decay * decay;
            dfdy[i][j] = 2 * y * decay * decay;
        }
    for (int walker = 0; walker < WALKERS; walker++)
        for (int pair = 0; pair < PAIRS; pair++) {
            dx[walker][pair] = (float)(12 * uniform() - 6);
            dy[walker][pair] = (float)(12 * uniform() - 6);
        }
}

static void compute_on_device(samefold_context *context)
{
    forces_buffers buffers = {
        .walkers = WALKERS,
        .dx = to_device(context, dx, sizeof dx),
        .dy = to_device(context, dy, sizeof dy),
        .f = to_device(context, f, sizeof f),
        .dfdx = to_device(context, dfdx, sizeof dfdx),
        .dfdy = to_device(context, dfdy, sizeof dfdy),
    };
    check(samefold_allocate(context, PACKED_SIZE, &buffers.packed));
    check(samefold_allocate(context, sizeof(vector[WALKERS][PAIRS]), &buffers.on_pairs));
    check(samefold_allocate(context, sizeof forces, &buffers.on_particles));

    samefold_plan *packing, *pairs, *particles;
    check(forces_plan_packing(context, &buffers, &packing));
    check(forces_plan_pairs(context, &buffers, &pairs));
    check(forces_plan_particles(context, &buffers, &particles));
    check(samefold_plan_run(packing, NULL));

    /* A simulation would repeat these two lines at each step. They only enqueue. */
    check(samefold_plan_run(pairs, NULL));
    check(samefold_plan_run(particles, NULL));

    check(samefold_plan_wait(pairs, NULL));
    check(samefold_plan_wait(particles, NULL));
    check(samefold_download(context, forces, buffers.on_particles, 0, sizeof forces));

    samefold_plan_destroy(packing);
    samefold_plan_destroy(pairs);
    samefold_plan_destroy(particles);
    void *const all[] = {buffers.dx,   buffers.dy,     buffers.f,        buffers.dfdx,
                         buffers.dfdy, buffers.packed, buffers.on_pairs, buffers.on_particles};
    for (size_t i = 0; i < sizeof all / sizeof all[0]; i++)
        samefold_free(context, all[i]);
}

static float blend(float a, float b, float share)
{
    return fmaf(share, b - a, a);
}

static float bilinear(table values, float u, float v)
{
    const int i = (int)u, j = (int)v;
    return blend(blend(values[i][j], values[i][j + 1], v - (float)j),
                 blend(values[i + 1][j], values[i + 1][j + 1], v - (float)j), u - (float)i);
}

static vector pair_force(float x, float y)
{
    const float u = fabsf(x) * CELLS_PER_UNIT, v = fabsf(y) * CELLS_PER_UNIT;
    if (u >= TABLE_SIDE - 1 || v >= TABLE_SIDE - 1)
        return (vector){0, 0};
    const float scale = 2 / bilinear(f, u, v);
    return (vector){(x < 0 ? -scale : scale) * bilinear(dfdx, u, v),
                    (y < 0 ? -scale : scale) * bilinear(dfdy, u, v)};
}

/* Adds neighbours, level by level, as every device does. So the check can ask for equal bits. */
static vector tree_sum(vector *terms, int count)
{
    for (int gap = 1; gap < count; gap *= 2)
        for (int i = 0; i + gap < count; i += 2 * gap)
            terms[i] = (vector){terms[i].x + terms[i + gap].x, terms[i].y + terms[i + gap].y};
    return terms[0];
}

static void check_walker(int walker)
{
    static vector terms[PARTICLES][PARTICLES - 1];
    for (int i = 0, pair = 0; i < PARTICLES; i++)
        for (int j = i + 1; j < PARTICLES; j++, pair++) {
            const vector force = pair_force(dx[walker][pair], dy[walker][pair]);
            terms[i][j - 1] = force;
            terms[j][i] = (vector){-force.x, -force.y};
        }
    for (int i = 0; i < PARTICLES; i++) {
        const vector sum = tree_sum(terms[i], PARTICLES - 1);
        expect(memcmp(&sum, &forces[walker][i], sizeof sum) == 0, "a force is wrong");
    }
}

int main(void)
{
    make_data();
    samefold_context *context = open_device();
    compute_on_device(context);
    samefold_context_destroy(context);

    for (int walker = 0; walker < WALKERS; walker++)
        check_walker(walker);
    printf("The force on the first particle is (%.9g, %.9g).\n", forces[0][0].x, forces[0][0].y);
    return 0;
}
