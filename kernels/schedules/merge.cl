/* Merges partial results. A lane takes one output, whose record lists the subtrees of neighbouring
 * ranges, and rewrites it in place as the subtrees of their union. Then it may finish them. */

/* The length of the longest aligned subtree that starts at `position` and stops by `end`. */
FUNCTION i64 sf_subtree_length(i64 position, i64 end)
{
    const i64 room = end - position;
    const u32 high = (u32)(room >> 32);
    const int bit = high != 0 ? 63 - sf_leading_zeros(high) : 31 - sf_leading_zeros((u32)room);
    const i64 limits = position | (i64)1 << bit;
    return limits & -limits;
}

/* Subtrees whose siblings start before the union can grow no more, and go back to the front of the
 * record, which never overtakes the next node to be read. Returns how many did. */
FUNCTION int sf_merge(const sf_call *call, GLOBAL u32 *record, sf_state *stack, int *depth)
{
    const i64 begin = call->plan.bounds[0];
    int saved = 0, next = 0;
    for (int range = 0; range < call->plan.range_count; range++) {
        const i64 end = call->plan.bounds[range + 1];
        for (i64 position = call->plan.bounds[range]; position < end;) {
            sf_state node = sf_restore_node(record, next++);
            i64 start = position, length = sf_subtree_length(position, end);
            position += length;
            /* A right child joins its sibling, if all of that lies in the union. */
            for (; (start & length) && start - length >= begin; start -= length, length *= 2)
                node = sf_join(stack[--*depth], node);
            if (start & length)
                sf_save_node(record, saved++, node);
            else
                stack[(*depth)++] = node;
        }
    }
    return saved;
}

FUNCTION void sf_main(sf_call *call)
{
    const i64 output = (i64)sf_group() * SF_GROUP_SIZE + sf_lane();
    if (output >= sf_output_count(call))
        return;
    GLOBAL u32 *record = sf_record(call, (sf_index)output);
    sf_state stack[64]; /* Left children that wait for their siblings, longest first. */
    int depth = 0;
    const int saved = sf_merge(call, record, stack, &depth);
    if (!call->plan.finishes) {
        for (int i = 0; i < depth; i++)
            sf_save_node(record, saved + i, stack[i]);
        return;
    }

    /* From position 0 all are left children, and the tree joins them from the right. */
    sf_state root = sf_hole();
    if (depth > 0)
        root = stack[--depth];
    while (depth > 0)
        root = sf_join(stack[--depth], root);
    sf_store_results(call, (sf_index)output, 0, root, call->plan.bounds[call->plan.range_count]);
}
