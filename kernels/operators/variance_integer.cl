/* variance.cl for integers of up to 16 bits, from the exact sums of the elements and their squares.
 */

typedef struct {
    i64 sum;
    u64 squares;
    ordinal carries; /* Out of `squares`. Fewer than 2^32 elements make none. */
    ordinal count;
} state;
typedef real result;

FUNCTION state identity(void)
{
    const state nothing = {0, 0, 0, 0};
    return nothing;
}

FUNCTION state lift(value x, ordinal position)
{
    const state one = {x, (u32)x * (u32)x, 0, 1};
    return one;
}

FUNCTION state combine(state left, state right)
{
    const u64 squares = left.squares + right.squares;
    const ordinal carries = left.carries + right.carries + (squares < left.squares);
    const state both = {left.sum + right.sum, squares, sizeof(ordinal) > 4 ? carries : 0,
                        left.count + right.count};
    return both;
}

FUNCTION state THIS(hold)(value x) { return lift(x, 0); }

FUNCTION state THIS(fold_run)(state *held, int length)
{
    i32 sum = 0, count = 0;
    u64 squares = 0;
    UNROLL
    for (int i = 0; i < 8; i++) {
        sum += (i32)held[i].sum;
        squares += held[i].squares;
        count += (i32)held[i].count;
    }
    const state root = {sum, SF_INTEGER_BITS <= 8 ? (u32)squares : squares, 0, count};
    return root;
}

/* count * squares - sum^2, which can take 128 bits. */
FUNCTION real THIS(spread)(state total)
{
    const u64 n = (u64)total.count;
#if SF_SHORT
    /* It has 46 at most, and a CPU's vectors convert only halves of that. */
    const u64 all = n * total.squares - (u64)((i64)(i32)total.sum * (i32)total.sum);
    if (SF_INTEGER_BITS <= 8)
        return (real)(i32)all;
    return fma((real)(i32)(all >> 23), (real)0x1p23f, (real)(i32)(all & 0x7fffff));
#else
    const u64 sum = total.sum < 0 ? -(u64)total.sum : (u64)total.sum;
    const u64 low = n * total.squares - sum * sum;
    const u64 high = sf_multiply_high64(n, total.squares) + n * (u64)total.carries -
                     sf_multiply_high64(sum, sum) - (n * total.squares < sum * sum);
    return fma((real)high, (real)0x1p64f, (real)low);
#endif
}

FUNCTION result finish(state total, ordinal count)
{
    const i64 freedom = (i64)total.count - SF_DDOF;
    if (total.count == 0 || freedom <= 0)
        return REAL(nan)();
    const real variance = THIS(spread)(total) / ((real)total.count * (real)freedom);
    return SF_VARIANT ? sqrt(variance) : variance;
}
