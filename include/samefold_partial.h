/* Partial results: cut a reduction anywhere, and put it together again with the same bits.
 *
 * A partial is plain bytes that stand for a range of each output's positions, numbered in the
 * problem's order. It can be saved, or sent to a process with any other device. Its size grows with
 * the number of outputs and with the logarithm of the range. docs/partial-format.md has the bytes.
 *
 * The problem must be of kind SAMEFOLD_REDUCE, and fold every result over at least one axis. The
 * slowest of those axes, in the problem's order, is the split axis. The problems given for one
 * reduction may differ in their extent along it, and in their strides, addresses and scalars. */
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

/* Where a problem lies in a larger reduction. Its arrays hold one block of the split axis, which
 * may be empty. Indices, in expressions and in results, are those of the whole. */
typedef struct samefold_block {
    uint32_t struct_size;
    uint32_t flags; /* None yet. */
    int64_t origin; /* The block's first index along the split axis. */
    int64_t extent; /* The whole's extent along it. 0 means that the whole ends with this block. */
    /* Two positions of the whole, a and b, inside the block: only a to b - 1 are reduced. NULL is
     * all of the block. */
    const int64_t *range;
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

/* Reduces a block. The outputs give only types and shapes, and their `data` may be NULL. A NULL
 * `block` is the whole. */
SAMEFOLD_API samefold_status samefold_partial_compute(samefold_context *context,
                                                      const samefold_problem *problem,
                                                      const samefold_block *block, void *stream,
                                                      samefold_partial *partial);

/* Joins partials, listed in any order, whose ranges leave no gap and do not overlap. It touches
 * none of the problem's arrays. A partial that is damaged, or from another reduction, is a
 * SAMEFOLD_ERROR_DATA, and so is a gap or an overlap. */
SAMEFOLD_API samefold_status samefold_partial_merge(samefold_context *context,
                                                    const samefold_problem *problem,
                                                    const samefold_partial *partials,
                                                    uint32_t count, void *stream,
                                                    samefold_partial *merged);

/* Likewise joins partials, which must cover the whole, and writes the problem's outputs. */
SAMEFOLD_API samefold_status samefold_partial_finish(samefold_context *context,
                                                     const samefold_problem *problem,
                                                     const samefold_partial *partials,
                                                     uint32_t count, void *stream);

/* Frees a partial that the library made, and sets it to zeros. */
SAMEFOLD_API void samefold_partial_free(samefold_partial *partial);

/* Replaces the calling thread's error message, so that a layer which carries partials between
 * processes can report another process's failure. */
SAMEFOLD_API void samefold_error_set_message(const char *text);

#ifdef __cplusplus
}
#endif

#endif
