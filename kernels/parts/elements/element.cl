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

/* A CPU's own prefetcher falls behind a loop that reads in bursts. This asks for what lies
 * SF_PREFETCH_DISTANCE bytes past the next `count` elements of a line, in each compact array. */
#define SF_PREFETCH_DISTANCE 4096
#define SF_PREFETCH_ELEMENTS(array)                                                                \
    sf_prefetch_run((size_t)array##_near(call, output, position, 0, 0), count,                     \
                    array##_step_down(call) * (i64)sizeof(array##_stored));

FUNCTION void sf_prefetch_run(size_t address, int count, i64 reach)
{
    if (reach > 0 && reach <= 64) {
        NO_UNROLL
        for (int byte = 0; byte < count * (int)reach; byte += 64)
            sf_prefetch(address + SF_PREFETCH_DISTANCE + byte);
    }
}

FUNCTION void sf_prefetch_leaves(const sf_call *call, sf_index output, sf_index position, int count)
{
    SF_READ(SF_PREFETCH_ELEMENTS)
}
