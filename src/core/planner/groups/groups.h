/* Reductions by segment and by key. Keys are sorted into segments, unless atomics can serve. */
#ifndef SF_GROUPS_H
#define SF_GROUPS_H

#include "core/source/draft.h"

typedef enum sf_style { SF_GPU_STYLE, SF_CPU_STYLE, SF_GENERAL_STYLE, SF_STYLE_COUNT } sf_style;

/* What all the passes of one problem have in common. */
typedef struct sf_grouper {
    sf_job *job;
    const char *schedule;
    sf_style style;
    samefold_type position_type; /* Of listed positions, and of offsets among them. */
    int stand_in_count;
    sf_stand_in stand_ins[SF_MAX_STAND_INS];
} sf_grouper;

/* `schedules` names each style's. It may widen the job's indices. */
sf_grouper sf_grouper_make(sf_job *job, const char *const *schedules);

/* The offsets, the keys or the grouping: whichever the problem has. */
static inline int sf_grouping_operand(const sf_problem *problem)
{
    return problem->results[0].output - 1;
}

/* Begins a draft, with groups/lists.cl and the grouper's stand-ins. */
void sf_begin_step(sf_draft *draft, const sf_grouper *grouper, int64_t group_size);

/* Likewise for a kernel with one task to a lane and no barriers, and its end. */
void sf_begin_tasks(sf_draft *draft, const sf_grouper *grouper);
samefold_status sf_finish_tasks(sf_draft *draft, const char *file, int64_t task_count);

/* groups/keys.cl, after the geometry and the argument bin_count. */
void sf_add_keys(sf_draft *draft);

/* ---- segments.c ---- */

/* The offsets are the grouping operand's elements, or its stand-in's. */
typedef struct sf_segments {
    samefold_type offset_type;
    int64_t offset_step;
    bool gathers;      /* They cut up a list of positions, rather than the input itself... */
    int64_t positions; /* ...which lies this many bytes from them. */
} sf_segments;

samefold_status sf_plan_segments(const sf_grouper *grouper, const sf_segments *segments);

/* ---- sort.c ---- */

/* Byte offsets into the scratch, as are the other places in a sort. */
typedef struct sf_items {
    int64_t keys, payloads;
} sf_items;

typedef struct sf_sort {
    int first_bit, bit_count;
    int key_size;        /* As they are stored between passes. */
    bool stores_keys;    /* Otherwise any later pass looks them up by position. */
    bool carries_values; /* The payload is the first input's element, rather than a position. */
    /* It sorts the list `source_keys`, which an earlier sort left, rather than the caller's keys;
     * and `sorted.payloads` lists where each item went. */
    bool inverts;
    int64_t source_keys;
    sf_items sorted;
    int64_t offsets; /* Receives the bins' offsets, unless it `inverts`: then it reads the last. */
} sf_sort;

/* A sort of the problem's keys, whose places are still to be reserved. */
sf_sort sf_sort_by_bin(const sf_problem *problem);
samefold_status sf_reserve_keys(sf_job *job, sf_sort *sort);
samefold_status sf_plan_sort(const sf_grouper *grouper, const sf_sort *sort);

/* ---- values.c ---- */

/* Whether the folds need nothing of an element but the first input's value. */
bool sf_can_carry_values(const sf_job *job);
samefold_status sf_reserve_values(sf_job *job, int64_t *offset);

/* sf_plan_segments(), with the dense list at `values` standing in for the first input. */
samefold_status sf_fold_values(const sf_grouper *grouper, const sf_segments *segments,
                               int64_t values);

/* ---- prepared.c ---- */

samefold_status sf_plan_grouping(const sf_grouper *grouper);
samefold_status sf_plan_with_grouping(const sf_grouper *grouper);

/* ---- atomics.c ---- */

bool sf_allows_atomics(const sf_job *job);
samefold_status sf_plan_atomics(const sf_grouper *grouper);

#endif
