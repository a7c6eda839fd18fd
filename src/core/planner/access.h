/* How each array's share of a patch moves between memory and registers; see
 * kernels/parts/patches/blocks.cl. */
#ifndef SF_ACCESS_H
#define SF_ACCESS_H

#include "core/planner/job.h"

/* The most positions in a patch, and the most elements in one that is written. */
enum { SF_MAX_PATCH = 64 };

/* A patch that crosses lines and is not stitched falls back to single elements, and holds up its
 * whole warp. Spans then pay only where lines are at least this many patches long. */
enum { SF_LONG_LINE_PATCHES = 8 };

/* The block of elements that a lane takes at once. */
typedef struct sf_patch {
    int64_t width;  /* Outputs. */
    int64_t height; /* Positions: a power of two, or all of them, unless the folds are exact. */
    bool restarts;  /* Each line of positions starts a new patch. Exact folds only. */
    bool floats;    /* It may start at any position, as a segment does. */
    bool stitches;  /* If it crosses the end of a line, it is best read as a span in each. */
} sf_patch;

typedef struct sf_access {
    int64_t block_height, block_width;  /* Each is the patch's, or 1. */
    int64_t stride_down, stride_across; /* Within a block. */
    int64_t first;                      /* Elements from the span's start to the block's first. */
    int64_t span_size;                  /* In bytes. */
    int64_t unit;                       /* Bytes in each access; 0 for single elements. */
    bool shifts;                        /* The span need not start at a multiple of `unit`. */
    bool stitches;                      /* The block may be two spans, in neighbouring lines. */
} sf_access;

int64_t sf_pack_count(const sf_geometry *geometry, sf_patch patch);
int64_t sf_patch_count(const sf_geometry *geometry, sf_patch patch);

/* Whether some patch runs from one line of positions into the next. */
bool sf_crosses_lines(const sf_geometry *geometry, sf_patch patch);

/* Whether no lane may read past its own elements: the problem writes as it reads, perhaps in place,
 * or it is a chain, whose kernels let the caller's code see all of a patch. */
bool sf_stays_inside(const sf_problem *problem);

sf_access sf_choose_access(const sf_job *job, sf_patch patch, int operand);

#endif
