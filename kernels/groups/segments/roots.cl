/* Where the root of a piece goes. */

//! needs groups/segments/units.cl parts/elements/results.cl
//! arguments roots:i64

FUNCTION GLOBAL sf_state *sf_root(const sf_call *call, sf_index tile, bool first_piece,
                                  sf_index output)
{
    GLOBAL sf_state *roots = (GLOBAL sf_state *)sf_scratch(call, call->args.roots);
    return roots + (2 * (i64)tile + first_piece) * sf_output_count(call) + output;
}

FUNCTION void sf_emit_piece(const sf_call *call, sf_index tile, sf_index segment, sf_piece piece,
                            sf_index output, sf_state root)
{
    if (piece.whole)
        sf_store_results(call, output, segment, root, piece.length);
    else
        *sf_root(call, tile, piece.number == 0, output) = root;
}
