/* Sweeps a crew's row. A template, whose parameters parts/chains/stage.cl explains. */

//! needs parts/chains/formulas.cl parts/chains/crew_memory.cl
//! template sf_stage
//! parameters SF_STAGE SF_SWEEPS SF_USED:arrays SF_FRESH:arrays SF_ROW_VALUES:arrays
//! parameters SF_ELEMENT_VALUES:arrays SF_KEPT:arrays SF_ROW_OUTPUTS:arrays SF_MAP_OUTPUTS:arrays
//! includes parts/chains/stage.cl

#define SF_GET_ROW_VALUE(array) inputs.array = row->values.array;
#define SF_LOAD_HELD(array) array##_load(call, windows[round], &row->patches[round].array);
#define SF_GET_HELD(array) inputs.array = array##_get(&patch->array, down, 0);
#define SF_GET_ELEMENT_VALUE(array) inputs.array = patch->values[down].array;

#define SF_BEGIN_MAP(array)                                                                        \
    array##_blocks array;                                                                          \
    array##_clear(&array);
#define SF_PUT_MAP(array) array##_put(&array, down, 0, patch->values[down].array);
#define SF_STORE_MAP(array) array##_store(call, window, &array, passed);

#define SF_FOLD_TEAM(fold)                                                                         \
    if (fold##_stage == SF_STAGE)                                                                  \
        nodes[round].fold = fold##_fold_team(call, nodes[round].fold);
#define SF_FOLD_CREW(fold)                                                                         \
    if (fold##_stage == SF_STAGE)                                                                  \
        root.fold = fold##_fold_crew(call, &shared->fold, root.fold);

#if SF_SWEEPS
FUNCTION sf_state THIS(take_patch)(sf_call *call, const sf_held_row *row, sf_held_patch *patch,
                                   sf_window window)
{
    sf_state leaves[SF_HEIGHT], runs[8];
    u64 passed = 0;
    SF_MAP_OUTPUTS(SF_BEGIN_MAP)
    UNROLL
    for (int down = 0; down < SF_HEIGHT; down++) {
        sf_inputs inputs;
        SF_USED(SF_GET_HELD)
        SF_ROW_VALUES(SF_GET_ROW_VALUE)
        SF_ELEMENT_VALUES(SF_GET_ELEMENT_VALUE)
        leaves[down] = sf_hole();
        if (down < window.height &&
            THIS(sf_evaluate)(call, &inputs, row->output, window.position + down, &leaves[down],
                              &patch->values[down])) {
            SF_MAP_OUTPUTS(SF_PUT_MAP)
            passed |= (u64)1 << down;
        }
    }
    SF_MAP_OUTPUTS(SF_STORE_MAP)
    UNROLL
    for (int first = 0; first < SF_HEIGHT; first += 8)
        runs[first / 8] = sf_fold_eight(leaves + first, SF_HEIGHT - first);
    return sf_fold_eight(runs, (SF_HEIGHT + 7) / 8);
}

/* Gives a team's first lane the root of one step. Every load starts before any is waited for. */
FUNCTION sf_state THIS(take_step)(sf_call *call, sf_held_row *row, int step)
{
    sf_window windows[SF_ROUNDS];
    bool inside[SF_ROUNDS];
    sf_state nodes[8];
    UNROLL
    for (int round = 0; round < SF_ROUNDS; round++) {
        inside[round] = sf_find_patch(call, row, step, round, &windows[round]);
        if (inside[round]) {
            SF_FRESH(SF_LOAD_HELD)
        }
    }
    UNROLL
    for (int round = 0; round < SF_ROUNDS; round++) {
        nodes[round] = sf_hole();
        if (inside[round])
            nodes[round] = THIS(take_patch)(call, row, &row->patches[round], windows[round]);
    }
    UNROLL
    for (int round = 0; round < SF_ROUNDS; round++) {
        SF_FOLDS(SF_FOLD_TEAM)
    }
    return sf_fold_eight(nodes, SF_ROUNDS);
}

FUNCTION sf_state THIS(sweep)(sf_call *call, LOCAL sf_shared *shared, sf_held_row *row)
{
    sf_state root;
#if SF_DEPTH == 0
    root = THIS(take_step)(call, row, 0);
#else
    sf_state stack[SF_DEPTH];
    NO_UNROLL
    for (int step = 0; step < sf_step_count(call); step++)
        root =
            sf_push(stack, step, THIS(take_step)(call, row, step), step == sf_step_count(call) - 1);
#endif
    SF_FOLDS(SF_FOLD_CREW)
    return root;
}
#endif
