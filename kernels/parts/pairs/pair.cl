/* The leaf of a pair: an output and a position. Each input belongs to one of the two. A lane keeps
 * SF_OWN(X), those of its SF_WIDTH outputs, in registers. The group keeps SF_SHARED(X), those of
 * SF_STAGED positions, in local memory, where all its lanes read the same element at once.
 *
 * If SF_INNER_LENGTH is not 0, the leaf's value comes from a fold along an inner axis of that
 * length, as a distance does from coordinates. That fold is stage 0 of parts/chains/formulas.cl. */

//! needs parts/elements/evaluate.cl parts/pairs/loads.cl parts/trees/unrolled.cl
//! needs parts/chains/formulas.cl if SF_INNER_LENGTH
//! needs parts/pairs/parts.cl if SF_JOINS_PARTS
//! settings SF_JOINS_PARTS SF_WIDTH SF_STAGED SF_OWN:arrays=0 SF_SHARED:arrays=0 SF_INNER_LENGTH=0
//! settings SF_INNER_POSITIONS=0 SF_TOGETHER

#define SF_DECLARE_OWN(array) array##_stored array[array##_part_length][SF_WIDTH];
#define SF_DECLARE_STAGED(array)                                                                   \
    array##_stored array[SF_STAGED * array##_parts * array##_part_pitch]                           \
        __attribute__((aligned(16)));

typedef struct {
    SF_OWN(SF_DECLARE_OWN)
    sf_index outputs[SF_WIDTH];
} sf_own;

#define SF_SHARES
typedef struct {
    SF_SHARED(SF_DECLARE_STAGED)
    u8 nothing;
} sf_shared;

#define SF_LOAD_OWN(array) array##_take(call, output, own->array, across);

FUNCTION void sf_take_output(const sf_call *call, sf_own *own, int across, sf_index output)
{
    own->outputs[across] = output;
    SF_OWN(SF_LOAD_OWN)
}

#define SF_STAGE_SHARED(array) array##_stage(call, output, first, count, shared->array);

/* `output` is any of the group's. */
FUNCTION void sf_stage_positions(const sf_call *call, LOCAL sf_shared *shared, sf_index output,
                                 sf_index first, u32 count)
{
    sf_barrier();
    SF_SHARED(SF_STAGE_SHARED)
    sf_barrier();
}

#define SF_GET_OWN(array) inputs.array = own->array[inner % array##_part_length][across];
#define SF_GET_SHARED(array) inputs.array = shared->array[array##_staged_place(staged, inner)];

FUNCTION sf_inputs sf_pair_inputs(const sf_own *own, LOCAL const sf_shared *shared, int across,
                                  int staged, int inner)
{
    sf_inputs inputs;
    SF_OWN(SF_GET_OWN)
    SF_SHARED(SF_GET_SHARED)
    return inputs;
}

#if SF_INNER_LENGTH
/* An operator that numbers its elements gets the inner position. Otherwise the expressions get the
 * pair's, which their indices come from. Only a part that the axis ends in tests its elements. */
FUNCTION sf_state sf_inner_leaf(sf_call *call, sf_inputs inputs, sf_index output, sf_index position,
                                int inner)
{
    enum {
        WHOLE_PARTS = SF_INNER_LENGTH / SF_PART_LENGTH,
        REST = SF_INNER_LENGTH % SF_PART_LENGTH
    };
    const int number = sf_wrap_inner(sf_own_part() * SF_PART_LENGTH + inner);
    sf_state leaf = sf_hole();
    sf_outputs unused;
    sf_stage0_sf_evaluate(call, &inputs, output, SF_INNER_POSITIONS ? number : position, &leaf,
                          &unused);
    return REST > 0 && inner >= REST && sf_own_part() == WHOLE_PARTS ? sf_hole() : leaf;
}

#define SF_JOIN_PARTS(fold) root.fold = fold##_join_parts(call, root.fold);

/* The roots of the inner fold for SF_TOGETHER outputs, from `across` on. The outputs take each run
 * of the axis in turn, so that what they share need not stay in registers for long. */
FUNCTION void sf_fold_inner(sf_call *call, const sf_own *own, LOCAL const sf_shared *shared,
                            int across, int staged, sf_index position, sf_state *roots)
{
    enum { RUNS = (SF_PART_LENGTH + 7) / 8 };
    sf_state nodes[SF_TOGETHER][RUNS];
    UNROLL
    for (int turn = 0; turn < RUNS * SF_TOGETHER; turn++) {
        const int first = turn / SF_TOGETHER * 8, own_across = across + turn % SF_TOGETHER;
        sf_state leaves[8];
        UNROLL
        for (int i = 0; i < 8; i++)
            if (first + i < SF_PART_LENGTH)
                leaves[i] =
                    sf_inner_leaf(call, sf_pair_inputs(own, shared, own_across, staged, first + i),
                                  own->outputs[own_across], position, first + i);
        nodes[turn % SF_TOGETHER][turn / SF_TOGETHER] =
            sf_fold_eight(leaves, SF_PART_LENGTH - first);
    }
    UNROLL
    for (int which = 0; which < SF_TOGETHER; which++) {
        SF_FOLD_UNROLLED(part, RUNS, number, nodes[which][number]);
        sf_state root = sf_own_part() * SF_PART_LENGTH < SF_INNER_LENGTH ? part : sf_hole();
#if SF_JOINS_PARTS
        SF_FOLDS(SF_JOIN_PARTS)
#endif
        roots[which] = root;
    }
}
#endif

#define SF_GET_INNER_RESULT(array) inputs.array = results.array;

/* The leaves of a position with SF_TOGETHER outputs. `staged` is its number in local memory. */
FUNCTION void sf_pair_leaves(sf_call *call, const sf_own *own, LOCAL const sf_shared *shared,
                             int across, int staged, sf_index position, sf_state *leaves)
{
#if SF_INNER_LENGTH
    sf_fold_inner(call, own, shared, across, staged, position, leaves);
#endif
    UNROLL
    for (int which = 0; which < SF_TOGETHER; which++) {
        sf_inputs inputs = sf_pair_inputs(own, shared, across + which, staged, 0);
        sf_outputs results;
#if SF_INNER_LENGTH
        sf_stage0_sf_finish(call, leaves[which], SF_INNER_LENGTH, &results);
        SF_NAMED(SF_GET_INNER_RESULT)
#endif
        leaves[which] = sf_hole();
        sf_evaluate(call, &inputs, own->outputs[across + which], position, &leaves[which],
                    &results);
    }
}
