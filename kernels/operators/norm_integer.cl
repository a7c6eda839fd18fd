/* norm1, norminf and norm2, where SF_VARIANT is 0, 1 and 2, for integers of up to 16 bits whose
 * sums the real type would hold exactly. Only the root is converted. */

#if SF_VARIANT == 1
typedef u32 state;
#else
typedef u64 state;
#endif
typedef real result;

FUNCTION state identity(void) { return 0; }

FUNCTION state lift(value x, ordinal position)
{
    return SF_VARIANT == 2 ? (u32)x * (u32)x : (u32)(x < 0 ? -x : x);
}

FUNCTION state combine(state left, state right)
{
    return SF_VARIANT == 1 ? u32_max((u32)left, (u32)right) : left + right;
}

#if SF_HAS_RUN
FUNCTION state THIS(hold)(value x) { return lift(x, 0); }

/* The last line shows the compiler where 32 bits are enough. */
FUNCTION state THIS(fold_run)(state *held, int length)
{
    state sum = 0;
    UNROLL
    for (int i = 0; i < 8; i++)
        sum += held[i];
    return SF_VARIANT == 0 || SF_INTEGER_BITS <= 8 ? (u32)sum : sum;
}
#endif

FUNCTION result finish(state total, ordinal count)
{
    return SF_VARIANT == 2 ? sqrt((real)total) : (real)total;
}
