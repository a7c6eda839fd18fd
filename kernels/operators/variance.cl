/* var, and std where SF_VARIANT is 1, by merging moments.
 *
 * A node's mean is its first element, the pivot, plus an offset. The pivots' difference is exact
 * where the elements are close, so no digits are lost to a value that they all share. Both are held
 * at a quarter of their size, at which no difference overflows. An integer pivot stays as it is.
 *
 * The squared deviations are summed at SF_SCALES of the scales of math/ranges.cl. Elements that
 * need only one cannot overflow, so they are held at their full size, which changes no bit. */

#define SF_SHRINKAGE (SF_SCALES > 1 ? 4 : 1)

#if SF_FLOATING
#define SF_OFFSET(name) VALUE(name)
typedef value THIS(offset);

FUNCTION value THIS(pivot)(value x) { return VALUE(scale)(x, 1.0f / SF_SHRINKAGE); }

FUNCTION value THIS(distance)(value from, value to) { return VALUE(sub)(to, from); }
#else
#define SF_OFFSET(name) REAL(name)
typedef real THIS(offset);

FUNCTION value THIS(pivot)(value x) { return x; }

FUNCTION real THIS(distance)(value from, value to)
{
    const u64 apart = (u64)VALUE(max)(from, to) - (u64)VALUE(min)(from, to);
    return (sizeof(value) == 4 ? (real)(u32)apart : (real)apart) *
           ((to < from ? -1.0f : 1.0f) / SF_SHRINKAGE);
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

/* From the left node's mean to the right one's. */
FUNCTION THIS(offset) THIS(gap)(state left, state right)
{
    return SF_OFFSET(sub)(THIS(distance)(left.pivot, right.pivot),
                          SF_OFFSET(sub)(left.offset, right.offset));
}

/* What the gap's square counts for, given the left node's count and the right one's share. */
FUNCTION real THIS(weight)(ordinal count, real share)
{
    return (real)count * (share * (SF_SHRINKAGE * SF_SHRINKAGE));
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
    const THIS(offset) gap = THIS(gap)(left, right);
    const real weight = THIS(weight)(left.count, share);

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

FUNCTION state THIS(hold)(value x) { return lift(x, 0); }

/* The sum of a run's squared deviations, from its leaves' and from each join's gap and weight. */
FUNCTION real THIS(deviations)(real *sums, const THIS(offset) *gaps, const real *weights,
                               real scale, int length)
{
    SF_FOR_EACH_JOIN (left, right, length)
        sums[left] = SF_OFFSET(add_square)(sums[left] + sums[right],
                                           SF_OFFSET(scale)(gaps[right], scale), weights[right]);
    return sums[0];
}

/* This has no branch for a hole, which is joined with a gap of 0. Most data needs only the plain
 * sum: once that is above the floor, the magnified one is never used, and while it is small, the
 * reduced one has only what its leaves began with. */
FUNCTION state THIS(fold_run)(state *held, int length)
{
    THIS(offset) gaps[8];
    real weights[8], sums[8];
    i32 counts[8];
    UNROLL
    for (int i = 0; i < 8; i++)
        counts[i] = (i32)held[i].count;
    SF_FOR_EACH_JOIN (left, right, length) {
        const i32 before = counts[left], after = counts[right];
        const bool both = (before != 0) & (after != 0), is_pair = right - left == 1;
        const real share = is_pair ? 0.5f : REAL(small_share)(after, before + after);
        gaps[right] = both ? THIS(gap)(held[left], held[right]) : SF_OFFSET(zero)();
        weights[right] = THIS(weight)(is_pair ? 1 : before, share);
        held[left].pivot = before ? held[left].pivot : held[right].pivot;
        held[left].offset = SF_OFFSET(add_scaled)(before ? held[left].offset : held[right].offset,
                                                  gaps[right], share);
        counts[left] += after;
    }

    state root = held[0];
    root.count = counts[0];
    UNROLL
    for (int i = 0; i < 8; i++)
        sums[i] = 0;
    root.plain = THIS(deviations)(sums, gaps, weights, 1, length);
#if SF_SCALES > 1
    const real least = identity().reduced;
    root.reduced = (real)counts[0] * least;
    if (!(root.plain < REAL(squares_negligible)())) {
        UNROLL
        for (int i = 0; i < 8; i++)
            sums[i] = held[i].count ? least : 0;
        root.reduced = THIS(deviations)(sums, gaps, weights, 1 / REAL(squares_scale)(), length);
    }
#endif
#if SF_SCALES > 2
    root.magnified = INFINITY;
    if (root.plain < REAL(squares_floor)()) {
        UNROLL
        for (int i = 0; i < 8; i++)
            sums[i] = 0;
        root.magnified = THIS(deviations)(sums, gaps, weights, REAL(squares_scale)(), length);
    }
#endif
    return root;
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
#undef SF_SHRINKAGE
