/* Monte Carlo pair forces with no atomics: a map that evaluates each pair once, and then a
 * reduction in which each particle gathers the forces of its own pairs.
 *
 * Tables give f, df/dx and df/dy at (|dx|, |dy|). A pair i < j adds 2 grad f / f to particle i and
 * subtracts it from j. Beyond the tables the force is 0. */
#ifndef FORCES_H
#define FORCES_H

#include <samefold.h>

enum {
    PARTICLES = 200,
    PAIRS = PARTICLES * (PARTICLES - 1) / 2, /* Listed as (0, 1), (0, 2), ..., (1, 2), ... */
    TABLE_SIDE = 512,
    CELLS_PER_UNIT = 100,
    TABLE_CELLS = TABLE_SIDE - 1, /* Along each side. */
    PACKED_SIZE = TABLE_CELLS * TABLE_CELLS * sizeof(float[3][2][2])
};

/* Device buffers. A force is a c64, with x as its real part and y as its imaginary part. */
typedef struct forces_buffers {
    int64_t walkers;
    void *dx, *dy;         /* f32 [walkers][PAIRS] */
    void *f, *dfdx, *dfdy; /* f32 [TABLE_SIDE][TABLE_SIDE], with x the slower */
    void *packed;          /* PACKED_SIZE bytes, for the three tables together */
    void *on_pairs;        /* c64 [walkers][PAIRS] */
    void *on_particles;    /* c64 [walkers][PARTICLES], the result */
} forces_buffers;

/* Run these in order, on one stream. The first need run again only if the tables change. */
samefold_status forces_plan_packing(samefold_context *context, const forces_buffers *buffers,
                                    samefold_plan **plan);
samefold_status forces_plan_pairs(samefold_context *context, const forces_buffers *buffers,
                                  samefold_plan **plan);
samefold_status forces_plan_particles(samefold_context *context, const forces_buffers *buffers,
                                      samefold_plan **plan);

#endif
