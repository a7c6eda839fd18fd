/* The leaves of a pass: elements if SF_READS_INPUTS, and otherwise the roots that the pass before
 * it left. */

//! needs parts/elements/element.cl if SF_READS_INPUTS
//! needs parts/trees/roots.cl unless SF_READS_INPUTS
//! settings SF_READS_INPUTS

/* The leaf `down` positions and `across` outputs on from the given one, within its lines. */
FUNCTION sf_state sf_leaf_near(sf_call *call, sf_index output, sf_index position, sf_index down,
                               sf_index across);
