/* parts/trees/leaves.cl over the inputs. */

//! needs parts/elements/evaluate.cl

#define SF_READ_ELEMENT(array) inputs.array = *array##_near(call, output, position, down, across);
#define SF_WRITE_ELEMENT(array) *array##_near(call, output, position, down, across) = mapped.array;

/* Gives an element, placed as for a track's near(), to sf_evaluate(), and writes its maps. */
FUNCTION void sf_visit(sf_call *call, sf_index output, sf_index position, sf_index down,
                       sf_index across, sf_state *leaf)
{
    sf_inputs inputs;
    sf_outputs mapped;
    SF_READ(SF_READ_ELEMENT)
    if (sf_evaluate(call, &inputs, output + across, position + down, leaf, &mapped)) {
        SF_MAPPED(SF_WRITE_ELEMENT)
    }
}

FUNCTION sf_state sf_leaf_near(sf_call *call, sf_index output, sf_index position, sf_index down,
                               sf_index across)
{
    sf_state leaf = sf_hole();
    sf_visit(call, output, position, down, across, &leaf);
    return leaf;
}
