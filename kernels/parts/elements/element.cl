/* The leaves of a first pass, one at a time. */

#define SF_READ_ELEMENT(array) inputs.array = *array##_near(call, output, position, down, across);
#define SF_WRITE_ELEMENT(array) *array##_near(call, output, position, down, across) = mapped.array;

/* The leaf of an element, placed as for a stream's near(). Also writes its maps. */
FUNCTION sf_state sf_leaf_near(sf_call *call, sf_index output, sf_index position, sf_index down,
                               sf_index across)
{
    sf_inputs inputs;
    sf_outputs mapped;
    sf_state leaf = sf_hole();
    SF_READ(SF_READ_ELEMENT)
    if (sf_evaluate(call, &inputs, output + across, position + down, &leaf, &mapped)) {
        SF_MAPPED(SF_WRITE_ELEMENT)
    }
    return leaf;
}
