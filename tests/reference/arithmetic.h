/* Arithmetic in a chosen type, with every operation rounded to it. */
#ifndef REFERENCE_ARITHMETIC_H
#define REFERENCE_ARITHMETIC_H

#include "reference/values.h"

/* Both operands have the same type, and so has the result. For bool these are `or` and `and`. */
ref_value ref_add(ref_value a, ref_value b);
ref_value ref_multiply(ref_value a, ref_value b);

/* Of integers or reals. It is false beside a NaN, and between -0 and +0. */
bool ref_less(ref_value a, ref_value b);

/* Here `type` is f32 or f64. For +, -, *, / and sqrt of f32 operands, ref_round() of the double
 * result is already the correctly rounded one; a fused multiply-add needs this function. */
double ref_fma(samefold_type type, double a, double b, double c);

/* The library's own exp and log. */
double ref_exp(samefold_type type, double x);
double ref_log(samefold_type type, double x);

/* What logsumexp uses: exp(-|x|), perhaps in f32's short form, and log(1 + x). */
double ref_decay(samefold_type type, double x, bool is_short);
double ref_log_of_one_plus(samefold_type type, double x);

#endif
