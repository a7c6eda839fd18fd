/* A real type and its complex type, with their mathematics. A template, for f32 and c64 and, where
 * the device has fp64, for f64 and c128. */

//! needs parts/frame/prelude.cl types/integer.cl
//! template sf_precision
//! parameters real:type real_bits:type complex_type:type SF_BITS
//! includes types/real.cl math/exponentials.cl math/ranges.cl types/complex.cl
