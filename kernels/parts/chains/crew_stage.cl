/* Sweeps a crew's row. A template, whose parameters parts/chains/stage.cl explains. */

//! needs parts/chains/formulas.cl parts/chains/crew_memory.cl
//! template sf_stage
//! settings SF_CRAMPED
//! parameters SF_STAGE SF_SWEEPS SF_USED:arrays SF_FRESH:arrays SF_ROW_VALUES:arrays
//! parameters SF_ELEMENT_VALUES:arrays SF_KEPT:arrays SF_ROW_OUTPUTS:arrays SF_MAP_OUTPUTS:arrays
//! includes parts/chains/stage.cl

#define SF_GET_ROW_VALUE(array) inputs.array = row->values.array;
#define SF_GET_HELD(array) inputs.array = array##_get(&patch->array, down, 0);
#define SF_GET_ELEMENT_VALUE(array) inputs.array = patch->values[down].array;

#define SF_OR_IS_TRAYED(array) || array##_is_trayed
#define SF_MOVE_TRAY(array) array##_move_tray(call, transit);
#define SF_DECLARE_FETCHED(array) array##_fetched array[SF_ROUNDS];
#define SF_FETCH(array)                                                                            \
    array##_fetch(call, transit, run, round, &array[round], &row->patches[round].array);
#define SF_RECEIVE(array)                                                                          \
    array##_receive(transit, run, round, &array[round], &row->patches[round].array);

#define SF_BEGIN_MAP(array) array##_clear(&maps.array);
#define SF_PUT_MAP(array) array##_put(&maps->array, down, 0, patch->values[down].array);
#define SF_STORE_MAP(array)                                                                        \
    array##_settle(&maps->array);                                                                  \
    array##_store_own(call, transit, window, &maps->array, passed);
#define SF_SEND_MAP(array) array##_send(call, transit, run, round, &maps.array);

#define SF_FOLD_TEAM(fold)                                                                         \
    if (fold##_stage == SF_STAGE)                                                                  \
        nodes[round].fold = fold##_fold_team(call, nodes[round].fold);
#define SF_FOLD_CREW(fold)                                                                         \
    if (fold##_stage == SF_STAGE)                                                                  \
        root.fold = fold##_fold_crew(call, &shared->fold, root.fold);

#if SF_SWEEPS
typedef struct {
    SF_MAP_OUTPUTS(SF_DECLARE_BLOCKS)
    u8 nothing;
} THIS(maps);

/* A patch that is cut short ends in copies of its last element. So the caller's code can run on
 * `count` elements with no tests, and what the copies give is thrown away afterwards. */
FUNCTION sf_state THIS(take_patch)(sf_call *call, LOCAL sf_u32x4 *transit, sf_held_row *row,
                                   sf_held_patch *patch, sf_window window, int count,
                                   THIS(maps) *maps)
{
    const int height = window.height;
    sf_state elements[SF_HEIGHT];
    u64 passed = 0;
    UNROLL
    for (int down = 0; down < SF_HEIGHT; down++) {
        const sf_index position = window.position + i32_min(down, height - 1);
        sf_inputs inputs;
        SF_USED(SF_GET_HELD)
        SF_ROW_VALUES(SF_GET_ROW_VALUE)
        SF_ELEMENT_VALUES(SF_GET_ELEMENT_VALUE)
        elements[down] = sf_hole();
        if (down < count && THIS(sf_evaluate)(call, &inputs, row->output, position, &elements[down],
                                              &patch->values[down])) {
            SF_MAP_OUTPUTS(SF_PUT_MAP)
            passed |= (u64)1 << down;
        }
    }
    passed &= ((u64)1 << height) - 1;
    SF_MAP_OUTPUTS(SF_STORE_MAP)
    return height == SF_HEIGHT ? sf_fold_first(elements, SF_HEIGHT)
                               : sf_fold_first(elements, height);
}

/* A lone tail skips its copies. Any other would only make its sub-group take both paths. */
FUNCTION sf_state THIS(take_round)(sf_call *call, LOCAL sf_u32x4 *transit, sf_held_row *row,
                                   sf_run run, int round)
{
    sf_held_patch *patch = &row->patches[round];
    sf_state node = sf_hole();
    THIS(maps) maps;
    SF_MAP_OUTPUTS(SF_BEGIN_MAP)
    if (sf_has_patch(run, round)) {
        const sf_window window = sf_find_patch(run, round);
        if (SF_LONE_TAIL && sf_is_tail(window))
            node = THIS(take_patch)(call, transit, row, patch, sf_as_tail(window), SF_TAIL, &maps);
        else
            node = THIS(take_patch)(call, transit, row, patch, window, SF_HEIGHT, &maps);
    }
    SF_MAP_OUTPUTS(SF_SEND_MAP)
    return node;
}

/* Gives a team's first lane the root of one step. Every load starts before any is waited for,
 * unless registers are SF_CRAMPED and already hold the row. */
FUNCTION sf_state THIS(take_step)(sf_call *call, LOCAL sf_u32x4 *transit, sf_held_row *row,
                                  int step)
{
    const bool fills_trays = false SF_FRESH(SF_OR_IS_TRAYED);
    const bool empties_trays = false SF_MAP_OUTPUTS(SF_OR_IS_TRAYED);
    const bool fetches_ahead = !SF_CRAMPED || SF_STAGE == 0 || SF_DEPTH > 0 || fills_trays;
    const sf_run run = sf_find_run(call, row->exists, row->output, step);
    sf_state nodes[8];
    SF_FRESH(SF_DECLARE_FETCHED)
    if (fills_trays) {
        SF_FRESH(SF_MOVE_TRAY)
        sf_barrier();
    }
    UNROLL
    for (int round = 0; round < SF_ROUNDS; round++) {
        if (fetches_ahead) {
            SF_FRESH(SF_FETCH)
        }
    }
    if (fills_trays) /* Inputs and outputs have the same ones. */
        sf_barrier();
    UNROLL
    for (int round = 0; round < SF_ROUNDS; round++) {
        if (!fetches_ahead) {
            SF_FRESH(SF_FETCH)
        }
        SF_FRESH(SF_RECEIVE)
        nodes[round] = THIS(take_round)(call, transit, row, run, round);
    }
    if (empties_trays) {
        sf_barrier();
        SF_MAP_OUTPUTS(SF_MOVE_TRAY)
        sf_barrier();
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
    root = THIS(take_step)(call, shared->transit, row, 0);
#else
    sf_state stack[SF_DEPTH];
    NO_UNROLL
    for (int step = 0; step < sf_step_count(call); step++)
        root = sf_push(stack, step, THIS(take_step)(call, shared->transit, row, step),
                       step == sf_step_count(call) - 1);
#endif
    SF_FOLDS(SF_FOLD_CREW)
    return root;
}
#endif
