/* Assembles one pass: its kernel's text, from the files under kernels/, and its arguments.
 *
 * The text comes out in this order, whatever the order of the calls: definitions; the dialect and
 * the types; sf_plan, with a field for each argument; the included files; the schedule; the entry.
 * No call fails aloud before sf_draft_finish(). */
#ifndef SF_DRAFT_H
#define SF_DRAFT_H

#include "core/planner/access.h"
#include "core/planner/job.h"

typedef struct sf_draft {
    sf_job *job;
    const sf_geometry *geometry; /* Set by sf_add_geometry(). */
    sf_pass pass;
    sf_text definitions;
    sf_text fields;
    sf_text body;
    sf_text unbindings;
    size_t argument_size;
    samefold_status status;
} sf_draft;

void sf_draft_begin(sf_draft *draft, sf_job *job, const char *schedule, int64_t group_size);

/* Includes the schedule's `file`, appends the pass to the job's recipe, and frees the draft. */
samefold_status sf_draft_finish(sf_draft *draft, const char *file, int64_t group_count);

/* ---- Text ---- */

/* A macro for the whole kernel. Each new value compiles a new kernel: keep to small classes. */
void sf_define(sf_draft *draft, const char *name, int64_t value);

/* A file named from kernels/. */
void sf_include(sf_draft *draft, const char *file);

/* Text that compilers will report errors in under `name`, from line 1. */
void sf_include_text(sf_draft *draft, const char *name, const char *text);

/* Macros for the templates that are included before the next sf_unbind(). */
void sf_bind(sf_draft *draft, const char *name, const char *format, ...) SF_PRINTF(3);
void sf_bind_number(sf_draft *draft, const char *name, int64_t value);
void sf_unbind(sf_draft *draft);

/* ---- Arguments: fields of call->plan. They compile nothing. ---- */

void sf_argument(sf_draft *draft, const char *name, int64_t value);      /* An sf_index. */
void sf_wide_argument(sf_draft *draft, const char *name, int64_t value); /* An i64. */
void sf_divisor_argument(sf_draft *draft, const char *name, int64_t divisor);
/* An array, of sf_unsigned, of i64 or of sf_divisor. */
void sf_list_argument(sf_draft *draft, const char *name, const int64_t *values, int count);
void sf_wide_list_argument(sf_draft *draft, const char *name, const int64_t *values, int count);
void sf_divisor_list_argument(sf_draft *draft, const char *name, const int64_t *values, int count);
/* Reserves scratch, passes its byte offset as an i64, and returns that offset. */
int64_t sf_scratch_argument(sf_draft *draft, const char *name, int64_t count, int64_t item_size);

/* ---- The layers under a schedule. Each needs those before it. ---- */

/* parts/elements/geometry.cl. */
void sf_add_geometry(sf_draft *draft, const sf_geometry *geometry);

/* The caller's source, the operators, and parts/trees/state.cl. */
void sf_add_folds(sf_draft *draft);

enum {
    SF_ELEMENTS = 1 << 0, /* Inputs, tables, sf_evaluate() and parts/elements/element.cl. */
    SF_RESULTS = 1 << 1   /* Folded outputs, sf_finish() and parts/elements/results.cl. */
};

/* Innermost strides up to these magnitudes enter the text, so that loops along them vectorise. */
typedef struct sf_constant_steps {
    int64_t down, across;
} sf_constant_steps;
#define SF_NO_CONSTANT_STEPS ((sf_constant_steps){-1, -1})

/* The operands that `parts` need. In the kernel, operand k's functions are named sf_array<k>_... */
void sf_add_operands(sf_draft *draft, unsigned parts, sf_constant_steps constants);

/* parts/elements/stream.cl for one more stream, such as the keys. */
void sf_add_stream(sf_draft *draft, int stream, sf_constant_steps constants);

/* parts/patches/window.cl. `whole_height` promises that no patch is cut short. */
void sf_add_windows(sf_draft *draft, sf_patch patch, bool whole_height);

/* parts/patches/blocks.cl for one array. */
void sf_add_blocks(sf_draft *draft, sf_patch patch, int operand);

/* The blocks of the inputs, the mask and the elementwise outputs, and parts/patches/patch.cl. */
void sf_add_patches(sf_draft *draft, sf_patch patch);

#endif
