/* sf_run_root() folds one run: `count` elements from `first`, at least 1 and at most SF_HEIGHT, of
 * the output that lies `across` from `output` on its line. */

//! needs parts/patches/window.cl groups/segments/items.cl
//! needs parts/patches/patch_fold.cl if SF_PATCHES
//! needs parts/elements/element.cl unless SF_PATCHES
//! needs groups/segments/guesses.cl if SF_GUESSES
//! settings SF_PATCHES SF_GUESSES=0

#if SF_GUESSES
#define SF_AND_MOVES_WHOLE(array) whole &= array##_moves_whole(call, window);
#define SF_LOAD_WHOLE(array) array##_load_as(call, window, true, &patch->array);
#define SF_LOAD_SINGLY(array) array##_load_as(call, window, false, &patch->array);
#define SF_GET_OR_FIRST(array)                                                                     \
    const array##_stored array = array##_get(&patch->array, down, 0);                              \
    inputs.array = array##_get(&patch->array, 0, 0);                                               \
    inputs.array = exists ? array : inputs.array;

/* As sf_load_patch(), but with one branch for all the arrays, so that none waits for another. */
FUNCTION void sf_load_run(const sf_call *call, sf_window window, sf_patch *patch)
{
    bool whole = true;
    SF_READ(SF_AND_MOVES_WHOLE)
    if (whole) {
        SF_READ(SF_LOAD_WHOLE)
    } else {
        SF_READ(SF_LOAD_SINGLY)
    }
}

FUNCTION sf_state sf_run_leaf(sf_call *call, sf_window window, const sf_patch *patch, int down)
{
    const bool exists = down == 0 || down < window.height;
    sf_inputs inputs;
    SF_READ(SF_GET_OR_FIRST)
    return sf_leaf_if(call, exists, &inputs, window.output, window.position + (exists ? down : 0));
}

FUNCTION sf_state sf_run_root(sf_call *call, sf_index output, int across, sf_index first, int count)
{
    const sf_window window = {output + across, first, 1, count};
    sf_patch patch;
    sf_load_run(call, window, &patch);
    sf_begin_guessing(call);
    SF_FOLD_UNROLLED(root, SF_HEIGHT, down, sf_run_leaf(call, window, &patch, down));
    return sf_end_guessing(call) ? root : sf_checked_root(call, window.output, first, count);
}
#elif SF_PATCHES
FUNCTION sf_state sf_run_root(sf_call *call, sf_index output, int across, sf_index first, int count)
{
    const sf_window window = {output + across, first, 1, count};
    sf_state roots[1];
    sf_fold_patch(call, window, roots);
    return roots[0];
}
#else
/* Where there are fewer than eight items the last is read again, so that no load waits behind a
 * branch. */
FUNCTION sf_state sf_eight_root(sf_call *call, sf_index output, int across, sf_index first,
                                int count)
{
    sf_state leaves[8];
    UNROLL
    for (int i = 0; i < 8 && i < SF_HEIGHT; i++) {
        const sf_index position = sf_position_of(call, first + i32_min(i, count - 1));
        leaves[i] = sf_leaf_near(call, output, position, 0, across);
    }
    return sf_fold_eight(leaves, i32_min(count, SF_HEIGHT));
}

FUNCTION sf_state sf_run_root(sf_call *call, sf_index output, int across, sf_index first, int count)
{
    const int before = SF_HEIGHT > 8 ? (count - 1) / 8 : 0;
    const sf_state last =
        sf_eight_root(call, output, across, first + 8 * before, count - 8 * before);
    if (before == 0)
        return last;
    sf_state eighths[8];
    for (int i = 0; i < before; i++)
        eighths[i] = sf_eight_root(call, output, across, first + 8 * i, 8);
    eighths[before] = last;
    return sf_fold_eight(eighths, before + 1);
}
#endif
