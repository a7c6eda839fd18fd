/* The CPU schedule for positions that are neighbours in memory. A work-item takes one chunk of a
 * few outputs, a block at a time. One vector loop turns each SF_RADIX leaves into a node, and one
 * for each further level joins the nodes in pairs. Short rows go through those levels together. */

/* Makes `count` nodes from whole runs of leaves, within one line. Where the order is free, a node
 * takes leaves that are `count` apart, which needs no shuffling. */
FUNCTION void sf_fold_runs(sf_call *call, sf_nodes *nodes, int entry, sf_index output,
                           sf_index position, int count)
{
    VECTORISE
    for (int i = 0; i < count; i++) {
        sf_state leaves[8];
        UNROLL
        for (int k = 0; k < SF_RADIX; k++)
            leaves[k] = sf_leaf_near(call, output, position,
                                     SF_COMMUTES ? i + k * count : i * SF_RADIX + k, 0);
        sf_put_node(nodes, entry + i, sf_fold_eight(leaves, SF_RADIX));
    }
}

/* Fills `width` entries with the nodes of `length` leaves, and then with holes. */
FUNCTION void sf_fill_row(sf_call *call, sf_nodes *nodes, int entry, int width, sf_index output,
                          sf_index position, int length)
{
    const int end = entry + width;
    while (length > 0) {
        int runs = (int)sf_min(length, sf_rest_of_line(call, position)) / SF_RADIX;
        if (runs > 0) {
            runs = i32_min(runs, SF_BURST_NODES);
            sf_prefetch_leaves(call, output, position, runs * SF_RADIX);
            sf_fold_runs(call, nodes, entry, output, position, runs);
        } else {
            /* A run that is cut short, or that crosses into the next line. */
            const int count = i32_min(length, SF_RADIX);
            sf_state stack[3], node = sf_hole();
            NO_UNROLL
            for (int k = 0; k < count; k++)
                node = sf_push(stack, k, sf_leaf_near(call, output, position + k, 0, 0),
                               k == count - 1);
            sf_put_node(nodes, entry, node);
            runs = 1;
        }
        entry += runs;
        position += runs * SF_RADIX;
        length -= runs * SF_RADIX;
    }
    for (; entry < end; entry++)
        sf_put_node(nodes, entry, sf_hole());
}

FUNCTION void sf_join_pairs(const sf_nodes *children, sf_nodes *parents, int count)
{
    VECTORISE
    for (int i = 0; i < count; i++)
        sf_put_node(parents, i,
                    sf_join(sf_get_node(children, 2 * i), sf_get_node(children, 2 * i + 1)));
}

/* Folds a block of each of `rows` outputs, and leaves their roots at the start of `nodes`. */
FUNCTION void sf_fold_blocks(sf_call *call, sf_nodes *nodes, sf_index output, int rows,
                             sf_index position, int length)
{
    int width = 1;
    while (width * SF_RADIX < length)
        width *= 2;
    for (int row = 0; row < rows; row++)
        sf_fill_row(call, nodes, row * width, width, output + row, position, length);

    /* The levels alternate between two variables, which the compiler can see do not overlap. */
    sf_nodes parents;
    for (; width > 1; width /= 4) {
        sf_join_pairs(nodes, &parents, rows * width / 2);
        if (width > 2)
            sf_join_pairs(&parents, nodes, rows * width / 4);
        else
            for (int row = 0; row < rows; row++)
                sf_put_node(nodes, row, sf_get_node(&parents, row));
    }
}

FUNCTION void sf_main(sf_call *call)
{
    const sf_index tile_row = sf_divide(sf_group(), call->plan.tiles_across);
    const sf_index chunk = sf_enter_chunk(call, tile_row);
    const sf_index tile = sf_group() - tile_row * call->plan.tiles_across.size;
    const sf_index skipped = chunk * call->plan.chunk_length;
    const sf_index first = sf_range_start(call) + skipped;
    const sf_index length = sf_min(sf_range_length(call) - skipped, call->plan.chunk_length);
    const int block = SF_NODE_COUNT * SF_RADIX;

    /* Rows go together only if each is a single block, so one stack serves. */
    sf_index output = tile * call->plan.outputs_per_tile;
    const sf_index end =
        output + sf_min(sf_output_count(call) - output, call->plan.outputs_per_tile);
    for (; output < end; output += call->plan.rows_together) {
        const int rows = (int)sf_min(end - output, call->plan.rows_together);
        sf_state stack[SF_DEPTH];
        for (sf_index done = 0; done < length; done += block) {
            const bool last = length - done <= block;
            sf_nodes roots;
            sf_fold_blocks(call, &roots, output, rows, first + done,
                           (int)sf_min(length - done, block));
            NO_UNROLL
            for (int row = 0; row < rows; row++) {
                const sf_state root = sf_push(stack, done / block, sf_get_node(&roots, row), last);
                if (last)
                    sf_emit(call, output + row, 0, chunk, root);
            }
        }
    }
}
