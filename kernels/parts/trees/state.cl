/* The nodes of all the problem's folds as one value, and the tree that joins them: neighbours in
 * pairs, level by level. It is all that a schedule knows of operators, unless it uses atomics. */

//! needs parts/trees/folds.cl
//! settings SF_FOLDS:folds SF_FOLD_COUNT SF_STATE_BYTES SF_EXACT SF_USER_CODE

#define SF_DECLARE_NODE(fold) fold##_node fold;
#define SF_MAKE_HOLE(fold) hole.fold = fold##_hole();
#define SF_JOIN_NODES(fold) left.fold = fold##_join(left.fold, right.fold);
#define SF_REBASE_NODE(fold) node.fold = fold##_rebased(node.fold, origin);

typedef struct {
    SF_FOLDS(SF_DECLARE_NODE)
#if SF_FOLD_COUNT == 0
    u8 nothing;
#endif
} sf_state;

/* What stands for a masked element, or for one past the end. */
FUNCTION sf_state sf_hole(void)
{
    sf_state hole;
    SF_FOLDS(SF_MAKE_HOLE)
#if SF_FOLD_COUNT == 0
    hole.nothing = 0;
#endif
    return hole;
}

/* Schedules unroll dozens of joins. Copies of one over a state this large take minutes to compile,
 * and save nothing, since it does not fit in registers. */
#if SF_STATE_BYTES > 256
OUTLINED_FUNCTION
#else
FUNCTION
#endif
sf_state sf_join(sf_state left, sf_state right)
{
    SF_FOLDS(SF_JOIN_NODES)
    return left;
}

/* For a node whose leaves were made with call->origin set. */
FUNCTION sf_state sf_rebase(sf_state node, sf_ordinal origin)
{
    SF_FOLDS(SF_REBASE_NODE)
    return node;
}

/* Three levels of the tree, over the first `count` of eight nodes, which it overwrites. */
FUNCTION sf_state sf_fold_eight(sf_state *nodes, int count)
{
    UNROLL
    for (int i = 0; i < 8; i += 2)
        if (i + 1 < count)
            nodes[i] = sf_join(nodes[i], nodes[i + 1]);
    UNROLL
    for (int i = 0; i < 8; i += 4)
        if (i + 2 < count)
            nodes[i] = sf_join(nodes[i], nodes[i + 2]);
    if (4 < count)
        nodes[0] = sf_join(nodes[0], nodes[4]);
    return nodes[0];
}

/* The tree over a sequence of equal subtrees, as they arrive: stack[level] holds a finished
 * subtree for each set bit of `number`, which counts the nodes before this one. For the `last`
 * node it returns the root. */
FUNCTION sf_state sf_push(sf_state *stack, sf_index number, sf_state node, bool last)
{
    int level = 0;
    for (; last ? number != 0 : number & 1; number >>= 1, level++)
        if (number & 1)
            node = sf_join(stack[level], node);
    if (!last)
        stack[level] = node;
    return node;
}
