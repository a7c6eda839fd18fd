/* The canonical form: a problem as a matrix of outputs by positions, each numbered over as few axes
 * as its strides allow. Many layouts collapse into each. */
#ifndef SF_GEOMETRY_H
#define SF_GEOMETRY_H

#include "core/source/expressions.h"

typedef struct sf_axis {
    int64_t extent;
    int64_t strides[SF_MAX_TRACKS];
} sf_axis;

/* Innermost first. There is always one, even if of extent 1. */
typedef struct sf_axes {
    int rank;
    int64_t count; /* The product of the extents. */
    sf_axis axes[SAMEFOLD_MAX_RANK];
} sf_axes;

typedef struct sf_geometry {
    sf_axes kept;                   /* In the lead's memory order. */
    sf_axes reduced;                /* In logical order, unless the folds commute. */
    int64_t origins[SF_MAX_TRACKS]; /* Each track's offset at output 0 and position 0. */
    int lead;                       /* The largest array, whose layout the schedule follows. */
    bool gathers_rows;              /* Neighbouring outputs look up one row of a table together. */
    int64_t band;                   /* If not 0, see sf_with_bands(). */
} sf_geometry;

/* If the operators `commute`, the reduced axes too are put in the lead's memory order, and
 * run forwards through it. */
void sf_geometry_make(sf_geometry *geometry, const sf_problem *problem, bool commute);

/* The same outputs, numbered so that every kept axis runs forwards through the lead, or backwards
 * if `direction` is negative. */
sf_geometry sf_orient_outputs(const sf_geometry *geometry, int64_t direction);

/* The geometry for a pass that writes no output, whose kept axes are fused wherever the inputs
 * allow. If it `splits_lines`, each position on a line becomes an output, and those are neighbours.
 */
sf_geometry sf_regroup(const sf_geometry *geometry, const sf_problem *problem, bool splits_lines);

/* Makes `axes` a single axis, along which no track moves. */
void sf_axes_reset(sf_axes *axes, int64_t extent);

/* The axis, from `first` on, along which a track moves least. */
int sf_closest_axis(const sf_axes *axes, int first, int track);

/* The product of the extents inside `axis`. */
int64_t sf_inner_count(const sf_axes *axes, int axis);

/* A track's strides from one position, and from one output, to the next on its line. */

static inline int64_t sf_stride_down(const sf_geometry *geometry, int track)
{
    return geometry->reduced.axes[0].strides[track];
}

static inline int64_t sf_stride_across(const sf_geometry *geometry, int track)
{
    return geometry->kept.axes[0].strides[track];
}

#endif
