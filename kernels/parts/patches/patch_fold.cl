/* Folds a patch, in registers, to one node for each of its outputs.
 *
 * What is known to be whole has constant counts and no tests, but lanes that differ in that make
 * their warp take both paths. So the planner says which patches are cut short:
 *
 *   SF_RAGGED 0   few: the others are whole.
 *   SF_RAGGED 1   many: none is taken for whole.
 *   SF_RAGGED 2   many, but all at one height: only one run of eight is ever not whole. */

//! needs parts/patches/patch.cl parts/trees/runs.cl
//! settings SF_RAGGED

FUNCTION sf_state sf_run_of_patch(sf_call *call, sf_window window, sf_patch *patch, int first,
                                  int across, bool whole)
{
    sf_state leaves[8];
    UNROLL
    for (int i = 0; i < 8; i++) {
        leaves[i] = sf_hole();
        if (first + i < SF_HEIGHT && (whole || first + i < window.height))
            leaves[i] = sf_patch_leaf(call, window, patch, first + i, across);
    }
    return sf_fold_run(leaves, i32_min(SF_HEIGHT - first, 8));
}

FUNCTION void sf_fold_leaves(sf_call *call, sf_window window, sf_patch *patch, bool whole,
                             sf_state *nodes)
{
    call->origin = sf_patch_origin(window);
    call->in_run = SF_FOLDS_RUNS;
    UNROLL
    for (int across = 0; across < SF_WIDTH; across++) {
        /* Outputs past the edge are thrown away, but the caller's code must not see them. */
        if (SF_USER_CODE && across >= window.width)
            window.height = 0;
        sf_state runs[8];
        UNROLL
        for (int first = 0; first < SF_HEIGHT; first += 8) {
            runs[first / 8] = sf_hole();
            if (whole || (SF_RAGGED == 2 && first + 8 <= window.height))
                runs[first / 8] = sf_run_of_patch(call, window, patch, first, across, true);
            else if (SF_RAGGED == 1 || first == 0 || first < window.height)
                runs[first / 8] = sf_run_of_patch(call, window, patch, first, across, false);
        }
        nodes[across] = sf_rebase(sf_fold_eight(runs, (SF_HEIGHT + 7) / 8), call->origin);
    }
    call->origin = 0;
    call->in_run = false;
}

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
