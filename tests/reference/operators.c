#include "reference/operators.h"

#include <math.h>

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

static ref_value root_of(samefold_type real, const double *squares)
{
    int which = PLAIN;
    if (isinf(squares[PLAIN]))
        which = REDUCED;
    else if (squares[PLAIN] < (real == SAMEFOLD_F32 ? 0x1p-60 : 0x1p-600))
        which = MAGNIFIED;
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

static void merge_moments(samefold_type real, ref_state left, ref_state right, ref_state *merged)
{
    const double share =
        ref_round(real, count_in(real, right.count) / count_in(real, merged->count));
    const double weight = ref_round(real, count_in(real, left.count) * share);
    const ref_value gap = ref_add(right.value, scaled(left.value, -1));
    merged->value = ref_add(left.value, scaled(gap, share));
    merged->spread =
        ref_fma(real, squared_magnitude(gap), weight, ref_round(real, left.spread + right.spread));
}

static ref_value finish_moments(const ref_operator *how, ref_state root)
{
    const samefold_type real = precision(how);
    const int64_t freedom = root.count - how->ddof;
    if (root.count == 0 || freedom <= 0 || !isfinite(root.value.real) ||
        !isfinite(root.value.imaginary))
        return ref_real(real, NAN);
    const double variance = ref_round(real, root.spread / count_in(real, freedom));
    return ref_real(real, how->op == SAMEFOLD_STD ? sqrt(variance) : variance);
}

/* ---- logsumexp ------------------------------------------------------------------------------- */

static void merge_exponentials(samefold_type real, ref_state left, ref_state right,
                               ref_state *merged)
{
    const bool rising = left.value.real < right.value.real;
    const double decay = ref_decay(real, ref_round(real, left.value.real - right.value.real));
    merged->value = extreme(true, left.value, right.value);
    merged->spread =
        ref_fma(real, (rising ? left : right).spread, decay, (rising ? right : left).spread);
}

static ref_value finish_exponentials(samefold_type real, ref_state root)
{
    if (root.count == 0)
        return ref_real(real, -INFINITY);
    if (!isfinite(root.value.real))
        return root.value;
    return ref_real(real, root.value.real + ref_log(real, root.spread));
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
    else if (how->op == SAMEFOLD_LOGSUMEXP)
        leaf.spread = 1;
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
        merged.value = ref_multiply(left.value, right.value);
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
        merge_moments(precision(how), left, right, &merged);
        break;
    case SAMEFOLD_NORM2:
        for (int i = 0; i < SCALE_COUNT; i++)
            merged.squares[i] = ref_round(precision(how), left.squares[i] + right.squares[i]);
        break;
    case SAMEFOLD_LOGSUMEXP:
        merge_exponentials(precision(how), left, right, &merged);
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

static ref_value finish_mean(const ref_operator *how, ref_state root)
{
    ref_value sum = finish_sum(how, root);
    if (ref_kind_of(sum.type) == REF_INTEGER)
        sum = ref_convert(sum, precision(how));
    const double count = count_in(precision(how), root.count);
    return ref_complex(sum.type, sum.real / count, sum.imaginary / count);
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
        return finish_sum(how, root);
    case SAMEFOLD_MEAN:
        return finish_mean(how, root);
    case SAMEFOLD_PROD:
    case SAMEFOLD_ALL:
        return root.count == 0 ? ref_integer(accumulator(how), 1) : root.value;
    case SAMEFOLD_MIN:
    case SAMEFOLD_MAX:
        return finish_extreme(how, root);
    case SAMEFOLD_ARGMIN:
    case SAMEFOLD_ARGMAX:
        return ref_integer(SAMEFOLD_I64, root.count == 0 ? -1 : root.position);
    case SAMEFOLD_VAR:
    case SAMEFOLD_STD:
        return finish_moments(how, root);
    case SAMEFOLD_NORM2:
        return root_of(precision(how), root.squares);
    case SAMEFOLD_LOGSUMEXP:
        return finish_exponentials(precision(how), root);
    default:
        return root.count == 0 ? ref_integer(how->output, 0) : root.value;
    }
}
