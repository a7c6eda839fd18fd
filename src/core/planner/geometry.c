#include "core/planner/geometry.h"

#include <string.h>

#include "core/base/numbers.h"

void sf_axes_reset(sf_axes *axes, int64_t extent)
{
    axes->rank = 1;
    axes->count = extent;
    axes->axes[0] = (sf_axis){.extent = extent};
}

int sf_closest_axis(const sf_axes *axes, int first, int stream)
{
    int closest = first;
    for (int axis = first + 1; axis < axes->rank; axis++)
        if (sf_abs(axes->axes[axis].steps[stream]) < sf_abs(axes->axes[closest].steps[stream]))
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
        if (sf_is_streamed(problem, &problem->operands[i]) && (lead < 0 || bytes > most)) {
            lead = i;
            most = bytes;
        }
    }
    return lead >= 0 ? lead : problem->results[0].output;
}

/* Lists the chosen axes that are longer than 1, the last first. Returns how many there are. */
static int list_axes(const sf_problem *problem, uint32_t chosen, bool column_major, int *list)
{
    int count = 0;
    for (int i = 0; i < problem->rank; i++) {
        const int axis = column_major ? i : problem->rank - 1 - i;
        if ((chosen & SAMEFOLD_AXIS(axis)) && problem->shape[axis] != 1)
            list[count++] = axis;
    }
    return count;
}

/* By rising absolute step; ties keep their order. */
static void sort_axes(int *list, int count, const int64_t *steps)
{
    for (int sorted = 1; sorted < count; sorted++) {
        const int axis = list[sorted];
        int i = sorted;
        for (; i > 0 && sf_abs(steps[list[i - 1]]) > sf_abs(steps[axis]); i--)
            list[i] = list[i - 1];
        list[i] = axis;
    }
}

/* Whether `outer` carries on, in every stream, where `inner` ends. */
static bool continues(const sf_axis *inner, const sf_axis *outer)
{
    for (int stream = 0; stream < SF_MAX_STREAMS; stream++)
        if (outer->steps[stream] != inner->steps[stream] * inner->extent)
            return false;
    return true;
}

/* The axes in `reversed` are run from their far end, to which `origins` are moved. */
static void fuse_axes(sf_axes *axes, const sf_problem *problem, const int *list, int count,
                      uint32_t reversed, int64_t *origins)
{
    sf_axes_reset(axes, 1);
    for (int i = 0; i < count; i++) {
        sf_axis next = {.extent = problem->shape[list[i]]};
        for (int array = 0; array < problem->array_count; array++)
            next.steps[array] = problem->operands[array].steps[list[i]];
        next.steps[SF_INDEX_STREAM + list[i]] = problem->index_axes >> list[i] & 1;
        for (int stream = 0; stream < SF_MAX_STREAMS && (reversed >> list[i] & 1); stream++) {
            origins[stream] += next.steps[stream] * (next.extent - 1);
            next.steps[stream] = -next.steps[stream];
        }

        axes->count *= next.extent;
        if (i == 0)
            axes->axes[0] = next;
        else if (continues(&axes->axes[axes->rank - 1], &next))
            axes->axes[axes->rank - 1].extent *= next.extent;
        else
            axes->axes[axes->rank++] = next;
    }
    if (axes->count == 0)
        sf_axes_reset(axes, 0);
}

void sf_geometry_make(sf_geometry *geometry, const sf_problem *problem, bool commute)
{
    geometry->lead = find_lead(problem);
    const int64_t *lead_steps = problem->operands[geometry->lead].steps;
    int list[SAMEFOLD_MAX_RANK];
    memset(geometry->origins, 0, sizeof geometry->origins);

    int count = list_axes(problem, ~problem->axes, false, list);
    sort_axes(list, count, lead_steps);
    fuse_axes(&geometry->kept, problem, list, count, 0, geometry->origins);

    count = list_axes(problem, problem->axes, problem->order == SAMEFOLD_COLUMN_MAJOR, list);
    if (commute)
        sort_axes(list, count, lead_steps);
    else if (problem->order == SAMEFOLD_MEMORY_ORDER && problem->operands[0].role == SF_INPUT)
        sort_axes(list, count, problem->operands[0].steps);
    uint32_t reversed = 0;
    for (int axis = 0; commute && axis < problem->rank; axis++)
        reversed |= lead_steps[axis] < 0 ? SAMEFOLD_AXIS(axis) : 0;
    fuse_axes(&geometry->reduced, problem, list, count, reversed, geometry->origins);
}
