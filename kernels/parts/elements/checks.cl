/* Tests that converting a value to `type` has lost nothing. Each compares `x`, the converted value,
 * with a second conversion of the same value, to an i64 or to the widest real. */

//! needs parts/elements/signs.cl

#define SF_REJECTS_VALUES

#if SF_FP64
typedef f64 sf_widest_real;
#else
typedef f32 sf_widest_real;
#endif

FUNCTION bool bool_lowest(void) { return false; }

FUNCTION bool bool_highest(void) { return true; }

#define SF_EQUALS_INTEGER(type, x, integer) ((i64)(x) == (integer) && ((x) < 0) == ((integer) < 0))

/* The range comes first, because outside it the conversion was undefined. */
#define SF_EQUALS_REAL(type, x, real)                                                              \
    ((real) >= (sf_widest_real)type##_lowest() && (real) <= (sf_widest_real)type##_highest() &&    \
     (sf_widest_real)(x) == (real))

/* For a real `x`, which is right unless it is an integer that has been rounded. */
#define SF_KEEPS_INTEGER(type, x, integer)                                                         \
    (!(fabs(x) < 0x1p63f) || ((i64)(x) == (integer) && sf_load_##type(sf_store_##type(x)) == (x)))

FUNCTION void sf_reject_value(sf_call *call, u32 result)
{
    call->bad_result = u32_min(call->bad_result, result);
}

/* `x`, which sf_has_wrapped() judges, for a type that holds either negative or huge numbers. */
FUNCTION u64 sf_with_sign(sf_call *call, u32 result, bool is_signed, u64 x, f32 estimate)
{
    if ((i64)x < 0 && sf_has_wrapped(x, estimate) != is_signed)
        sf_reject_value(call, result);
    return x;
}
