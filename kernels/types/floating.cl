/* The real and complex types, and their mathematics. The library writes these templates once for
 * f32 and c64 and, where the device has fp64, again for f64 and c128. */

//! needs parts/frame/prelude.cl types/integer.cl
//! writes types/real.cl math/exponentials.cl math/ranges.cl types/complex.cl
