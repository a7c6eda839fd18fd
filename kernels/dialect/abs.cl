/* Makes abs() of a signed integer signed in OpenCL, as it is in C and CUDA, for the caller's text.
 * min() and max() then take a signed and an unsigned argument, as CUDA's do, so that
 * `min(abs(x), 5u)` still compiles. */

#if defined(__OPENCL_VERSION__) && defined(__has_attribute)
#if __has_attribute(overloadable)
#define SF_OVERLOADED static inline __attribute__((always_inline, overloadable))
#define SF_EXTREMES(type, first, second)                                                           \
    SF_OVERLOADED type sf_lesser(first a, second b) { return min((type)a, (type)b); }              \
    SF_OVERLOADED type sf_greater(first a, second b) { return max((type)a, (type)b); }
#define SF_EITHER_SIGN(with_sign, without)                                                         \
    SF_OVERLOADED with_sign sf_absolute(with_sign x) { return (with_sign)abs(x); }                 \
    SF_OVERLOADED without sf_absolute(without x) { return x; }                                     \
    SF_EXTREMES(with_sign, with_sign, with_sign)                                                   \
    SF_EXTREMES(without, without, without)                                                         \
    SF_EXTREMES(without, with_sign, without)                                                       \
    SF_EXTREMES(without, without, with_sign)

SF_EITHER_SIGN(i32, u32)
SF_EITHER_SIGN(i64, u64)
SF_EXTREMES(f32, f32, f32)
SF_OVERLOADED f32 sf_absolute(f32 x) { return fabs(x); }
#if SF_FP64
SF_EXTREMES(f64, f64, f64)
SF_OVERLOADED f64 sf_absolute(f64 x) { return fabs(x); }
#endif

#undef abs
#undef min
#undef max
#define abs(x) sf_absolute(x)
#define min(a, b) sf_lesser(a, b)
#define max(a, b) sf_greater(a, b)
#endif
#endif
