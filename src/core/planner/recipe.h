/* A recipe: the launches that solve one problem on one device. */
#ifndef SF_RECIPE_H
#define SF_RECIPE_H

#include "core/capabilities.h"
#include "core/problem/problem.h"
#include "core/source/spec.h"

/* Every kernel has the same kind of parameters: one block of 64-bit words, by value, and then these
 * buffers:
 *
 *     the pass's arrays, in operand order; the scratch; the error record
 *
 * The block starts with a head that each run fills in: for each buffer the byte offset of its
 * element 0, then two words for each scalar. The planner fills in the rest. A buffer that is empty
 * or unused may be NULL. */
enum { SF_OWN_BUFFERS = 2, SF_MAX_BUFFERS = SF_MAX_ARRAYS + SF_OWN_BUFFERS, SF_MAX_WORDS = 480 };

/* Where a pass finds an array: `offset` bytes on from element 0 of one of the caller's, or from the
 * start of the scratch. */
enum { SF_IN_SCRATCH = -1 };
typedef struct sf_home {
    int array;
    int64_t offset;
} sf_home;

/* One launch. */
typedef struct sf_pass {
    const char *schedule; /* The strategy that shaped it, such as "rows". */
    sf_spec spec;
    sf_text summary; /* Its tiling, as one line for people. */
    int64_t group_count;
    int64_t group_size;
    bool starts_early; /* It can be set up on the device while the pass before it ends. */
    int array_count;
    sf_home homes[SF_MAX_ARRAYS];
    int word_count; /* With the head. */
    int64_t words[SF_MAX_WORDS];
} sf_pass;

enum { SF_MAX_SCHEDULES = 96 };

/* Passes run in order, and expect nothing of what the scratch holds beforehand. A problem with no
 * output element has none. */
typedef struct sf_recipe {
    const char *schedule; /* The one for the whole problem, which may have left passes to others. */
    int pass_count;
    sf_pass *passes;
    int64_t scratch_size;
    bool reports_errors;         /* Whether it uses the error record. */
    bool uses[SF_MAX_SCHEDULES]; /* Which rows of the table of schedules took one of its jobs. */
} sf_recipe;

/* For tests and tuning. Zeros leave every choice to the planner, and no choice changes a bit. */
typedef struct sf_overrides {
    /* One of sf_schedule_name(). Where that schedule cannot serve the problem, the planner
     * chooses as usual; sf_recipe.schedule tells. */
    const char *schedule;
    bool wide_indices; /* 64-bit index arithmetic, even for a small problem. */
    int group_size;
    /* As tiles.cl means them. Other schedules use each for their nearest choice: a sort takes
     * `width` as a lane's items and `rounds` as a stretch's tiles, segments take `steps` as a
     * tile's units, a prepared grouping takes `lanes` as the bits of a parcel's length, and a CPU
     * as a bundle's strands. With `rounds` of 1, a CPU folds a row's tail whole. */
    int width;  /* Outputs in a lane's patch. */
    int height; /* Positions in a lane's patch. */
    int steps;  /* Patches that a lane folds in a row. */
    int rounds; /* Slots that a lane fills. */
    int lanes;  /* Neighbouring lanes that take neighbouring outputs. */
} sf_overrides;

void sf_pass_free(sf_pass *pass);
void sf_recipe_free(sf_recipe *recipe);

/* Appends the passes and the scratch, for people. */
void sf_recipe_explain(const sf_recipe *recipe, sf_text *text);

#endif
