/* Scans a patch in registers: up before its carries are known, and down afterwards. */

//! needs parts/patches/patch.cl parts/scans/sweeps.cl parts/scans/prefixes.cl

typedef struct {
    sf_state nodes[SF_WIDTH][SF_HEIGHT + 1];
} sf_sweep;

FUNCTION bool sf_is_inside(sf_window window, int down, int across)
{
    return down < window.height && across < window.width;
}

/* What lies past an edge affects no prefix inside, but the caller's code must not see it. */
FUNCTION void sf_sweep_patch(sf_call *call, sf_window window, sf_patch *patch, sf_sweep *sweep)
{
    UNROLL
    for (int across = 0; across < SF_WIDTH; across++) {
        sf_state *nodes = sweep->nodes[across];
        UNROLL
        for (int down = 0; down < SF_HEIGHT; down++)
            nodes[down + 1] = !SF_USER_CODE || sf_is_inside(window, down, across)
                                  ? sf_patch_leaf(call, window, patch, down, across)
                                  : sf_hole();
        sf_sweep_up(nodes, SF_HEIGHT);
    }
}

#define SF_CLEAR_PREFIXES(array) array##_clear(&finished.array);
#define SF_PUT_PREFIX(array) array##_put(&finished.array, down, across, outputs.array);
#define SF_STORE_PREFIXES(array) array##_store(call, window, &finished.array, inside);

/* Each column's first and last nodes must hold the prefixes on either side of it. */
FUNCTION void sf_finish_patch(const sf_call *call, sf_window window, sf_sweep *sweep)
{
    UNROLL
    for (int across = 0; across < SF_WIDTH; across++)
        sf_sweep_down(sweep->nodes[across], sf_last_own(SF_HEIGHT));

#if SF_READS_INPUTS
    struct {
        SF_FINISHED(SF_DECLARE_BLOCKS)
    } finished;
    SF_FINISHED(SF_CLEAR_PREFIXES)
    u64 inside = 0;
    UNROLL
    for (int i = 0; i < SF_HEIGHT * SF_WIDTH; i++) {
        const int down = i / SF_WIDTH, across = i % SF_WIDTH;
        const sf_state *nodes = sweep->nodes[across];
        if (sf_is_inside(window, down, across)) {
            inside |= (u64)1 << i;
            const sf_outputs outputs =
                sf_finish_prefix(call, window.position + down, nodes[down], nodes[down + 1]);
            SF_FINISHED(SF_PUT_PREFIX)
        }
    }
    SF_FINISHED(SF_STORE_PREFIXES)
#else
    UNROLL
    for (int down = 0; down < SF_HEIGHT; down++)
        if (down < window.height)
            sf_store_prefix(call, window.output, window.position, down, 0, sweep->nodes[0][down],
                            sweep->nodes[0][down + 1]);
#endif
}
