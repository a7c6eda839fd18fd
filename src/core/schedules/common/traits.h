/* What schedules ask about a job when they choose. */
#ifndef SF_TRAITS_H
#define SF_TRAITS_H

#include "core/planner/job.h"

enum {
    SF_GPU_CACHE_LINE = 128,
    SF_GPU_SECTOR = 32, /* The part of a line that is read or written at once. */
    /* Bytes that a GPU's lane loads before it folds any. With half of a multiprocessor's lanes
     * resident, that is twice what the memory's latency needs. */
    SF_PATCH_BYTES = 64,
    /* A lane's share of one output. More would leave each store's sectors half filled. */
    SF_LARGEST_WRITE = 32,
    /* Lanes across a tile, so that a warp reads one unbroken run. */
    SF_LANES_ACROSS = 32,
    /* Local memory has this many banks, and SF_SPREAD() in kernels skips an entry after each row.
     */
    SF_BANK_COUNT = 32
};

/* Whether the elements that are read most lie closer together down the positions than across the
 * outputs. Those are the lead's, or a table's where the geometry gathers rows. */
bool sf_runs_down(const sf_geometry *geometry);

/* Whether the lead moves less along this kept axis than from one line of positions to the next. */
bool sf_lines_follow_across(const sf_geometry *geometry, int axis);

/* The bytes in one element of an array. */
int64_t sf_element_size(const sf_job *job, int array);

/* The bytes from one of the lead's elements to the next, but at least one element's size. */
int64_t sf_lead_reach(const sf_job *job, int64_t stride);

/* Whether its elements are so small that a GPU's memory waits for the arithmetic. */
enum { SF_NARROW_BYTES = 2 };
bool sf_is_narrow(const sf_job *job);

/* Its reach from one position to the next. */
int64_t sf_row_bytes(const sf_job *job);

/* The bytes of all the inputs' elements for one element of the lead: down if `down`, else across.
 */
int64_t sf_total_reach(const sf_job *job, bool down);

/* The bytes of registers that a node fills: each member takes at least one. */
int64_t sf_node_registers(const sf_job *job);

/* Whether the problem is large enough to deserve kernels compiled for one of its extents. */
bool sf_deserves_own_kernel(const sf_job *job);

/* The room that SF_SPREAD() needs for `size` bytes or entries, and how many fit in `room`. */

static inline int64_t sf_spread(int64_t size)
{
    return size + sf_divide_up(size, SF_BANK_COUNT);
}

static inline int64_t sf_unspread(int64_t room)
{
    return room * SF_BANK_COUNT / (SF_BANK_COUNT + 1);
}

#endif
