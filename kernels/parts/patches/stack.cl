/* The tree over a run of up to 2^SF_DEPTH patches, for each output of a pack. It is sf_push(),
 * unrolled so that the stack stays in registers. An exact operator needs only a running total. */

//! needs parts/trees/state.cl
//! settings SF_WIDTH SF_DEPTH

#define SF_LEVELS (SF_EXACT ? 1 : SF_DEPTH)

typedef struct {
    sf_state nodes[SF_LEVELS][SF_WIDTH];
} sf_stack;

/* Takes the nodes of the patch that has `step` before it. For the `last`, they become the roots. */
FUNCTION void sf_stack_patch(sf_stack *stack, int step, bool last, sf_state *nodes)
{
    bool rising = true;
    UNROLL
    for (int level = 0; level < SF_LEVELS; level++) {
        const bool waiting = SF_EXACT ? step > 0 : step >> level & 1;
        if (rising && waiting) {
            UNROLL
            for (int i = 0; i < SF_WIDTH; i++)
                nodes[i] = sf_join(stack->nodes[level][i], nodes[i]);
        }
        if (SF_EXACT || (rising && !waiting && !last)) {
            UNROLL
            for (int i = 0; i < SF_WIDTH; i++)
                stack->nodes[level][i] = nodes[i];
            rising = false;
        }
    }
}
