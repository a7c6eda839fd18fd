/* Jobs and schedules. A job is something to be computed, and a schedule is one strategy for it. A
 * schedule adds passes to the recipe, and may hand part of its job on as another job. */
#ifndef SF_JOB_H
#define SF_JOB_H

#include "core/base/numbers.h"
#include "core/folds/folds.h"
#include "core/planner/geometry.h"
#include "core/planner/recipe.h"

/* Each is a bit, so that a schedule can serve several. */
typedef enum sf_job_kind {
    SF_FOLD_JOB = 1 << 0,   /* Folds over axes, maps, or both. */
    SF_EMPTY_JOB = 1 << 1,  /* The same with no positions, so that each output is the identity's. */
    SF_ROOTS_JOB = 1 << 2,  /* Folds the roots that an earlier pass left. */
    SF_MERGE_JOB = 1 << 3,  /* Joins partial results, and perhaps finishes them. */
    SF_SCAN_JOB = 1 << 4,   /* Writes the fold of every prefix. */
    SF_TOTALS_JOB = 1 << 5, /* Scans, in place, the roots that an earlier pass left. */
    SF_SELECT_JOB = 1 << 6, /* Keeps the elements that pass. */
    SF_SEGMENTS_JOB = 1 << 7,      /* Folds between offsets. */
    SF_KEYS_JOB = 1 << 8,          /* Folds by key. */
    SF_PREPARED_JOB = 1 << 9,      /* Folds by a prepared grouping. */
    SF_GROUPING_JOB = 1 << 10,     /* Prepares one. */
    SF_NEST_JOB = 1 << 11,         /* A fold of a fold: see sf_nest. */
    SF_CHAIN_JOB = 1 << 12,        /* Folds and maps that use each other's results. */
    SF_EDGES_JOB = 1 << 13,        /* A histogram whose edges are still to be surveyed. */
    SF_SEGMENT_SCAN_JOB = 1 << 14, /* Scans between offsets. */
    SF_KEYS_SCAN_JOB = 1 << 15,    /* Scans by key. */
    SF_ORDER_JOB = 1 << 16         /* Order statistics, over axes or segments, or of a nest. */
} sf_job_kind;

/* The kind of device that a schedule is fast on. Every schedule is right on any device. */
typedef enum sf_style {
    SF_GPU_STYLE,
    SF_CPU_STYLE,
    SF_EITHER_STYLE,
    SF_GENERAL_STYLE /* Neither: it is the plain one that the others are checked against. */
} sf_style;

/* On the way to a partial result, what is left to fold: [begin, end) of the whole's positions or,
 * later, of its equal subtrees. */
typedef struct sf_range {
    int64_t begin, end;
    int64_t first;             /* The one of those that is the geometry's position 0. */
    int first_node, last_node; /* The part of each record that it has to fill. */
} sf_range;

/* States that a pass leaves in the scratch, `count` for each output. */
typedef struct sf_roots {
    int64_t count;
    int64_t offset;
    bool in_rows; /* They lie chunk by chunk, rather than output by output. */
    bool padded;  /* Each output's are padded to a multiple of SF_TALLEST_ROOTS. */
    sf_range range;
} sf_roots;

typedef struct sf_schedule sf_schedule;

/* Nothing changes a job once it is made. A schedule that wants it otherwise works on a copy. */
typedef struct sf_job {
    sf_job_kind kind;
    const sf_problem *problem;
    const sf_home *homes; /* One for each of the problem's arrays. */
    const sf_folds *folds;
    const sf_geometry *geometry;
    /* If that is regrouped, the one that its roots go back to, so its outputs must keep their
     * numbers. Otherwise NULL. */
    const sf_geometry *original;
    sf_roots roots; /* What it reads, unless sf_reads_inputs(). */
    int index_size; /* Bytes in the kernels' sf_index. */

    const sf_capabilities *device;
    const sf_overrides *overrides;       /* Never NULL. */
    const sf_schedule *const *schedules; /* To choose from, in order of preference, up to a NULL. */
    const sf_schedule *schedule;         /* The one chosen. */
    sf_style style;                      /* Never SF_EITHER_STYLE. */
    sf_recipe *recipe;
} sf_job;

struct sf_schedule {
    const char *name;
    unsigned kinds; /* The sf_job_kind bits that it takes. */
    sf_style style;
    /* If its kernels would pass a limit of the device, the next schedule that suits takes the job.
     */
    bool gives_way;
    bool needs_exact_sums; /* It serves no problem that has none. */
    /* Whether it would give the right bits, and whether it should be preferred to the schedules
     * after it in the table. NULL means always. A test can force a schedule that does not suit. */
    bool (*can_serve)(const sf_job *job);
    bool (*suits)(const sf_job *job);
    samefold_status (*plan)(const sf_job *job);
};

/* ---- Handing work on. Each adds passes in the parent's style. ---- */

/* Plans a whole problem, whose arrays are at `homes`. It must have the scalars of the parent's. */
samefold_status sf_plan_problem(const sf_job *parent, const sf_problem *problem,
                                const sf_home *homes);

/* Plans SF_ROOTS_JOB or SF_TOTALS_JOB: the parent's outputs, with `roots` as their positions. */
samefold_status sf_plan_roots(const sf_job *parent, sf_job_kind kind, const sf_roots *roots);

/* Plans the parent's job with a geometry from sf_regroup(), by a later schedule in the table. Its
 * first pass always leaves roots. */
samefold_status sf_plan_regrouped(const sf_job *parent, const sf_geometry *regrouped);

/* ---- For any schedule ---- */

/* Each part of the scratch starts on a cache line of its own. */
enum { SF_SCRATCH_ALIGNMENT = 128 };

/* Sets aside `count` items of scratch, and gives their byte offset. */
samefold_status sf_reserve_scratch(const sf_job *job, int64_t count, int64_t item_size,
                                   int64_t *offset);

/* A power of two: `wanted`, unless an override or the device says otherwise. */
int64_t sf_group_size(const sf_job *job, int64_t wanted);

static inline bool sf_reads_inputs(const sf_job *job)
{
    return job->kind != SF_ROOTS_JOB && job->kind != SF_TOTALS_JOB;
}

static inline int64_t sf_override(int forced, int64_t chosen)
{
    return forced > 0 ? forced : chosen;
}

#endif
