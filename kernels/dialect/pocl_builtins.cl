/* Those of OpenCL's functions that our own kernels call, for scalars. On PoCL this stands in for
 * the header that declares them all, as backend_opencl/pocl.h explains. */

#define SF_PURE __attribute__((overloadable, const))
#define SF_IMPURE __attribute__((overloadable))

SF_PURE size_t get_local_id(uint), get_group_id(uint);
SF_IMPURE __attribute__((convergent)) void barrier(cl_mem_fence_flags);

#define SF_DECLARE_REAL(type)                                                                      \
    SF_PURE type fabs(type), sqrt(type), fmin(type, type), fmax(type, type), fma(type, type, type);
SF_DECLARE_REAL(float)
#ifdef cl_khr_fp64
SF_DECLARE_REAL(double)
#endif

#define SF_DECLARE_INTEGER(type) SF_PURE type clz(type), popcount(type), mul_hi(type, type);
#define SF_DECLARE_BOTH_SIGNS(type) SF_DECLARE_INTEGER(type) SF_DECLARE_INTEGER(u##type)
SF_DECLARE_BOTH_SIGNS(char)
SF_DECLARE_BOTH_SIGNS(short)
SF_DECLARE_BOTH_SIGNS(int)
SF_DECLARE_BOTH_SIGNS(long)

#define SF_DECLARE_ATOMICS(space, type)                                                            \
    SF_IMPURE type atomic_add(volatile space type *, type),                                        \
        atomic_min(volatile space type *, type), atomic_max(volatile space type *, type),          \
        atomic_or(volatile space type *, type), atomic_cmpxchg(volatile space type *, type, type);
SF_DECLARE_ATOMICS(__global, int)
SF_DECLARE_ATOMICS(__global, uint)
SF_DECLARE_ATOMICS(__local, int)
SF_DECLARE_ATOMICS(__local, uint)
SF_IMPURE ulong atom_add(volatile __global ulong *, ulong);
