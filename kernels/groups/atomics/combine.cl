/* Combines a state into a cell in SF_SPACE, whose words lie `stride` apart. A template.
 *
 * The words in the mask SF_GREATEST_WORDS keep their greatest, and the rest add. Those in
 * SF_LOW_WORDS carry into the next, so a pair is right once every lane has finished. */

FUNCTION void THIS(combine)(SF_SPACE u32 *cell, int stride, sf_state state)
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

FUNCTION sf_state THIS(read)(SF_SPACE const u32 *cell, int stride)
{
    u32 words[SF_CELL_WORDS];
    sf_state state;
    UNROLL
    for (int i = 0; i < SF_CELL_WORDS; i++)
        words[i] = cell[i * stride];
    SF_FOLDS(SF_UNPACK_NODE)
    return state;
}
