/* A term is one real number as an integer: a sign, a magnitude and a place. Places count bits from
 * the least denormal of a real type of `size` bytes, so every finite number has one. */

/* What a term is, if not finite. NaN is both, as is the sum of the two. */
enum { SF_PLUS_INFINITY = 1, SF_MINUS_INFINITY = 2, SF_NOT_A_NUMBER = 3 };

typedef struct {
    u64 magnitude;
    int place;
    u32 special; /* If not 0, the magnitude is. */
    bool negative;
} sf_term;

#define SF_FRACTION_BITS_OF(size) ((size) == 4 ? 23 : 52)
#define SF_TOP_EXPONENT_OF(size) ((size) == 4 ? 0xff : 0x7ff)
#define SF_PLACE_OF_ONE(size) ((size) == 4 ? 149 : 1074)

FUNCTION sf_term sf_real_term(u64 bits, int size)
{
    const u64 hidden = (u64)1 << SF_FRACTION_BITS_OF(size), fraction = bits & (hidden - 1);
    const int exponent = (int)(bits >> SF_FRACTION_BITS_OF(size)) & SF_TOP_EXPONENT_OF(size);
    const bool negative = bits >> (8 * size - 1) != 0;
    sf_term term = {exponent > 0 ? fraction | hidden : fraction, i32_max(exponent - 1, 0), 0,
                    negative};
    if (exponent == SF_TOP_EXPONENT_OF(size)) {
        term.magnitude = 0;
        term.special = fraction ? SF_NOT_A_NUMBER : negative ? SF_MINUS_INFINITY : SF_PLUS_INFINITY;
    }
    return term;
}

/* `bits` are in two's complement. */
FUNCTION sf_term sf_integer_term(u64 bits, bool negative, int place)
{
    const sf_term term = {negative ? 0 - bits : bits, place, 0, negative};
    return term;
}

/* For an operator's file, which sums the real and imaginary parts of a `result` apart. */
#define SF_RESULT_PARTS (int)(sizeof(result) / sizeof(real))
#define SF_IN_PARTS                                                                                \
    union {                                                                                        \
        result whole;                                                                              \
        real parts[SF_RESULT_PARTS];                                                               \
    }
