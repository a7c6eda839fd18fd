/* The common dialect, in OpenCL C 1.2. dialect/cuda.cl defines the same names. */

#pragma OPENCL FP_CONTRACT OFF

/* A function that can end without returning its value is an error. Warnings are not shown. */
#pragma clang diagnostic ignored "-Weverything"
#pragma clang diagnostic error "-Wreturn-type"

typedef char i8;
typedef short i16;
typedef int i32;
typedef long i64;
typedef uchar u8;
typedef ushort u16;
typedef uint u32;
typedef ulong u64;
typedef float f32;
#if SF_FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double f64;
#endif
typedef uint2 sf_u32x2;
typedef uint4 sf_u32x4;

/* x86-64's usual convention packs a small struct into one register. Traces of that outlive the
 * inlining, and keep a loop from being vectorised. And for Intel's processors, Clang splits each
 * vector of 512 bits in two, unless a function asks for that width. */
#if defined(__clang__) && defined(__x86_64__) && SF_VECTOR_LENGTH > 1
#define FUNCTION static inline __attribute__((always_inline, regcall, min_vector_width(512)))
#else
#define FUNCTION static inline __attribute__((always_inline))
#endif
#define OUTLINED_FUNCTION static __attribute__((noinline))
#define KERNEL __kernel __attribute__((reqd_work_group_size(SF_GROUP_SIZE, 1, 1))) void
#define GLOBAL __global
#define LOCAL __local
#define LOCAL_VARIABLE __local
#define LOOKUP_TABLE static __constant
#define SF_SLOW_LOOKUPS SF_PTX /* NVIDIA's constant memory serves one address at a time. */
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")

/* PoCL before release 7 optimises and compiles all that is inlined in a kernel three times, once
 * for each of its launchers. A function that is kept apart is compiled once, unless it calls
 * sf_group(), for which PoCL inlines it after all. It must not be static: Clang would then put the
 * kernel's local variables into it, and PoCL crashes on that. */
#if defined(POCL_DEVICE_ADDRESS_BITS) && __clang_major__ < 18 && SF_GROUP_SIZE == 1
#define SF_KEPT_APART __attribute__((noinline))
#endif

/* For a loop whose iterations are independent, where a CPU's schedule has set SF_VECTOR_LENGTH. A
 * variable in memory has one place for all iterations, so the compiler must then check for itself.
 */
#if defined(__clang__) && SF_VECTOR_LENGTH > 1
#define SF_PRAGMA(text) _Pragma(#text)
#define SF_VECTORISE(how, lanes)                                                                   \
    SF_PRAGMA(clang loop vectorize(how) vectorize_width(lanes) interleave_count(1))
#if SF_PRIVATE_MEMORY
#define VECTORISE SF_VECTORISE(enable, SF_VECTOR_LENGTH)
#else
#define VECTORISE SF_VECTORISE(assume_safety, SF_VECTOR_LENGTH)
#endif
#else
#define VECTORISE NO_UNROLL
#endif

#define sf_lane() (SF_GROUP_SIZE == 1 ? 0 : (int)get_local_id(0))
#define sf_group() ((u32)get_group_id(0))

/* A lane alone has nobody to wait for. That also keeps a CPU's kernels from a fault of PoCL 7's,
 * which may load a value again after a barrier, though the memory has changed since. */
#if SF_GROUP_SIZE == 1
#define sf_barrier() ((void)0)
#define sf_full_barrier() ((void)0)
#else
#define sf_barrier() barrier(CLK_LOCAL_MEM_FENCE)
#define sf_full_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif

/* A hint, which reads nothing, so any integer will do as the address. */
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define sf_prefetch(address) __builtin_prefetch((const void *)(address), 0, 3)
#else
#define sf_prefetch(address)
#endif

#define f32_to_bits(x) as_uint((f32)(x))
#define f32_from_bits(x) as_float((u32)(x))
#define f64_to_bits(x) as_ulong((f64)(x))
#define f64_from_bits(x) as_double((u64)(x))

#define sf_align_down(address, unit) ((GLOBAL const u8 *)((size_t)(address) & -(size_t)(unit)))

#define sf_multiply_high32(a, b) ((u32)((u64)(a) * (u64)(b) >> 32))
#define sf_multiply_high64(a, b) mul_hi((u64)(a), (u64)(b))
#define sf_leading_zeros(x) ((int)clz((u32)(x)))
#define sf_count_ones(x) ((int)popcount((u32)(x)))

/* On 32-bit integers, in global or local memory. Each returns the old value. */
#define sf_atomic_add(address, x) atomic_add(address, x)
#define sf_atomic_min(address, x) atomic_min(address, x)
#define sf_atomic_max(address, x) atomic_max(address, x)
#define sf_atomic_or(address, x) atomic_or(address, x)
#define sf_atomic_swap_if(address, expected, x) atomic_cmpxchg(address, expected, x)

/* On a u64 in global memory, where the device has wide atomics. */
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif
#define sf_atomic_add_wide(address, x) atom_add(address, x)

/* The library's maths is linked in too late for a loop that calls it to be vectorised well. These
 * are the same exact operations, as the compiler's own. */
#if defined(__clang__) && defined(__FMA__) && SF_VECTOR_LENGTH > 1
#define SF_OVERLOAD static inline __attribute__((always_inline, overloadable))
#define SF_BUILTINS(type, suffix)                                                                  \
    SF_OVERLOAD type sf_fma(type a, type b, type c) { return __builtin_fma##suffix(a, b, c); }     \
    SF_OVERLOAD type sf_fmin(type a, type b) { return __builtin_fmin##suffix(a, b); }              \
    SF_OVERLOAD type sf_fmax(type a, type b) { return __builtin_fmax##suffix(a, b); }              \
    SF_OVERLOAD type sf_fabs(type a) { return __builtin_fabs##suffix(a); }
SF_BUILTINS(f32, f)
#if SF_FP64
SF_BUILTINS(f64, )
#endif
#undef fma
#undef fmin
#undef fmax
#undef fabs
#define fma sf_fma
#define fmin sf_fmin
#define fmax sf_fmax
#define fabs sf_fabs
#endif
