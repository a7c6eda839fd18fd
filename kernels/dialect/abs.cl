/* Makes abs() of a signed integer signed in OpenCL, as it is in C and CUDA, for the caller's text.
 * min(), max() and clamp() then take signed beside unsigned arguments, so that `min(abs(x), 5u)`
 * still compiles. OpenCL's vectors keep OpenCL's rules. */

#if defined(__OPENCL_VERSION__) && defined(__has_attribute)
#if __has_attribute(overloadable)
#define SF_OVERLOADED static inline __attribute__((always_inline, overloadable))
#define SF_EXTREMES(type, first, second)                                                           \
    SF_OVERLOADED type sf_lesser(first a, second b) { return min((type)a, (type)b); }              \
    SF_OVERLOADED type sf_greater(first a, second b) { return max((type)a, (type)b); }
#define SF_CLAMP(type, first, bounds)                                                              \
    SF_OVERLOADED type sf_clamped(first x, bounds low, bounds high)                                \
    {                                                                                              \
        return clamp((type)x, (type)low, (type)high);                                              \
    }
#define SF_ALIKE(type, first, second) SF_EXTREMES(type, first, second) SF_CLAMP(type, first, second)
#define SF_EITHER_SIGN(with_sign, without)                                                         \
    SF_OVERLOADED with_sign sf_absolute(with_sign x) { return (with_sign)abs(x); }                 \
    SF_OVERLOADED without sf_absolute(without x) { return x; }                                     \
    SF_ALIKE(with_sign, with_sign, with_sign)                                                      \
    SF_ALIKE(without, without, without)                                                            \
    SF_ALIKE(without, with_sign, without)                                                          \
    SF_ALIKE(without, without, with_sign)
#define SF_VECTOR(type, width)                                                                     \
    SF_ALIKE(type##width, type##width, type##width) SF_ALIKE(type##width, type##width, type)
#define SF_INTEGER_VECTORS(type, width)                                                            \
    SF_VECTOR(type, width)                                                                         \
    SF_VECTOR(u##type, width) SF_OVERLOADED u##type##width sf_absolute(type##width x)              \
    {                                                                                              \
        return abs(x);                                                                             \
    }                                                                                              \
    SF_OVERLOADED u##type##width sf_absolute(u##type##width x) { return x; }
#define SF_EACH_WIDTH(X, type) X(type, 2) X(type, 3) X(type, 4) X(type, 8) X(type, 16)

SF_EACH_WIDTH(SF_INTEGER_VECTORS, char)
SF_EACH_WIDTH(SF_INTEGER_VECTORS, short)
SF_EACH_WIDTH(SF_INTEGER_VECTORS, int)
SF_EACH_WIDTH(SF_INTEGER_VECTORS, long)
SF_EACH_WIDTH(SF_VECTOR, float)
SF_EITHER_SIGN(i32, u32)
SF_EITHER_SIGN(i64, u64)
SF_ALIKE(f32, f32, f32)
SF_OVERLOADED f32 sf_absolute(f32 x) { return fabs(x); }
#if SF_FP64
SF_EACH_WIDTH(SF_VECTOR, double)
SF_ALIKE(f64, f64, f64)
SF_OVERLOADED f64 sf_absolute(f64 x) { return fabs(x); }
#endif

#undef abs
#undef min
#undef max
#undef clamp
#define abs(x) sf_absolute(x)
#define min(a, b) sf_lesser(a, b)
#define max(a, b) sf_greater(a, b)
#define clamp(x, low, high) sf_clamped(x, low, high)
#endif
#endif
