/* One array's share of a patch, held as the 32-bit words in which it was loaded. A template.
 *
 * The patch is cut into blocks of SF_BLOCK_HEIGHT by SF_BLOCK_WIDTH, within which the strides are
 * small constants. A block then lies in one span of SF_SPAN_SIZE bytes, with its own first element
 * SF_FIRST elements in, and moves in accesses of SF_UNIT bytes. That one scheme covers dense,
 * reversed, stepped, interleaved and broadcast views. With no SF_UNIT, elements move singly. */

//! needs parts/patches/window.cl parts/patches/words.cl parts/elements/unpack.cl
//! template sf_array
//! parameters SF_WRITTEN SF_SIZE SF_ALIGNMENT SF_BLOCK_HEIGHT SF_BLOCK_WIDTH SF_FIRST
//! parameters SF_BLOCK_STRIDE_DOWN SF_BLOCK_STRIDE_ACROSS SF_SPAN_SIZE SF_UNIT SF_SHIFTS
//! parameters SF_STITCHES
//! arguments first_safe safe_count

#define SF_BLOCKS_DOWN (SF_HEIGHT / SF_BLOCK_HEIGHT)
#define SF_BLOCKS_ACROSS (SF_WIDTH / SF_BLOCK_WIDTH)
#define SF_WORDS ((SF_SPAN_SIZE + 3) / 4)
#define SF_ELEMENT_WORDS ((SF_SIZE + 3) / 4)

typedef struct {
    u32 words[SF_BLOCKS_DOWN][SF_BLOCKS_ACROSS][SF_WORDS];
} THIS(blocks);

/* The byte at which an element starts in its block. */
FUNCTION int THIS(byte)(int down, int across)
{
    return SF_SIZE * (SF_FIRST + down % SF_BLOCK_HEIGHT * SF_BLOCK_STRIDE_DOWN +
                      across % SF_BLOCK_WIDTH * SF_BLOCK_STRIDE_ACROSS);
}

FUNCTION THIS(stored) THIS(get)(const THIS(blocks) *blocks, int down, int across)
{
    const u32 *words = blocks->words[down / SF_BLOCK_HEIGHT][across / SF_BLOCK_WIDTH];
    return THIS(unpack)(words, 1, THIS(byte)(down, across));
}

/* The blocks must have been cleared. */
FUNCTION void THIS(put)(THIS(blocks) *blocks, int down, int across, THIS(stored) stored)
{
    u32 *words = blocks->words[down / SF_BLOCK_HEIGHT][across / SF_BLOCK_WIDTH];
    const int byte = THIS(byte)(down, across);
#if SF_SIZE < 4
    words[byte / 4] |= ((u32)stored & ((1u << SF_SIZE * 8) - 1)) << byte % 4 * 8;
#else
    THIS(element) element;
    element.stored = stored;
    UNROLL
    for (int i = 0; i < SF_ELEMENT_WORDS; i++)
        words[byte / 4 + i] = element.words[i];
#endif
}

FUNCTION void THIS(clear)(THIS(blocks) *blocks)
{
    const THIS(blocks) zeros = {{{{0}}}};
    *blocks = zeros;
}

/* Keeps the first rows of a block, and takes the rest from `others`. The block must be as tall as
 * the patch, and its rows must not interleave. */
FUNCTION void THIS(replace_rows)(u32 *words, int kept, const u32 *others)
{
    const bool forwards = SF_BLOCK_STRIDE_DOWN > 0;
    const int cut = SF_SIZE * SF_BLOCK_STRIDE_DOWN * (forwards ? kept : kept - SF_HEIGHT);
    UNROLL
    for (int i = 0; i < SF_WORDS; i++) {
        const u32 low = forwards ? words[i] : others[i], high = forwards ? others[i] : words[i];
        const u32 above = (u32)(~(u64)0 << i32_max(i32_min(8 * cut - 32 * i, 32), 0));
        words[i] = SF_SIZE < 4 ? (low & ~above) | (high & above) : sf_pick(4 * i < cut, low, high);
    }
}

/* How much further the next line of positions starts than if it carried on from the window's. */
FUNCTION sf_unsigned THIS(jump)(const sf_call *call, sf_window window)
{
    const sf_index rest = sf_rest_of_line(call, window.position);
    return (sf_unsigned)THIS(offset)(call, window.output, window.position + rest) -
           THIS(offset)(call, window.output, window.position) -
           rest * (sf_unsigned)THIS(stride_down)(call);
}

/* An element's offset. Outside the window it is that of the nearest element inside. */
FUNCTION sf_index THIS(locate)(const sf_call *call, sf_window window, int down, int across)
{
    const int rows = i32_min(down, window.height - 1), columns = i32_min(across, window.width - 1);
    const sf_unsigned stride = THIS(stride_down)(call);
    sf_unsigned row = THIS(offset)(call, window.output, window.position) + rows * stride;
#if SF_CROSSES_ONCE
    /* Every row on the next line is off by the same jump, so they share its divisions. */
    const sf_unsigned jump = THIS(jump)(call, window);
    row += rows < sf_rest_of_line(call, window.position) ? 0 : jump;
#elif SF_CROSSES_LINES
    row = THIS(offset)(call, window.output, window.position + rows);
#endif
    return (sf_index)row + columns * THIS(stride_across)(call);
}

#if SF_UNIT
/* The offset of the span of block (row, column). */
FUNCTION sf_index THIS(span)(const sf_call *call, sf_window window, int row, int column)
{
    return THIS(locate)(call, window, row * SF_BLOCK_HEIGHT, column * SF_BLOCK_WIDTH) - SF_FIRST;
}

FUNCTION GLOBAL u8 *THIS(address)(const sf_call *call, sf_window window, int row, int column)
{
    return (GLOBAL u8 *)(THIS(base)(call) + THIS(span)(call, window, row, column));
}

FUNCTION bool THIS(is_safe)(const sf_call *call, sf_unsigned span)
{
    return span - call->args.THIS(first_safe) < (sf_unsigned)call->args.THIS(safe_count);
}

/* Whether whole spans can move. They may take in bytes beside the window, unless the plan writes
 * as it reads, but never bytes outside the array. */
FUNCTION bool THIS(moves_whole)(const sf_call *call, sf_window window)
{
    bool whole = SF_SHIFTS || (size_t)THIS(address)(call, window, 0, 0) % SF_UNIT == 0;
    if (SF_BLOCK_HEIGHT > 1 && SF_CROSSES_LINES) {
        const sf_unsigned jump = THIS(jump)(call, window);
        const bool stitches = SF_STITCHES & (SF_SHIFTS || jump * SF_SIZE % SF_UNIT == 0) &
                              THIS(is_safe)(call, THIS(span)(call, window, 0, 0) + jump);
        whole &= stitches | (window.height <= sf_rest_of_line(call, window.position));
    }
    if (SF_STAYS_INSIDE)
        return whole & (window.height == SF_HEIGHT) & (window.width == SF_WIDTH);
    UNROLL
    for (int block = 0; block < SF_BLOCKS_DOWN * SF_BLOCKS_ACROSS; block++) {
        /* Within a line, the other spans lie between those at the corners. */
        const int row = block / SF_BLOCKS_ACROSS, column = block % SF_BLOCKS_ACROSS;
        if ((!SF_CROSSES_LINES && row > 0 && row < SF_BLOCKS_DOWN - 1) ||
            (column > 0 && column < SF_BLOCKS_ACROSS - 1))
            continue;
        whole &= THIS(is_safe)(call, THIS(span)(call, window, row, column));
    }
    return whole;
}

/* A span that SF_SHIFTS may start anywhere: it is fetched in aligned units, and slid into place. */
FUNCTION void THIS(fetch_span)(GLOBAL const u8 *address, u32 *loaded)
{
    GLOBAL const u8 *first = SF_SHIFTS ? sf_align_down(address, SF_UNIT) : address;
    UNROLL
    for (int byte = 0; byte < SF_SPAN_SIZE + SF_SHIFTS * (SF_UNIT - SF_ALIGNMENT); byte += SF_UNIT)
        SF_JOIN(sf_load_bytes, SF_UNIT)(first + byte, loaded + byte / 4);
}

FUNCTION void THIS(slide_span)(GLOBAL const u8 *address, u32 *loaded, u32 *words)
{
    const int shift = SF_SHIFTS ? (int)((size_t)address % SF_UNIT) : 0;
    UNROLL
    for (int bytes = SF_UNIT / 2; bytes >= 4 && bytes >= SF_ALIGNMENT; bytes /= 2) {
        UNROLL
        for (int i = 0; i < SF_WORDS + 2; i++)
            loaded[i] = sf_pick(shift & bytes, loaded[i + bytes / 4], loaded[i]);
    }
    const int bits = SF_ALIGNMENT < 4 ? shift % 4 * 8 : 0;
    UNROLL
    for (int i = 0; i < SF_WORDS; i++)
        words[i] = (u32)(((u64)loaded[i + 1] << 32 | loaded[i]) >> bits);
}

FUNCTION void THIS(load_span)(GLOBAL const u8 *address, u32 *words)
{
    u32 loaded[SF_WORDS + 8] = {0};
    THIS(fetch_span)(address, loaded);
    THIS(slide_span)(address, loaded, words);
}
#else
FUNCTION bool THIS(moves_whole)(const sf_call *call, sf_window window) { return true; }
#endif

#if SF_STITCHES
/* For a patch that is one block, and may run on into the next line of positions. It is then read
 * as two spans, one in each line, and each gives the bytes on its own side of the cut. */
FUNCTION void THIS(load_stitched)(const sf_call *call, sf_window window, u32 *words)
{
    const sf_index rest = sf_rest_of_line(call, window.position);
    GLOBAL const u8 *address = THIS(address)(call, window, 0, 0);
    u32 loaded[SF_WORDS + 8] = {0}, later[SF_WORDS];
    const sf_index jump = rest < window.height ? (sf_index)THIS(jump)(call, window) : 0;
    if (rest < window.height)
        THIS(fetch_span)(address + (i64)jump * SF_SIZE, loaded);
    THIS(load_span)(address, words);
    if (rest >= window.height)
        return;
    THIS(slide_span)(address + (i64)jump * SF_SIZE, loaded, later);
    THIS(replace_rows)(words, (int)rest, later);
}
#endif

FUNCTION THIS(stored) THIS(load_one)(GLOBAL const THIS(stored) *address)
{
#if defined(SF_HINTED_LOAD) && !SF_UNIT && SF_SIZE == SF_ALIGNMENT && SF_SIZE >= 4
    THIS(element) element;
    SF_JOIN(sf_load_bytes, SF_SIZE)((GLOBAL const u8 *)address, element.words);
    return element.stored;
#else
    return *address;
#endif
}

/* `whole` may be true only if moves_whole() is. */
FUNCTION void THIS(load_as)(const sf_call *call, sf_window window, bool whole, THIS(blocks) *blocks)
{
#if SF_UNIT
    if (whole) {
        UNROLL
        for (int block = 0; block < SF_BLOCKS_DOWN * SF_BLOCKS_ACROSS; block++) {
            const int row = block / SF_BLOCKS_ACROSS, column = block % SF_BLOCKS_ACROSS;
#if SF_STITCHES
            THIS(load_stitched)(call, window, blocks->words[row][column]);
#else
            THIS(load_span)(THIS(address)(call, window, row, column), blocks->words[row][column]);
#endif
        }
        return;
    }
#endif
    THIS(clear)(blocks);
    UNROLL
    for (int i = 0; i < SF_HEIGHT * SF_WIDTH; i++) {
        const int down = i / SF_WIDTH, across = i % SF_WIDTH;
        /* A broadcast element is read once. */
        if ((down % SF_BLOCK_HEIGHT == 0 || SF_BLOCK_STRIDE_DOWN != 0) &&
            (across % SF_BLOCK_WIDTH == 0 || SF_BLOCK_STRIDE_ACROSS != 0))
            THIS(put)(blocks, down, across,
                      THIS(load_one)(THIS(base)(call) + THIS(locate)(call, window, down, across)));
    }
}

FUNCTION void THIS(load)(const sf_call *call, sf_window window, THIS(blocks) *blocks)
{
    THIS(load_as)(call, window, THIS(moves_whole)(call, window), blocks);
}

#if SF_WRITTEN
/* Writes the elements whose bit, down * SF_WIDTH + across, is set in `chosen`. */
FUNCTION void THIS(store)(const sf_call *call, sf_window window, const THIS(blocks) *blocks,
                          u64 chosen)
{
#if SF_UNIT
    if (chosen == ~(u64)0 >> (64 - SF_HEIGHT * SF_WIDTH) && THIS(moves_whole)(call, window)) {
        UNROLL
        for (int block = 0; block < SF_BLOCKS_DOWN * SF_BLOCKS_ACROSS; block++) {
            const int row = block / SF_BLOCKS_ACROSS, column = block % SF_BLOCKS_ACROSS;
            UNROLL
            for (int byte = 0; byte < SF_SPAN_SIZE; byte += SF_UNIT)
                SF_JOIN(sf_store_bytes, SF_UNIT)(THIS(address)(call, window, row, column) + byte,
                                                 blocks->words[row][column] + byte / 4);
        }
        return;
    }
#endif
    UNROLL
    for (int i = 0; i < SF_HEIGHT * SF_WIDTH; i++)
        if (chosen >> i & 1)
            THIS(base)(call)[THIS(locate)(call, window, i / SF_WIDTH, i % SF_WIDTH)] =
                THIS(get)(blocks, i / SF_WIDTH, i % SF_WIDTH);
}
#endif
