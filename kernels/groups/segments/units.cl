/* How segments of any lengths are shared out evenly, with no prefix sum.
 *
 * A segment is cut, from its own start, into runs of 2^run_shift elements, and each run takes a
 * unit of work. Segment s begins at unit (offset[s] >> run_shift) + s, which leaves room for all
 * the runs before it, and at least one unit for each segment. So units measure the work on elements
 * and on segments together, and a tile is simply 2^tile_shift of them.
 *
 * A piece is a tile's worth of a segment's runs, again counted from its start: a subtree. A tile
 * folds the pieces that begin in it, even where they end in the next. A segment of one piece is
 * then finished. A longer one leaves a root in each tile that it begins a piece in, and a tile gets
 * at most two such roots: one from a segment that began earlier, and one from its own last. */

//! needs groups/segments/offsets.cl
//! arguments borders:i64 spoiled:i64 segment_count tile_count run_shift tile_shift

typedef struct {
    sf_index number; /* In its segment. */
    sf_index start;  /* Its first element. */
    int length;      /* Negative if the segment begins no piece in the tile. */
    int unit;        /* Counted from the tile's first. */
    bool whole;      /* It is all of its segment. */
} sf_piece;

/* Set if any offset is bad, in which case some roots are missing. */
FUNCTION GLOBAL u32 *sf_spoiled(const sf_call *call)
{
    return (GLOBAL u32 *)sf_scratch(call, call->args.spoiled);
}

/* Reports an offset, and returns false, unless it may follow the one `before` it. */
FUNCTION bool sf_check_offset(const sf_call *call, sf_index position, i64 offset, i64 before)
{
    if (offset >= before && offset <= call->args.position_count)
        return true;
    sf_report(call, SF_BAD_OFFSET, position, offset);
    if (call->args.tile_count > 1)
        sf_atomic_max(sf_spoiled(call), 1u);
    return false;
}

/* The length of the segment that an offset ends. A bad offset is reported, and gives -1. */
FUNCTION i64 sf_checked_length(const sf_call *call, sf_index position)
{
    const i64 offset = sf_given_offset(call, position);
    const i64 before = i64_max(sf_given_offset(call, sf_max(position - 1, 0)), 0);
    return sf_check_offset(call, position, offset, before) ? offset - before : -1;
}

FUNCTION sf_index sf_first_unit(const sf_call *call, sf_index segment, sf_index offset)
{
    return (offset >> call->args.run_shift) + segment;
}

FUNCTION GLOBAL sf_index *sf_borders(const sf_call *call)
{
    return (GLOBAL sf_index *)sf_scratch(call, call->args.borders);
}

/* The last segment that begins no later than the tile does. A tile meets only the segments from
 * its own border to the next tile's. */
FUNCTION sf_index sf_border(const sf_call *call, sf_index tile)
{
    return call->args.tile_count > 1 ? sf_borders(call)[tile]
                                     : tile * (call->args.segment_count - 1);
}

FUNCTION int sf_piece_shift(const sf_call *call)
{
    return (int)(call->args.run_shift + call->args.tile_shift);
}

/* The piece that a segment, of positions `start` to `end` - 1, begins in a tile. */
FUNCTION sf_piece sf_piece_of(const sf_call *call, sf_index tile, sf_index segment, sf_index start,
                              sf_index end)
{
    const sf_index unit = sf_first_unit(call, segment, start);
    const int longest = 1 << sf_piece_shift(call);
    sf_piece piece;
    piece.number = tile - (unit >> call->args.tile_shift);
    piece.start = start + sf_max(piece.number, 0) * longest;
    const bool exists = piece.number == 0 || (piece.number > 0 && piece.start < end);
    piece.length = exists ? (int)sf_min(end - piece.start, longest) : -1;
    piece.unit = (int)unit & ((1 << call->args.tile_shift) - 1);
    piece.whole = end - start <= longest;
    return piece;
}
