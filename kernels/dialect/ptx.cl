/* Warps of 32 lanes, for NVIDIA devices under either language. Each use has a portable twin, and
 * every lane of the warp must take part. */

#if SF_SHUFFLES
#define SF_WARP_SIZE 32

/* The `word` that lane `source` of this warp holds. */
FUNCTION u32 sf_shuffle(u32 word, int source)
{
    asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(word) : "r"(source));
    return word;
}

/* A bit for each lane of this warp whose `word` is zero if, and only if, this lane's is. */
FUNCTION u32 sf_warp_agreement(u32 word)
{
    u32 lanes;
    asm volatile("{ .reg .pred set; setp.ne.u32 set, %1, 0;"
                 "vote.sync.ballot.b32 %0, set, -1; @!set not.b32 %0, %0; }"
                 : "=r"(lanes)
                 : "r"(word));
    return lanes;
}

/* As sf_barrier(), for one warp. */
FUNCTION void sf_warp_barrier(void) { asm volatile("bar.warp.sync -1;" : : : "memory"); }
#endif

/* Lets the next pass take its place on the device while this one runs, which hides most of its
 * launch, and waits for this one's own predecessor. */
FUNCTION void sf_await_earlier_passes(void)
{
#if SF_EARLY_STARTS
    asm volatile("griddepcontrol.launch_dependents;\ngriddepcontrol.wait;" ::: "memory");
#endif
}
