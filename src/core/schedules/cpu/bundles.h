/* What the schedules that use kernels/parts/cpu/bundle.cl share. */
#ifndef SF_CPU_BUNDLES_H
#define SF_CPU_BUNDLES_H

#include "core/schedules/cpu/tile.h"

enum { SF_BUNDLE_SIZE = 8 }; /* In strands, unless it is doubled. */

/* The bytes of one element of each input and of the mask, or 1 if there are none. */
int64_t sf_input_bytes(const sf_job *job);

/* The most positions in a patch of a longer row. */
int64_t sf_tallest_patch(const sf_job *job);

/* Whether each row is one line, and short enough to be a single patch. */
bool sf_has_one_patch(const sf_job *job);

/* An array's strides in kernels/parts/cpu/sheet.cl, for packs of this width. */
typedef struct sf_sheet_steps {
    int64_t down, across;
} sf_sheet_steps;
sf_sheet_steps sf_choose_sheet_steps(const sf_job *job, int operand, int64_t width);

/* As sf_begin_cpu_pass(), with bundle.cl. It chooses the tile's vector length. */
void sf_begin_bundles(sf_draft *draft, const sf_job *job, sf_cpu_tile *tile, int64_t strands);

#endif
