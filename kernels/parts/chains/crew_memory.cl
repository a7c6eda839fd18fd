/* What a crew keeps: its row in registers, and the local memory in which its lanes meet. */

//! needs parts/chains/crew_array.cl parts/chains/crew_fold.cl parts/elements/values.cl
//! settings SF_TRANSIT_VECTORS

#define SF_DECLARE_BLOCKS(array) array##_blocks array;
#define SF_DECLARE_SHARED(fold) fold##_shared fold;

typedef struct {
    SF_READ(SF_DECLARE_BLOCKS)
    sf_outputs values[SF_HEIGHT]; /* Of the steps that have one for each element. */
} sf_held_patch;

/* What a lane knows of its row. The compiler keeps only what a later stage uses. */
typedef struct {
    bool exists; /* A crew past the last row still takes part in every exchange. */
    sf_index output;
    sf_outputs values; /* Of the steps that have one for each row. */
    sf_held_patch patches[SF_ROUNDS];
} sf_held_row;

typedef struct {
    sf_u32x4 transit[SF_TRANSIT_VECTORS]; /* The relays, or the trays. */
    SF_FOLDS(SF_DECLARE_SHARED)
} sf_shared;
