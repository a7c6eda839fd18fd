/* The common dialect, in CUDA C++ for NVRTC. dialect/opencl.cl defines the same names. */

/* A function that can end without returning its value is an error. */
#pragma nv_diag_error implicit_return_from_non_void_function, no_value_returned_in_non_void_function

typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long long i64;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef float f32;
typedef double f64;
typedef uint2 sf_u32x2;
typedef uint4 sf_u32x4;

/* A schedule may ask for few enough registers that this many groups fit in a multiprocessor. */
#if SF_RESIDENT_GROUPS
#define SF_BOUNDS __launch_bounds__(SF_GROUP_SIZE, SF_RESIDENT_GROUPS)
#else
#define SF_BOUNDS __launch_bounds__(SF_GROUP_SIZE)
#endif

#if SF_CLUSTER_SIZE
#define SF_CLUSTERED __cluster_dims__(SF_CLUSTER_SIZE, 1, 1)
#else
#define SF_CLUSTERED
#endif

#define FUNCTION static __device__ __forceinline__
#define OUTLINED_FUNCTION static __device__ __noinline__
#define KERNEL extern "C" __global__ SF_BOUNDS SF_CLUSTERED void
#define GLOBAL
#define LOCAL
#define LOCAL_VARIABLE __shared__
#define LOOKUP_TABLE static __device__ const
#define SF_SLOW_LOOKUPS 0
#define UNROLL _Pragma("unroll")
#define VECTORISE
#define NO_UNROLL _Pragma("unroll 1")

#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fc00000)

#define sf_lane() ((int)threadIdx.x)
#define sf_group() blockIdx.x
#define sf_barrier() __syncthreads()
#define sf_full_barrier() __syncthreads()
#define sf_prefetch(address)

#define f32_to_bits(x) __float_as_uint(x)
#define f32_from_bits(x) __uint_as_float(x)
#define f64_to_bits(x) ((u64)__double_as_longlong(x))
#define f64_from_bits(x) __longlong_as_double((i64)(x))

#define sf_multiply_high32(a, b) __umulhi(a, b)
#define sf_multiply_high64(a, b) __umul64hi(a, b)
#define sf_leading_zeros(x) __clz((int)(x))
#define sf_count_ones(x) __popc(x)

/* With a plain cast the compiler would forget that the address is global, and use slower loads. */
FUNCTION const u8 *sf_align_down(const u8 *address, size_t unit)
{
    return (const u8 *)__cvta_global_to_generic(__cvta_generic_to_global(address) & -unit);
}

/* On 32-bit integers, in global or local memory. Each returns the old value. */
#define sf_atomic_add(address, x) atomicAdd(address, x)
#define sf_atomic_min(address, x) atomicMin(address, x)
#define sf_atomic_max(address, x) atomicMax(address, x)
#define sf_atomic_or(address, x) atomicOr(address, x)
#define sf_atomic_swap_if(address, expected, x) atomicCAS(address, expected, x)

/* On a u64 in global memory, where the device has wide atomics. */
#define sf_atomic_add_wide(address, x) atomicAdd(address, x)
