/* How pairs are shared out among lanes; kernels/parts/pairs/ has the terms. */
#ifndef SF_PAIRS_TILING_H
#define SF_PAIRS_TILING_H

#include "core/planner/job.h"

enum {
    SF_PAIR_DEPTH = 16, /* Of a lane's stack of nodes. */
    /* With fewer outputs on a line, lanes would idle. */
    SF_SHORTEST_PAIR_LINE = 32,
    /* With fewer, the usual schedules are as fast, and only a nest gains. */
    SF_MANY_POSITIONS = 256
};

/* The inputs, by which way they vary. */
typedef struct sf_sides {
    uint64_t own, shared;
    int64_t own_bytes; /* The registers that one output's fill. */
    bool overlap;      /* An input varies both ways. */
} sf_sides;

sf_sides sf_find_sides(const sf_problem *problem, const sf_geometry *geometry);

/* Those that an input has for one pair. */
int64_t sf_inner_elements(const sf_problem *problem, const sf_operand *input);

/* Whether registers and local memory have room for a sub-problem of the job's, or for its own. */
bool sf_pairs_fit(const sf_job *job, const sf_problem *problem, const sf_sides *inputs,
                  bool may_split);

typedef struct sf_pair_tiling {
    int64_t group_size, seats, parts, part_length;
    int64_t width, together, height, staged;
    int64_t tiles_per_line, tiles, chunk_length;
} sf_pair_tiling;

sf_pair_tiling sf_choose_pair_tiling(const sf_job *job, const sf_sides *inputs);

#endif
