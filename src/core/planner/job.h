/* What every planner works from, and the recipe that it adds its passes to. */
#ifndef SF_JOB_H
#define SF_JOB_H

#include "core/base/numbers.h"
#include "core/planner/folds.h"
#include "core/planner/geometry.h"
#include "core/planner/recipe.h"

/* 32-bit indices stop short of 2^31, to leave room for the tiles that hang over an edge. */
#define SF_NARROW_INDEX_LIMIT ((INT64_C(1) << 31) - (INT64_C(1) << 24))

typedef struct sf_job {
    const sf_problem *problem;
    const sf_capabilities *device;
    const sf_overrides *overrides; /* Never NULL. */
    sf_folds folds;
    sf_geometry geometry;
    int index_size; /* Bytes in the kernels' sf_index. */
    sf_recipe *recipe;
} sf_job;

/* The planner of one kind of problem. */
typedef struct sf_planner {
    samefold_status (*plan)(sf_job *job);
    const char *(*schedule_name)(int position); /* NULL past the last. */
} sf_planner;

extern const sf_planner sf_axis_planner;
extern const sf_planner sf_scan_planner;
extern const sf_planner sf_select_planner;
extern const sf_planner sf_segment_planner;
extern const sf_planner sf_key_planner;

/* Sets aside `count` items of scratch, and gives their byte offset. */
samefold_status sf_reserve_scratch(sf_job *job, int64_t count, int64_t item_size, int64_t *offset);

/* Whether a test, or SAMEFOLD_GENERAL_SCHEDULE, asks for this schedule. */
bool sf_is_forced(const sf_job *job, const char *schedule);

/* A power of two: `wanted`, unless an override or the device says otherwise. */
int64_t sf_group_size(const sf_job *job, int64_t wanted);

static inline int64_t sf_override(int forced, int64_t chosen)
{
    return forced > 0 ? forced : chosen;
}

#endif
