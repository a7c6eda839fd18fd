//! needs parts/trees/state.cl parts/patches/window.cl

/* Declares `root`, the tree over SF_HEIGHT leaves, wholly unrolled. `leaf` is an expression of
 * `down`, which counts them from 0. */
#define SF_FOLD_COLUMN(root, leaf)                                                                 \
    sf_state runs[8];                                                                              \
    UNROLL                                                                                         \
    for (int first = 0; first < SF_HEIGHT; first += 8) {                                           \
        sf_state leaves[8];                                                                        \
        UNROLL                                                                                     \
        for (int i = 0; i < 8; i++) {                                                              \
            const int down = first + i;                                                            \
            if (down < SF_HEIGHT)                                                                  \
                leaves[i] = (leaf);                                                                \
        }                                                                                          \
        runs[first / 8] = sf_fold_eight(leaves, SF_HEIGHT - first);                                \
    }                                                                                              \
    const sf_state root = sf_fold_eight(runs, (SF_HEIGHT + 7) / 8)
