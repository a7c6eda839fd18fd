/* A splice holds up to SF_SPLICE_HEIGHT positions of each strand of one array, with their lines put
 * end to end. It serves the patches that cross lines or are cut short. A template.
 *
 * Every copy takes SF_COPY_HEIGHT positions from inside a line, so copies may overlap, and spill
 * into the margins. A line takes SF_LINE_COPIES of them, or any number if that is 0. SF_ABREAST
 * strands are at the same position, and go through their lines together. */

//! needs parts/cpu/sheet.cl
//! settings SF_SPLICE_HEIGHT SF_COPY_HEIGHT SF_LINE_COPIES SF_ABREAST
//! template sf_array
//! parameters SF_STEP_DOWN

/* In elements. Strands share the margin between them, since nothing reads it. */
#define SF_MARGIN (2 * SF_COPY_HEIGHT * SF_ROW_SIZE)
#define SF_PITCH (SF_SPLICE_HEIGHT * SF_ROW_SIZE + SF_MARGIN)

typedef struct {
    THIS(stored) elements[SF_MARGIN + SF_STRANDS * SF_PITCH] __attribute__((aligned(64)));
} THIS(splice);

/* Where a strand's first element lies. */
FUNCTION int THIS(start)(int strand)
{
    return SF_MARGIN + strand * SF_PITCH + THIS(first)(SF_SPLICE_HEIGHT);
}

/* One copy for each strand, from `offset` elements after its start. If it `prefetches`, it also
 * asks for what lies `ahead` elements further on. */
FUNCTION void THIS(copy_abreast)(const sf_call *call, THIS(stored) *to,
                                 GLOBAL const THIS(stored) *const *starts, i64 offset,
                                 bool prefetches, i64 ahead)
{
    UNROLL
    for (int s = 0; s < SF_ABREAST; s++) {
        if (prefetches)
            sf_prefetch((size_t)starts[s] + (offset + ahead) * sizeof *to);
        THIS(copy_positions)(call, to + s * SF_PITCH, starts[s] + offset, SF_COPY_HEIGHT);
    }
}

/* Copies a line that starts at `row`, which may be negative, at least as far as row `count`. */
FUNCTION void THIS(splice_line)(const sf_call *call, THIS(stored) *rows, i64 row, int count,
                                GLOBAL const THIS(stored) *const *starts, i64 offset, i64 ahead)
{
    const i64 down = THIS(stride_down)(call), last = call->args.reduced[0].size - SF_COPY_HEIGHT;
#if SF_LINE_COPIES
    THIS(copy_abreast)(call, rows + row * SF_STEP_DOWN, starts, offset, true, ahead);
    if (SF_LINE_COPIES > 1)
        THIS(copy_abreast)(call, rows + (row + last) * SF_STEP_DOWN, starts, offset + last * down,
                           SF_MARGIN * sizeof *rows > 64, ahead);
#else
    const i64 end = i64_min(last + SF_COPY_HEIGHT, count - row);
    NO_UNROLL
    for (i64 done = i64_max(-row, 0); done < end; done += SF_COPY_HEIGHT) {
        const i64 start = i64_min(done, last);
        THIS(copy_abreast)(call, rows + (row + start) * SF_STEP_DOWN, starts, offset + start * down,
                           SF_REDUCED_RANK > 1, ahead);
    }
#endif
}

/* Fills in `count` positions, from the given one on, of the strands from `strand` on. */
FUNCTION void THIS(splice_strands)(const sf_call *call, const sf_index *outputs, sf_index position,
                                   int count, THIS(splice) *splice, int strand)
{
    GLOBAL const THIS(stored) *starts[SF_ABREAST];
    UNROLL
    for (int s = 0; s < SF_ABREAST; s++)
        starts[s] = THIS(near)(call, outputs[s], 0, 0, 0);
    const sf_unsigned *weights = call->args.THIS(reduced_weights);
    const sf_index length = call->args.reduced[0].size;
    const i64 step = (sf_index)(length * weights[0] + weights[SF_REDUCED_RANK > 1]);

    THIS(stored) *rows = splice->elements + THIS(start)(strand);
    i64 row = sf_rest_of_line(call, position) - length;
    do {
        const sf_index first = position + (sf_index)row;
        i64 offset = sf_reduced_offset(call, weights, first);
        const i64 ahead = sf_reduced_offset(call, weights, sf_ahead(call, first)) - offset;
        /* Lines are a step apart as far as the end of their plane. */
        const sf_divisor plane = call->args.reduced[SF_REDUCED_RANK > 1];
        const sf_index next_plane = (sf_divide(first, plane) + 1) * plane.size;
        const i64 end = SF_REDUCED_RANK > 2 ? sf_min(next_plane - position, count) : count;
        NO_UNROLL
        do {
            THIS(splice_line)(call, rows, row, count, starts, offset, ahead);
            offset += step;
            row += length;
        } while (SF_REDUCED_RANK > 1 && row < end);
    } while (SF_REDUCED_RANK > 2 && row < count);
}

/* Takes a strand's patch, which starts at `row`. */
FUNCTION void THIS(take_patch)(const THIS(splice) *splice, i64 row, THIS(patches) *patches,
                               int strand)
{
    THIS(take_copied_patch)(splice->elements + row * SF_STEP_DOWN + THIS(start)(strand), patches,
                            strand);
}
