/* What the CPU's schedules share. Each group is one work-item. */
#ifndef SF_CPU_TILE_H
#define SF_CPU_TILE_H

#include "core/planner/cpu/cpu.h"

enum {
    /* Elements for one work-item: enough to hide its dispatch, and few enough to share evenly. */
    SF_CPU_TILE_DEPTH = 18,
    SF_CPU_TILE_ELEMENTS = 1 << SF_CPU_TILE_DEPTH,
    SF_CACHE_LINE = 64,
    /* Compilers turn loads into shuffles only where they repeat within this many elements. */
    SF_LONGEST_PATTERN = 8,
    /* The bytes asked for ahead of their use, over all of a work-item's streams. */
    SF_BYTES_AHEAD = 2048
};

typedef struct sf_cpu_tile {
    sf_patch patch;
    bool whole_height; /* No patch is cut short. */
    int64_t packs;
    int64_t positions; /* A power of two, unless they are all that there are. */
    int64_t ahead;     /* The positions between a prefetch and its use. */
    int64_t lanes;     /* In a vector loop; 1 for none. */
    sf_constant_steps constants;
} sf_cpu_tile;

/* The bytes that the lead goes through from one position to the next, and along a line of them. */
int64_t sf_row_bytes(const sf_stage *stage);
int64_t sf_line_bytes(const sf_stage *stage);

/* The lanes that fill the widest vectors with the folds' words, in loops of `longest_loop`. */
int64_t sf_vector_lanes(const sf_stage *stage, int64_t longest_loop);

/* A tile for going down the positions, in `streams` places at once, with a multiple of
 * `least_packs` packs. It has no vector loops yet. */
sf_cpu_tile sf_tile_down(const sf_stage *stage, sf_patch patch, int64_t streams,
                         int64_t least_packs);

/* Between these go the parts that only some schedules need. */
void sf_begin_cpu_pass(sf_draft *draft, sf_stage *stage, const sf_cpu_tile *tile);
samefold_status sf_finish_cpu_pass(sf_draft *draft, sf_stage *stage, const sf_cpu_tile *tile,
                                   const char *file);

#endif
