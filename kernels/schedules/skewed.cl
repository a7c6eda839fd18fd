/* The GPU schedule for an order that runs against memory, as when a column-major matrix is folded
 * row by row. The positions form long rows whose elements are far apart, while each row lies beside
 * the next.
 *
 * So neighbouring lanes walk neighbouring rows, in step. Each folds the chunks that begin in its
 * stretch of its row. Those begin at a different column in each row, so a lane idles until its
 * first and runs on to the end of its last. If a few outputs share their sectors, args.abreast
 * neighbouring lanes take the same row of each. */

//! needs parts/patches/patch_fold.cl parts/patches/stack.cl parts/trees/emit.cl
//! arguments abreast row_count row_length stretch_count stretch_length

#define SF_CHUNK_LENGTH (SF_HEIGHT << SF_DEPTH)

FUNCTION sf_index sf_next_chunk(sf_index position)
{
    return (position + SF_CHUNK_LENGTH - 1) & -SF_CHUNK_LENGTH;
}

FUNCTION void sf_main(sf_call *call)
{
    const i64 task = sf_launch_lane() / call->args.abreast;
    const sf_index row = (sf_index)(task % call->args.row_count);
    const i64 rest = task / call->args.row_count;
    const sf_index column = (sf_index)(rest % call->args.stretch_count) * call->args.stretch_length;
    const i64 first_output = rest / call->args.stretch_count * call->args.abreast;
    if (first_output >= sf_output_count(call))
        return;
    const sf_index output = (sf_index)(first_output + sf_launch_lane() % call->args.abreast);

    const sf_index begin = row * call->args.row_length + column;
    const sf_index length = sf_min(call->args.stretch_length, call->args.row_length - column);
    const sf_index end = sf_min(sf_next_chunk(begin + length), sf_position_count(call));
    sf_window window;
    sf_move_across(call, &window, output);
    sf_stack stack;
    NO_UNROLL
    for (sf_index patch = begin / SF_HEIGHT; patch * SF_HEIGHT < end; patch++) {
        sf_move_down(call, &window, patch);
        if (window.position < sf_next_chunk(begin))
            continue;
        const int step = (int)(patch & ((1 << SF_DEPTH) - 1));
        const bool last = step == (1 << SF_DEPTH) - 1 || window.position + SF_HEIGHT >= end;
        sf_state root;
        sf_fold_patch(call, window, &root);
        sf_stack_patch(&stack, step, last, &root);
        if (last)
            sf_emit(call, output, 0, patch >> SF_DEPTH, root);
    }
}
