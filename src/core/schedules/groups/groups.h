/* What the schedules that fold by segment and by key share. */
#ifndef SF_GROUPS_H
#define SF_GROUPS_H

#include "core/planner/access.h"
#include "core/planner/operands.h"

/* The type of listed positions, and of offsets among them. */
samefold_type sf_position_type(const sf_job *job);

/* Begins a draft, with groups/lists.cl. */
void sf_begin_with_lists(sf_draft *draft, const sf_job *job, int64_t group_size);

/* Likewise for a kernel with one task to a lane and no barriers, and its end. */
void sf_begin_tasks(sf_draft *draft, const sf_job *job);
samefold_status sf_finish_tasks(sf_draft *draft, sf_file main, int64_t task_count);

/* Begins one whose tasks only clear memory. */
void sf_begin_clearing(sf_draft *draft, const sf_job *job);

/* Adds groups/keys.cl, but for its argument bin_count. */
void sf_add_keys(sf_draft *draft);

/* Adds groups/segments/offsets.cl. */
void sf_add_offsets(sf_draft *draft);

/* How groups/stretches.cl shares out the elements: each of `count` groups has `length` patches. */
typedef struct sf_stretches {
    sf_patch patch;
    int64_t length, count;
} sf_stretches;

/* Adds that file, for groups that take `round` patches at a time into `buckets` buckets. */
sf_stretches sf_add_stretches(sf_draft *draft, int64_t height, int64_t round, int64_t buckets);

/* Reserves `size` bytes of scratch, and adds a pass that clears them. */
samefold_status sf_plan_zeros(const sf_job *job, int64_t size, int64_t *offset);

#endif
