/* What one array holds of a bundle's next patches, transposed so that a vector has the same word of
 * every strand. A template. */

//! needs dialect/vectors.cl parts/elements/unpack.cl parts/patches/window.cl parts/cpu/prefetch.cl
//! settings SF_STRANDS SF_TAILS
//! template sf_array
//! parameters SF_SIZE SF_WORD_BITS

#define SF_WORD_SIZE (SF_WORD_BITS / 8)
#define SF_UNITS ((SF_HEIGHT * SF_WIDTH * SF_SIZE + 15) / 16)
#define SF_UNIT_WORDS (16 / SF_WORD_SIZE)

typedef struct {
    THIS(word) words[SF_UNITS * SF_UNIT_WORDS * SF_STRANDS] __attribute__((aligned(64)));
} THIS(sheet);

/* Patches as they lie in memory. One that ends a strand early, which SF_TAILS allows, or that
 * crosses lines, is pieced together from copies that spill into the margins. */
#define SF_ROW_WORDS (SF_UNITS * SF_UNIT_WORDS)
#define SF_PITCH ((SF_TAILS || SF_CROSSES_LINES ? 2 : 1) * SF_ROW_WORDS)
#define SF_MARGIN (SF_PITCH - SF_ROW_WORDS)

typedef union {
    THIS(word) words[SF_MARGIN + SF_STRANDS * SF_PITCH] __attribute__((aligned(64)));
    THIS(stored) elements[(SF_MARGIN + SF_STRANDS * SF_PITCH) * SF_WORD_SIZE / SF_SIZE];
} THIS(copies);

/* Copies `count` positions of one line into a strand's patch, from its row `row` on. */
FUNCTION void THIS(copy)(const sf_call *call, sf_index output, sf_index position, int count,
                         THIS(copies) *copies, int strand, int row)
{
    GLOBAL const THIS(stored) *from = THIS(near)(call, output, SF_ALONG(position), 0);
    THIS(stored) *to = copies->elements + row * SF_WIDTH +
                       (SF_MARGIN + strand * SF_PITCH) * SF_WORD_SIZE / SF_SIZE;
    const sf_index down = THIS(stride_down)(call), across = THIS(stride_across)(call);
    if (down == SF_WIDTH && (SF_WIDTH == 1 || across == 1)) {
        sf_copy(to, from, count * SF_WIDTH);
    } else {
        UNROLL
        for (int i = 0; i < SF_HEIGHT * SF_WIDTH; i++)
            if (i < count * SF_WIDTH)
                to[i] = from[i / SF_WIDTH * down + i % SF_WIDTH * across];
    }
}

FUNCTION void THIS(transpose)(const THIS(copies) *copies, THIS(sheet) *sheet)
{
    UNROLL
    for (int word = 0; word < SF_ROW_WORDS; word += SF_UNIT_WORDS)
        SF_JOIN(sf_transpose, SF_WORD_BITS)(copies->words + SF_MARGIN + word, SF_PITCH,
                                            sheet->words + word * SF_STRANDS);
}

FUNCTION THIS(stored) THIS(get)(const THIS(sheet) *sheet, int strand, int down, int across)
{
    return THIS(unpack)(sheet->words + strand, SF_STRANDS, (down * SF_WIDTH + across) * SF_SIZE);
}
