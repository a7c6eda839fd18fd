/* One fold's node as 32-bit words that integer atomics can combine, all zero for a hole. A
 * template.
 *
 * The words start at SF_FIRST_WORD: SF_TOTAL_WORDS for the state, and SF_TALLY_WORDS for its tally.
 * A state that adds is its own code. One that seeks an extreme, upwards if SF_DIRECTION is 1 and
 * downwards if -1, is coded by its distance from the identity, so that the greatest code wins. */

//! needs groups/atomics/cells.cl
//! template sf_fold
//! parameters SF_FIRST_WORD SF_TOTAL_WORDS SF_TALLY_WORDS SF_DIRECTION SF_FLOATING

#if SF_DIRECTION != 0 && SF_FLOATING
FUNCTION u32 THIS(encode)(f32 total)
{
    return total != total ? ~0u : SF_DIRECTION * (sf_rank_of(total) - sf_rank_of(THIS(identity)()));
}

FUNCTION f32 THIS(decode)(u64 code)
{
    return code == ~0u ? f32_nan()
                       : sf_with_rank(sf_rank_of(THIS(identity)()) + SF_DIRECTION * (u32)code);
}
#else
FUNCTION u64 THIS(encode)(THIS(state) total)
{
    return (SF_DIRECTION < 0 ? -1 : 1) * ((u64)total - (u64)THIS(identity)());
}

FUNCTION THIS(state) THIS(decode)(u64 code)
{
    return (THIS(state))((u64)THIS(identity)() + (SF_DIRECTION < 0 ? -1 : 1) * code);
}
#endif

FUNCTION void THIS(pack)(THIS(node) node, u32 *words)
{
#if SF_TALLY_WORDS
    sf_split(THIS(encode)(node.total), words + SF_FIRST_WORD, SF_TOTAL_WORDS);
    sf_split(node.tally, words + SF_FIRST_WORD + SF_TOTAL_WORDS, SF_TALLY_WORDS);
#else
    sf_split(THIS(encode)(node), words + SF_FIRST_WORD, SF_TOTAL_WORDS);
#endif
}

FUNCTION THIS(node) THIS(unpack)(const u32 *words)
{
    return THIS(tallied)(
        THIS(decode)(sf_unite(words + SF_FIRST_WORD, SF_TOTAL_WORDS)),
        (sf_ordinal)sf_unite(words + SF_FIRST_WORD + SF_TOTAL_WORDS, SF_TALLY_WORDS));
}
