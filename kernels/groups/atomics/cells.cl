/* A cell holds the state of one bin of one output, as SF_CELL_WORDS words. */

//! needs parts/trees/state.cl
//! settings SF_CELL_WORDS
//! arguments cells:i64 cell_count

#define SF_PACK_NODE(fold) fold##_pack(state.fold, words);
#define SF_UNPACK_NODE(fold) state.fold = fold##_unpack(words);

FUNCTION GLOBAL u32 *sf_cell(const sf_call *call, sf_index cell)
{
    return (GLOBAL u32 *)sf_scratch(call, call->args.cells) + (i64)cell * SF_CELL_WORDS;
}

/* A number of up to two words, the low one first. */
FUNCTION void sf_split(u64 number, u32 *words, int count)
{
    UNROLL
    for (int i = 0; i < count; i++)
        words[i] = (u32)(number >> 32 * i);
}

FUNCTION u64 sf_unite(const u32 *words, int count)
{
    u64 number = 0;
    UNROLL
    for (int i = 0; i < count; i++)
        number |= (u64)words[i] << 32 * i;
    return number;
}

/* Ranks rise with the value, and put -0 just below +0. */
FUNCTION u32 sf_rank_of(f32 x)
{
    const u32 bits = f32_to_bits(x);
    return bits >> 31 ? ~bits : bits | 0x80000000u;
}

FUNCTION f32 sf_with_rank(u32 rank)
{
    return f32_from_bits(rank >> 31 ? rank & 0x7fffffffu : ~rank);
}
