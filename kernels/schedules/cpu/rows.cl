/* The CPU schedule for many rows, each a run of positions that are neighbours in memory. Every row
 * is a strand. */

//! needs parts/cpu/tile.cl parts/cpu/strands_fold.cl
//! settings SF_DEPTH SF_NEIGHBOURS

FUNCTION void sf_fold_rows(sf_call *call, sf_tile tile, sf_strands first, int bundles)
{
    sf_nodes stack[SF_DEPTH + 1];
    sf_fold_strands(call, first, bundles, SF_DEPTH == 0 ? SF_HEIGHT : tile.length, stack);
    for (int bundle = 0; bundle < bundles; bundle++) {
        const sf_strands strands = sf_bundle(first, bundle, 0);
        for (int across = 0; across < SF_WIDTH; across++) {
            VECTORISE
            for (int s = 0; s < sf_live_count(strands); s++)
                sf_emit(call, (strands.pack + s * strands.across) * SF_WIDTH, across, tile.chunk,
                        sf_get_node(stack, sf_entry(bundle, s, across)));
        }
    }
}

FUNCTION void sf_main(sf_call *call)
{
    const sf_tile tile = sf_enter_tile(call);
    const int packs = (int)tile.pack_count;
    const int bundles = (packs + SF_STRANDS - 1) / SF_STRANDS;
#if !SF_NEIGHBOURS
    /* Each strand works through its own eighth of the tile, which reads its rows straight through.
     */
    for (int i = 0; i < bundles; i++) {
        const sf_strands strands = {tile.first_pack + i, bundles, tile.position, 0,
                                    (packs - i + bundles - 1) / bundles};
        sf_fold_rows(call, tile, strands, 1);
    }
#else
    /* The rows' lines are interleaved in memory, so many neighbours go down them together. */
    for (int i = 0; i < bundles; i += SF_BUNDLES) {
        const sf_strands first = {tile.first_pack + i * SF_STRANDS, 1, tile.position, 0,
                                  packs - i * SF_STRANDS};
        sf_fold_rows(call, tile, first, i32_min(bundles - i, SF_BUNDLES));
    }
#endif
}
