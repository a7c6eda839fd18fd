#include "reference/operators.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "reference/arithmetic.h"

/* ---- Accumulators ---------------------------------------------------------------------------- */

/* The real type in which floating-point arithmetic is done. */
static samefold_type precision(const ref_operator *how)
{
    const bool wide =
        ref_part_type(how->input) == SAMEFOLD_F64 || ref_part_type(how->output) == SAMEFOLD_F64;
    return wide ? SAMEFOLD_F64 : SAMEFOLD_F32;
}

/* The type to which each element is converted first. */
static samefold_type accumulator(const ref_operator *how)
{
    const bool floating_input = ref_kind_of(how->input) >= REF_REAL;
    switch (how->op) {
    case SAMEFOLD_MIN:
    case SAMEFOLD_MAX:
    case SAMEFOLD_ARGMIN:
    case SAMEFOLD_ARGMAX:
        return how->input;
    case SAMEFOLD_ANY:
    case SAMEFOLD_ALL:
    case SAMEFOLD_COUNT:
        return SAMEFOLD_BOOL;
    default:
        break;
    }
    if (how->op == SAMEFOLD_MEAN && !floating_input && ref_size(how->input) <= 4)
        return ref_is_signed(how->input) ? SAMEFOLD_I64 : SAMEFOLD_U64;
    if (ref_kind_of(how->output) < REF_REAL)
        return how->output;
    if ((how->op == SAMEFOLD_VAR || how->op == SAMEFOLD_STD) && !floating_input)
        return how->input;
    if (ref_kind_of(how->input) == REF_COMPLEX || ref_kind_of(how->output) == REF_COMPLEX)
        return precision(how) == SAMEFOLD_F64 ? SAMEFOLD_C128 : SAMEFOLD_C64;
    return precision(how);
}

/* ---- Extremes -------------------------------------------------------------------------------- */

/* Whether `right` replaces `left`: the first NaN wins, and otherwise the first extreme. */
static bool beats(bool greatest, ref_value right, ref_value left)
{
    if (ref_is_nan(left) || ref_is_nan(right))
        return !ref_is_nan(left);
    return greatest ? ref_less(left, right) : ref_less(right, left);
}

static ref_value extreme(bool greatest, ref_value left, ref_value right)
{
    if (!ref_is_nonzero(left) && !ref_is_nonzero(right))
        return (bool)signbit(left.real) == greatest ? right : left;
    return beats(greatest, right, left) ? right : left;
}

static ref_value limit_of(samefold_type type, bool highest)
{
    if (ref_kind_of(type) == REF_REAL)
        return ref_real(type, highest ? INFINITY : -INFINITY);
    const uint64_t lowest = ref_is_signed(type) ? UINT64_C(1) << (8 * ref_size(type) - 1) : 0;
    return ref_integer(type, (int64_t)(highest ? ~lowest : lowest));
}

/* ---- Sums of squares ------------------------------------------------------------------------- */

enum { PLAIN, MAGNIFIED, REDUCED, SCALE_COUNT };

static double scale_of(samefold_type real, int which)
{
    const double scale = real == SAMEFOLD_F32 ? 0x1p90 : 0x1p600;
    return (const double[]){1, scale, 1 / scale}[which];
}

/* For a real `x`, adding the imaginary part's zero changes nothing. */
static double squared_magnitude(ref_value x)
{
    const samefold_type type = x.type;
    return ref_round(type,
                     ref_round(type, x.real * x.real) + ref_round(type, x.imaginary * x.imaginary));
}

static ref_value scaled(ref_value x, double factor)
{
    return ref_complex(x.type, x.real * factor, x.imaginary * factor);
}

static void square(ref_value x, double *squares)
{
    for (int i = 0; i < SCALE_COUNT; i++)
        squares[i] = squared_magnitude(scaled(x, scale_of(ref_part_type(x.type), i)));
}

static int scale_in_range(samefold_type real, const double *squares)
{
    if (isinf(squares[PLAIN]))
        return REDUCED;
    return squares[PLAIN] < (real == SAMEFOLD_F32 ? 0x1p-60 : 0x1p-600) ? MAGNIFIED : PLAIN;
}

static ref_value root_of(samefold_type real, const double *squares)
{
    const int which = scale_in_range(real, squares);
    return ref_real(real, ref_round(real, sqrt(squares[which])) / scale_of(real, which));
}

static ref_value magnitude(ref_value x)
{
    if (ref_kind_of(x.type) == REF_REAL)
        return ref_real(x.type, fabs(x.real));
    double squares[SCALE_COUNT];
    square(x, squares);
    return root_of(ref_part_type(x.type), squares);
}

/* ---- Moments --------------------------------------------------------------------------------- */

static double count_in(samefold_type real, int64_t count)
{
    return ref_integer(real, count).real;
}

static void lift_moments(samefold_type real, ref_state *leaf)
{
    const bool floating = ref_kind_of(leaf->value.type) >= REF_REAL;
    leaf->second = ref_integer(floating ? leaf->value.type : real, 0);
    if (floating)
        leaf->value = scaled(leaf->value, 0.25);
    leaf->squares[REDUCED] = real == SAMEFOLD_F32 ? FLT_MIN : DBL_MIN;
}

static ref_value difference(ref_value a, ref_value b)
{
    return ref_add(a, scaled(b, -1));
}

/* At a quarter of its size, as the offsets are. */
static ref_value between_pivots(samefold_type real, ref_value from, ref_value to)
{
    if (ref_kind_of(from.type) >= REF_REAL)
        return difference(to, from);
    const bool falls = ref_less(to, from);
    const uint64_t apart = falls ? from.integer - to.integer : to.integer - from.integer;
    return scaled(ref_convert(ref_integer(SAMEFOLD_U64, (int64_t)apart), real),
                  falls ? -0.25 : 0.25);
}

static void merge_moments(samefold_type real, ref_state left, ref_state right, ref_state *merged)
{
    const double share =
        ref_round(real, count_in(real, right.count) / count_in(real, merged->count));
    const double weight = 16 * ref_round(real, count_in(real, left.count) * share);
    const ref_value gap = difference(between_pivots(real, left.value, right.value),
                                     difference(left.second, right.second));
    merged->value = left.value;
    merged->second = ref_complex(gap.type, ref_fma(real, gap.real, share, left.second.real),
                                 ref_fma(real, gap.imaginary, share, left.second.imaginary));
    for (int i = 0; i < SCALE_COUNT; i++) {
        const ref_value g = scaled(gap, scale_of(real, i));
        double sum = ref_round(real, left.squares[i] + right.squares[i]);
        sum = ref_fma(real, ref_round(real, g.real * weight), g.real, sum);
        merged->squares[i] = ref_fma(real, ref_round(real, g.imaginary * weight), g.imaginary, sum);
    }
}

static bool is_finite(ref_value x)
{
    return isfinite(x.real) && isfinite(x.imaginary);
}

static ref_value finish_moments(const ref_operator *how, ref_state root)
{
    const samefold_type real = precision(how);
    const int64_t freedom = root.count - how->ddof;
    if (root.count == 0 || freedom <= 0 || !is_finite(root.value) || !is_finite(root.second))
        return ref_real(real, NAN);
    int which = scale_in_range(real, root.squares);
    if (how->op == SAMEFOLD_VAR && which == MAGNIFIED)
        which = PLAIN;
    const double scale = scale_of(real, which);
    const double variance = ref_round(real, root.squares[which] / count_in(real, freedom));
    return ref_real(real, how->op == SAMEFOLD_STD ? ref_round(real, sqrt(variance)) / scale
                                                  : variance / scale / scale);
}

/* Their variance comes from exact sums. */
static bool has_small_integers(const ref_operator *how)
{
    return ref_kind_of(how->input) < REF_REAL && ref_size(how->input) <= 2;
}

static void lift_sums(ref_state *leaf)
{
    leaf->sums[0] = (int64_t)leaf->value.integer;
    leaf->sums[1] = leaf->sums[0] * leaf->sums[0];
}

static ref_value finish_sums(const ref_operator *how, ref_state root)
{
    const samefold_type real = precision(how);
    const int64_t freedom = root.count - how->ddof;
    if (root.count == 0 || freedom <= 0)
        return ref_real(real, NAN);
    const ref_wide spread = root.count * root.sums[1] - root.sums[0] * root.sums[0];
    const double high = ref_convert(ref_integer(SAMEFOLD_U64, (int64_t)(spread >> 64)), real).real;
    const double low = ref_convert(ref_integer(SAMEFOLD_U64, (int64_t)spread), real).real;
    const double variance =
        ref_round(real, ref_fma(real, high, 0x1p64, low) /
                            ref_round(real, count_in(real, root.count) * count_in(real, freedom)));
    return ref_real(real, how->op == SAMEFOLD_STD ? sqrt(variance) : variance);
}

/* ---- Products -------------------------------------------------------------------------------- */

/* A number of the accumulator's precision, with no bound on its exponent. */
typedef struct unbounded {
    double significand;
    int64_t exponent;
} unbounded;

static unbounded normalised(double significand, int64_t exponent)
{
    int shift = 0;
    significand = frexp(significand, &shift);
    return (unbounded){significand, isfinite(significand) ? exponent + shift : 0};
}

static double bounded(unbounded x)
{
    return ldexp(x.significand, (int)fmax(fmin((double)x.exponent, 9999), -9999));
}

static unbounded times(samefold_type real, unbounded a, unbounded b)
{
    return normalised(ref_round(real, a.significand * b.significand), a.exponent + b.exponent);
}

static unbounded plus(samefold_type real, unbounded a, unbounded b)
{
    const bool by_b = a.significand == 0 || (b.significand != 0 && b.exponent > a.exponent);
    const int64_t exponent = by_b ? b.exponent : a.exponent;
    a.exponent -= exponent;
    b.exponent -= exponent;
    return normalised(ref_round(real, bounded(a) + bounded(b)), exponent);
}

static unbounded part_of(ref_state product, int part)
{
    return normalised(part ? product.value.imaginary : product.value.real, product.exponents[part]);
}

static void merge_products(samefold_type real, ref_state left, ref_state right, ref_state *merged)
{
    const unbounded a = part_of(left, 0), b = part_of(left, 1);
    const unbounded c = part_of(right, 0), d = part_of(right, 1);
    unbounded re = times(real, a, c), im = {0};
    if (ref_kind_of(left.value.type) == REF_COMPLEX) {
        re = plus(real, re, times(real, (unbounded){-b.significand, b.exponent}, d));
        im = plus(real, times(real, a, d), times(real, b, c));
    }
    merged->value = ref_complex(left.value.type, re.significand, im.significand);
    merged->exponents[0] = re.exponent;
    merged->exponents[1] = im.exponent;
}

static ref_value finish_product(const ref_operator *how, ref_state root)
{
    if (root.count == 0)
        return ref_integer(accumulator(how), 1);
    if (ref_kind_of(root.value.type) < REF_REAL)
        return root.value;
    return ref_complex(root.value.type, bounded(part_of(root, 0)), bounded(part_of(root, 1)));
}

/* ---- logsumexp ------------------------------------------------------------------------------- */

static void merge_exponentials(const ref_operator *how, ref_state left, ref_state right,
                               ref_state *merged)
{
    const samefold_type real = precision(how);
    const bool rising = left.value.real < right.value.real;
    const double decay = ref_decay(real, ref_round(real, left.value.real - right.value.real),
                                   how->output != real && real == SAMEFOLD_F32);
    merged->value = extreme(true, left.value, right.value);
    merged->others = ref_fma(real, ref_round(real, (rising ? left : right).others + 1), decay,
                             (rising ? right : left).others);
}

static ref_value finish_exponentials(samefold_type real, ref_state root)
{
    if (root.count == 0)
        return ref_real(real, -INFINITY);
    return ref_real(real, root.value.real + ref_log_of_one_plus(real, root.others));
}

/* ---- The operators --------------------------------------------------------------------------- */

ref_state ref_lift(const ref_operator *how, const ref_element *element)
{
    if (element->hole || ((how->flags & SAMEFOLD_SKIP_NAN) && ref_is_nan(element->value)))
        return (ref_state){0};
    const ref_value x = ref_convert(element->value, accumulator(how));
    ref_state leaf = {.count = 1, .value = x, .position = element->position};
    if (how->op == SAMEFOLD_COUNT)
        leaf.value = ref_convert(x, SAMEFOLD_I64);
    else if (how->op == SAMEFOLD_NORM1 || how->op == SAMEFOLD_NORMINF)
        leaf.value = magnitude(x);
    else if (how->op == SAMEFOLD_NORM2)
        square(x, leaf.squares);
    else if ((how->op == SAMEFOLD_VAR || how->op == SAMEFOLD_STD) && has_small_integers(how))
        lift_sums(&leaf);
    else if (how->op == SAMEFOLD_VAR || how->op == SAMEFOLD_STD)
        lift_moments(precision(how), &leaf);
    else if (how->op == SAMEFOLD_MEAN && ref_kind_of(x.type) >= REF_REAL)
        leaf.second = scaled(x, 0x1p-64);
    return leaf;
}

ref_state ref_combine(const ref_operator *how, ref_state left, ref_state right)
{
    if (left.count == 0 || right.count == 0)
        return left.count == 0 ? right : left;
    ref_state merged = {.count = left.count + right.count};
    switch (how->op) {
    case SAMEFOLD_PROD:
    case SAMEFOLD_ALL:
        if (ref_kind_of(left.value.type) >= REF_REAL)
            merge_products(precision(how), left, right, &merged);
        else
            merged.value = ref_multiply(left.value, right.value);
        break;
    case SAMEFOLD_MEAN:
        merged.value = ref_add(left.value, right.value);
        if (ref_kind_of(left.value.type) >= REF_REAL)
            merged.second = ref_add(left.second, right.second);
        break;
    case SAMEFOLD_MIN:
    case SAMEFOLD_MAX:
    case SAMEFOLD_NORMINF:
        merged.value = extreme(how->op != SAMEFOLD_MIN, left.value, right.value);
        break;
    case SAMEFOLD_ARGMIN:
    case SAMEFOLD_ARGMAX: {
        const bool right_wins = beats(how->op == SAMEFOLD_ARGMAX, right.value, left.value);
        merged.value = (right_wins ? right : left).value;
        merged.position = (right_wins ? right : left).position;
        break;
    }
    case SAMEFOLD_VAR:
    case SAMEFOLD_STD:
        for (int i = 0; i < 2; i++)
            merged.sums[i] = left.sums[i] + right.sums[i];
        if (!has_small_integers(how))
            merge_moments(precision(how), left, right, &merged);
        break;
    case SAMEFOLD_NORM2:
        for (int i = 0; i < SCALE_COUNT; i++)
            merged.squares[i] = ref_round(precision(how), left.squares[i] + right.squares[i]);
        break;
    case SAMEFOLD_LOGSUMEXP:
        merge_exponentials(how, left, right, &merged);
        break;
    default:
        merged.value = ref_add(left.value, right.value);
    }
    return merged;
}

/* Adding +0 is what makes a zero sum positive. */
static ref_value finish_sum(const ref_operator *how, ref_state root)
{
    const ref_value zero = ref_integer(accumulator(how), 0);
    return root.count == 0 ? zero : ref_add(root.value, zero);
}

static double mean_of_part(samefold_type real, double sum, double reduced, double count)
{
    return isfinite(sum) ? sum / count : ref_round(real, (reduced + 0) / count) * 0x1p64;
}

static ref_value finish_mean(const ref_operator *how, ref_state root)
{
    const samefold_type real = precision(how);
    ref_value sum = finish_sum(how, root);
    if (ref_kind_of(sum.type) == REF_INTEGER)
        sum = ref_convert(sum, real);
    const double count = count_in(real, root.count);
    return ref_complex(sum.type, mean_of_part(real, sum.real, root.second.real, count),
                       mean_of_part(real, sum.imaginary, root.second.imaginary, count));
}

static ref_value finish_extreme(const ref_operator *how, ref_state root)
{
    if (root.count > 0)
        return root.value;
    if ((how->flags & SAMEFOLD_SKIP_NAN) && ref_kind_of(how->input) == REF_REAL)
        return ref_real(how->input, NAN);
    return limit_of(how->input, how->op == SAMEFOLD_MIN);
}

ref_value ref_finish(const ref_operator *how, ref_state root)
{
    switch (how->op) {
    case SAMEFOLD_SUM:
    case SAMEFOLD_EXACT_SUM: /* To an integer or a bool; exact.c has the others. */
        return finish_sum(how, root);
    case SAMEFOLD_MEAN:
        return finish_mean(how, root);
    case SAMEFOLD_PROD:
    case SAMEFOLD_ALL:
        return finish_product(how, root);
    case SAMEFOLD_MIN:
    case SAMEFOLD_MAX:
        return finish_extreme(how, root);
    case SAMEFOLD_ARGMIN:
    case SAMEFOLD_ARGMAX:
        return ref_integer(SAMEFOLD_I64, root.count == 0 ? -1 : root.position);
    case SAMEFOLD_VAR:
    case SAMEFOLD_STD:
        return has_small_integers(how) ? finish_sums(how, root) : finish_moments(how, root);
    case SAMEFOLD_NORM2:
        return root_of(precision(how), root.squares);
    case SAMEFOLD_LOGSUMEXP:
        return finish_exponentials(precision(how), root);
    case SAMEFOLD_NO_OP: /* A map, whose lists have one element. */
    case SAMEFOLD_ANY:
    case SAMEFOLD_COUNT:
    case SAMEFOLD_NORM1:
    case SAMEFOLD_NORMINF:
        return root.count == 0 ? ref_integer(how->output, 0) : root.value;
    default:
        fprintf(stderr, "tests/reference/operators.c has no formula for operator %d\n", how->op);
        abort();
    }
}
