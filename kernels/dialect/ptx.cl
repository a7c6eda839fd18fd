/* What NVIDIA devices add, under either language. Each use has a portable twin. */

/* Warps of 32 lanes, all of which must take part. */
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

/* The loads of parts/patches/words.cl, with advice for the cache. */
#if defined(SF_EVICTS_READS)
#define SF_HINTED_LOAD "ld.global.cs"
#elif defined(SF_WIDENS_READS)
#define SF_HINTED_LOAD "ld.global.L2::256B"
#endif

#ifdef SF_HINTED_LOAD
FUNCTION void sf_load_bytes4(GLOBAL const u8 *address, u32 *words)
{
    asm volatile(SF_HINTED_LOAD ".b32 %0, [%1];" : "=r"(words[0]) : "l"(address));
}

FUNCTION void sf_load_bytes8(GLOBAL const u8 *address, u32 *words)
{
    asm volatile(SF_HINTED_LOAD ".v2.b32 {%0, %1}, [%2];"
                 : "=r"(words[0]), "=r"(words[1])
                 : "l"(address));
}

FUNCTION void sf_load_bytes16(GLOBAL const u8 *address, u32 *words)
{
    asm volatile(SF_HINTED_LOAD ".v4.b32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                 : "l"(address));
}
#endif

/* Lets the next pass take its place on the device while this one runs, which hides most of its
 * launch, and waits for this one's own predecessor. */
FUNCTION void sf_await_earlier_passes(void)
{
#if SF_EARLY_STARTS
    asm volatile("griddepcontrol.launch_dependents;\ngriddepcontrol.wait;" ::: "memory");
#endif
}
