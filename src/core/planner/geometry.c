#include "core/planner/geometry.h"

#include <string.h>

#include "core/base/numbers.h"

void sf_axes_reset(sf_axes *axes, int64_t extent)
{
    axes->rank = 1;
    axes->count = extent;
    axes->axes[0] = (sf_axis){.extent = extent};
}

int sf_closest_axis(const sf_axes *axes, int first, int track)
{
    int closest = first;
    for (int axis = first + 1; axis < axes->rank; axis++)
        if (sf_abs(axes->axes[axis].strides[track]) < sf_abs(axes->axes[closest].strides[track]))
            closest = axis;
    return closest;
}

int64_t sf_inner_count(const sf_axes *axes, int axis)
{
    int64_t count = 1;
    while (axis-- > 0)
        count *= axes->axes[axis].extent;
    return count;
}

static int find_lead(const sf_problem *problem)
{
    int lead = -1;
    uint64_t most = 0;
    for (int i = 0; i < problem->array_count; i++) {
        const uint64_t bytes = sf_layout_traffic(&problem->operands[i].layout);
        if (sf_is_per_element(problem, &problem->operands[i]) && (lead < 0 || bytes > most)) {
            lead = i;
            most = bytes;
        }
    }
    return lead >= 0 ? lead : problem->results[0].output;
}

/* Whether `outer` carries on, in every track, where `inner` ends. */
static bool continues(const sf_axis *inner, const sf_axis *outer)
{
    for (int track = 0; track < SF_MAX_TRACKS; track++)
        if (outer->strides[track] != inner->strides[track] * inner->extent)
            return false;
    return true;
}

/* Adds an axis outside the others, or lengthens the last if it continues that. */
static void append_axis(sf_axes *axes, const sf_axis *next)
{
    if (axes->count == 1)
        axes->axes[0] = *next;
    else if (continues(&axes->axes[axes->rank - 1], next))
        axes->axes[axes->rank - 1].extent *= next->extent;
    else
        axes->axes[axes->rank++] = *next;
    axes->count *= next->extent;
}

/* Runs an axis from its far end, to which `origins` are moved. */
static void reverse_axis(sf_axis *axis, int64_t *origins)
{
    for (int track = 0; track < SF_MAX_TRACKS; track++) {
        origins[track] += axis->strides[track] * (axis->extent - 1);
        axis->strides[track] = -axis->strides[track];
    }
}

/* `list` has the slowest axis first, and `reversed` a bit for each axis to reverse. */
static void fuse_axes(sf_axes *axes, const sf_problem *problem, const int *list, int count,
                      uint32_t reversed, int64_t *origins)
{
    sf_axes_reset(axes, 1);
    for (int i = count - 1; i >= 0; i--) {
        if (problem->shape[list[i]] == 1)
            continue;
        sf_axis next = {.extent = problem->shape[list[i]]};
        for (int array = 0; array < problem->array_count; array++)
            next.strides[array] = problem->operands[array].strides[list[i]];
        next.strides[SF_INDEX_TRACK + list[i]] = problem->index_axes >> list[i] & 1;
        if (reversed >> list[i] & 1)
            reverse_axis(&next, origins);
        append_axis(axes, &next);
    }
    if (axes->count == 0)
        sf_axes_reset(axes, 0);
}

/* As in `table(x, index2)`, where x does not vary along axis 2. If the expressions also use an
 * index of the positions, that may be the one that runs along the table's rows. */
static bool gathers_rows(const sf_geometry *geometry, const sf_problem *problem)
{
    enum { SHORTEST_ROW = 8 };
    bool indexes_line = false;
    for (int axis = 0; axis < problem->rank; axis++)
        indexes_line |= sf_stride_across(geometry, SF_INDEX_TRACK + axis) != 0;
    return indexes_line && !(problem->index_axes & problem->axes) &&
           sf_stride_across(geometry, geometry->lead) == 0 &&
           geometry->kept.axes[0].extent >= SHORTEST_ROW && sf_find_operand(problem, SF_TABLE) >= 0;
}

void sf_geometry_make(sf_geometry *geometry, const sf_problem *problem, bool commute)
{
    geometry->lead = find_lead(problem);
    geometry->band = 0;
    const int64_t *strides = problem->operands[geometry->lead].strides;
    int list[SAMEFOLD_MAX_RANK];
    memset(geometry->origins, 0, sizeof geometry->origins);

    int count = sf_order_axes(problem, ~problem->axes, false, strides, list);
    fuse_axes(&geometry->kept, problem, list, count, 0, geometry->origins);

    const bool column_major = problem->order == SAMEFOLD_COLUMN_MAJOR;
    count = commute ? sf_order_axes(problem, problem->axes, column_major, strides, list)
                    : sf_folded_axes(problem, list);
    uint32_t reversed = 0;
    for (int axis = 0; commute && axis < problem->rank; axis++)
        reversed |= strides[axis] < 0 ? SAMEFOLD_AXIS(axis) : 0;
    fuse_axes(&geometry->reduced, problem, list, count, reversed, geometry->origins);
    geometry->gathers_rows = gathers_rows(geometry, problem);
}

sf_geometry sf_orient_outputs(const sf_geometry *geometry, int64_t direction)
{
    sf_geometry oriented = *geometry;
    for (sf_axis *axis = oriented.kept.axes; axis < oriented.kept.axes + oriented.kept.rank; axis++)
        if (direction < 0 ? axis->strides[oriented.lead] > 0 : axis->strides[oriented.lead] < 0)
            reverse_axis(axis, oriented.origins);
    return oriented;
}

sf_geometry sf_regroup(const sf_geometry *geometry, const sf_problem *problem, bool splits_lines)
{
    sf_geometry regrouped = *geometry;
    sf_axes_reset(&regrouped.kept, 1);
    if (splits_lines) {
        append_axis(&regrouped.kept, &geometry->reduced.axes[0]);
        sf_axes_reset(&regrouped.reduced, 1);
        for (int axis = 1; axis < geometry->reduced.rank; axis++)
            append_axis(&regrouped.reduced, &geometry->reduced.axes[axis]);
    }
    for (int axis = 0; axis < geometry->kept.rank && geometry->kept.count > 1; axis++) {
        sf_axis next = geometry->kept.axes[axis];
        for (int i = 0; i < problem->array_count; i++)
            if (!sf_is_per_element(problem, &problem->operands[i]))
                next.strides[i] = 0;
        append_axis(&regrouped.kept, &next);
    }
    return regrouped;
}
