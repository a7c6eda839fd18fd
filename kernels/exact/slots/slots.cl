/* The slots of layout.cl, in the scratch. The cache line before them has two words: one more than
 * the highest plane that any part has used, and the same counted from the top. After them
 * come SF_SPECIAL_BITS for each cell, which collect its terms' `special` bits, part by part.
 *
 * Clearing all the planes could take longer than filling them. So those outside SF_FIRST_USUAL
 * to SF_END_OF_USUAL - 1 are rare, and are left to a second sweep, which has args.rare set. That
 * does nothing unless the first met a value that needs them. */

//! needs exact/slots/layout.cl parts/trees/state.cl parts/elements/geometry.cl
//! settings SF_FIRST_USUAL SF_END_OF_USUAL
//! arguments cells:i64 cell_count rare

#define SF_HAS_RARE_PLANES (SF_END_OF_USUAL - SF_FIRST_USUAL < SF_PLANES)
#define SF_SPECIAL_BITS 4
#define SF_CELLS_PER_WORD (32 / SF_SPECIAL_BITS)

FUNCTION GLOBAL u32 *sf_used_planes(const sf_call *call)
{
    return (GLOBAL u32 *)sf_scratch(call, call->args.cells);
}

FUNCTION u32 sf_slot(const sf_call *call, int part, int plane, sf_index cell)
{
    return sf_slot_in((u32)call->args.cell_count, part, plane, (u32)cell);
}

FUNCTION GLOBAL u64 *sf_counters_of(const sf_call *call, u32 slot)
{
    return (GLOBAL u64 *)sf_scratch(call, call->args.cells) + 16 + (u64)slot * SF_PIECES;
}

/* The word that has a cell's special bits, and where they start in it. */

FUNCTION GLOBAL u32 *sf_specials(const sf_call *call, u32 cell)
{
    const u32 end = sf_slot(call, 0, SF_TALLY_PLANE + SF_COUNTS, 0);
    return (GLOBAL u32 *)sf_counters_of(call, end) + cell / SF_CELLS_PER_WORD;
}

FUNCTION int sf_special_shift(u32 cell) { return cell % SF_CELLS_PER_WORD * SF_SPECIAL_BITS; }

FUNCTION int sf_first_used(const sf_call *call) { return SF_PLANES - (int)sf_used_planes(call)[1]; }

FUNCTION int sf_end_of_used(const sf_call *call) { return (int)sf_used_planes(call)[0]; }

/* Whether any of the planes from `first` to `end` - 1 is rare. */
FUNCTION bool sf_any_rare(int first, int end)
{
    return SF_HAS_RARE_PLANES && (first < SF_FIRST_USUAL || end > SF_END_OF_USUAL);
}

FUNCTION bool sf_is_second_sweep(const sf_call *call)
{
    return SF_HAS_RARE_PLANES && call->args.rare;
}
