/* Partial results: cut a reduction anywhere, and put it together again with the same bits.
 *
 * A partial is plain bytes that stand for some of each output's elements. It can be saved, or sent
 * to a process with any other device. docs/partial-format.md has the bytes. There are two sorts.
 *
 * A range holds consecutive positions, numbered in the problem's order, and serves every operator.
 * The slowest reduced axis in that order is the split axis. The problems given for one reduction
 * may differ in their extent along it, and in their strides, addresses and scalars.
 *
 * A share holds any elements at all, so the problems may differ in every reduced axis, and may have
 * keys or segments. Each result must be exact in any order: an exact sum or mean, a sum or product
 * of integers, a mean of integers of up to 32 bits, var or std of those of up to 16, count, any,
 * all, min, max, norminf, argmin or argmax. Any other is a SAMEFOLD_ERROR_UNSUPPORTED.
 *
 * A problem must fold at least one result over at least one axis, and cannot be a chain. A map
 * beside the folds is written when the partial is computed. */
#ifndef SAMEFOLD_PARTIAL_H
#define SAMEFOLD_PARTIAL_H

#include "samefold.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Only a pointer and a length: it has no struct_size, since it will never grow. The bytes need no
 * alignment. */
typedef struct samefold_partial {
    void *bytes;
    uint64_t size;
} samefold_partial;

enum {
    /* Make a share, and ignore `origin` and `extent`, if every result is exact in any order and
     * none uses a position or the index of a reduced axis. Otherwise it has no effect. */
    SAMEFOLD_PREFER_SHARE = 1 << 0
};

/* Where a problem lies in a larger reduction. It may be empty. Indices, in expressions and in
 * results, are those of the whole. A block with `origins`, and any with keys or segments, gives a
 * share. */
typedef struct samefold_block {
    uint32_t struct_size;
    uint32_t flags; /* SAMEFOLD_PREFER_SHARE */

    /* Either it is a slab, with all of every axis but the split axis... */
    int64_t origin; /* The block's first index along the split axis. */
    int64_t extent; /* The whole's extent along it. 0 means that the whole ends with this block. */
    /* Two positions of the whole, a and b, inside the block: only a to b - 1 are reduced. NULL is
     * all of the block. */
    const int64_t *range;

    /* ...or these lists place it on each axis of the iteration shape: its index i is the whole's
     * origins[axis] + i * steps[axis]. A reduction's blocks must hold each element of the reduced
     * axes once, and all hold the same part of the other axes. */
    const int64_t *origins;
    const int64_t *extents; /* The whole's. */
    const int64_t *steps;   /* NULL is all 1. A cyclic decomposition has the number of blocks. */
} samefold_block;

#define SAMEFOLD_BLOCK(...) SAMEFOLD_STRUCT(samefold_block, __VA_ARGS__)

/* The problem's own extent along the split axis. */
SAMEFOLD_API samefold_status samefold_partial_extent(const samefold_problem *problem,
                                                     int64_t *extent);

/* The problem's iteration shape, which has `*rank` extents, and which of its axes is split. */
SAMEFOLD_API samefold_status samefold_partial_shape(const samefold_problem *problem, int32_t *rank,
                                                    int64_t shape[SAMEFOLD_MAX_RANK],
                                                    int32_t *split_axis);

/* The next three plan, run and wait, as samefold_compute() does. A partial that they make is the
 * caller's to free, and is all zeros after a failure. */

/* Reduces a block. The folded outputs give only types and shapes, and their `data` may be NULL. A
 * NULL `block` is the whole. */
SAMEFOLD_API samefold_status samefold_partial_compute(samefold_context *context,
                                                      const samefold_problem *problem,
                                                      const samefold_block *block, void *stream,
                                                      samefold_partial *partial);

/* Joins partials, listed in any order: shares, or ranges that leave no gap and do not overlap. It
 * touches none of the problem's arrays. A partial that is damaged, or from another reduction, is a
 * SAMEFOLD_ERROR_DATA, and so is a gap or an overlap. */
SAMEFOLD_API samefold_status samefold_partial_merge(samefold_context *context,
                                                    const samefold_problem *problem,
                                                    const samefold_partial *partials,
                                                    uint32_t count, void *stream,
                                                    samefold_partial *merged);

/* Likewise joins partials, which must cover the whole, and writes the folded outputs. Shares that
 * were given no place are taken to be all that there is. */
SAMEFOLD_API samefold_status samefold_partial_finish(samefold_context *context,
                                                     const samefold_problem *problem,
                                                     const samefold_partial *partials,
                                                     uint32_t count, void *stream);

/* The next two make plans for samefold_plan_run(), whose runs wait and must not overlap. A partial
 * that they give is the plan's, and each run refills its bytes. Until the first, it has its final
 * size and header, which is enough to plan its merging. */

/* Plans samefold_partial_compute(). A run leaves the folded outputs alone, but checks them as a
 * finish would, so that a mistake shows before any partial has been sent. */
SAMEFOLD_API samefold_status samefold_partial_plan_compute(samefold_context *context,
                                                           const samefold_problem *problem,
                                                           const samefold_block *block,
                                                           samefold_partial *partial,
                                                           samefold_plan **plan);

/* Plans samefold_partial_merge(), or samefold_partial_finish() if `merged` is NULL, for up to 32
 * partials of the present format. Each run reads their bytes again, from the same addresses, and
 * they must stand for the same elements as now. */
SAMEFOLD_API samefold_status samefold_partial_plan_merge(samefold_context *context,
                                                         const samefold_problem *problem,
                                                         const samefold_partial *partials,
                                                         uint32_t count, samefold_partial *merged,
                                                         samefold_plan **plan);

/* Frees a partial that is the caller's to free, and sets it to zeros. */
SAMEFOLD_API void samefold_partial_free(samefold_partial *partial);

/* Replaces the calling thread's error message, so that a layer which carries partials between
 * processes can report another process's failure. */
SAMEFOLD_API void samefold_error_set_message(const char *text);

#ifdef __cplusplus
}
#endif

#endif
