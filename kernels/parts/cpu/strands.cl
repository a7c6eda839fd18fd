/* Reads a bundle of strands that may be of any length. Memory is read in that many places at once,
 * which it serves faster than one. */

//! needs parts/cpu/bundle.cl parts/cpu/splice.cl
//! settings SF_MAPS

#define SF_DECLARE_SPLICE(array) array##_splice array;
#define SF_SPLICE(array) array##_splice_strands(call, outputs, position, count, &splices->array, s);
#define SF_TAKE_PATCH(array) array##_take_patch(&splices->array, row, &patches.array, s);
#define SF_READ_PATCH(array)                                                                       \
    {                                                                                              \
        GLOBAL const array##_stored *start = array##_near(call, output, SF_ALONG(position), 0);    \
        const i64 down = array##_stride_down(call);                                                \
        array##_prefetch_patch(call, start, (row + call->args.ahead + s * SF_HEIGHT) * down);      \
        array##_read_patch(call, start + row * down, &patches.array, s);                           \
    }

typedef struct {
    SF_READ(SF_DECLARE_SPLICE)
    u8 nothing;
} sf_splices;

/* The positions that every strand has left on its line. */
FUNCTION sf_index sf_shortest_rest(const sf_call *call, sf_strands strands)
{
    sf_index rest = sf_rest_of_line(call, strands.position);
    NO_UNROLL
    for (int s = SF_ABREAST; s < SF_STRANDS; s += SF_ABREAST)
        rest = sf_min(rest, sf_rest_of_line(call, sf_position_of(strands, s)));
    return rest;
}

FUNCTION void sf_splice_strands(const sf_call *call, sf_strands strands, int count,
                                sf_splices *splices)
{
    NO_UNROLL
    for (int s = 0; s < SF_STRANDS; s += SF_ABREAST) {
        const sf_index position = sf_position_of(strands, s);
        sf_index outputs[SF_ABREAST];
        UNROLL
        for (int i = 0; i < SF_ABREAST; i++)
            outputs[i] = sf_output_of(strands, s + i);
        SF_READ(SF_SPLICE)
    }
}

/* Reads the patch that starts `row` positions on: from the splices if `spliced`, and otherwise
 * straight from each strand's line. Each strand looks a patch further ahead than the last, so that
 * those a power of two apart do not all ask for the same set of the cache. */
FUNCTION void sf_read_strands(const sf_call *call, sf_strands strands, i64 row, bool spliced,
                              const sf_splices *splices, sf_sheets *sheets)
{
    sf_patches patches;
    if (spliced) {
        UNROLL
        for (int s = 0; s < SF_STRANDS; s++) {
            SF_READ(SF_TAKE_PATCH)
        }
    } else {
        UNROLL
        for (int s = 0; s < SF_STRANDS; s++) {
            const sf_index output = sf_output_of(strands, s), position = sf_position_of(strands, s);
            SF_READ(SF_READ_PATCH)
        }
    }
    sf_transpose_patches(&patches, sheets);
}

/* Maps are worked out a second time, along each strand, so that they are stored in whole vectors.
 * That may overwrite an input, so it comes after sf_read_strands(). */
FUNCTION void sf_map_strands(sf_call *call, sf_strands strands, int count)
{
#if SF_MAPS
    NO_UNROLL
    for (int s = 0; s < strands.count; s++) {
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
