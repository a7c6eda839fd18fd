#include "support/random.h"

#include <math.h>
#include <string.h>

#include "reference/values.h"
#include "support/runner.h"

/* The SplitMix64 generator. */
uint64_t test_random_bits(test_random *random)
{
    uint64_t bits = random->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

test_random test_random_stream(uint64_t salt)
{
    test_random seeder = {test_seed()};
    return (test_random){test_random_bits(&seeder) + salt};
}

int64_t test_random_between(test_random *random, int64_t lowest, int64_t highest)
{
    return lowest + (int64_t)(test_random_bits(random) % (uint64_t)(highest - lowest + 1));
}

bool test_one_in(test_random *random, int64_t odds)
{
    return test_random_between(random, 1, odds) == 1;
}

/* In [-1, 1), with every bit random. */
static double signed_fraction(test_random *random)
{
    return (double)(test_random_bits(random) >> 11) * 0x1p-52 - 1;
}

static double extreme_real(test_random *random, samefold_type type)
{
    /* The smallest and largest values of f16, bf16, f32 and f64, in the enumeration's order. */
    static const double smallest[] = {0x1p-24, 0x1p-133, 0x1p-149, 0x1p-1074};
    static const double largest[] = {65504, 0x1.fep127, 0x1.fffffep127, 0x1.fffffffffffffp1023};
    const int row = (int)ref_part_type(type) - SAMEFOLD_F16;
    const double choices[] = {NAN, INFINITY, 0, smallest[row], 99 * smallest[row], largest[row]};
    const double magnitude = choices[test_random_between(random, 0, SF_LENGTH(choices) - 1)];
    return test_one_in(random, 2) ? magnitude : -magnitude;
}

static double random_real(test_random *random, samefold_type type, test_data data)
{
    const double sign = test_one_in(random, 2) ? 1 : -1;
    if (data == TEST_FACTORS)
        return sign * (1 + signed_fraction(random) / 64);
    if (data == TEST_TIES)
        return sign * (double)test_random_between(random, 0, 2);
    if (data == TEST_NANS && test_one_in(random, 8))
        return NAN;
    if (data == TEST_EXTREMES && test_one_in(random, 4))
        return extreme_real(random, type);
    const double fraction = signed_fraction(random);
    return ldexp(fraction, (int)test_random_between(random, -4, 4));
}

static int64_t random_integer(test_random *random, samefold_type type, test_data data)
{
    const uint64_t top_bit = UINT64_C(1) << (8 * ref_size(type) - 1);
    const uint64_t limits[] = {0, UINT64_MAX, top_bit, top_bit - 1};
    if (data == TEST_FACTORS)
        return (int64_t)(test_random_bits(random) | 1);
    if (data == TEST_TIES)
        return test_random_between(random, -2, 2);
    if (data == TEST_EXTREMES && test_one_in(random, 4))
        return (int64_t)limits[test_random_between(random, 0, SF_LENGTH(limits) - 1)];
    return type == SAMEFOLD_BOOL && test_one_in(random, 2) ? 0 : (int64_t)test_random_bits(random);
}

static ref_value random_value(test_random *random, samefold_type type, test_data data)
{
    if (data == TEST_SPARSE && !test_one_in(random, 64))
        return ref_integer(type, 0);
    if (ref_kind_of(type) < REF_REAL)
        return ref_integer(type, random_integer(random, type, data));
    const double real = random_real(random, type, data);
    if (ref_kind_of(type) == REF_REAL)
        return ref_real(type, real);
    const double imaginary = random_real(random, type, data);
    return ref_complex(type, real, data == TEST_FACTORS ? imaginary / 256 : imaginary);
}

/* The library must read every spelling of true and of NaN, though it writes only one. */
static void respell(test_random *random, unsigned char *bytes, ref_value value)
{
    if (value.type == SAMEFOLD_BOOL && value.integer)
        bytes[0] = (unsigned char)test_random_between(random, 1, 255);
    if (isnan(value.real)) {
        bytes[0] |= (unsigned char)test_random_between(random, 0, 63);
        bytes[ref_size(ref_part_type(value.type)) - 1] |= test_one_in(random, 2) ? 0x80 : 0;
    }
}

samefold_array *test_fill(const samefold_array *array, test_data data, uint64_t salt)
{
    test_random random = test_random_stream(salt);
    const int64_t count = ref_element_count(array);
    for (int64_t i = 0; i < count; i++) {
        const ref_value value = random_value(&random, array->type, data);
        ref_set(array, i, value);
        respell(&random, ref_address(array, i), value);
    }
    return (samefold_array *)array;
}
