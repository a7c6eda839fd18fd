/* The GPU schedule for an order that runs against memory, as when a column-major matrix is folded
 * row by row. The positions form long rows whose elements are far apart, while each row lies beside
 * the next.
 *
 * So neighbouring lanes walk neighbouring rows, in step. Each folds the chunks that begin in its
 * stretch of its row. Those begin at a different column in each row, so a lane idles until its
 * first and runs on to the end of its last. */

//! needs parts/trees/leaves.cl parts/trees/emit.cl
//! settings SF_DEPTH SF_STAYS_INSIDE
//! arguments row_count row_length stretch_count stretch_length

#define SF_CHUNK_LENGTH (8 << SF_DEPTH)

FUNCTION sf_index sf_next_chunk(sf_index position)
{
    return (position + SF_CHUNK_LENGTH - 1) & -SF_CHUNK_LENGTH;
}

FUNCTION void sf_main(sf_call *call)
{
    const i64 task = sf_launch_lane();
    const sf_index row = (sf_index)(task % call->args.row_count);
    const i64 rest = task / call->args.row_count;
    const sf_index column = (sf_index)(rest % call->args.stretch_count) * call->args.stretch_length;
    if (rest / call->args.stretch_count >= sf_output_count(call))
        return;
    const sf_index output = (sf_index)(rest / call->args.stretch_count);

    const sf_index begin = row * call->args.row_length + column;
    const sf_index length = sf_min(call->args.stretch_length, call->args.row_length - column);
    const sf_index end = sf_min(sf_next_chunk(begin + length), sf_position_count(call));
    sf_state stack[SF_DEPTH];
    NO_UNROLL
    for (sf_index position = begin & -8; position < end; position += 8) {
        if (position < sf_next_chunk(begin))
            continue;
        const int count = (int)sf_min(end - position, 8);
        sf_state leaves[8];
        /* Taking the last element again saves a test, where no code or map could notice. */
        UNROLL
        for (int i = 0; i < 8; i++)
            if (i == 0 || i < count || !(SF_USER_CODE || SF_STAYS_INSIDE))
                leaves[i] = sf_leaf_near(call, output, position + i32_min(i, count - 1), 0, 0);

        const sf_index number = position % SF_CHUNK_LENGTH / 8;
        const bool last = number == (1 << SF_DEPTH) - 1 || position + count == end;
        const sf_state root = sf_push(stack, number, sf_fold_eight(leaves, count), last);
        if (last)
            sf_emit(call, output, 0, position / SF_CHUNK_LENGTH, root);
    }
}
