/* The local memory in which a crew's teams meet. */

//! needs parts/chains/crew_fold.cl

#define SF_DECLARE_SHARED(fold) fold##_shared fold;

typedef struct {
    SF_FOLDS(SF_DECLARE_SHARED)
} sf_shared;
