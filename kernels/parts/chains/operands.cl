/* What parts/chains/stage.cl does with each array and fold in its lists. */

//! needs parts/chains/crew_fold.cl

#define SF_DECLARE_SHARED(fold) fold##_shared fold;

typedef struct {
    SF_FOLDS(SF_DECLARE_SHARED)
} sf_shared;

#define SF_LOAD_HELD(array) array##_load(call, windows[round], &row->patches[round].array);
#define SF_GET_HELD(array) inputs.array = array##_get(&patch->array, down, 0);
#define SF_GET_FIRST(array) inputs.array = *array##_near(call, row->output, 0, 0, 0);
#define SF_GET_ROW_VALUE(array) inputs.array = row->values.array;
#define SF_GET_ELEMENT_VALUE(array) inputs.array = patch->values[down].array;

#define SF_BEGIN_MAP(array)                                                                        \
    array##_blocks array;                                                                          \
    array##_clear(&array);
#define SF_PUT_MAP(array) array##_put(&array, down, 0, patch->values[down].array);
#define SF_STORE_MAP(array) array##_store(call, window, &array, passed);
#define SF_STORE_ROW_VALUE(array) *array##_near(call, row->output, 0, 0, 0) = row->values.array;

#define SF_FOLD_TEAM(fold)                                                                         \
    if (fold##_stage == SF_STAGE)                                                                  \
        nodes[round].fold = fold##_fold_team(call, nodes[round].fold);
#define SF_FOLD_CREW(fold)                                                                         \
    if (fold##_stage == SF_STAGE)                                                                  \
        root.fold = fold##_fold_crew(call, &shared->fold, root.fold);
