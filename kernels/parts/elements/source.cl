/* The library writes the caller's `source` here: types, macros and functions for its expressions.
 * The files of functions/ are templates, so one that has no instance adds no text. */

//! needs functions/erf.cl functions/erfc.cl functions/exp2.cl functions/expm1.cl
//! needs functions/logarithms.cl functions/pow.cl functions/rsqrt.cl functions/sines.cl
//! needs functions/tanh.cl
//! needs dialect/abs.cl if SF_USES_ABS
//! needs parts/elements/signs.cl math/generic.cl if SF_USER_CODE
//! settings SF_USES_ABS SF_USER_CODE
