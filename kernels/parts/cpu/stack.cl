/* Many trees of one shape, built side by side in vector loops. Once `done` leaves are in, entry n
 * of the stack holds each tree's subtree for the nth set bit of `done`, from the highest down. */

//! needs parts/trees/nodes.cl

/* Where the subtrees that start after `done` leaves go. */
FUNCTION SF_NODE_SPACE sf_nodes *sf_stack_top(SF_NODE_SPACE sf_nodes *stack, int done)
{
    return stack + sf_count_ones(done);
}

/* Joins what is due, once the subtrees of `added` more leaves are on top. After all `length`
 * leaves, the first entry holds the roots. */
FUNCTION void sf_settle(SF_NODE_SPACE sf_nodes *stack, int width, int done, int added, int length)
{
    const int remaining = done + added == length ? 1 : sf_count_ones(done + added);
    NO_UNROLL
    for (int top = sf_count_ones(done); top >= remaining; top--) {
        SF_NODE_SPACE sf_nodes *left = stack + top - 1;
        VECTORISE
        for (int i = 0; i < width; i++)
            sf_put_node(left, i, sf_join(sf_get_node(left, i), sf_get_node(left + 1, i)));
    }
}
