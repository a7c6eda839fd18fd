/* What the CPU's schedules share. Each group is one work-item. */
#ifndef SF_CPU_TILE_H
#define SF_CPU_TILE_H

#include "core/planner/patches.h"
#include "core/schedules/common/trees.h"
#include "core/schedules/cpu/choice.h"

enum {
    /* Elements for one work-item: enough to hide its dispatch, and few enough to share evenly. */
    SF_CPU_TILE_DEPTH = 18,
    SF_CPU_TILE_ELEMENTS = 1 << SF_CPU_TILE_DEPTH,
    SF_CACHE_LINE = 64,
    /* The bytes asked for ahead of their use, over all of the places that a work-item reads. */
    SF_BYTES_AHEAD = 2048,
    /* Places that are read in turn where each also writes results: more defeat the prefetchers. */
    SF_WRITING_READERS = 4
};

typedef struct sf_cpu_tile {
    sf_patch patch;
    bool whole_height; /* No patch is cut short. */
    int64_t packs;
    int64_t positions;     /* A power of two, unless they are all that there are. */
    int64_t ahead;         /* The positions between a prefetch and its use. */
    int64_t vector_length; /* 1 for no vector loops. */
    sf_constant_strides constants;
} sf_cpu_tile;

/* The bytes that the lead goes through along a line of positions. */
int64_t sf_line_bytes(const sf_job *job);

/* The elements that fill a vector with the folds' words, in loops of `longest_loop`. */
int64_t sf_vector_length(const sf_job *job, int64_t longest_loop);

/* A tile for going down the positions, in `readers` places at once, with a multiple of
 * `least_packs` packs. It has no vector loops yet. */
sf_cpu_tile sf_tile_down(const sf_job *job, sf_patch patch, int64_t readers, int64_t least_packs);

/* Between these go the parts that only some schedules need. */
void sf_begin_cpu_pass(sf_draft *draft, const sf_job *job, const sf_cpu_tile *tile);
samefold_status sf_finish_cpu_pass(sf_draft *draft, const sf_cpu_tile *tile, sf_file main);

#endif
