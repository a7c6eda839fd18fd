/* What a device tells every kernel. Its dialect, which follows, defines the rest of the common
 * language: the types, FUNCTION, KERNEL, GLOBAL and LOCAL, the loop hints, sf_lane(), sf_group(),
 * sf_barrier(), the bit casts and the atomics. dialect/opencl.cl and cuda.cl are the two.
 *
 *   SF_PTX              90 for sm_90, if the compiler takes inline PTX; else 0.
 *   SF_SUBGROUP_SIZE    The lanes that can exchange registers; 0 if none can, or the group is
 * smaller. SF_EARLY_STARTS     A kernel can start before the last has ended. SF_RESIDENT_GROUPS  If
 * not 0, asks for few enough registers that this many groups fit at once. SF_VECTOR_LANES     The
 * width of a CPU's vector loops; below 2 there are none. */

//! settings SF_GROUP_SIZE SF_FP64 SF_PTX SF_SUBGROUP_SIZE SF_EMULATES_SUBGROUPS SF_EARLY_STARTS
//! settings SF_RESIDENT_GROUPS=0 SF_VECTOR_LANES=0
