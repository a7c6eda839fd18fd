/* The library writes the caller's `source` here: types, macros and functions for its expressions.
 */

//! needs dialect/abs.cl if SF_USES_ABS
//! needs parts/elements/signs.cl math/generic.cl if SF_USER_CODE
//! settings SF_USES_ABS SF_USER_CODE
