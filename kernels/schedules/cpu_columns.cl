/* The CPU schedule for outputs that are neighbours in memory, for tiny rows, and for maps. A
 * work-item takes one chunk of a few wide packs. Every vector loop runs across a pack. */

#define SF_SHARES
typedef struct {
    sf_nodes levels[SF_DEPTH + 1]; /* A pack for each level of the stack, and one for the roots. */
} sf_shared;

FUNCTION int sf_width(sf_window window) { return SF_WHOLE_WIDTH ? SF_WIDTH : window.width; }

/* One output's node, over a window of the full height. */
FUNCTION sf_state sf_fold_column(sf_call *call, sf_window window, int across)
{
    sf_state runs[8];
    UNROLL
    for (int first = 0; first < SF_HEIGHT; first += 8) {
        sf_state leaves[8];
        UNROLL
        for (int i = 0; i < 8; i++)
            if (first + i < SF_HEIGHT)
                leaves[i] =
                    SF_CROSSES_LINES
                        ? sf_leaf_near(call, window.output, window.position + first + i, 0, across)
                        : sf_leaf_near(call, window.output, window.position, first + i, across);
        runs[first / 8] = sf_fold_eight(leaves, SF_HEIGHT - first);
    }
    return sf_fold_eight(runs, (SF_HEIGHT + 7) / 8);
}

/* As sf_push(), for a whole pack: the level at which node `number` ends up, and then its joins. */

FUNCTION int sf_final_level(int number, bool last)
{
    return last ? SF_DEPTH : 31 - sf_leading_zeros(~number & (number + 1));
}

FUNCTION void sf_join_packs(LOCAL sf_shared *shared, int width, int final_level, int number)
{
    LOCAL sf_nodes *right = &shared->levels[final_level];
    for (int level = 0; level < final_level; level++) {
        if (number >> level & 1) {
            VECTORISE
            for (int i = 0; i < width; i++)
                sf_put_node(right, i,
                            sf_join(sf_get_node(&shared->levels[level], i), sf_get_node(right, i)));
        }
    }
}

/* Whole windows are pushed as they come. A last one that is cut short is pushed a row at a time,
 * which the levels below theirs are kept for. */
FUNCTION void sf_fold_pack(sf_call *call, LOCAL sf_shared *shared, sf_window window, sf_index chunk)
{
    const sf_index first = chunk * call->plan.steps;
    const int count = (int)sf_min(sf_patch_count(call) - first, call->plan.steps);
    for (int step = 0; step < count; step++) {
        sf_move_down(call, &window, first + step);
        const int rows = window.height == SF_HEIGHT ? 1 : window.height;
        for (int row = 0; row < rows; row++) {
            const int number =
                step * SF_HEIGHT + (window.height == SF_HEIGHT ? SF_HEIGHT - 1 : row);
            const int level = sf_final_level(number, step == count - 1 && row == rows - 1);
            if (window.height == SF_HEIGHT) {
                sf_prefetch_leaves(call, window.output, window.position, SF_HEIGHT);
                VECTORISE
                for (int i = 0; i < sf_width(window); i++)
                    sf_put_node(&shared->levels[level], i, sf_fold_column(call, window, i));
            } else {
                VECTORISE
                for (int i = 0; i < sf_width(window); i++)
                    sf_put_node(&shared->levels[level], i,
                                sf_leaf_near(call, window.output, window.position + row, 0, i));
            }
            sf_join_packs(shared, sf_width(window), level, step * SF_HEIGHT + row);
        }
    }
    VECTORISE
    for (int i = 0; i < sf_width(window); i++)
        sf_emit(call, window.output, i, chunk, sf_get_node(&shared->levels[SF_DEPTH], i));
}

FUNCTION void sf_main(sf_call *call, LOCAL sf_shared *shared)
{
    const sf_index tile_row = sf_divide(sf_group(), call->plan.tiles_across);
    const sf_index chunk = sf_enter_chunk(call, tile_row);
    const sf_index tile = sf_group() - tile_row * call->plan.tiles_across.size;
    const sf_index first = tile * call->plan.packs_per_tile;
    const sf_index count = sf_min(call->plan.pack_count - first, call->plan.packs_per_tile);
    for (sf_index pack = first; pack < first + count; pack++) {
        sf_window window;
        sf_move_across(call, &window, pack);
#if SF_DEPTH == 0
        sf_move_down(call, &window, 0);
        VECTORISE
        for (int i = 0; i < sf_width(window); i++)
            sf_emit(call, window.output, i, chunk, sf_fold_column(call, window, i));
#else
        sf_fold_pack(call, shared, window, chunk);
#endif
    }
}
