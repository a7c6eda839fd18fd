/* A strand is a run of positions of one pack of SF_WIDTH outputs, and a bundle is eight or sixteen
 * strands, one to each element of a vector. A bundle is read a patch of SF_HEIGHT positions at a
 * time, and transposed. So every join is between whole vectors, whatever the operator's state. */

//! needs parts/cpu/sheet.cl parts/elements/element.cl parts/trees/nodes.cl parts/trees/unrolled.cl

/* A bundle. Strand s starts `s * across` packs and `s * down` positions on. */
typedef struct {
    sf_index pack, across;
    sf_index position, down;
    int count; /* Of those with work. */
} sf_strands;

/* A strand with no work repeats strand 0, which no map has yet overwritten. */
FUNCTION sf_index sf_output_of(sf_strands strands, int strand)
{
    return (strands.pack + (strand < strands.count ? strand * strands.across : 0)) * SF_WIDTH;
}

FUNCTION sf_index sf_position_of(sf_strands strands, int strand)
{
    return strands.position + strand * strands.down;
}

/* The entry of an sf_nodes that belongs to one output of one strand. */
FUNCTION int sf_entry(int strand, int across) { return across * SF_STRANDS + strand; }

#define SF_DECLARE_PATCHES(array) array##_patches array;
#define SF_DECLARE_SHEET(array) array##_sheet array;
#define SF_TRANSPOSE(array) array##_transpose(&patches->array, &sheets->array);
#define SF_GET_ELEMENT(array) inputs.array = array##_get(&sheets->array, strand, down, across);

typedef struct {
    SF_READ(SF_DECLARE_PATCHES)
    u8 nothing;
} sf_patches;

typedef struct {
    SF_READ(SF_DECLARE_SHEET)
    u8 nothing;
} sf_sheets;

FUNCTION void sf_transpose_patches(const sf_patches *patches, sf_sheets *sheets)
{
    SF_READ(SF_TRANSPOSE)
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

FUNCTION sf_state sf_fold_strand(sf_call *call, sf_strands strands, const sf_sheets *sheets,
                                 int strand, int across)
{
    const sf_index origin = sf_position_of(strands, strand);
    call->origin = origin;
    SF_FOLD_UNROLLED(root, SF_HEIGHT, down,
                     sf_strand_leaf(call, strands, sheets, strand, down, across));
    call->origin = 0;
    return sf_rebase(root, origin);
}

FUNCTION void sf_fold_patches(sf_call *call, sf_strands strands, const sf_sheets *sheets,
                              sf_nodes *nodes)
{
    VECTORISE
    for (int s = 0; s < SF_STRANDS; s++) {
        UNROLL
        for (int across = 0; across < SF_WIDTH; across++)
            sf_put_node(nodes, sf_entry(s, across),
                        sf_fold_strand(call, strands, sheets, s, across));
    }
}
