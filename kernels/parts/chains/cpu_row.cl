/* What a CPU's lane knows of the row that it takes through a chain. SF_HELD(X) applies X to the
 * maps whose values it keeps between stages, for a row of up to SF_HELD_LENGTH. */

//! needs parts/chains/cpu_fold.cl parts/elements/values.cl
//! settings SF_HELD:arrays SF_HELD_LENGTH SF_DEPTH

#define SF_DECLARE_SHARED(fold) fold##_shared fold;
#define SF_DECLARE_HELD(array) array##_stored array[SF_HELD_LENGTH];

typedef struct {
    SF_FOLDS(SF_DECLARE_SHARED)
    SF_HELD(SF_DECLARE_HELD)
} sf_shared;

typedef struct {
    bool exists;
    sf_index output;
    sf_outputs values; /* Of the steps that have one for each row. */
} sf_held_row;

FUNCTION int sf_lane_in_row(void) { return 0; }
