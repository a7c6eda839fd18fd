/* Any range of positions is a short list of aligned subtrees. Their lengths are powers of two that
 * first rise and then fall: the set bits of `rising` from the lowest, then those of `falling` from
 * the highest. [3, 14) is [3, 4), [4, 8), [8, 12) and [12, 14). */
#ifndef SF_SUBTREES_H
#define SF_SUBTREES_H

#include "core/base/numbers.h"

typedef struct sf_subtrees {
    int64_t rising;
    int64_t falling;
} sf_subtrees;

static inline sf_subtrees sf_subtrees_of(int64_t begin, int64_t end)
{
    if (begin == 0 || begin == end)
        return (sf_subtrees){0, end - begin};
    /* The lengths turn at the multiple of the greatest power of two. */
    const int64_t turn = end & -sf_floor_power_of_two((begin - 1) ^ end);
    return (sf_subtrees){turn - begin, end - turn};
}

static inline int sf_count_bits(int64_t value)
{
    return __builtin_popcountll((uint64_t)value);
}

static inline int sf_subtree_count(int64_t begin, int64_t end)
{
    const sf_subtrees subtrees = sf_subtrees_of(begin, end);
    return sf_count_bits(subtrees.rising) + sf_count_bits(subtrees.falling);
}

#endif
