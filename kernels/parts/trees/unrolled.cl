//! needs parts/trees/state.cl

/* Declares `root`, the tree over `count` leaves, wholly unrolled. `count` is a constant of at most
 * 512, and `leaf` is an expression of `number`, which counts them from 0. */
#define SF_FOLD_UNROLLED(root, count, number, leaf)                                                \
    sf_state root##_blocks[8];                                                                     \
    UNROLL                                                                                         \
    for (int block = 0; block < (count); block += 64) {                                            \
        sf_state runs[8];                                                                          \
        UNROLL                                                                                     \
        for (int run = 0; run < ((count) < 64 ? (count) : 64); run += 8) {                         \
            sf_state leaves[8];                                                                    \
            UNROLL                                                                                 \
            for (int i = 0; i < 8; i++) {                                                          \
                const int number = block + run + i;                                                \
                if (number < (count))                                                              \
                    leaves[i] = (leaf);                                                            \
            }                                                                                      \
            if (block + run < (count))                                                             \
                runs[run / 8] = sf_fold_eight(leaves, (count)-block - run);                        \
        }                                                                                          \
        root##_blocks[block / 64] = sf_fold_eight(runs, ((count)-block + 7) / 8);                  \
    }                                                                                              \
    const sf_state root = sf_fold_eight(root##_blocks, ((count) + 63) / 64)
