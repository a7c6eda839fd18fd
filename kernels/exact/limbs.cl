/* A sum of terms, held with no rounding: one integer in two's complement, as 32-bit limbs from the
 * lowest up, and then a word that collects the terms' `special` bits. It has room for 2^63 of the
 * greatest number of its real type, which has `size` bytes. Each sum has only one form, so
 * partial results that hold it are equal to the byte. None of this uses floating point. */

//! needs exact/terms.cl

/* The `count` of limbs that any sum fits in. The planner's twin is sf_limb_words(). */
#define SF_LIMBS(size) ((size) == 4 ? 11 : 68)

FUNCTION void sf_clear_limbs(u32 *sum, int count)
{
    for (int i = 0; i <= count; i++)
        sum[i] = 0;
}

/* A term touches three limbs, which must all exist. It seldom carries further, unless it changes
 * the sum's sign. */
FUNCTION void sf_add_term(u32 *sum, int count, sf_term term)
{
    const int first = term.place / 32, shift = term.place % 32;
    const u64 above = term.magnitude >> 1 >> (31 - shift);
    const u32 digits[3] = {(u32)term.magnitude << shift, (u32)above, (u32)(above >> 32)};
    const i64 sign = -(i64)term.negative;
    i64 carry = 0;
    UNROLL
    for (int i = 0; i < 3; i++, carry >>= 32) {
        carry += sum[first + i] + (((i64)digits[i] ^ sign) - sign);
        sum[first + i] = (u32)carry;
    }
    NO_UNROLL
    for (int i = first + 3; carry != 0 && i < count; i++, carry >>= 32) {
        carry += sum[i];
        sum[i] = (u32)carry;
    }
    if (term.special)
        sum[count] |= term.special;
}

FUNCTION void sf_add_limbs(u32 *sum, int count, const u32 *other)
{
    u64 carry = 0;
    NO_UNROLL
    for (int i = 0; i < count; i++, carry >>= 32) {
        carry += (u64)sum[i] + other[i];
        sum[i] = (u32)carry;
    }
    sum[count] |= other[count];
}

/* ---- Rounding ---- */

/* A positive number: `digits` times 2^place, and something less than one more if `inexact`. */
typedef struct {
    u64 digits;
    int place;
    bool inexact;
} sf_leading;

FUNCTION int sf_bit_length(u64 x)
{
    return x >> 32 ? 64 - sf_leading_zeros((u32)(x >> 32)) : 32 - sf_leading_zeros((u32)x);
}

/* The sum's magnitude. Below its lowest limb that is not 0, a negative sum equals its magnitude. */
typedef struct {
    const u32 *sum;
    int lowest, highest; /* The limbs that are not 0. */
    bool negative;
} sf_magnitude;

FUNCTION u32 sf_limb_of(sf_magnitude x, int i)
{
    if (i < x.lowest || i > x.highest)
        return 0;
    return x.negative ? ~x.sum[i] + (i == x.lowest) : x.sum[i];
}

/* The 62 bits from `place` up, which may be negative. */
FUNCTION u64 sf_bits_at(sf_magnitude x, int place)
{
    const int limb = place >> 5, shift = place & 31;
    const u64 above = (u64)sf_limb_of(x, limb + 2) << 32 | sf_limb_of(x, limb + 1);
    return (above << (32 - shift) | sf_limb_of(x, limb) >> shift) & (~(u64)0 >> 2);
}

/* The first 61 or 62 bits of x / divisor. Neither may be 0. */
FUNCTION sf_leading sf_leading_bits(sf_magnitude x, i64 divisor)
{
    const u32 last = sf_limb_of(x, x.lowest);
    const int lowest_place = 32 * x.lowest + sf_bit_length(last & (0 - last)) - 1;
    const int place = 32 * x.highest + sf_bit_length(sf_limb_of(x, x.highest)) - 62;
    sf_leading first = {sf_bits_at(x, place), place, lowest_place < place};
    if (divisor == 1)
        return first;

    /* Long division. The quotient's bits replace the dividend's next 62 as those are brought down.
     */
    const int scale = 63 - sf_bit_length((u64)divisor);
    const u64 scaled = (u64)divisor << scale;
    u64 remainder = first.digits, digits = sf_bits_at(x, place - 62) << 2;
    NO_UNROLL
    for (int i = 0; i < 62; i++) {
        remainder = remainder << 1 | digits >> 63;
        digits = digits << 1 | (remainder >= scaled);
        remainder -= remainder >= scaled ? scaled : 0;
    }
    const sf_leading quotient = {digits, place - 62 + scale,
                                 remainder != 0 || lowest_place < place - 62};
    return quotient;
}

/* The bits of a real, without its sign. Rounding `to_odd` sets the last bit of any inexact result,
 * so that rounding that to a narrower type gives what rounding once would have. */
FUNCTION u64 sf_round_leading(sf_leading x, int size, bool to_odd)
{
    const int fraction_bits = SF_FRACTION_BITS_OF(size);
    const int last_place = i32_max(x.place + sf_bit_length(x.digits) - 1 - fraction_bits, 0);
    const int dropped = i32_min(last_place - x.place, 63);
    const u64 kept = x.digits >> dropped, rest = x.digits << (64 - dropped) | x.inexact;
    const u64 rounded = to_odd ? kept | (rest != 0) : kept + ((rest | (kept & 1)) > (u64)1 << 63);
    /* The leading bit, and any carry out of it, add to the exponent. */
    return u64_min(((u64)last_place << fraction_bits) + rounded, (u64)SF_TOP_EXPONENT_OF(size)
                                                                     << fraction_bits);
}

/* The bits of a 128-bit integer in two's complement, whose lowest bit is at the place `origin`. */
FUNCTION u64 sf_round_double_word(u64 high, u64 low, int origin, int size, bool to_odd)
{
    const u64 negative = high >> 63;
    if (negative) {
        high = ~high + (low == 0);
        low = 0 - low;
    }
    const u64 first = high != 0 ? high : low, second = high != 0 ? low : 0;
    if (first == 0)
        return 0;
    const int zeros = 64 - sf_bit_length(first);
    const u64 top = first << zeros | second >> 1 >> (63 - zeros);
    const sf_leading leading = {top >> 2, origin + (high != 0 ? 64 : 0) - zeros + 2,
                                ((top & 3) | second << zeros) != 0};
    return negative << (8 * size - 1) | sf_round_leading(leading, size, to_odd);
}

/* The bits of sum / divisor, rounded once. A divisor of 0 gives NaN. The sum's lowest bit is at the
 * place `origin`. */
OUTLINED_FUNCTION u64 sf_round_limbs(const u32 *sum, int count, int origin, int size, i64 divisor,
                                     bool to_odd)
{
    const u64 sign = (u64)1 << (8 * size - 1);
    const u64 infinity = (u64)SF_TOP_EXPONENT_OF(size) << SF_FRACTION_BITS_OF(size);
    const u32 special = sum[count];
    if (special == SF_NOT_A_NUMBER || divisor == 0)
        return infinity | infinity >> 1;
    if (special)
        return special == SF_MINUS_INFINITY ? sign | infinity : infinity;

    sf_magnitude x = {sum, 0, count - 1, sum[count - 1] >> 31 != 0};
    while (x.lowest <= x.highest && sum[x.lowest] == 0)
        x.lowest++;
    if (x.lowest > x.highest)
        return 0;
    while (sf_limb_of(x, x.highest) == 0)
        x.highest--;
    sf_leading leading = sf_leading_bits(x, divisor);
    leading.place += origin;
    return (x.negative ? sign : 0) | sf_round_leading(leading, size, to_odd);
}
