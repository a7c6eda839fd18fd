/* The CPU schedule for a few long rows. Each set bit of a chunk's length is a subtree, whose
 * equal parts are strands. Subtrees too short for that are walked without vectors, as are all in
 * cpu_walk, which is this with SF_STRANDS at 0. */

//! needs parts/cpu/tile.cl
//! needs parts/cpu/strands_fold.cl if SF_STRANDS
//! settings SF_STRANDS SF_DEPTH

#define SF_BLOCK 64

/* The root of `count` nodes, which it overwrites. */
FUNCTION sf_state sf_fold_block(sf_state *nodes, int count)
{
    for (; count > 1; count = (count + 1) / 2) {
        NO_UNROLL
        for (int i = 0; i < count / 2; i++)
            nodes[i] = sf_join(nodes[2 * i], nodes[2 * i + 1]);
        nodes[count / 2] = nodes[count - 1]; /* An odd last one moves up. */
    }
    return nodes[0];
}

FUNCTION sf_state sf_walk(sf_call *call, sf_index output, sf_index position, int length, int across)
{
    sf_state stack[SF_DEPTH], leaves[SF_BLOCK], root = sf_hole();
    for (int done = 0; done < length; done += SF_BLOCK) {
        const int count = i32_min(length - done, SF_BLOCK);
        NO_UNROLL
        for (int i = 0; i < count; i++)
            leaves[i] = sf_leaf_near(call, output, SF_ALONG(position + done + i), across);
        root =
            sf_push(stack, done / SF_BLOCK, sf_fold_block(leaves, count), done + count == length);
    }
    return root;
}

/* The smallest subtree is the last, so they are joined from the right. */
FUNCTION void sf_fold_pack(sf_call *call, sf_tile tile, sf_index pack)
{
    int rest = SF_STRANDS ? tile.length & -(SF_STRANDS * SF_HEIGHT) : 0;
    sf_state roots[SF_WIDTH];
    NO_UNROLL
    for (int across = 0; across < SF_WIDTH; across++)
        roots[across] =
            sf_walk(call, pack * SF_WIDTH, tile.position + rest, tile.length - rest, across);
#if SF_STRANDS
    while (rest > 0) {
        const int length = (rest & -rest) / SF_STRANDS;
        rest &= rest - 1;
        const sf_strands strands = {pack, 0, tile.position + rest, length, SF_STRANDS};
        sf_nodes stack[SF_DEPTH + 1];
        sf_fold_strands(call, strands, stack, 0, length, length);
        NO_UNROLL
        for (int across = 0; across < SF_WIDTH; across++) {
            sf_state parts[SF_STRANDS];
            for (int s = 0; s < SF_STRANDS; s++)
                parts[s] = sf_get_node(stack, sf_entry(s, across));
            roots[across] = sf_join(sf_fold_block(parts, SF_STRANDS), roots[across]);
        }
    }
#endif
    NO_UNROLL
    for (int across = 0; across < SF_WIDTH; across++)
        sf_emit(call, pack * SF_WIDTH, across, tile.chunk, roots[across]);
}

FUNCTION void sf_main(sf_call *call)
{
    const sf_tile tile = sf_enter_tile(call);
    for (sf_index pack = 0; pack < tile.pack_count; pack++)
        sf_fold_pack(call, tile, tile.first_pack + pack);
}
