/* The CPU schedule for positions that are neighbours in memory. A work-item takes one chunk of a
 * few outputs, and folds it a block at a time, in loops that the compiler turns into vector code.
 */

/* The root of `count` leaves, at most SF_HEIGHT. */
FUNCTION sf_state sf_fold_block(sf_call *call, sf_index output, sf_index position, int count)
{
    sf_state nodes[SF_HEIGHT], parents[SF_HEIGHT / 2];
    for (int done = 0; done < count;) {
        const int length = (int)sf_min(count - done, sf_rest_of_line(call, position + done));
        for (int i = 0; i < length; i++)
            nodes[done + i] = sf_leaf_near(call, output, position + done, i, 0);
        done += length;
    }
    while (count > 1) {
        for (int i = 0; i < count / 2; i++)
            parents[i] = sf_join(nodes[2 * i], nodes[2 * i + 1]);
        if (count % 2)
            parents[count / 2] = nodes[count - 1];
        count = (count + 1) / 2;
        for (int i = 0; i < count / 2; i++)
            nodes[i] = sf_join(parents[2 * i], parents[2 * i + 1]);
        if (count % 2)
            nodes[count / 2] = parents[count - 1];
        count = (count + 1) / 2;
    }
    return nodes[0];
}

FUNCTION void sf_main(sf_call *call)
{
    const sf_index tile_row = sf_divide(sf_group(), call->plan.tiles_across);
    const sf_index chunk = sf_enter_chunk(call, tile_row);
    const sf_index tile = sf_group() - tile_row * call->plan.tiles_across.size;
    const sf_index first_output = tile * call->plan.outputs_per_tile;
    const sf_index outputs =
        sf_min(sf_output_count(call) - first_output, call->plan.outputs_per_tile);
    const sf_index skipped = chunk * call->plan.chunk_length;
    const sf_index first = sf_range_start(call) + skipped;
    const sf_index length = sf_min(sf_range_length(call) - skipped, call->plan.chunk_length);

    for (sf_index output = first_output; output < first_output + outputs; output++) {
        sf_state stack[SF_DEPTH], root = sf_hole();
        for (sf_index done = 0; done < length; done += SF_HEIGHT) {
            const int count = (int)sf_min(length - done, SF_HEIGHT);
            root =
                sf_push(stack, done / SF_HEIGHT, sf_fold_block(call, output, first + done, count),
                        done + count == length);
        }
        sf_emit(call, output, chunk, root);
    }
}
