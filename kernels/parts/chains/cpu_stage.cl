/* Sweeps a row on a CPU, in blocks of SF_BLOCK positions, with vectors that run along the row. A
 * template, whose parameters parts/chains/stage.cl explains. */

//! needs parts/chains/formulas.cl parts/chains/cpu_row.cl parts/cpu/prefetch.cl
//! settings SF_RUN
//! template sf_stage
//! parameters SF_STAGE SF_SWEEPS SF_USED:arrays SF_FRESH:arrays SF_ROW_VALUES:arrays
//! parameters SF_ELEMENT_VALUES:arrays SF_KEPT:arrays SF_ROW_OUTPUTS:arrays SF_MAP_OUTPUTS:arrays
//! includes parts/chains/stage.cl

#define SF_GET_ROW_VALUE(array) inputs.array = row->values.array;
#define SF_PREFETCH_RUN(array) SF_PREFETCH(array, 0, 0, stride_down)
#define SF_ELEMENT(array) *array##_near(call, output, 0, position + down, 0)
#define SF_GET_INPUT(array) inputs.array = SF_ELEMENT(array);
#define SF_GET_KEPT(array) inputs.array = shared->array[position + down];
#define SF_KEEP_MAP(array) shared->array[position + down] = maps.array;
#define SF_WRITE_MAP(array) SF_ELEMENT(array) = maps.array;
#define SF_PUT_LEAF(fold)                                                                          \
    if (fold##_stage == SF_STAGE)                                                                  \
        shared->fold.nodes[done + down] = leaf.fold;
#define SF_FOLD_BLOCK(fold)                                                                        \
    if (fold##_stage == SF_STAGE)                                                                  \
        node.fold = fold##_fold_block(shared->fold.nodes, length);

#if SF_SWEEPS
/* Takes `count` elements, which come after `done` others of their block. */
FUNCTION void THIS(take_run)(sf_call *call, LOCAL sf_shared *shared, const sf_held_row *row,
                             sf_index position, int done, int count)
{
    const sf_index output = row->output;
    SF_FRESH(SF_PREFETCH_RUN)
    SF_MAP_OUTPUTS(SF_PREFETCH_RUN)
    VECTORISE
    for (int down = 0; down < count; down++) {
        sf_inputs inputs;
        sf_outputs maps;
        sf_state leaf = sf_hole();
        SF_USED(SF_GET_INPUT)
        SF_ROW_VALUES(SF_GET_ROW_VALUE)
        SF_ELEMENT_VALUES(SF_GET_KEPT)
        if (THIS(sf_evaluate)(call, &inputs, output, position + down, &leaf, &maps)) {
            SF_KEPT(SF_KEEP_MAP)
            SF_MAP_OUTPUTS(SF_WRITE_MAP)
        }
        SF_FOLDS(SF_PUT_LEAF)
    }
}

FUNCTION sf_state THIS(sweep)(sf_call *call, LOCAL sf_shared *shared, const sf_held_row *row)
{
    sf_state stack[SF_DEPTH], node = sf_hole();
    for (sf_index first = 0; first < sf_position_count(call); first += SF_BLOCK) {
        const sf_index left = sf_position_count(call) - first;
        const int length = (int)sf_min(left, SF_BLOCK);
        for (int done = 0; done < length; done += SF_RUN)
            THIS(take_run)(call, shared, row, first + done, done, i32_min(length - done, SF_RUN));
        SF_FOLDS(SF_FOLD_BLOCK)
        node = sf_push(stack, first / SF_BLOCK, node, left <= SF_BLOCK);
    }
    return node;
}
#endif
