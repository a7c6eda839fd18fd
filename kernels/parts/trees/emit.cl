/* Where a pass's roots go. A pass cuts each output's positions into chunks, and folds each to a
 * root. If SF_RANGED it works towards a partial result, and otherwise towards the outputs. */

//! needs parts/partials/pieces.cl if SF_RANGED
//! needs parts/trees/chunks.cl unless SF_RANGED
//! arguments chunk_count

/* A schedule passes the number of its chunk through this first, and then uses what it returns. It
 * may narrow the call's range of positions. */
FUNCTION sf_index sf_enter_chunk(sf_call *call, sf_index chunk);

/* Takes the root of a chunk of the output `across` on from the given one, within its line. */
FUNCTION void sf_emit(const sf_call *call, sf_index output, sf_index across, sf_index chunk,
                      sf_state root);
