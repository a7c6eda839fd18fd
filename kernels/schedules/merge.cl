/* Merges partial results. A lane takes one output, whose record lists the subtrees of neighbouring
 * ranges, and rewrites it in place as the subtrees of their union. Then it may finish them. */

//! needs parts/partials/records.cl parts/elements/results.cl
//! arguments bounds:i64[] range_count finishes

/* The length of the longest aligned subtree that starts at `position` and stops by `end`. */
FUNCTION i64 sf_subtree_length(i64 position, i64 end)
{
    const i64 room = end - position;
    const u32 high = (u32)(room >> 32);
    const int bit = high != 0 ? 63 - sf_leading_zeros(high) : 31 - sf_leading_zeros((u32)room);
    const i64 limits = position | (i64)1 << bit;
    return limits & -limits;
}

/* The union's subtrees so far. The first `settled` have siblings that start before the union, and
 * are at the front of the record, which never overtakes the next node to be read. The others may
 * yet grow. They are quicker to reach in private memory, but a GPU reserves that for every lane it
 * could ever run, so large nodes stay in the record. */
#define SF_PRIVATE_STACK (sizeof(sf_state) <= 16)

typedef struct {
    GLOBAL u32 *record;
    int settled, count;
} sf_subtrees;

FUNCTION void sf_push_subtree(sf_subtrees *subtrees, sf_state *stack, sf_state node, bool settles)
{
    if (SF_PRIVATE_STACK && !settles)
        stack[subtrees->count++ - subtrees->settled] = node;
    else
        sf_save_node(subtrees->record, subtrees->count++, node);
    subtrees->settled += settles;
}

FUNCTION sf_state sf_pop_subtree(sf_subtrees *subtrees, const sf_state *stack)
{
    subtrees->count--;
    return SF_PRIVATE_STACK ? stack[subtrees->count - subtrees->settled]
                            : sf_restore_node(subtrees->record, subtrees->count);
}

FUNCTION void sf_merge(const sf_call *call, sf_subtrees *subtrees, sf_state *stack)
{
    const i64 begin = call->args.bounds[0];
    int next = 0;
    for (int range = 0; range < call->args.range_count; range++) {
        const i64 end = call->args.bounds[range + 1];
        for (i64 position = call->args.bounds[range]; position < end;) {
            sf_state node = sf_restore_node(subtrees->record, next++);
            i64 start = position, length = sf_subtree_length(position, end);
            position += length;
            /* A right child joins its sibling, if all of that lies in the union. */
            for (; (start & length) && start - length >= begin; start -= length, length *= 2)
                node = sf_join(sf_pop_subtree(subtrees, stack), node);
            sf_push_subtree(subtrees, stack, node, (start & length) != 0);
        }
    }
}

FUNCTION void sf_main(sf_call *call)
{
    const i64 output = sf_launch_lane();
    if (output >= sf_output_count(call))
        return;
    sf_subtrees subtrees = {sf_record(call, (sf_index)output), 0, 0};
    sf_state stack[SF_PRIVATE_STACK ? 64 : 1];
    sf_merge(call, &subtrees, stack);
    if (!call->args.finishes) {
        for (int i = subtrees.settled; SF_PRIVATE_STACK && i < subtrees.count; i++)
            sf_save_node(subtrees.record, i, stack[i - subtrees.settled]);
        return;
    }

    /* From position 0 the subtrees only get shorter, and the tree joins them from the right. */
    sf_state root = sf_hole();
    if (subtrees.count > 0)
        root = sf_pop_subtree(&subtrees, stack);
    while (subtrees.count > 0)
        root = sf_join(sf_pop_subtree(&subtrees, stack), root);
    sf_store_results(call, (sf_index)output, 0, root, call->args.bounds[call->args.range_count]);
}
