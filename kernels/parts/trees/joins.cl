/* Repeats a statement for each join of the tree over `length` nodes, a constant of at most 8, level
 * by level. `left` and `right` number the children, and the parent takes the left one's place. */
// clang-format off
#define SF_FOR_EACH_JOIN(left, right, length)                                                      \
    UNROLL for (int sf_level = 0; sf_level < 3; sf_level++)                                        \
        UNROLL for (int left = 0, right = 1 << sf_level; right < 8;                                \
                    left += 2 << sf_level, right += 2 << sf_level)                                 \
            if (right < (length))
// clang-format on
