/* A patch is the block of elements that a lane takes at once: SF_HEIGHT positions by a pack of
 * SF_WIDTH outputs. Packs start afresh on each line of outputs. So do patches on each line of
 * positions if SF_RESTARTS, which only operators that are exact in any bracketing allow. */

//! needs parts/elements/geometry.cl
//! settings SF_WIDTH SF_HEIGHT SF_RESTARTS SF_WHOLE_HEIGHT SF_CROSSES_LINES SF_CROSSES_ONCE
//! settings SF_STAYS_INSIDE
//! arguments pack_count patch_count packs_per_line:divisor patches_per_line:divisor

/* Where a patch lies, and how much of it is inside the problem. */
typedef struct {
    sf_index output, position;
    int width, height;
} sf_window;

FUNCTION sf_index sf_patch_count(const sf_call *call)
{
    return SF_RANGED ? (sf_range_length(call) + SF_HEIGHT - 1) / SF_HEIGHT : call->args.patch_count;
}

FUNCTION void sf_move_across(const sf_call *call, sf_window *window, sf_index pack)
{
    window->output = pack;
    window->width = 1;
    if (SF_WIDTH > 1) {
        const sf_index line = SF_KEPT_RANK > 1 ? sf_divide(pack, call->args.packs_per_line) : 0;
        const sf_index column = (pack - line * call->args.packs_per_line.size) * SF_WIDTH;
        window->output = line * call->args.kept[0].size + column;
        window->width = (int)sf_min(call->args.kept[0].size - column, SF_WIDTH);
    }
}

FUNCTION void sf_move_down(const sf_call *call, sf_window *window, sf_index patch)
{
    const sf_index line = SF_RESTARTS ? sf_divide(patch, call->args.patches_per_line) : 0;
    const sf_index length = SF_RESTARTS ? call->args.reduced[0].size : sf_range_length(call);
    const sf_index row = (patch - line * call->args.patches_per_line.size) * SF_HEIGHT;
    /* The mask changes nothing, but shows the compiler that no position is negative. */
    window->position =
        (sf_range_start(call) + line * length + row) & (sf_index)((sf_unsigned)-1 >> 1);
    window->height = SF_WHOLE_HEIGHT ? SF_HEIGHT : (int)sf_min(length - row, SF_HEIGHT);
}
