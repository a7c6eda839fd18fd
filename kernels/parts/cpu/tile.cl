/* On a CPU each group is one work-item. Its tile is one chunk of a few packs of outputs. */

//! needs parts/trees/leaves.cl parts/trees/emit.cl parts/patches/window.cl parts/cpu/prefetch.cl
//! arguments tiles_across:divisor tile_packs chunk_length

#define SF_GROUP_FROM_CALL

typedef struct {
    sf_index first_pack, pack_count;
    sf_index chunk, position;
    int length;
} sf_tile;

FUNCTION sf_tile sf_enter_tile(sf_call *call)
{
    const sf_index tile_row = sf_divide(call->group, call->args.tiles_across);
    const sf_index column = call->group - tile_row * call->args.tiles_across.size;
    sf_tile tile;
    tile.first_pack = column * call->args.tile_packs;
    tile.pack_count = sf_min(call->args.pack_count - tile.first_pack, call->args.tile_packs);
    tile.chunk = sf_enter_chunk(call, tile_row);
    const sf_index skipped = tile.chunk * call->args.chunk_length;
    /* The mask changes nothing, but shows the compiler that no position is negative. */
    tile.position = (sf_range_start(call) + skipped) & (sf_index)((sf_unsigned)-1 >> 1);
    tile.length = (int)sf_min(sf_range_length(call) - skipped, call->args.chunk_length);
    return tile;
}
