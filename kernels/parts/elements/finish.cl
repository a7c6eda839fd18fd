/* The library writes this function here, around the caller's `finish` expressions:
 *
 *     void sf_finish(const sf_call *, sf_state root, sf_ordinal count, sf_outputs *results)
 *
 * An accumulating result's member must hold the output's old value. */

//! needs parts/trees/state.cl parts/elements/values.cl parts/elements/scalar.cl
