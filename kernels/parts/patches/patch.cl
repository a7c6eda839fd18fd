/* A pass's leaves, a patch at a time: load an sf_patch, take its leaves, and store its maps. */

//! needs parts/patches/elements_patch.cl if SF_READS_INPUTS
//! needs parts/patches/roots_patch.cl unless SF_READS_INPUTS
//! settings SF_READS_INPUTS

FUNCTION void sf_load_patch(sf_call *call, sf_window window, sf_patch *patch);

FUNCTION sf_state sf_patch_leaf(sf_call *call, sf_window window, sf_patch *patch, int down,
                                int across);

FUNCTION void sf_store_patch(sf_call *call, sf_window window, const sf_patch *patch);

/* The position that the patch's leaves may count from: see sf_call.origin. */
FUNCTION sf_index sf_patch_origin(sf_window window);
