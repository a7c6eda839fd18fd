/* parts/trees/emit.cl on the way to the outputs. All chunks but the last have one power-of-two
 * length. The last pass has one chunk, and finishes it. */

//! needs parts/trees/state.cl
//! needs parts/elements/results.cl if SF_LAST_PASS
//! settings SF_LAST_PASS
//! arguments element_count:i64 destination:i64 destination_across:i64 destination_down:i64

FUNCTION sf_index sf_enter_chunk(sf_call *call, sf_index chunk) { return chunk; }

FUNCTION void sf_emit(const sf_call *call, sf_index output, sf_index across, sf_index chunk,
                      sf_state root)
{
#if SF_LAST_PASS
    sf_store_results_near(call, output, across, 0, root, call->args.element_count);
#else
    GLOBAL sf_state *roots = (GLOBAL sf_state *)sf_scratch(call, call->args.destination);
    roots[(output + across) * call->args.destination_across + chunk * call->args.destination_down] =
        root;
#endif
}
