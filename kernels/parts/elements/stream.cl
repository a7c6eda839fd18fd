/* A stream: an array, or an axis's index, that has a value for each element. A template.
 * SF_STEP_DOWN and SF_STEP_ACROSS are its innermost strides, as constants where that pays. */

FUNCTION sf_index THIS(offset)(const sf_call *call, sf_index output, sf_index position)
{
    return SF_ORIGIN + sf_kept_offset(call, call->plan.THIS(kept), output) +
           sf_reduced_offset(call, call->plan.THIS(reduced), position);
}

FUNCTION sf_index THIS(step_down)(const sf_call *call) { return SF_STEP_DOWN; }

FUNCTION sf_index THIS(step_across)(const sf_call *call) { return SF_STEP_ACROSS; }

#ifdef SF_BUFFER
typedef SF_JOIN(sf_stored_, SF_TYPE) THIS(stored);

FUNCTION GLOBAL THIS(stored) *THIS(base)(const sf_call *call)
{
    return (GLOBAL THIS(stored) *)call->buffers[SF_BUFFER];
}

/* The element `down` positions and `across` outputs on from the given one, within its lines. In a
 * loop over either, the compiler lifts the divisions out. */
FUNCTION GLOBAL THIS(stored) *THIS(near)(const sf_call *call, sf_index output, sf_index position,
                                         sf_index down, sf_index across)
{
    return THIS(base)(call) + THIS(offset)(call, output, position) + down * THIS(step_down)(call) +
           across * THIS(step_across)(call);
}
#endif
