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
#endif
