/* A track: an array, or an axis's index, that has a value for each element. A template.
 *
 * Where it pays, an innermost stride is a constant, and SF_FIXED_DOWN or SF_FIXED_ACROSS says so.
 * An index has no SF_BUFFER, which is then -1. */

//! needs parts/elements/geometry.cl
//! template sf_array
//! parameters SF_BUFFER SF_TYPE:type SF_HAS_ORIGIN
//! parameters SF_FIXED_DOWN SF_STRIDE_DOWN SF_FIXED_ACROSS SF_STRIDE_ACROSS SF_HIDES_STRIDE
//! arguments kept_weights:unsigned[] reduced_weights:unsigned[] origin bin_stride

FUNCTION sf_index THIS(offset)(const sf_call *call, sf_index output, sf_index position)
{
#if SF_HAS_ORIGIN
    const sf_index origin = call->args.THIS(origin);
#else
    const sf_index origin = 0;
#endif
    return origin + sf_kept_offset(call, call->args.THIS(kept_weights), output) +
           sf_reduced_offset(call, call->args.THIS(reduced_weights), position);
}

FUNCTION sf_index THIS(stride_down)(const sf_call *call)
{
    return SF_FIXED_DOWN ? SF_STRIDE_DOWN : (sf_index)call->args.THIS(reduced_weights)[0];
}

/* LLVM vectorises a loop along a bare variable stride only for when that is 1. The bound that
 * SF_HIDES_STRIDE adds changes no stride, but makes it gather and scatter instead. */
FUNCTION sf_index THIS(stride_across)(const sf_call *call)
{
    const sf_index given = (sf_index)call->args.THIS(kept_weights)[0];
    const sf_index least = -(sf_index)((sf_unsigned)-1 >> 1);
    return SF_FIXED_ACROSS ? SF_STRIDE_ACROSS : SF_HIDES_STRIDE ? sf_max(given, least) : given;
}

#if SF_BUFFER >= 0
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
    return THIS(base)(call) + THIS(offset)(call, output, position) +
           down * THIS(stride_down)(call) + across * THIS(stride_across)(call);
}
#endif
