/* Which packs a tile holds. Usually they are a run. If SF_BANDED, they are the same short run of
 * several bands in a row: neighbours within a band are close in the input, and neighbours from band
 * to band are close in the output, so that reads and writes both fill their sectors. */

//! needs parts/patches/window.cl
//! settings SF_BANDED SF_BURST
//! arguments packs_per_tile:divisor tiles_across:divisor
//! arguments packs_per_band tiles_per_band:divisor bands_per_tile:divisor run:divisor

typedef struct {
    sf_index first_pack;
    sf_index left_in_band; /* Packs from the first to the end of its band. */
} sf_tile;

FUNCTION sf_tile sf_find_tile(const sf_call *call, sf_index number)
{
#if SF_BANDED
    const sf_index row = sf_divide(number, call->args.tiles_per_band);
    const sf_index column = (number - row * call->args.tiles_per_band.size) * call->args.run.size;
    const sf_tile tile = {row * call->args.bands_per_tile.size * call->args.packs_per_band + column,
                          call->args.packs_per_band - column};
#else
    const sf_tile tile = {number * call->args.packs_per_tile.size, 0};
#endif
    return tile;
}

/* Moves the window across to the tile's pack `number`. False if that is past an edge. */
FUNCTION bool sf_find_pack(const sf_call *call, sf_tile tile, sf_index number, sf_window *window)
{
    sf_index skipped = number;
#if SF_BANDED
    const sf_index band = sf_divide(number, call->args.run);
    const sf_index column = number - band * call->args.run.size;
    if (column >= tile.left_in_band)
        return false;
    skipped = band * call->args.packs_per_band + column;
#endif
    if (skipped >= call->args.pack_count - tile.first_pack)
        return false;
    sf_move_across(call, window, tile.first_pack + skipped);
    return true;
}

/* A burst is SF_BURST outputs of one pack, which one lane emits. This gives the tile's bursts in
 * the order in which they are best written. */
FUNCTION u32 sf_burst_in_turn(const sf_call *call, u32 turn)
{
#if SF_BANDED
    const sf_index column = sf_divide(turn, call->args.bands_per_tile);
    const sf_index band = turn - column * call->args.bands_per_tile.size;
    return (u32)(band * call->args.run.size * (SF_WIDTH / SF_BURST) + column);
#else
    return turn;
#endif
}
