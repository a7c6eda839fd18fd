/* A pass cuts each output's positions into chunks, all but the last of one power-of-two length,
 * and folds each to a root. The last pass has one chunk, and finishes it. */

/* A schedule passes its chunk's number through this first, for the sake of
 * parts/partials/pieces.cl. */
FUNCTION sf_index sf_enter_chunk(sf_call *call, sf_index chunk) { return chunk; }

/* The root of a chunk of the output `across` on from the given one, within its line. */
FUNCTION void sf_emit(const sf_call *call, sf_index output, sf_index across, sf_index chunk,
                      sf_state root)
{
#if SF_LAST_PASS
    sf_store_results_near(call, output, across, 0, root, call->plan.element_count);
#else
    GLOBAL sf_state *roots = (GLOBAL sf_state *)sf_scratch(call, call->plan.destination);
    roots[(output + across) * call->plan.destination_across + chunk * call->plan.destination_down] =
        root;
#endif
}
