#include "samples.h"

#include <float.h>
#include <math.h>

#include "reference/values.h"

/* Each is used with both signs. Those of one precision round to something in the other. */
static const double special_values[] = {
    0,           0x1p-1074,   0x1p-1023,  DBL_MIN,     0x1p-149,    0x1p-127, FLT_MIN,  0.5,
    1 - 0x1p-24, 1 - 0x1p-53, 1,          1 + 0x1p-52, 1 + 0x1p-23, 1.5,      2,        3,
    0x1p24 - 1,  0x1p24,      0x1p53 - 1, 0x1p53,      FLT_MAX,     DBL_MAX,  INFINITY, NAN,
};

/* Where a method changes, or a result leaves the range. The last four are the logarithms of each
 * type's greatest number, and its number nearest to a multiple of pi / 2. */
// clang-format off
static const double borders[] = {
    0x1p-64, 0x1p-32, 0.6875, 1, 4, 6, 11, 28, 128, 150, 1024, 1075, 0x1p17, 0x1p40,
    0x1.62e42fefa39efp+6, 0x1.62e42fefa39efp+9, 0x1.f37c8ap+95, 0x1.6ac5b262ca1ffp+849,
};
// clang-format on

static double uniform(test_random *random, double low, double high)
{
    return low + (high - low) * ldexp((double)(test_random_bits(random) >> 1), -63);
}

static double with_exponent(test_random *random, int lowest, int highest)
{
    const double significand = uniform(random, 1, 2);
    return ldexp(significand, (int)test_random_between(random, lowest, highest));
}

static double with_either_sign(test_random *random, double x)
{
    return test_one_in(random, 2) ? x : -x;
}

/* `range` is the magnitude of the least denormal's exponent. */
static double random_magnitude(test_random *random, int range)
{
    switch (test_random_between(random, 0, 7)) {
    case 0:
        return with_exponent(random, -range, range == 149 ? 127 : 1023);
    case 1:
        return with_exponent(random, -60, 45);
    case 2:
        return uniform(random, 0, range + 5);
    case 3:
        return uniform(random, 0, 30);
    case 4:
        return uniform(random, 0, 4);
    case 5:
        return 1 + with_either_sign(random, with_exponent(random, -53, -2));
    case 6:
        return rint(with_exponent(random, 0, 45)) * 0x1.921fb54442d18p+0;
    default:
        return uniform(random, 0, 1);
    }
}

static int range_of(samefold_type type)
{
    return type == SAMEFOLD_F32 ? 149 : 1074;
}

static void put_both_signs(const samefold_array *x, int64_t *count, double value)
{
    test_put(x, (*count)++, value);
    test_put(x, (*count)++, -value);
}

static void fill_arguments(const samefold_array *x, test_random *random)
{
    const bool is_f64 = x->type == SAMEFOLD_F64;
    int64_t count = 0;
    for (size_t i = 0; i < SF_LENGTH(special_values); i++)
        put_both_signs(x, &count, special_values[i]);
    for (size_t i = 0; i < SF_LENGTH(borders); i++)
        for (int step = -2; step <= 2; step++)
            put_both_signs(x, &count,
                           borders[i] + ldexp(step, ilogb(borders[i]) - (is_f64 ? 52 : 23)));
    for (function_id id = 0; id < POW; id++)
        put_both_signs(x, &count, catalogue[id].hardest[is_f64]);
    while (count < SAMPLE_COUNT)
        test_put(x, count++, with_either_sign(random, random_magnitude(random, range_of(x->type))));
}

/* Within a few per cent. The host's own log2 would differ from one C library to the next. */
static double rough_log2(double x)
{
    int exponent;
    const double significand =
        2 * frexp(x * 0x1.6a09e667f3bcdp-1, &exponent) * 0x1.6a09e667f3bcdp-1;
    return exponent + 2.9 * (significand - 1) / (significand + 1);
}

static void fill_powers(const samefold_array *base, const samefold_array *exponent,
                        test_random *random)
{
    enum { SIGNED = 2 * SF_LENGTH(special_values) };
    const int range = range_of(base->type);
    for (int64_t i = 0; i < SAMPLE_COUNT; i++) {
        double x, y;
        if (i / SIGNED < SIGNED) {
            x = special_values[i / SIGNED / 2] * (i / SIGNED % 2 ? -1 : 1);
            y = special_values[i % SIGNED / 2] * (i % 2 ? -1 : 1);
        } else if (i % 4 == 0) {
            /* Many of these powers are exact. */
            const double root = (double)test_random_between(random, 1, 60) / 4;
            x = with_either_sign(random, root * root);
            y = (double)test_random_between(random, -4, 12) / 2;
        } else {
            /* Results of every magnitude. Errors are greatest for x near sqrt(2) and sqrt(1/2). */
            x = i % 4 == 1 ? uniform(random, 0.69, 1.45) : random_magnitude(random, range);
            y = uniform(random, -range - 5, range) / rough_log2(ref_round(base->type, x));
            if (test_one_in(random, 5)) {
                x = -x;
                y = rint(y);
            }
        }
        test_put(base, i, x);
        test_put(exponent, i, y);
    }
}

/* Computes the functions from `first` to `last` with one kernel. */
static void compute(samples *self, function_id first, function_id last)
{
    const samefold_type type = self->x->type;
    const samefold_result *results[FUNCTION_COUNT];
    for (function_id id = first; id <= last; id++) {
        self->results[id] = TEST_ARRAY(.type = type, SAMEFOLD_SHAPE(SAMPLE_COUNT));
        const char *value = test_format("%s_%s(%s)", samefold_type_name(type), catalogue[id].name,
                                        id == POW ? "base, exponent" : "x");
        results[id] = TEST_KEEP(SAMEFOLD_RESULT(.value = value, .output = self->results[id]));
    }
    const samefold_array *inputs[] = {self->base, self->exponent};
    assert_ok(test_compute(SAMEFOLD_PROBLEM(.input_count = first == POW ? 2 : 1,
                                            .inputs = first == POW ? inputs : &self->x,
                                            .result_count = last - first + 1,
                                            .results = results + first)));
}

samples compute_samples(samefold_type type, test_random stream)
{
    samples self = {
        .x = TEST_ARRAY(.type = type, SAMEFOLD_SHAPE(SAMPLE_COUNT)),
        .base = TEST_ARRAY(.name = "base", .type = type, SAMEFOLD_SHAPE(SAMPLE_COUNT)),
        .exponent = TEST_ARRAY(.name = "exponent", .type = type, SAMEFOLD_SHAPE(SAMPLE_COUNT)),
    };
    fill_arguments(self.x, &stream);
    fill_powers(self.base, self.exponent, &stream);
    /* sin and cos are apart, since they would keep a CPU from vectorising the others. */
    compute(&self, EXP2, ERFC);
    compute(&self, SIN, COS);
    compute(&self, POW, POW);
    return self;
}
