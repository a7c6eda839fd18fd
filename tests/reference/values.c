#include "reference/values.h"

#include <math.h>
#include <string.h>

typedef struct type_facts {
    ref_kind kind;
    int size;
    bool is_signed;
    int fraction_bits; /* Of a floating type's parts. */
    int exponent_bits;
} type_facts;

static const type_facts facts[] = {
    [SAMEFOLD_BOOL] = {REF_BOOL, 1, false, 0, 0},
    [SAMEFOLD_I8] = {REF_INTEGER, 1, true, 0, 0},
    [SAMEFOLD_I16] = {REF_INTEGER, 2, true, 0, 0},
    [SAMEFOLD_I32] = {REF_INTEGER, 4, true, 0, 0},
    [SAMEFOLD_I64] = {REF_INTEGER, 8, true, 0, 0},
    [SAMEFOLD_U8] = {REF_INTEGER, 1, false, 0, 0},
    [SAMEFOLD_U16] = {REF_INTEGER, 2, false, 0, 0},
    [SAMEFOLD_U32] = {REF_INTEGER, 4, false, 0, 0},
    [SAMEFOLD_U64] = {REF_INTEGER, 8, false, 0, 0},
    [SAMEFOLD_F16] = {REF_REAL, 2, true, 10, 5},
    [SAMEFOLD_BF16] = {REF_REAL, 2, true, 7, 8},
    [SAMEFOLD_F32] = {REF_REAL, 4, true, 23, 8},
    [SAMEFOLD_F64] = {REF_REAL, 8, true, 52, 11},
    [SAMEFOLD_C64] = {REF_COMPLEX, 8, true, 23, 8},
    [SAMEFOLD_C128] = {REF_COMPLEX, 16, true, 52, 11},
};

ref_kind ref_kind_of(samefold_type type)
{
    return facts[type].kind;
}

bool ref_is_signed(samefold_type type)
{
    return facts[type].is_signed;
}

int64_t ref_size(samefold_type type)
{
    return facts[type].size;
}

samefold_type ref_part_type(samefold_type type)
{
    if (type == SAMEFOLD_C64)
        return SAMEFOLD_F32;
    return type == SAMEFOLD_C128 ? SAMEFOLD_F64 : type;
}

/* ---- Conversions ----------------------------------------------------------------------------- */

static int exponent_bias(samefold_type type)
{
    return (1 << (facts[type].exponent_bits - 1)) - 1;
}

/* The power of two that a finite value's leading bit stands for; denormals share the lowest. */
static int exponent_in(samefold_type type, double value)
{
    const int lowest = 1 - exponent_bias(type);
    return value == 0 || ilogb(value) < lowest ? lowest : ilogb(value);
}

double ref_round(samefold_type type, double value)
{
    if (ref_part_type(type) == SAMEFOLD_F64 || !isfinite(value))
        return value;
    if (ref_part_type(type) == SAMEFOLD_F32)
        return (float)value;
    const double unit = ldexp(1, exponent_in(type, value) - facts[type].fraction_bits);
    const double rounded = rint(value / unit) * unit;
    return fabs(rounded) >= ldexp(2, exponent_bias(type)) ? copysign(INFINITY, value) : rounded;
}

static uint64_t wrap(samefold_type type, uint64_t integer)
{
    const uint64_t sign = UINT64_C(1) << (8 * facts[type].size - 1);
    const uint64_t kept = sign | (sign - 1);
    return facts[type].is_signed && (integer & sign) ? integer | ~kept : integer & kept;
}

/* Converts directly, since a long integer would round twice on its way through a double. */
static double integer_as_real(ref_value value, samefold_type type)
{
    const bool is_signed = ref_is_signed(value.type);
    if (ref_part_type(type) == SAMEFOLD_F64)
        return is_signed ? (double)(int64_t)value.integer : (double)value.integer;
    return ref_round(type, is_signed ? (float)(int64_t)value.integer : (float)value.integer);
}

static uint64_t real_as_integer(double real)
{
    return real < 0 ? (uint64_t)(int64_t)real : (uint64_t)real;
}

ref_value ref_convert(ref_value value, samefold_type type)
{
    const bool floating = ref_kind_of(value.type) >= REF_REAL;
    ref_value converted = {.type = type};
    if (ref_kind_of(type) == REF_BOOL)
        converted.integer = ref_is_nonzero(value);
    else if (ref_kind_of(type) == REF_INTEGER)
        converted.integer = wrap(type, floating ? real_as_integer(value.real) : value.integer);
    else
        converted.real = floating ? ref_round(type, value.real) : integer_as_real(value, type);
    if (ref_kind_of(type) == REF_COMPLEX)
        converted.imaginary = ref_round(type, value.imaginary);
    return converted;
}

ref_value ref_integer(samefold_type type, int64_t integer)
{
    return ref_convert((ref_value){.type = SAMEFOLD_I64, .integer = (uint64_t)integer}, type);
}

ref_value ref_real(samefold_type type, double real)
{
    return ref_complex(type, real, 0);
}

ref_value ref_complex(samefold_type type, double real, double imaginary)
{
    return ref_convert((ref_value){SAMEFOLD_C128, 0, real, imaginary}, type);
}

bool ref_is_nan(ref_value value)
{
    return isnan(value.real) || isnan(value.imaginary);
}

bool ref_is_nonzero(ref_value value)
{
    return value.integer != 0 || value.real != 0 || value.imaginary != 0;
}

/* ---- Encodings ------------------------------------------------------------------------------- */

static double decode(samefold_type type, uint64_t bits)
{
    const int width = facts[type].fraction_bits;
    const int all_ones = (1 << facts[type].exponent_bits) - 1;
    const uint64_t one = UINT64_C(1) << width;
    const uint64_t fraction = bits % one;
    const int field = (int)(bits >> width) & all_ones;
    const double sign = bits >> (width + facts[type].exponent_bits) ? -1 : 1;
    if (field == all_ones)
        return fraction ? NAN : sign * INFINITY;
    if (field == 0)
        return sign * ldexp((double)fraction, 1 - exponent_bias(type) - width);
    return sign * ldexp((double)(one + fraction), field - exponent_bias(type) - width);
}

static uint64_t encode(samefold_type type, double value)
{
    const int width = facts[type].fraction_bits;
    const uint64_t infinity = ((UINT64_C(1) << facts[type].exponent_bits) - 1) << width;
    if (isnan(value))
        return infinity | UINT64_C(1) << (width - 1);
    const uint64_t sign = signbit(value) ? UINT64_C(1) << (width + facts[type].exponent_bits) : 0;
    if (isinf(value))
        return sign | infinity;
    /* A normal value's leading bit carries into the exponent field, which so starts one low. */
    const int exponent = exponent_in(type, value);
    const uint64_t significand = (uint64_t)ldexp(fabs(value), width - exponent);
    return sign | (((uint64_t)(exponent + exponent_bias(type) - 1) << width) + significand);
}

/* Every host and device that the library supports is little-endian. */
static uint64_t read_bits(const unsigned char *address, int64_t size)
{
    uint64_t bits = 0;
    memcpy(&bits, address, (size_t)size);
    return bits;
}

static void write_bits(unsigned char *address, int64_t size, uint64_t bits)
{
    memcpy(address, &bits, (size_t)size);
}

/* ---- Arrays ---------------------------------------------------------------------------------- */

int64_t ref_element_count(const samefold_array *array)
{
    int64_t count = 1;
    for (int axis = 0; axis < array->rank; axis++)
        count *= array->shape[axis];
    return count;
}

int64_t ref_stride(const samefold_array *array, int axis)
{
    if (array->strides)
        return array->strides[axis];
    int64_t stride = 1;
    for (int inner = axis + 1; inner < array->rank; inner++)
        stride *= array->shape[inner];
    return stride;
}

void *ref_address(const samefold_array *array, int64_t flat)
{
    int64_t elements = 0;
    for (int axis = array->rank - 1; axis >= 0; axis--) {
        elements += flat % array->shape[axis] * ref_stride(array, axis);
        flat /= array->shape[axis];
    }
    return (unsigned char *)array->data + array->offset + elements * ref_size(array->type);
}

ref_value ref_get(const samefold_array *array, int64_t flat)
{
    const unsigned char *address = ref_address(array, flat);
    const samefold_type type = array->type;
    const int64_t size = ref_size(ref_part_type(type));
    const uint64_t bits = read_bits(address, size);
    if (ref_kind_of(type) < REF_REAL)
        return ref_integer(type, (int64_t)bits);
    ref_value value = {.type = type, .real = decode(type, bits)};
    if (ref_kind_of(type) == REF_COMPLEX)
        value.imaginary = decode(type, read_bits(address + size, size));
    return value;
}

void ref_set(const samefold_array *array, int64_t flat, ref_value value)
{
    unsigned char *address = ref_address(array, flat);
    const samefold_type type = array->type;
    const int64_t size = ref_size(ref_part_type(type));
    value = ref_convert(value, type);
    write_bits(address, size,
               ref_kind_of(type) < REF_REAL ? value.integer : encode(type, value.real));
    if (ref_kind_of(type) == REF_COMPLEX)
        write_bits(address + size, size, encode(type, value.imaginary));
}
