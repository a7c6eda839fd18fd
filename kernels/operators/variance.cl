/* var, and std where SF_VARIANT is 1, by merging moments.
 *
 * A node's mean is its first element, the pivot, plus an offset. The pivots' difference is exact
 * where the elements are close, so no digits are lost to a value that they all share. Both are held
 * at a quarter of their size, at which no difference overflows. An integer pivot stays as it is.
 *
 * The squared deviations are summed at SF_SCALES of the scales of math/ranges.cl. */

#if SF_FLOATING
#define SF_OFFSET(name) VALUE(name)
typedef value THIS(offset);

FUNCTION value THIS(pivot)(value x) { return VALUE(scale)(x, 0.25f); }

FUNCTION value THIS(distance)(value from, value to) { return VALUE(sub)(to, from); }
#else
#define SF_OFFSET(name) REAL(name)
typedef real THIS(offset);

FUNCTION value THIS(pivot)(value x) { return x; }

FUNCTION real THIS(distance)(value from, value to)
{
    const u64 apart = (u64)VALUE(max)(from, to) - (u64)VALUE(min)(from, to);
    return (sizeof(value) == 4 ? (real)(u32)apart : (real)apart) * (to < from ? -0.25f : 0.25f);
}
#endif

typedef struct {
    value pivot;
    THIS(offset) offset;
    real plain;
#if SF_SCALES > 1
    real reduced;
#endif
#if SF_SCALES > 2
    real magnified;
#endif
    ordinal count;
} state;
typedef real result;

FUNCTION state lift(value x, ordinal position)
{
    state one;
    one.pivot = THIS(pivot)(x);
    one.offset = SF_OFFSET(zero)();
    one.plain = 0;
#if SF_SCALES > 1
    /* The least normal number: too small to matter, but it keeps a CPU clear of denormals. */
    one.reduced = REAL(power_of_two)(sizeof(real) == 4 ? -126 : -1022);
#endif
#if SF_SCALES > 2
    one.magnified = 0;
#endif
    one.count = 1;
    return one;
}

FUNCTION state identity(void)
{
    state nothing = lift(VALUE(zero)(), 0);
    nothing.count = 0;
    return nothing;
}

FUNCTION state combine(state left, state right)
{
    const ordinal count = left.count + right.count;
    real share = 0.5f; /* What the division gives for equal counts, which nearly all nodes have. */
    if (left.count != right.count) {
        if (left.count == 0 || right.count == 0)
            return left.count == 0 ? right : left;
        share = (real)right.count / (real)count;
    }
    const THIS(offset) gap = SF_OFFSET(sub)(THIS(distance)(left.pivot, right.pivot),
                                            SF_OFFSET(sub)(left.offset, right.offset));
    const real weight = (real)left.count * share * 16;

    left.offset = SF_OFFSET(add_scaled)(left.offset, gap, share);
    left.plain = SF_OFFSET(add_square)(left.plain + right.plain, gap, weight);
#if SF_SCALES > 1
    left.reduced =
        SF_OFFSET(add_square)(left.reduced + right.reduced, SF_OFFSET(reduced)(gap, 1), weight);
#endif
#if SF_SCALES > 2
    left.magnified = SF_OFFSET(add_square)(left.magnified + right.magnified,
                                           SF_OFFSET(scale)(gap, REAL(squares_scale)()), weight);
#endif
    left.count = count;
    return left;
}

FUNCTION result finish(state total, ordinal count)
{
    const i64 freedom = (i64)total.count - SF_DDOF;
    /* An element that is not finite spoils the pivot or the offset, and nothing else does. */
    const THIS(offset) test = SF_OFFSET(add)(THIS(distance)(total.pivot, total.pivot),
                                             SF_OFFSET(sub)(total.offset, total.offset));
    if (total.count == 0 || freedom <= 0 || SF_OFFSET(is_nan)(test))
        return REAL(nan)();

    real sum = total.plain, scale = 1;
#if SF_SCALES > 1
    if (total.plain == INFINITY) {
        sum = total.reduced;
        scale = REAL(squares_scale)();
    }
#endif
#if SF_SCALES > 2
    if (total.plain < REAL(squares_floor)()) {
        sum = total.magnified;
        scale = 1 / REAL(squares_scale)();
    }
#endif
    const real variance = sum / (real)freedom;
    return SF_VARIANT ? sqrt(variance) * scale : variance * scale * scale;
}

#undef SF_OFFSET
