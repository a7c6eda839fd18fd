/* exact_limbs.cl for nearly all data, at nearly the speed of a plain sum. The state is a sum in
 * SF_SCALES f64, as exact/estimates.cl explains. finish() gives the exact sum's result or else a
 * NaN that is_doubt() knows, and that output must then be worked out again. A sum in three is for
 * partial results, and is never finished.
 *
 * If SF_SHORT, the elements are f32, and so few that the greatest is a close enough bound for the
 * additions. `peak` is then one more than its rank, which is far cheaper to keep in vectors. */

//! needs exact/estimates.cl exact/terms.cl

typedef SF_RESULT_TYPE result;
typedef struct {
    f64 sums[SF_SCALES]; /* The greatest first. */
    u32 peak;
    u32 finest; /* The least rank of any element. */
} THIS(part);
typedef struct {
    THIS(part) parts[SF_RESULT_PARTS];
} state;

/* Ranks rise with the magnitude, except that 0 has the highest. They start with the exponent. */
FUNCTION u32 THIS(rank)(real x)
{
    const u64 bits = REAL(to_bits)(x);
    return sizeof(real) == 4 ? 2 * (u32)bits - 1 : (u32)((2 * bits - 1) >> 32);
}

/* The rank of the reals whose last bit stands for 2^power, and the reverse. */

FUNCTION u32 THIS(rank_of_power)(int power)
{
    return (u32)(power + SF_PLACE_OF_ONE(sizeof(real)) + 1) << (sizeof(real) == 4 ? 24 : 21);
}

FUNCTION int THIS(power_of_rank)(u32 rank)
{
    const int exponent = (int)(rank >> (sizeof(real) == 4 ? 24 : 21));
    return i32_max(exponent, 1) - 1 - SF_PLACE_OF_ONE(sizeof(real));
}

/* Adding -0 changes nothing, so the compiler leaves those additions out. */
FUNCTION THIS(part) THIS(single)(f64 x, u32 rank)
{
    THIS(part) one;
    UNROLL
    for (int i = 0; i < SF_SCALES; i++)
        one.sums[i] = i == 0 ? x : -0.0;
    one.peak = SF_SHORT ? rank + 1 : 0;
    one.finest = rank;
    return one;
}

FUNCTION THIS(part) THIS(add)(THIS(part) left, THIS(part) right)
{
    f64 errors = -0.0;
#if SF_SCALES > 1
    const sf_pair first = sf_two_sum(left.sums[0], right.sums[0]);
    left.sums[0] = first.high;
    errors = first.low;
#endif
#if SF_SCALES > 2
    const sf_pair second = sf_two_sum(left.sums[1], right.sums[1]);
    const sf_pair carried = sf_two_sum(second.high, errors);
    left.sums[1] = carried.high;
    errors = second.low + carried.low;
#endif
    const f64 last = left.sums[SF_SCALES - 1] + right.sums[SF_SCALES - 1] + errors;
    left.sums[SF_SCALES - 1] = last;
    left.peak = u32_max(u32_max(left.peak, right.peak), SF_SHORT ? 0 : sf_peak_of(last));
    left.finest = u32_min(left.finest, right.finest);
    return left;
}

/* With an accumulating output's, there are count + 1 terms. An f64 has 29 more bits than they. The
 * bound is finite even if they are not. */
FUNCTION f64 THIS(short_error)(THIS(part) total, ordinal count)
{
    const int spread = (int)(total.peak >> 24) - (int)(total.finest >> 24);
    const bool exact = spread + 32 - sf_leading_zeros((u32)count) <= 29;
    const f32 greatest = f32_from_bits(exact ? 0 : u32_min(total.peak >> 1, 0x7f7fffff));
    return (f64)greatest * ((f64)((count + 2) * (count + 2)) * 0x1p-53);
}

/* add() makes SF_SCALES additions that can round. Each after the first can double what their
 * results may reach. */
FUNCTION f64 THIS(error)(THIS(part) total, ordinal count)
{
    if (SF_SHORT)
        return THIS(short_error)(total, count);
    return SF_SCALES * sf_error_bound(total.peak + ((SF_SCALES - 1) << 20),
                                      THIS(power_of_rank)(total.finest), (f64)count);
}

FUNCTION state identity(void)
{
    state nothing;
    UNROLL
    for (int i = 0; i < SF_RESULT_PARTS; i++)
        nothing.parts[i] = THIS(single)(-0.0, ~0u);
    return nothing;
}

/* The state of what an accumulating output holds. */
FUNCTION state THIS(resume)(result old)
{
    const SF_IN_PARTS number = {old};
    state one;
    UNROLL
    for (int i = 0; i < SF_RESULT_PARTS; i++)
        one.parts[i] = THIS(single)(number.parts[i], THIS(rank)(number.parts[i]));
    return one;
}

FUNCTION state lift(value x, ordinal position)
{
#if SF_FLOATING
    state one = THIS(resume)(x);
    if (SF_HALVES)
        one.parts[0].finest = THIS(rank_of_power)(-24);
#else
    const u32 rank = THIS(rank_of_power)(0);
    state one = identity();
    one.parts[0] = THIS(add)(THIS(single)((f64)(x - (u32)x), rank), THIS(single)((u32)x, rank));
#endif
    return one;
}

FUNCTION state combine(state left, state right)
{
    UNROLL
    for (int i = 0; i < SF_RESULT_PARTS; i++)
        left.parts[i] = THIS(add)(left.parts[i], right.parts[i]);
    return left;
}

/* One end of an interval. That of a single f64 has allowed for the rounding of this addition. */
FUNCTION real THIS(round)(f64 high, f64 low)
{
    const bool rounds_again = sizeof(real) == 4 || SF_NARROWS;
    const f64 end =
        rounds_again && (SF_SCALES > 1 || SF_VARIANT) ? sf_odd_sum(high, low) : high + low;
    return sizeof(real) == 4 && SF_NARROWS ? sf_round_to_odd(end) : (real)end;
}

FUNCTION real THIS(finish_part)(THIS(part) total, ordinal count)
{
    /* Adding +0 makes a zero positive. */
    const f64 high = total.sums[0] + 0, low = SF_SCALES > 1 ? total.sums[SF_SCALES - 1] : -0.0;
    sf_interval sum = {high, low, THIS(error)(total, count)};
    if (SF_VARIANT)
        sum = sf_divide_interval(sum, (f64)count);
    const real lower = THIS(round)(sum.high, sum.low - sum.error);
    const real upper = THIS(round)(sum.high, sum.low + sum.error);
    const bool certain = lower == upper && REAL(to_bits)(lower) == REAL(to_bits)(upper);
    const real doubt = REAL(from_bits)(~(u64)0);

    if (SF_VARIANT && count == 0)
        return REAL(nan)();
    /* Both ends of a finite error are infinite, or NaN, if the sum is. */
    if (SF_SHORT && !SF_VARIANT)
        return certain ? lower : lower == lower ? doubt : REAL(nan)();
    /* Only a sum of f64 can have overflowed on the way. */
    if (!(fabs(high) < INFINITY))
        return sizeof(real) == 8 ? doubt : high == high ? (real)high : REAL(nan)();
    return certain ? lower : doubt;
}

FUNCTION result finish(state total, ordinal count)
{
    SF_IN_PARTS number;
    UNROLL
    for (int i = 0; i < SF_RESULT_PARTS; i++)
        number.parts[i] = THIS(finish_part)(total.parts[i], count);
    return number.whole;
}

FUNCTION bool THIS(is_doubt)(result x)
{
    const SF_IN_PARTS number = {x};
    return ~REAL(to_bits)(number.parts[0]) == 0 ||
           ~REAL(to_bits)(number.parts[SF_RESULT_PARTS - 1]) == 0;
}
