/* How an array's elements lie in memory. */
#ifndef SF_LAYOUTS_H
#define SF_LAYOUTS_H

#include "core/problem/problem.h"

/* Counts and byte spans stop here, so that sums of a few of them cannot overflow. */
#define SF_LARGEST_SIZE (INT64_C(1) << 60)

/* An axis longer than 1, with its absolute stride. */
typedef struct sf_stride {
    int64_t bytes, extent;
} sf_stride;

/* Lists a layout's axes by rising stride, and returns how many there are. */
int sf_sort_strides(const sf_layout *layout, sf_stride *sorted);
void sf_insert_stride(sf_stride *sorted, int count, sf_stride stride);

/* Whether two elements share a byte; with a `twin_distance`, also two of the layout and a copy of
 * it that many bytes away. */
bool sf_overlaps_itself(const sf_layout *layout, int64_t twin_distance);

#endif
