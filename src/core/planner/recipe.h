/* Planning: a pure function from a problem and a device's capabilities to a list of launches. */
#ifndef SF_RECIPE_H
#define SF_RECIPE_H

#include "core/base/text.h"
#include "core/capabilities.h"
#include "core/problem/problem.h"

/* Every kernel of a recipe has the same parameters: one block of 64-bit words, by value, and then
 * these buffers:
 *
 *     the problem's arrays, in operand order; the scratch; the error record
 *
 * The block starts with a head that each run fills in: for each buffer the byte offset of its
 * element 0, then two words for each scalar. The planner fills in the rest. A buffer that is empty
 * or unused may be NULL. */
enum { SF_MAX_BUFFERS = SF_MAX_ARRAYS + 2, SF_MAX_WORDS = 480 };

static inline int sf_scratch_buffer(const sf_problem *problem)
{
    return problem->array_count;
}

static inline int sf_error_buffer(const sf_problem *problem)
{
    return problem->array_count + 1;
}

static inline int sf_buffer_count(const sf_problem *problem)
{
    return problem->array_count + 2;
}

static inline int sf_head_words(const sf_problem *problem)
{
    return sf_buffer_count(problem) + 2 * (problem->operand_count - problem->array_count);
}

/* Something in the scratch that a pass is given in place of one of the problem's arrays. */
typedef struct sf_stand_in {
    int operand;
    int64_t offset;
} sf_stand_in;

enum { SF_MAX_STAND_INS = 2 };

/* One launch. */
typedef struct sf_pass {
    const char *schedule; /* The strategy that shaped it, such as "rows". */
    const char *entry;    /* The kernel's name in `source`. */
    sf_text source;
    sf_text summary; /* Its tiling, as one line for people. */
    int64_t group_count;
    int64_t group_size;
    bool starts_early; /* It can be set up on the device while the pass before it ends. */
    int word_count;    /* With the head. */
    int64_t words[SF_MAX_WORDS];
    int stand_in_count;
    sf_stand_in stand_ins[SF_MAX_STAND_INS];
} sf_pass;

/* Passes run in order, and expect nothing of what the scratch holds beforehand. A problem with no
 * output element has none. */
typedef struct sf_recipe {
    int pass_count;
    sf_pass *passes;
    int64_t scratch_size;
    bool reports_errors; /* Whether it uses the error record. */
} sf_recipe;

/* For tests and tuning. Zeros leave every choice to the planner, and no choice changes a bit. */
typedef struct sf_overrides {
    /* One of sf_schedule_name(). Where that schedule cannot serve the problem, the planner
     * chooses as usual; sf_pass.schedule tells. */
    const char *schedule;
    bool wide_indices; /* 64-bit index arithmetic, even for a small problem. */
    int group_size;
    int width;  /* Outputs in a lane's patch. */
    int height; /* Positions in a lane's patch. */
    int steps;  /* Patches that a lane folds in a row. */
    int rounds; /* Slots that a lane fills. */
    int lanes;  /* Neighbouring lanes that take neighbouring outputs. */
} sf_overrides;

/* The schedules that can serve a kind of problem, counting from 0; NULL past the last. */
const char *sf_schedule_name(samefold_kind kind, int position);

/* On failure there is nothing to free. */
samefold_status sf_recipe_make(sf_recipe *recipe, const sf_problem *problem,
                               const sf_capabilities *device, const sf_overrides *overrides);
void sf_recipe_free(sf_recipe *recipe);

/* Appends the passes and the scratch, for people. */
void sf_recipe_explain(const sf_recipe *recipe, sf_text *text);

#endif
