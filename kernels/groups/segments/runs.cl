/* The root of one run: `count` elements, from 1 to SF_HEIGHT, that start at `first`. */

#if SF_PATCHES
FUNCTION sf_state sf_run_root(sf_call *call, sf_index output, sf_index first, int count)
{
    const sf_window window = {output, first, 1, count};
    sf_state root;
    sf_fold_patch(call, window, &root);
    return root;
}
#else
/* If SF_GATHERS, the run is of a list of positions. A short run repeats its last element, so that
 * no load waits behind a branch. */
FUNCTION sf_state sf_run_root(sf_call *call, sf_index output, sf_index first, int count)
{
    sf_state leaves[8];
    UNROLL
    for (int i = 0; i < SF_HEIGHT; i++) {
        const sf_index item = first + i32_min(i, count - 1);
        const sf_index position =
            SF_GATHERS ? (sf_index)sf_list(call, call->plan.positions)[item] : item;
        leaves[i] = sf_leaf_near(call, output, position, 0, 0);
    }
    return sf_fold_eight(leaves, i32_min(count, SF_HEIGHT));
}
#endif
