/* A pass in the making: its kernel's specification, and its arguments.
 *
 * The kernel's files say which settings and arguments they need, and the calls that give them may
 * come in any order, except as noted in sf_draft. No call fails aloud before sf_draft_finish(). */
#ifndef SF_DRAFT_H
#define SF_DRAFT_H

#include "core/planner/job.h"

/* Innermost strides up to these magnitudes enter the text, so that loops along them vectorise. */
typedef struct sf_constant_strides {
    int64_t down, across;
    bool gathers; /* So do loops across any longer strides, by gathers and scatters. */
} sf_constant_strides;
#define SF_NO_CONSTANT_STRIDES ((sf_constant_strides){.down = -1, .across = -1})

typedef struct sf_draft {
    const sf_job *job;
    sf_pass pass;
    /* A schedule that wants either of these sets it before it adds any operand. */
    sf_constant_strides constants;
    bool absorbs;      /* SF_ABSORBS of kernels/parts/elements/evaluate.cl. */
    bool leaves_roots; /* Finishing it is an error until something takes them on. */
    size_t argument_size;
    samefold_status status;
} sf_draft;

void sf_draft_begin(sf_draft *draft, const sf_job *job, int64_t group_size);

/* Appends the pass to the job's recipe, and frees the draft. `main` defines sf_main(). */
samefold_status sf_draft_finish(sf_draft *draft, sf_file main, int64_t group_count);

/* Gives a setting, once. Each new value compiles a new kernel, so keep to small classes. */
#define SF_SET(draft, name, value) sf_spec_set(&(draft)->pass.spec, SF_SETTING_##name, value)

/* Each passes an argument, as the type that its file declares. Its value compiles nothing. */
#define SF_PASS(draft, name, value) SF_PASS_FOR(draft, SF_NO_INSTANCE, name, value)
#define SF_PASS_LIST(draft, name, values, count)                                                   \
    sf_add_argument(draft, SF_ARGUMENT_##name, SF_NO_INSTANCE, values, count)
/* For an argument that each array has its own of. */
#define SF_PASS_FOR(draft, array, name, value)                                                     \
    sf_add_argument(draft, SF_ARGUMENT_##name, array, &(const int64_t){value}, 1)
void sf_add_argument(sf_draft *draft, sf_argument argument, int array, const int64_t *values,
                     int count);

/* Reserves scratch, passes its byte offset, and returns that offset. */
#define SF_PASS_SCRATCH(draft, name, count, item_size)                                             \
    sf_add_scratch_argument(draft, SF_ARGUMENT_##name, count, item_size)
int64_t sf_add_scratch_argument(sf_draft *draft, sf_argument argument, int64_t count,
                                int64_t item_size);

#endif
