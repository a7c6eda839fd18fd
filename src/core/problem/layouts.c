#include "core/problem/layouts.h"

#include "core/base/numbers.h"
#include "core/problem/types.h"

int sf_sort_strides(const sf_layout *layout, sf_stride *sorted)
{
    int count = 0;
    for (int axis = 0; axis < layout->rank; axis++)
        if (layout->shape[axis] > 1)
            sf_insert_stride(
                sorted, count++,
                (sf_stride){sf_abs(layout->strides[axis]) * sf_type(layout->type)->size,
                            layout->shape[axis]});
    return count;
}

void sf_insert_stride(sf_stride *sorted, int count, sf_stride stride)
{
    for (; count > 0 && sorted[count - 1].bytes > stride.bytes; count--)
        sorted[count] = sorted[count - 1];
    sorted[count] = stride;
}

/* Each axis must step over all that the smaller ones span. That also refuses a few exotic layouts
 * whose axes interleave without touching. */
bool sf_overlaps_itself(const sf_layout *layout, int64_t twin_distance)
{
    if (layout->end == 0)
        return false;
    sf_stride strides[SAMEFOLD_MAX_RANK + 1];
    int count = sf_sort_strides(layout, strides);
    if (twin_distance != 0)
        sf_insert_stride(strides, count++, (sf_stride){sf_abs(twin_distance), 2});
    int64_t span = sf_type(layout->type)->size;
    for (int i = 0; i < count; i++) {
        if (strides[i].bytes < span)
            return true;
        span += strides[i].bytes * (strides[i].extent - 1);
    }
    return false;
}
