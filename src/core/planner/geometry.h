/* The canonical form: a problem as a matrix of outputs by positions, each numbered over as few axes
 * as its strides allow. Many layouts collapse into each. */
#ifndef SF_GEOMETRY_H
#define SF_GEOMETRY_H

#include "core/problem/problem.h"

/* A stream has a step along each axis. Arrays are streams under their operand numbers, and the
 * index that expressions see on axis `a` is stream SF_INDEX_STREAM + a. */
enum { SF_INDEX_STREAM = SF_MAX_ARRAYS, SF_MAX_STREAMS = SF_INDEX_STREAM + SAMEFOLD_MAX_RANK };

typedef struct sf_axis {
    int64_t extent;
    int64_t steps[SF_MAX_STREAMS];
} sf_axis;

/* Innermost first. There is always one, even if of extent 1. */
typedef struct sf_axes {
    int rank;
    int64_t count; /* The product of the extents. */
    sf_axis axes[SAMEFOLD_MAX_RANK];
} sf_axes;

typedef struct sf_geometry {
    sf_axes kept;                    /* In the lead's memory order. */
    sf_axes reduced;                 /* In logical order. */
    int64_t origins[SF_MAX_STREAMS]; /* Each stream's offset at output 0 and position 0. */
    int lead;                        /* The largest array, whose layout the schedule follows. */
} sf_geometry;

/* If the operators `commute`, the reduced axes too are put in the lead's memory order, and
 * run forwards through it. */
void sf_geometry_make(sf_geometry *geometry, const sf_problem *problem, bool commute);

/* Makes `axes` a single axis, along which no stream moves. */
void sf_axes_reset(sf_axes *axes, int64_t extent);

/* The axis, from `first` on, along which a stream moves least. */
int sf_closest_axis(const sf_axes *axes, int first, int stream);

/* The product of the extents inside `axis`. */
int64_t sf_inner_count(const sf_axes *axes, int axis);

/* A stream's strides from one position, and from one output, to the next on its line. */

static inline int64_t sf_step_down(const sf_geometry *geometry, int stream)
{
    return geometry->reduced.axes[0].steps[stream];
}

static inline int64_t sf_step_across(const sf_geometry *geometry, int stream)
{
    return geometry->kept.axes[0].steps[stream];
}

#endif
