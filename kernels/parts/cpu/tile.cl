/* On a CPU each group is one work-item. Its tile is one chunk of a few packs of outputs. */

typedef struct {
    sf_index first_pack, pack_count;
    sf_index chunk, position;
    int length;
} sf_tile;

FUNCTION sf_tile sf_enter_tile(sf_call *call)
{
    const sf_index tile_row = sf_divide(sf_group(), call->plan.tiles_across);
    const sf_index column = sf_group() - tile_row * call->plan.tiles_across.size;
    sf_tile tile;
    tile.first_pack = column * call->plan.packs_per_tile;
    tile.pack_count = sf_min(call->plan.pack_count - tile.first_pack, call->plan.packs_per_tile);
    tile.chunk = sf_enter_chunk(call, tile_row);
    const sf_index skipped = tile.chunk * call->plan.chunk_length;
    /* The mask changes nothing, but shows the compiler that no position is negative. */
    tile.position = (sf_range_start(call) + skipped) & (sf_index)((sf_unsigned)-1 >> 1);
    tile.length = (int)sf_min(sf_range_length(call) - skipped, call->plan.chunk_length);
    return tile;
}
