/* Takes an array's elements out of the words of SF_WORD_BITS in which they were loaded. A template.
 */

//! needs parts/elements/track.cl
//! template sf_array
//! parameters SF_SIZE SF_WORD_BITS

typedef SF_JOIN(u, SF_WORD_BITS) THIS(word);

typedef union {
    THIS(word) words[(SF_SIZE * 8 + SF_WORD_BITS - 1) / SF_WORD_BITS];
    THIS(stored) stored;
} THIS(element);

/* The element that starts at `byte`, where each word lies `stride` on from the last. */
FUNCTION THIS(stored) THIS(unpack)(const THIS(word) *words, int stride, unsigned byte)
{
    const unsigned word_size = SF_WORD_BITS / 8;
    words += byte / word_size * stride;
#if SF_SIZE * 8 < SF_WORD_BITS
    return (THIS(stored))(words[0] >> byte % word_size * 8);
#else
    THIS(element) element;
    UNROLL
    for (int i = 0; i < SF_SIZE * 8 / SF_WORD_BITS; i++)
        element.words[i] = words[i * stride];
    return element.stored;
#endif
}
