/* parts/patches/patch.cl over the roots of an earlier pass. Patches are 1 wide. */

//! needs parts/trees/roots.cl parts/patches/window.cl parts/patches/words.cl
//! settings SF_PADDED_ROOTS

typedef struct {
    sf_state leaves[SF_HEIGHT];
} sf_patch;

/* Roots already know their true positions. */
FUNCTION sf_index sf_patch_origin(sf_window window) { return 0; }

FUNCTION void sf_load_patch(sf_call *call, sf_window window, sf_patch *patch)
{
#if SF_PADDED_ROOTS
    if (sizeof(sf_patch) % 16 == 0) {
        union {
            u32 words[(sizeof(sf_patch) + 15) / 16 * 4];
            sf_patch patch;
        } image;
        GLOBAL const u8 *first =
            (GLOBAL const u8 *)sf_root_at(call, window.output, window.position);
        UNROLL
        for (int byte = 0; byte < sizeof(sf_patch); byte += 16)
            sf_load_bytes16(first + byte, image.words + byte / 4);
        *patch = image.patch;
        return;
    }
#endif
    UNROLL
    for (int down = 0; down < SF_HEIGHT; down++)
        patch->leaves[down] =
            sf_leaf_near(call, window.output, window.position, i32_min(down, window.height - 1), 0);
}

FUNCTION sf_state sf_patch_leaf(sf_call *call, sf_window window, sf_patch *patch, int down,
                                int across)
{
    return patch->leaves[down];
}

FUNCTION void sf_store_patch(sf_call *call, sf_window window, const sf_patch *patch) {}
