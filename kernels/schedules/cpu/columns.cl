/* The CPU schedule for outputs that are neighbours in memory, for tiny rows, and for maps. Packs
 * are wide, and every vector loop runs across a pack. */

//! needs parts/cpu/tile.cl parts/cpu/stack.cl parts/trees/unrolled.cl
//! settings SF_DEPTH SF_WHOLE_WIDTH SF_SWATH SF_PREFETCHED_ROWS SF_ONE_RUN SF_READERS SF_BANDED
//! arguments packs_per_band bands_per_block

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

/* A pack is taken in swaths of SF_SWATH outputs, or whole if that is 0. The last swath moves back
 * to end with the pack, and so repeats some outputs, where a loop would leave them to scalar code.
 * It still has entries of its own in the stack. */
typedef struct {
    int entry, across, width;
} sf_swath;

FUNCTION sf_swath sf_swath_at(sf_window window, int entry)
{
    const int width = SF_SWATH ? SF_SWATH : sf_width(window);
    const sf_swath swath = {entry, i32_min(entry, sf_width(window) - width), width};
    return swath;
}

#if SF_SWATH
#define SF_FOR_EACH_SWATH(swath, window)                                                           \
    NO_UNROLL                                                                                      \
    for (sf_swath swath = sf_swath_at(window, 0); swath.entry < sf_width(window);                  \
         swath = sf_swath_at(window, swath.entry + SF_SWATH))
#else
#define SF_FOR_EACH_SWATH(swath, window) const sf_swath swath = sf_swath_at(window, 0);
#endif

/* For rows too short for the processor to see them coming. If SF_ONE_RUN, a window's rows follow
 * each other in memory, and each swath asks for its share of that run, in order. */
FUNCTION void sf_prefetch_swath(const sf_call *call, sf_window window, sf_swath swath)
{
    const int rows = SF_ONE_RUN ? SF_HEIGHT : 1;
    UNROLL
    for (int i = 0; i < SF_PREFETCHED_ROWS; i += rows)
        sf_prefetch_across(call, window.output, window.position + i, swath.entry * rows,
                           swath.width * rows);
}

/* Gives each output its node, over a window of the full height or of one row. */
FUNCTION void sf_fold_window(sf_call *call, sf_window window, LOCAL sf_nodes *nodes)
{
    if (window.height == SF_HEIGHT) {
        SF_FOR_EACH_SWATH (swath, window) {
            sf_prefetch_swath(call, window, swath);
            VECTORISE
            for (int i = 0; i < swath.width; i++)
                sf_put_node(nodes, swath.entry + i, sf_fold_column(call, window, swath.across + i));
        }
    } else {
        SF_FOR_EACH_SWATH (swath, window) {
            VECTORISE
            for (int i = 0; i < swath.width; i++)
                sf_put_node(
                    nodes, swath.entry + i,
                    sf_leaf_near(call, window.output, window.position, 0, swath.across + i));
        }
    }
}

/* A last window that is cut short goes a row at a time. */
FUNCTION void sf_fold_pack(sf_call *call, LOCAL sf_nodes *stack, sf_tile tile, sf_window window)
{
    const int entries = SF_SWATH ? (sf_width(window) + SF_SWATH - 1) & -SF_SWATH : sf_width(window);
    for (int done = 0; done < tile.length; done += window.height) {
        window.position = tile.position + done;
        window.height = tile.length - done >= SF_HEIGHT ? SF_HEIGHT : 1;
        sf_fold_window(call, window, sf_stack_top(stack, done));
        sf_settle(stack, entries, done, window.height, tile.length);
    }
    /* The last swath's roots close up, over those that it repeated. */
    const int width = sf_width(window), repeated = entries - width;
    NO_UNROLL
    for (int i = entries - SF_SWATH; i < width && repeated > 0; i++)
        sf_put_node(stack, i, sf_get_node(stack, i + repeated));
    VECTORISE
    for (int i = 0; i < width; i++)
        sf_emit(call, window.output, i, tile.chunk, sf_get_node(stack, i));
}

/* If SF_BANDED, packs are close in the input within a band, and in the output from band to band. So
 * a block of a few bands is taken a pack of each at a time, which fills the output's cache lines.
 */
FUNCTION sf_index sf_pack_in_turn(const sf_call *call, sf_index turn)
{
#if SF_BANDED
    const sf_index band = call->args.packs_per_band;
    const sf_index within = turn % (call->args.bands_per_block * band), first = turn - within;
    const sf_index bands =
        sf_min((call->args.pack_count - first) / band, call->args.bands_per_block);
    return first + within % bands * band + within / bands;
#else
    return turn;
#endif
}

/* The packs are shared among SF_READERS places in memory, which take turns. */
FUNCTION void sf_main(sf_call *call, LOCAL sf_shared *shared)
{
    const sf_tile tile = sf_enter_tile(call);
    const sf_unsigned share = (tile.pack_count + SF_READERS - 1) / SF_READERS;
    for (sf_unsigned turn = 0; turn < share * SF_READERS; turn++) {
        const sf_index pack = turn % SF_READERS * share + turn / SF_READERS;
        if (pack >= tile.pack_count)
            continue;
        sf_window window;
        sf_move_across(call, &window, sf_pack_in_turn(call, tile.first_pack + pack));
#if SF_DEPTH == 0
        sf_move_down(call, &window, 0);
        sf_prefetch_swath(call, window, sf_swath_at(window, 0));
        VECTORISE
        for (int i = 0; i < sf_width(window); i++)
            sf_emit(call, window.output, i, tile.chunk, sf_fold_column(call, window, i));
#else
        sf_fold_pack(call, shared->stack, tile, window);
#endif
    }
}
