/* What the library writes into the caller's expressions, so that numbers keep their values where C
 * would take a negative one as unsigned. Each macro evaluates its arguments once. */

/* A constant of the type of `x`, which is not evaluated. */
#define SF_LIKE(x, constant) (0 ? (x) : (constant))
#define SF_IS_UNSIGNED(x) (SF_LIKE(x, 0) - 1 > 0)

/* -1, 0 or 1 as a is below, equal to or above b. */
FUNCTION int sf_order(u64 a, bool a_is_unsigned, u64 b, bool b_is_unsigned)
{
    const bool a_is_negative = !a_is_unsigned && (i64)a < 0;
    const bool b_is_negative = !b_is_unsigned && (i64)b < 0;
    return a_is_negative != b_is_negative ? b_is_negative - a_is_negative : (a > b) - (a < b);
}

/* `a op b` for the numbers themselves. */
#define SF_COMPARE(a, op, b)                                                                       \
    (SF_IS_UNSIGNED(0 ? (a) : (b))                                                                 \
         ? sf_order((u64)(a), SF_IS_UNSIGNED(a), (u64)(b), SF_IS_UNSIGNED(b)) op 0                 \
         : (a)op(b))

/* Applies `cast` to `x`, by way of the signed type of its width if it is unsigned. */
#define SF_SIGNED(cast, x)                                                                         \
    (!SF_IS_UNSIGNED(x) ? cast(x) : sizeof(x) == 4 ? cast((i32)(x)) : cast((i64)(x)))

/* Whether u64 arithmetic gave `x` for a negative number. `estimate` is the same arithmetic in f32,
 * which need only tell a number below 0 from one of 2^63 or more. */
FUNCTION bool sf_has_wrapped(u64 x, f32 estimate) { return (i64)x < 0 && estimate < 0x1p62f; }

#define SF_UNWRAP(type)                                                                            \
    FUNCTION type sf_unwrap_##type(u64 x, f32 estimate)                                            \
    {                                                                                              \
        return sf_has_wrapped(x, estimate) ? (type)(i64)x : (type)x;                               \
    }
SF_UNWRAP(f32)

#if SF_FP64
SF_UNWRAP(f64)

/* Rounds to f32, unless `x` lies outside that type's range. */
FUNCTION f64 sf_rounded(f64 x)
{
    const f32 narrow = (f32)x;
    return narrow == 0 || fabs(narrow) == INFINITY ? x : narrow;
}
#endif
