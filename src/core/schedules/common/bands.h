/* Folds whose output is, in effect, a transpose of their input, and maps that mix layouts. */
#ifndef SF_BANDS_H
#define SF_BANDS_H

#include "core/schedules/common/traits.h"

/* Where much is written, and the output lies in another order than the lead, a tile must be a
 * rectangle that has neighbours in both. The job returned then has the geometry `arranged`, which
 * keeps the lead's innermost kept axes as a band, and sorts the others by the output's strides. Its
 * `band` counts the outputs in one. Any other job is returned as it is. In a map, any array that
 * lies in another order stands for the output. */
sf_job sf_with_bands(const sf_job *job, sf_geometry *arranged);

/* How many bands in a row are neighbours in the output, up to 128 bytes of them. */
int64_t sf_neighbouring_bands(const sf_job *job);

#endif
