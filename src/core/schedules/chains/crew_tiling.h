/* How a chain's rows are shared out among lanes; kernels/parts/chains/crew.cl has the terms. */
#ifndef SF_CREW_TILING_H
#define SF_CREW_TILING_H

#include "core/schedules/chains/rows.h"

typedef struct sf_crew_tiling {
    sf_stages stages;
    sf_loading loading;
    uint64_t relayed;    /* The arrays that pass through local memory; see crew_array.cl. */
    uint64_t trayed;     /* Those that do so as whole rows; see crew_tray.cl. */
    uint64_t prefetched; /* The inputs for which a crew asks the cache for a later row. */
    int64_t ahead;       /* How many rows later. */
    int64_t height, rounds, steps, team_size;
    int64_t
        tail; /* The height of a last patch that is cut short, if the kernel is tailored to it. */
    int64_t teams;      /* That a crew has in one group. */
    int64_t groups;     /* In a crew's cluster, or 1. */
    int64_t crews;      /* In a group. */
    int64_t abreast;    /* 1 unless SF_ABREAST; then the least that `crews` may be. */
    bool has_lone_tail; /* That patch has its round to itself. */
} sf_crew_tiling;

/* False if the row is too long to hold, and a stage needs what only registers could have kept. */
bool sf_choose_crews(const sf_job *job, sf_crew_tiling *chosen);

static inline int64_t sf_crews_group_size(const sf_crew_tiling *tiling)
{
    return tiling->crews * tiling->teams * tiling->team_size;
}

/* The groups that should fit a compute unit together, or 0 to leave that to the compiler. */
int64_t sf_resident_crew_groups(const sf_crew_tiling *tiling);

#endif
