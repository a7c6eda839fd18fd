#include "core/runtime/devices/paper.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "core/base/digest.h"
#include "core/base/numbers.h"

const char *sf_question_topic(sf_question question)
{
    static const char *const topics[SF_QUESTIONS] = {
        [SF_TRY_ARGUMENTS] = "a kernel's arguments",
        [SF_TRY_STRUCTS] = "copies of structs",
        [SF_TRY_WORDS] = "unions and vector loads",
        [SF_TRY_INTEGERS] = "integer arithmetic",
        [SF_TRY_SPECIAL_VALUES] = "NaN, infinities and signed zeros",
        [SF_TRY_LONG_LOOPS] = "long loops",
        [SF_TRY_BARRIERS] = "barriers",
        [SF_TRY_ATOMICS] = "atomics",
        [SF_TRY_SUBGROUPS] = "sub-groups",
        [SF_TRY_ROUNDING] = "sums and products of reals",
        [SF_TRY_CONTRACTION] = "a multiply and an add that must stay apart",
        [SF_TRY_FMA] = "fma()",
        [SF_TRY_DIVIDE] = "divide and square root",
        [SF_TRY_DENORMALS] = "denormals",
    };
    return topics[question];
}

/* ---- The two formats. A double holds any value of either. ------------------------------------ */

typedef struct format {
    int digits;
    int least_exponent, greatest_exponent; /* Of the powers of two that are normal. */
    double (*get)(const sf_paper *paper, sf_sample_row row, int sample);
    void (*put)(sf_paper *paper, sf_sample_row row, int sample, double value);
    /* Fills in the rest of a column from its operands. */
    void (*work_out)(double *column);
} format;

/* The upper 26 bits of a value near 1. */
static double upper_half(double value)
{
    const double spread = value * (0x1p27 + 1);
    return spread - (spread - value);
}

/* fma(x, y, z), where z is minus x * y as either format rounds it. The C library's cannot serve:
 * MinGW's is not exact. This is Dekker's product, of the significands, so nothing underflows. */
static double rounding_error(double x, double y, double z)
{
    if (isinf(z))
        return z;
    int x_exponent, y_exponent;
    const double a = frexp(x, &x_exponent), b = frexp(y, &y_exponent), product = a * b;
    const double a_high = upper_half(a), a_low = a - a_high;
    const double b_high = upper_half(b), b_low = b - b_high;
    const double error =
        a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low;
    const int exponent = x_exponent + y_exponent;
    return ldexp(product + ldexp(z, -exponent) + error, exponent);
}

/* The root is the processor's own, since MinGW's sqrt() rounds twice. */
#define DEFINE_FORMAT(table, real, LIMIT, sqrt)                                                    \
    static double get_##table(const sf_paper *paper, sf_sample_row row, int sample)                \
    {                                                                                              \
        real value;                                                                                \
        memcpy(&value, &paper->table[row][sample], sizeof value);                                  \
        return value;                                                                              \
    }                                                                                              \
    static void put_##table(sf_paper *paper, sf_sample_row row, int sample, double value)          \
    {                                                                                              \
        memcpy(&paper->table[row][sample], &(real){(real)value}, sizeof(real));                    \
    }                                                                                              \
    static void work_out_##table(double *column)                                                   \
    {                                                                                              \
        const real x = (real)column[SF_X], y = (real)column[SF_Y], z = (real)column[SF_Z];         \
        column[SF_SUM] = x + y;                                                                    \
        column[SF_PRODUCT] = x * z;                                                                \
        column[SF_UNFUSED] = x * y + z;                                                            \
        column[SF_FUSED] = (real)rounding_error(x, y, z);                                          \
        column[SF_QUOTIENT] = x / y;                                                               \
        column[SF_ROOT] = sqrt(x);                                                                 \
    }                                                                                              \
    static const format table = {LIMIT##_MANT_DIG, LIMIT##_MIN_EXP - 1, LIMIT##_MAX_EXP - 1,       \
                                 get_##table,      put_##table,         work_out_##table};

DEFINE_FORMAT(singles, float, FLT, __builtin_sqrtf)
DEFINE_FORMAT(doubles, double, DBL, __builtin_sqrt)

/* ---- Setting --------------------------------------------------------------------------------- */

/* Random operands would catch only a crude divide, so most are of the kinds that an almost exact
 * one gets wrong. */
typedef enum sample_kind { HARD_QUOTIENT, HARD_ROOT, ANY_MAGNITUDE, TINY, KINDS } sample_kind;

/* A dividend whose quotient by the odd `divisor` is as close as any can be to halfway between two
 * values. It is plus or minus the inverse of 2^(digits + 1), modulo the divisor. */
static uint64_t hard_dividend(uint64_t divisor, int digits)
{
    uint64_t inverse = 1;
    for (int i = 0; i <= digits; i++)
        inverse = (inverse % 2 ? inverse + divisor : inverse) / 2;
    return 2 * inverse > divisor ? inverse : divisor - inverse;
}

static void set_sample(sf_paper *paper, const format *real, int sample)
{
    const sf_digest random = sf_digest_add((sf_digest){0}, &sample, sizeof sample);
    const uint64_t one = UINT64_C(1) << (real->digits - 1);
    /* The significands, as integers from `one` up. */
    uint64_t x = one + random.high % one;
    const uint64_t y = one + (random.low % one | 1);
    const int choice = (int)(random.high >> 53), other_choice = (int)(random.low >> 53);
    const int exponents = real->greatest_exponent - real->least_exponent + 1;
    int x_exponent = 0, y_exponent = 0;
    switch ((sample_kind)(sample % KINDS)) {
    case HARD_QUOTIENT:
        x = hard_dividend(y, real->digits);
        break;
    case HARD_ROOT: /* An odd number of steps above 1, or below 4. */
        x_exponent = sample / KINDS % 2;
        x = x_exponent ? 2 * one - (uint64_t)(sample / KINDS)
                       : one + (uint64_t)(sample / KINDS) + 1;
        break;
    case ANY_MAGNITUDE:
        x_exponent = real->least_exponent + choice % exponents;
        y_exponent = real->least_exponent + other_choice % exponents;
        break;
    default:
        x_exponent = real->least_exponent + 2 - choice % real->digits;
        y_exponent = other_choice % 2 ? x_exponent : other_choice % 5 - 2;
    }
    real->put(paper, SF_X, sample, ldexp((double)x / (double)one, x_exponent));
    real->put(paper, SF_Y, sample, ldexp((double)y / (double)one, y_exponent));
    /* All but the rounding error of x * y then cancels, so fusing changes every digit. */
    real->put(paper, SF_Z, sample,
              -real->get(paper, SF_X, sample) * real->get(paper, SF_Y, sample));
}

void sf_paper_set(sf_paper *paper)
{
    memset(paper, 0, sizeof *paper);
    for (uint32_t i = 0; i < SF_LENGTH(paper->numbers); i++)
        paper->numbers[i] = i;
    for (int sample = 0; sample < SF_TRIAL_SAMPLES; sample++) {
        set_sample(paper, &singles, sample);
        set_sample(paper, &doubles, sample);
    }
}

/* ---- Marking --------------------------------------------------------------------------------- */

static bool is_same(double a, double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

/* The faults of the samples that have no denormal in them, and of those that have. */
typedef struct marks {
    sf_faults ordinary, tiny;
} marks;

static void mark_sample(const sf_paper *paper, const format *real, int sample, marks *found)
{
    static const sf_question questions[SF_ROWS] = {
        [SF_SUM] = SF_TRY_ROUNDING,        [SF_PRODUCT] = SF_TRY_ROUNDING,
        [SF_UNFUSED] = SF_TRY_CONTRACTION, [SF_FUSED] = SF_TRY_FMA,
        [SF_QUOTIENT] = SF_TRY_DIVIDE,     [SF_ROOT] = SF_TRY_DIVIDE,
    };
    double column[SF_ROWS];
    for (sf_sample_row row = SF_X; row <= SF_Z; row++)
        column[row] = real->get(paper, row, sample);
    real->work_out(column);
    bool tiny = false;
    for (sf_sample_row row = SF_X; row < SF_ROWS; row++)
        tiny |= column[row] != 0 && fabs(column[row]) < ldexp(1, real->least_exponent);
    for (sf_sample_row row = SF_SUM; row < SF_ROWS; row++)
        if (!is_same(column[row], real->get(paper, row, sample)))
            *(tiny ? &found->tiny : &found->ordinary) |= SF_FAULT(questions[row]);
}

static bool are_right(const sf_cells *cells, bool wide)
{
    const u32 lanes = SF_TRIAL_LANES, total = lanes * (lanes + 1) / 2;
    return cells->wide_sum == (wide ? (u64)total << 31 : 0) && cells->tickets == lanes &&
           cells->ticket_sum == total - lanes && cells->bits == 2 * lanes - 1 &&
           cells->winners == 1 && cells->least == -SF_TRIAL_LANES &&
           cells->greatest == SF_TRIAL_LANES;
}

sf_faults sf_paper_mark(const sf_paper *paper, const sf_capabilities *device)
{
    marks found = {0};
    for (int sample = 0; sample < SF_TRIAL_SAMPLES; sample++) {
        mark_sample(paper, &singles, sample, &found);
        if (device->fp64)
            mark_sample(paper, &doubles, sample, &found);
    }
    /* What is wrong anyway says nothing about denormals. */
    const sf_faults only_tiny = found.tiny & ~found.ordinary;
    sf_faults faults = found.ordinary;
    if (only_tiny)
        faults |= SF_FAULT(only_tiny == SF_FAULT(SF_TRY_DIVIDE) ? SF_TRY_DIVIDE : SF_TRY_DENORMALS);

    for (int lane = 0; lane < SF_TRIAL_LANES; lane++)
        faults |= ~paper->right[lane] & (SF_FAULT(SF_TRY_ROUNDING) - 1);
    if (!are_right(&paper->cells, device->wide_atomics))
        faults |= SF_FAULT(SF_TRY_ATOMICS);
    return faults;
}
