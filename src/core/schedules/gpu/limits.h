/* What the size of a job's state allows a GPU's lane. */
#ifndef SF_GPU_LIMITS_H
#define SF_GPU_LIMITS_H

#include "core/planner/access.h"
#include "core/schedules/common/traits.h"

/* Whether nodes are so large, and so dear to join, that registers and arithmetic set the pace. */
enum { SF_LARGE_STATE = 12 };
bool sf_has_large_state(const sf_job *job);

/* Whether they are larger still, in themselves or beside the elements that they stand for. */
bool sf_has_bulky_state(const sf_job *job);

/* Whether a join takes many instructions, as it does for a rounded result with a state of several
 * parts. The joins of holes are then worth avoiding. */
bool sf_has_dear_joins(const sf_job *job);

/* From this size, a few nodes fill 64 registers. */
enum { SF_HUGE_STATE = 32 };

/* The most outputs whose nodes a lane can afford to keep. */
int64_t sf_widest_patch(const sf_job *job);

/* Whether the order lets a patch be exactly one line of positions. */
bool sf_takes_whole_lines(const sf_job *job);

/* Lines of positions up to this many bytes are read an element at a time, by lanes that run across.
 * A warp would touch too many cache lines for each element of longer ones. */
enum { SF_SHORT_LINE_BYTES = 40 };

/* Whether a line of positions is long enough, and its elements so narrow, that a patch which
 * crosses its end is better stitched from two spans than read an element at a time. */
bool sf_can_stitch(const sf_job *job);

/* The same where lanes run across, which take short lines in other ways. */
bool sf_stitches_across(const sf_job *job);

/* The patch for such lines: of the usual size, but no taller than a line. */
sf_patch sf_stitched_patch(const sf_job *job);

/* Enough neighbouring outputs to bring a patch of short columns up to its size. */
int64_t sf_fill_width(const sf_job *job, int64_t column_bytes);

#endif
