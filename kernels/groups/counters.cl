/* Atomics on local memory. A lane that is alone in its group, as on a CPU, needs no locking. */

#if SF_GROUP_SIZE > 1
#define sf_local_add sf_atomic_add
#define sf_local_max sf_atomic_max
#define sf_local_swap_if sf_atomic_swap_if
#else
FUNCTION u32 sf_local_add(LOCAL u32 *address, u32 x) { return (*address += x) - x; }

FUNCTION void sf_local_max(LOCAL u32 *address, u32 x) { *address = u32_max(*address, x); }

FUNCTION u32 sf_local_swap_if(LOCAL u32 *address, u32 expected, u32 x)
{
    const u32 old = *address;
    *address = old == expected ? x : old;
    return old;
}
#endif
