/* dialect/subgroups.cl on NVIDIA's warps, under either language. */

#define UNROLL_EXCHANGES UNROLL

FUNCTION u32 sf_shuffle(const sf_call *call, u32 word, int source)
{
    asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(word) : "r"(source));
    return word;
}

FUNCTION u32 sf_agreement(const sf_call *call, u32 word)
{
    u32 lanes;
    asm volatile("{ .reg .pred set; setp.ne.u32 set, %1, 0;"
                 "vote.sync.ballot.b32 %0, set, -1; @!set not.b32 %0, %0; }"
                 : "=r"(lanes)
                 : "r"(word));
    return lanes;
}

FUNCTION void sf_subgroup_barrier(void) { asm volatile("bar.warp.sync -1;" : : : "memory"); }
