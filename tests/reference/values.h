/* Elements of every type, on the host: reading, writing, converting and finding them in arrays. */
#ifndef REFERENCE_VALUES_H
#define REFERENCE_VALUES_H

#include <stdbool.h>

#include "samefold.h"

typedef enum ref_kind { REF_BOOL, REF_INTEGER, REF_REAL, REF_COMPLEX } ref_kind;

/* A double holds every floating type exactly. Fields that the type does not use are 0. */
typedef struct ref_value {
    samefold_type type;
    uint64_t integer; /* 0 or 1 for bool; sign-extended for the signed types. */
    double real;
    double imaginary;
} ref_value;

ref_kind ref_kind_of(samefold_type type);
bool ref_is_signed(samefold_type type);
int64_t ref_size(samefold_type type);

/* The type of a complex number's parts; any other type itself. */
samefold_type ref_part_type(samefold_type type);

/* The nearest value of a floating type's parts, ties to even. */
double ref_round(samefold_type type, double value);

/* Integers wrap, floating values round once, a real gains a zero imaginary part, and anything
 * nonzero becomes true. A floating value becomes an integer as in C, so it must fit. */
ref_value ref_convert(ref_value value, samefold_type type);
ref_value ref_integer(samefold_type type, int64_t integer);
ref_value ref_real(samefold_type type, double real);
ref_value ref_complex(samefold_type type, double real, double imaginary);

bool ref_is_nan(ref_value value);
bool ref_is_nonzero(ref_value value);

/* Arrays are on the host, and `flat` counts their elements in row-major order. */
int64_t ref_element_count(const samefold_array *array);
int64_t ref_stride(const samefold_array *array, int axis);
void *ref_address(const samefold_array *array, int64_t flat);
ref_value ref_get(const samefold_array *array, int64_t flat);

/* Converts to the array's type, and writes a NaN as the positive quiet one with no payload. */
void ref_set(const samefold_array *array, int64_t flat, ref_value value);

#endif
