/* The CPU schedule for outputs that are neighbours in memory, for tiny rows, and for maps. Packs
 * are wide, and every vector loop runs across a pack. */

//! needs parts/cpu/tile.cl parts/cpu/stack.cl parts/trees/unrolled.cl
//! settings SF_DEPTH SF_WHOLE_WIDTH SF_PREFETCHED_ROWS

#define SF_SHARES
typedef struct {
    sf_nodes stack[SF_DEPTH + 1];
} sf_shared;

FUNCTION int sf_width(sf_window window) { return SF_WHOLE_WIDTH ? SF_WIDTH : window.width; }

/* One output's node, over a window of the full height. */
FUNCTION sf_state sf_fold_column(sf_call *call, sf_window window, int across)
{
    SF_FOLD_UNROLLED(root, SF_HEIGHT, down,
                     sf_leaf_near(call, window.output, window.position + SF_CROSSES_LINES * down,
                                  !SF_CROSSES_LINES * down, across));
    return root;
}

/* For rows too short for the processor to see them coming. */
FUNCTION void sf_prefetch_window(const sf_call *call, sf_window window)
{
    for (int i = 0; i < SF_PREFETCHED_ROWS; i++)
        sf_prefetch_across(call, window.output, window.position + i, sf_width(window));
}

/* A last window that is cut short goes a row at a time. */
FUNCTION void sf_fold_pack(sf_call *call, LOCAL sf_nodes *stack, sf_tile tile, sf_window window)
{
    for (int done = 0; done < tile.length; done += window.height) {
        window.position = tile.position + done;
        window.height = tile.length - done >= SF_HEIGHT ? SF_HEIGHT : 1;
        LOCAL sf_nodes *top = sf_stack_top(stack, done);
        if (window.height == SF_HEIGHT) {
            sf_prefetch_window(call, window);
            VECTORISE
            for (int i = 0; i < sf_width(window); i++)
                sf_put_node(top, i, sf_fold_column(call, window, i));
        } else {
            VECTORISE
            for (int i = 0; i < sf_width(window); i++)
                sf_put_node(top, i, sf_leaf_near(call, window.output, window.position, 0, i));
        }
        sf_settle(stack, sf_width(window), done, window.height, tile.length);
    }
    VECTORISE
    for (int i = 0; i < sf_width(window); i++)
        sf_emit(call, window.output, i, tile.chunk, sf_get_node(stack, i));
}

FUNCTION void sf_main(sf_call *call, LOCAL sf_shared *shared)
{
    const sf_tile tile = sf_enter_tile(call);
    for (sf_index pack = 0; pack < tile.pack_count; pack++) {
        sf_window window;
        sf_move_across(call, &window, tile.first_pack + pack);
#if SF_DEPTH == 0
        sf_move_down(call, &window, 0);
        sf_prefetch_window(call, window);
        VECTORISE
        for (int i = 0; i < sf_width(window); i++)
            sf_emit(call, window.output, i, tile.chunk, sf_fold_column(call, window, i));
#else
        sf_fold_pack(call, shared->stack, tile, window);
#endif
    }
}
