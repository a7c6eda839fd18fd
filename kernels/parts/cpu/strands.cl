/* A strand is a run of positions of one pack of SF_WIDTH outputs, and a bundle is eight strands,
 * one to each element of a vector. A bundle is read a patch of SF_HEIGHT positions at a time, and
 * transposed. So every join is between whole vectors, whatever the operator's state, and memory
 * is read in eight places at once, which it serves faster than one. */

//! needs parts/cpu/sheet.cl parts/elements/element.cl
//! settings SF_MAPS SF_OVERREADS

/* A bundle. Strand s starts `s * across` packs and `s * down` positions on. */
typedef struct {
    sf_index pack, across;
    sf_index position, down;
    int count; /* Of those with work, in this bundle and any after it. */
} sf_strands;

FUNCTION int sf_live_count(sf_strands strands) { return i32_min(strands.count, SF_STRANDS); }

/* A strand with no work repeats strand 0, which no map has yet overwritten. */
FUNCTION sf_index sf_output_of(sf_strands strands, int strand)
{
    return (strands.pack + (strand < strands.count ? strand * strands.across : 0)) * SF_WIDTH;
}

FUNCTION sf_index sf_position_of(sf_strands strands, int strand)
{
    return strands.position + strand * strands.down;
}

#define SF_DECLARE_SHEET(array) array##_sheet array;
#define SF_DECLARE_COPIES(array) array##_copies array;
#define SF_COPY_ARRAY(array)                                                                       \
    array##_copy(call, output, position, count, &copies->array, strand, row);
#define SF_TRANSPOSE_COPIES(array) array##_transpose(&copies.array, &sheets->array);
#define SF_GET_ELEMENT(array) inputs.array = array##_get(&sheets->array, strand, down, across);

typedef struct {
    SF_READ(SF_DECLARE_SHEET)
    u8 nothing;
} sf_sheets;

typedef struct {
    SF_READ(SF_DECLARE_COPIES)
    u8 nothing;
} sf_copies;

FUNCTION void sf_copy_rows(const sf_call *call, sf_index output, sf_index position, int count,
                           sf_copies *copies, int strand, int row)
{
    SF_READ(SF_COPY_ARRAY)
}

/* For a patch that is cut short, or that runs into the next line. Where SF_OVERREADS, no line is
 * shorter than a patch, and two whole patches that overlap it cost less than its elements would. */
FUNCTION void sf_piece_together(const sf_call *call, sf_index output, sf_index position, int count,
                                sf_copies *copies, int strand)
{
    NO_UNROLL
    for (int row = 0; row < count;) {
        const int run = SF_OVERREADS ? sf_min(sf_rest_of_line(call, position + row), SF_HEIGHT) : 1;
        const int lag = SF_OVERREADS ? SF_HEIGHT - run : 0;
        sf_copy_rows(call, output, position + row - lag, SF_OVERREADS ? SF_HEIGHT : 1, copies,
                     strand, row - lag);
        row += run;
    }
}

/* Reads the next `count` positions of each strand. */
FUNCTION void sf_read_strands(const sf_call *call, sf_strands strands, int count, sf_sheets *sheets)
{
    sf_copies copies;
    UNROLL
    for (int s = 0; s < SF_STRANDS; s++) {
        const sf_index output = sf_output_of(strands, s), position = sf_position_of(strands, s);
        sf_prefetch_down(call, output, position, SF_HEIGHT);
        if (count == SF_HEIGHT && !SF_CROSSES_LINES)
            sf_copy_rows(call, output, position, SF_HEIGHT, &copies, s, 0);
        else
            sf_piece_together(call, output, position, count, &copies, s);
    }
    SF_READ(SF_TRANSPOSE_COPIES)
}

/* Maps are worked out a second time, along each strand, so that they are stored in whole vectors.
 * That may overwrite an input, so it comes after sf_read_strands(). */
FUNCTION void sf_map_strands(sf_call *call, sf_strands strands, int count)
{
#if SF_MAPS
    NO_UNROLL
    for (int s = 0; s < sf_live_count(strands); s++) {
        const sf_index output = sf_output_of(strands, s), position = sf_position_of(strands, s);
        for (int across = 0; across < SF_WIDTH; across++) {
            VECTORISE
            for (int i = 0; i < count; i++)
                sf_leaf_near(call, output, position + SF_CROSSES_LINES * i, !SF_CROSSES_LINES * i,
                             across);
        }
    }
#endif
}

FUNCTION sf_state sf_strand_leaf(sf_call *call, sf_strands strands, const sf_sheets *sheets,
                                 int strand, int down, int across)
{
    sf_inputs inputs;
    sf_outputs mapped;
    sf_state leaf = sf_hole();
    SF_READ(SF_GET_ELEMENT)
    sf_evaluate(call, &inputs, sf_output_of(strands, strand) + across,
                sf_position_of(strands, strand) + down, &leaf, &mapped);
    return leaf;
}
