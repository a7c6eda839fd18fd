/* The distinct folds that a problem's results need, and the types that each works in. */
#ifndef SF_FOLDS_H
#define SF_FOLDS_H

#include "core/problem/ranks.h"

typedef struct sf_fold {
    const sf_result *result;   /* The first that uses it. */
    samefold_op op;            /* SAMEFOLD_NO_OP for the result's custom operator. */
    samefold_type value_type;  /* What elements are converted to. */
    samefold_type real_type;   /* The floating type that it works in. */
    samefold_type finish_type; /* What its result counts as. */
    sf_form form;              /* A built-in operator's. */
    bool has_halves;           /* Its elements are f16. */
    int integer_bits;          /* Of its elements, if its form is for small integers. */
    bool skips_nan;
    bool neutral;     /* Its identity may stand in for a hole. */
    bool tallied;     /* Its nodes count their elements. */
    bool exact;       /* Any bracketing gives the same bits. */
    int leading_size; /* The bytes of a built-in state before its ordinals, without padding. */
    int state_size;
    int node_size; /* With the tally. */
    int alignment;
} sf_fold;

typedef struct sf_folds {
    int count;
    sf_fold folds[SAMEFOLD_MAX_RESULTS];
    int of_result[SAMEFOLD_MAX_RESULTS]; /* Each result's fold, or -1. */
    int ordinal_size;                    /* Bytes in a position or a count. */
    int state_size;                      /* At least sizeof(sf_state), which holds every node. */
    int alignment;
    bool exact;   /* All are. */
    bool commute; /* Even the order of the elements does not matter. */
} sf_folds;

/* No output has more than `longest` elements. A smaller bound allows narrower states. A
 * selection has one fold, which belongs to no result and counts the elements that pass. */
void sf_folds_make(sf_folds *folds, const sf_problem *problem, int64_t longest);

/* The folds whose nodes the problem's partial results hold, whatever its goal is now. */
void sf_partial_folds_make(sf_folds *folds, const sf_problem *problem);

/* Whether a fold's state holds a position, as argmin's does, and whether any fold's does. */
static inline bool sf_holds_position(const sf_fold *fold)
{
    return fold->op != SAMEFOLD_NO_OP && sf_family_of(fold->result) == SF_POSITION;
}
bool sf_has_positions(const sf_folds *folds);

/* Whether runs of elements should go through the shortcuts of kernels/parts/trees/runs.cl. */
bool sf_folds_runs(const sf_folds *folds);

/* The fold that combines an accumulating result with what its output holds. */
sf_fold sf_combiner(const sf_folds *folds, const sf_result *result);

/* The same folds for a schedule that does not know how many elements a root has. */
sf_folds sf_with_tallies(const sf_folds *folds);

/* The 32-bit words in one real sum of kernels/exact/limbs.cl, with that for what is not finite. */
int sf_limb_words(const sf_fold *fold);

/* Part of the format of partial results: the 32-bit words that hold one fold's node, and the bytes
 * that hold those of all the problem's folds. */
int64_t sf_stored_words(const sf_fold *fold);
int64_t sf_node_size(const sf_problem *problem);

#endif
