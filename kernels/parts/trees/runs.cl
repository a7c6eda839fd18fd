/* sf_fold_eight() for elements, by the operators' shortcuts that parts/trees/fold.cl describes. */

//! needs parts/trees/state.cl
//! settings SF_FOLDS_RUNS

#define SF_JOIN_RUN(fold)                                                                          \
    {                                                                                              \
        fold##_node own[8];                                                                        \
        UNROLL                                                                                     \
        for (int i = 0; i < 8; i++)                                                                \
            own[i] = leaves[i].fold;                                                               \
        leaves[0].fold = fold##_join_run(own, length);                                             \
    }

/* The leaves were made with call->in_run set to SF_FOLDS_RUNS. `length` is a constant, and those of
 * the eight that lie beyond it are holes. */
FUNCTION sf_state sf_fold_run(sf_state *leaves, int length)
{
#if SF_FOLDS_RUNS
    SF_FOLDS(SF_JOIN_RUN)
    return leaves[0];
#else
    return sf_fold_eight(leaves, length);
#endif
}
