/* A scalar's stored value, from the two words of the arguments that hold its bytes. A template. */

//! template sf_scalar
//! parameters SF_NUMBER SF_TYPE:type

FUNCTION SF_JOIN(sf_stored_, SF_TYPE) THIS(stored)(const sf_call *call)
{
    union {
        u64 words[2];
        SF_JOIN(sf_stored_, SF_TYPE) stored;
    } scalar = {{call->args.scalars[2 * SF_NUMBER], call->args.scalars[2 * SF_NUMBER + 1]}};
    return scalar.stored;
}
