/* What one array holds of a bundle's next patches, transposed so that a vector has the same word of
 * every strand. A template.
 *
 * A strand's patch has the strides SF_STEP_DOWN and SF_STEP_ACROSS here. Where those are the
 * array's own, it is copied as one span, gaps and all. Otherwise it is gathered, and is dense. */

//! needs dialect/vectors.cl parts/elements/unpack.cl parts/patches/window.cl parts/cpu/prefetch.cl
//! settings SF_STRANDS
//! template sf_array
//! parameters SF_SIZE SF_WORD_BITS SF_STEP_DOWN SF_STEP_ACROSS

#define SF_WORD_SIZE (SF_WORD_BITS / 8)
#define SF_UNIT_WORDS (SF_UNIT_BYTES(SF_WORD_BITS) / SF_WORD_SIZE)
#define SF_TRANSPOSE_EIGHT SF_JOIN(sf_transpose, SF_WORD_BITS)
#define SF_ROW_SIZE (SF_STEP_DOWN < 0 ? -SF_STEP_DOWN : SF_STEP_DOWN)
#define SF_SPAN(height) (((height)-1) * SF_ROW_SIZE + SF_WIDTH)
#define SF_ELEMENTS SF_SPAN(SF_HEIGHT)
#define SF_BYTES (SF_ELEMENTS * SF_SIZE)
#define SF_PATCH_WORDS (((SF_BYTES - 1) / SF_UNIT_BYTES(SF_WORD_BITS) + 1) * SF_UNIT_WORDS)

/* A patch may have any length. It is read as a body of whole loads, and perhaps one more load that
 * overlaps them and ends with the patch. These count elements. */
#define SF_LOAD ((SF_BYTES >= 16 ? 16 : SF_BYTES >= 8 ? 8 : SF_BYTES >= 4 ? 4 : SF_SIZE) / SF_SIZE)
#define SF_BODY (SF_ELEMENTS - SF_ELEMENTS % SF_LOAD)

typedef struct {
    THIS(word) words[SF_PATCH_WORDS * SF_STRANDS] __attribute__((aligned(64)));
} THIS(sheet);

/* The same patches, one after another. */
typedef union {
    THIS(word) words[SF_STRANDS * SF_PATCH_WORDS] __attribute__((aligned(64)));
    THIS(stored) elements[SF_STRANDS][SF_PATCH_WORDS * SF_WORD_SIZE / SF_SIZE];
} THIS(patches);

/* How far into the span of `height` positions their first element lies. */
FUNCTION int THIS(first)(int height)
{
    return (SF_STEP_DOWN < 0 ? (1 - height) * SF_STEP_DOWN : 0) +
           (SF_STEP_ACROSS < 0 ? SF_WIDTH - 1 : 0);
}

/* Copies `count` elements, from number `first` on, of the span that starts at `from`. Both must be
 * constants. */
FUNCTION void THIS(copy)(const sf_call *call, THIS(stored) *to, GLOBAL const THIS(stored) *from,
                         int first, int count)
{
    const sf_index down = THIS(stride_down)(call), across = THIS(stride_across)(call);
    if (down == SF_STEP_DOWN && (SF_WIDTH == 1 || across == SF_STEP_ACROSS)) {
        sf_copy(to, from + first, count);
    } else {
        UNROLL
        for (int i = first; i < first + count; i++)
            to[i - first] = from[i / SF_WIDTH * down + i % SF_WIDTH * across];
    }
}

/* Copies a constant `height` of positions. Each pointer is to their first element. */
FUNCTION void THIS(copy_positions)(const sf_call *call, THIS(stored) *to,
                                   GLOBAL const THIS(stored) *from, int height)
{
    THIS(copy)(call, to - THIS(first)(height), from - THIS(first)(height), 0, SF_SPAN(height));
}

/* Asks for the patch that lies `distance` elements on. */
FUNCTION void THIS(prefetch_patch)(const sf_call *call, GLOBAL const THIS(stored) *from,
                                   i64 distance)
{
    sf_prefetch_run((size_t)from + distance * SF_SIZE, SF_HEIGHT,
                    THIS(stride_down)(call) * (i64)SF_SIZE);
}

FUNCTION void THIS(read_patch)(const sf_call *call, GLOBAL const THIS(stored) *from,
                               THIS(patches) *patches, int strand)
{
    from -= THIS(first)(SF_HEIGHT);
    THIS(copy)(call, patches->elements[strand], from, 0, SF_BODY);
    if (SF_BODY < SF_ELEMENTS)
        THIS(copy)(call, patches->elements[strand] + SF_BODY, from, SF_ELEMENTS - SF_LOAD, SF_LOAD);
}

/* The same, for a patch that copy_positions() has already laid out. */
FUNCTION void THIS(take_copied_patch)(const THIS(stored) *from, THIS(patches) *patches, int strand)
{
    from -= THIS(first)(SF_HEIGHT);
    sf_copy(patches->elements[strand], from, SF_BODY);
    if (SF_BODY < SF_ELEMENTS)
        sf_copy(patches->elements[strand] + SF_BODY, from + SF_ELEMENTS - SF_LOAD, SF_LOAD);
}

FUNCTION void THIS(transpose)(const THIS(patches) *patches, THIS(sheet) *sheet)
{
#if SF_TRANSPOSES_SQUARES && SF_STRANDS == 16 && SF_WORD_BITS == 32 && SF_PATCH_WORDS == 16
    sf_transpose_square(patches->words, SF_PATCH_WORDS, sheet->words);
#else
    UNROLL
    for (int word = 0; word < SF_PATCH_WORDS; word += SF_UNIT_WORDS) {
        const THIS(word) *rows = patches->words + word;
        THIS(word) *columns = sheet->words + word * SF_STRANDS;
#if SF_STRANDS == 8
        SF_TRANSPOSE_EIGHT(rows, SF_PATCH_WORDS, columns);
#else
        THIS(word) halves[2][8 * SF_UNIT_WORDS] __attribute__((aligned(64)));
        SF_TRANSPOSE_EIGHT(rows, SF_PATCH_WORDS, halves[0]);
        SF_TRANSPOSE_EIGHT(rows + 8 * SF_PATCH_WORDS, SF_PATCH_WORDS, halves[1]);
        UNROLL
        for (int i = 0; i < 8 * SF_UNIT_WORDS; i += 8)
            sf_abut(columns + 2 * i, halves[0] + i, halves[1] + i);
#endif
    }
#endif
}

FUNCTION THIS(stored) THIS(get)(const THIS(sheet) *sheet, int strand, int down, int across)
{
    const int element = THIS(first)(SF_HEIGHT) + down * SF_STEP_DOWN + across * SF_STEP_ACROSS;
    const int repeated = element < SF_BODY ? 0 : SF_BODY + SF_LOAD - SF_ELEMENTS;
    return THIS(unpack)(sheet->words + strand, SF_STRANDS, (element + repeated) * SF_SIZE);
}
