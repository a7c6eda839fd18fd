/* Exact sums by key, with integer atomics and no sort. A cell is one bin of one output. It has a
 * slot in each of several planes, and a value's exponent picks one of them. A plane takes SF_STEP
 * exponents, but the lowest takes SF_SKEW fewer. Real data touches few planes, which stay in the
 * cache.
 *
 * A slot is SF_PIECES neighbouring counters of 64 bits. A value is cut into that many pieces of
 * SF_PIECE_BITS, which is few enough for a counter to take a piece from every element.
 *
 * Each part of the result has SF_PLANES such planes. If SF_COUNTS, one more counts the elements. */

//! settings SF_STEP SF_SKEW SF_PLANES SF_PIECES SF_PIECE_BITS SF_FIRST_PLACE
//! settings SF_SLOT_PARTS SF_REAL_SIZE SF_COUNTS

#define SF_TALLY_PLANE (SF_SLOT_PARTS * SF_PLANES)

FUNCTION u32 sf_slot_in(u32 cell_count, int part, int plane, u32 cell)
{
    return (u32)(part * SF_PLANES + plane) * cell_count + cell;
}

FUNCTION int sf_plane_of(int place)
{
    return (int)((u32)(place - SF_FIRST_PLACE + SF_SKEW) / SF_STEP);
}

/* The place that a slot's first counter counts. */
FUNCTION int sf_place_of(int plane)
{
    return SF_FIRST_PLACE + i32_max(plane * SF_STEP - SF_SKEW, 0);
}
