/* What a device tells every kernel. Its dialect, which follows, defines the rest of the common
 * language: the types, FUNCTION, KERNEL, GLOBAL and LOCAL, the loop hints, sf_lane(), sf_group(),
 * sf_barrier() for local memory, sf_full_barrier() for global memory too, sf_align_down() for
 * global addresses, the bit casts and the atomics. LOOKUP_TABLE declares a constant array, which
 * lanes should not index apart if SF_SLOW_LOOKUPS. dialect/opencl.cl and cuda.cl are the two.
 *
 * - SF_PTX is 90 for sm_90, if the compiler takes inline PTX; else 0.
 * - SF_SUBGROUP_SIZE counts the lanes that can exchange registers, or is 0.
 * - SF_EARLY_STARTS says that a kernel can start before the last has ended.
 * - SF_RESIDENT_GROUPS, if not 0, gives a lane all the registers that let so many groups fit.
 * - SF_CLUSTER_SIZE, if not 0, launches the groups in the clusters of dialect/ptx_clusters.cl.
 * - SF_VECTOR_LENGTH is the width of a CPU's vector loops. Below 2 there are none.
 * - SF_PRIVATE_MEMORY says that the caller's text may keep a variable in memory. */

//! settings SF_GROUP_SIZE SF_FP64 SF_PTX SF_SUBGROUP_SIZE SF_EMULATES_SUBGROUPS SF_EARLY_STARTS
//! settings SF_RESIDENT_GROUPS=0 SF_CLUSTER_SIZE=0 SF_VECTOR_LENGTH=0 SF_PRIVATE_MEMORY=0
