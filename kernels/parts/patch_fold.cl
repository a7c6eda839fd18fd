/* Folds a patch, in registers, to one node for each of its outputs. */

/* A `whole` patch is known to have no holes at its edges, so its counts are constants. */
FUNCTION void sf_fold_leaves(sf_call *call, sf_window window, sf_patch *patch, bool whole,
                             sf_state *nodes)
{
    call->origin = sf_patch_origin(window);
    UNROLL
    for (int across = 0; across < SF_WIDTH; across++) {
        /* Outputs past the edge are thrown away, but the caller's code must not see them. */
        const bool wanted = !SF_USER_CODE || across < window.width;
        sf_state eighths[8];
        UNROLL
        for (int first = 0; first < SF_HEIGHT; first += 8) {
            sf_state leaves[8];
            UNROLL
            for (int i = 0; i < 8; i++) {
                const int down = first + i;
                leaves[i] = sf_hole();
                if (down < SF_HEIGHT && (whole || (wanted && down < window.height)))
                    leaves[i] = sf_patch_leaf(call, window, patch, down, across);
            }
            eighths[first / 8] = sf_fold_eight(leaves, SF_HEIGHT - first);
        }
        nodes[across] = sf_rebase(sf_fold_eight(eighths, (SF_HEIGHT + 7) / 8), call->origin);
    }
    call->origin = 0;
}

/* If SF_RAGGED, most warps hold a patch that is cut short. All then take the general path, which
 * costs less than taking both. */
FUNCTION void sf_fold_patch(sf_call *call, sf_window window, sf_state *nodes)
{
    sf_patch patch;
    sf_load_patch(call, window, &patch);
    if (!SF_RAGGED && window.height == SF_HEIGHT && (!SF_USER_CODE || window.width == SF_WIDTH))
        sf_fold_leaves(call, window, &patch, true, nodes);
    else
        sf_fold_leaves(call, window, &patch, false, nodes);
    sf_store_patch(call, window, &patch);
}
