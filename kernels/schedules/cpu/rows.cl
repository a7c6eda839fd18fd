/* The CPU schedule for many rows, each a run of positions that are neighbours in memory. Every row
 * is a strand. */

//! needs parts/cpu/tile.cl parts/cpu/strands_fold.cl
//! settings SF_DEPTH SF_BUNDLES

/* Each strand works through its own share of the tile, and so reads memory in order. */
FUNCTION sf_strands sf_bundle(sf_tile tile, int bundle)
{
    const int packs = (int)tile.pack_count, bundles = (packs + SF_STRANDS - 1) / SF_STRANDS;
    const sf_strands strands = {tile.first_pack + bundle, bundles, tile.position, 0,
                                (packs - bundle + bundles - 1) / bundles};
    return strands;
}

/* Where the rows' lines interleave in memory, several bundles take turns, a splice at a time. */
FUNCTION void sf_fold_rows(sf_call *call, sf_tile tile, int first, int bundles)
{
    sf_nodes stacks[SF_BUNDLES][SF_DEPTH + 1];
    const int length = SF_DEPTH == 0 ? SF_HEIGHT : tile.length;
    const int turn = SF_BUNDLES > 1 ? SF_SPLICE_HEIGHT : length;
    int done = 0;
    do {
        NO_UNROLL
        for (int bundle = 0; bundle < bundles; bundle++)
            sf_fold_strands(call, sf_bundle(tile, first + bundle), stacks[bundle], done,
                            i32_min(done + turn, length), length);
        done += turn;
    } while (done < length);

    NO_UNROLL
    for (int bundle = 0; bundle < bundles; bundle++) {
        const sf_strands strands = sf_bundle(tile, first + bundle);
        for (int across = 0; across < SF_WIDTH; across++) {
            VECTORISE
            for (int s = 0; s < strands.count; s++)
                sf_emit(call, (strands.pack + s * strands.across) * SF_WIDTH, across, tile.chunk,
                        sf_get_node(stacks[bundle], sf_entry(s, across)));
        }
    }
}

FUNCTION void sf_main(sf_call *call)
{
    const sf_tile tile = sf_enter_tile(call);
    const int bundles = ((int)tile.pack_count + SF_STRANDS - 1) / SF_STRANDS;
    for (int first = 0; first < bundles; first += SF_BUNDLES)
        sf_fold_rows(call, tile, first, i32_min(bundles - first, SF_BUNDLES));
}
