/* Combines a state into a cell whose words lie `stride` apart. A template, for cells in global
 * memory or SF_IN_LOCAL_MEMORY.
 *
 * The words in the mask SF_GREATEST_WORDS keep their greatest, and the rest add. Those in
 * SF_LOW_WORDS carry into the next, so a pair is right once every lane has finished. */

//! needs groups/atomics/encode.cl groups/counters.cl
//! settings SF_GREATEST_WORDS SF_LOW_WORDS
//! template sf_cells
//! parameters SF_IN_LOCAL_MEMORY

#if SF_IN_LOCAL_MEMORY
#define SF_CELL(name) sf_local_cell_##name
#define SF_SPACE LOCAL
#define SF_ATOMICS sf_local
#else
#define SF_CELL(name) sf_global_cell_##name
#define SF_SPACE GLOBAL
#define SF_ATOMICS sf_atomic
#endif

FUNCTION void SF_CELL(combine)(SF_SPACE u32 *cell, int stride, sf_state state)
{
    u32 words[SF_CELL_WORDS], carry = 0;
    SF_FOLDS(SF_PACK_NODE)
    UNROLL
    for (int i = 0; i < SF_CELL_WORDS; i++) {
        const u32 word = words[i] + carry;
        carry = 0;
        if (word == 0)
            continue;
        if (SF_GREATEST_WORDS >> i & 1)
            SF_JOIN(SF_ATOMICS, _max)(cell + i * stride, word);
        else if (SF_LOW_WORDS >> i & 1)
            carry = SF_JOIN(SF_ATOMICS, _add)(cell + i * stride, word) > ~word;
        else
            SF_JOIN(SF_ATOMICS, _add)(cell + i * stride, word);
    }
}

FUNCTION sf_state SF_CELL(read)(SF_SPACE const u32 *cell, int stride)
{
    u32 words[SF_CELL_WORDS];
    sf_state state;
    UNROLL
    for (int i = 0; i < SF_CELL_WORDS; i++)
        words[i] = cell[i * stride];
    SF_FOLDS(SF_UNPACK_NODE)
    return state;
}

#undef SF_CELL
#undef SF_SPACE
#undef SF_ATOMICS
