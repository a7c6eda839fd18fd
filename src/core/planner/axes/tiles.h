/* Plans kernels/schedules/tiles.cl, for the strategies that choose its patch. */
#ifndef SF_TILES_H
#define SF_TILES_H

#include "core/planner/axes/stage.h"

/* Bytes that a lane loads before it folds any. With half of a multiprocessor's lanes resident,
 * that is twice what the memory's latency needs. */
enum { SF_PATCH_BYTES = 64 };

/* The bytes of all the inputs' elements for one step of the lead: down if `down`, else across. */
int64_t sf_total_reach(const sf_stage *stage, bool down);

/* The bytes of registers that a node fills: each member takes at least one. */
int64_t sf_node_registers(const sf_stage *stage);

/* Whether nodes are so large, and so dear to join, that registers and arithmetic set the pace. */
enum { SF_LARGE_STATE = 12 };
bool sf_has_large_state(const sf_stage *stage);

/* Whether they are larger still, in themselves or beside the elements that they stand for. */
bool sf_has_bulky_state(const sf_stage *stage);

/* From this size, a few nodes fill 64 registers. */
enum { SF_HUGE_STATE = 32 };

/* The most outputs whose nodes a lane can afford to keep. */
int64_t sf_widest_patch(const sf_stage *stage);

/* Whether the order lets a patch be exactly one line of positions. */
bool sf_takes_whole_lines(const sf_stage *stage);

/* Enough neighbouring outputs to bring a patch of short columns up to its size. */
int64_t sf_fill_width(const sf_stage *stage, int64_t column_bytes);

/* Adds the pass, with neighbouring lanes either running down one pack or across several. */
samefold_status sf_plan_tiles(sf_stage *stage, sf_patch patch, bool lanes_run_down);

#endif
