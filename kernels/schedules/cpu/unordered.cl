/* The CPU schedule for long rows whose order is free. Nothing need be transposed: each element of a
 * vector keeps a total of whatever passes through it. A vector spans SF_HEIGHT positions of
 * SF_WIDTH outputs. If those are several, every array steps from a position's last output to the
 * next position's first as it does between outputs, so the vector simply runs across. */

//! needs parts/cpu/tile.cl parts/trees/nodes.cl
//! settings SF_READERS
//! arguments longest_run

FUNCTION sf_state sf_leaf_in_place(sf_call *call, sf_index output, sf_index position, int down,
                                   int place)
{
    return sf_leaf_near(call, output, SF_ALONG(position) + down + (SF_WIDTH == 1) * place,
                        (SF_WIDTH > 1) * place);
}

FUNCTION void sf_add_node(sf_nodes *totals, int place, sf_state node)
{
    sf_put_node(totals, place, sf_join(sf_get_node(totals, place), node));
}

/* Adds `length` positions, all on one line: most in SF_READERS places at once, then the rest. */
FUNCTION void sf_add_line(sf_call *call, sf_nodes *totals, sf_index output, sf_index position,
                          int length)
{
    const int share = length / (SF_READERS * SF_HEIGHT) * SF_HEIGHT;
    for (int done = 0; done < share; done += SF_HEIGHT) {
        UNROLL
        for (int i = 0; i < SF_READERS; i++)
            sf_prefetch_down(call, output, position, i * share + done, SF_HEIGHT);
        VECTORISE
        for (int place = 0; place < SF_NODE_COUNT; place++) {
            sf_state leaves[8];
            UNROLL
            for (int i = 0; i < SF_READERS; i++)
                leaves[i] = sf_leaf_in_place(call, output, position, i * share + done, place);
            sf_add_node(totals, place, sf_fold_eight(leaves, SF_READERS));
        }
    }
    for (int done = SF_READERS * share; done < length; done += SF_HEIGHT) {
        VECTORISE
        for (int place = 0; place < i32_min(length - done, SF_HEIGHT) * SF_WIDTH; place++)
            sf_add_node(totals, place, sf_leaf_in_place(call, output, position, done, place));
    }
}

FUNCTION void sf_main(sf_call *call)
{
    const sf_tile tile = sf_enter_tile(call);
    for (sf_index pack = tile.first_pack; pack < tile.first_pack + tile.pack_count; pack++) {
        sf_nodes totals;
        VECTORISE
        for (int place = 0; place < SF_NODE_COUNT; place++)
            sf_put_node(&totals, place, sf_hole());
        for (int done = 0, length; done < tile.length; done += length) {
            length = (int)sf_min(sf_min(tile.length - done, call->args.longest_run),
                                 sf_rest_of_line(call, tile.position + done));
            sf_add_line(call, &totals, pack * SF_WIDTH, tile.position + done, length);
        }
        NO_UNROLL
        for (int half_count = SF_NODE_COUNT / 2; half_count >= SF_WIDTH; half_count /= 2)
            for (int place = 0; place < half_count; place++)
                sf_add_node(&totals, place, sf_get_node(&totals, half_count + place));
        NO_UNROLL
        for (int across = 0; across < SF_WIDTH; across++)
            sf_emit(call, pack * SF_WIDTH, across, tile.chunk, sf_get_node(&totals, across));
    }
}
