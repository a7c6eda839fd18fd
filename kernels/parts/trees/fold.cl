/* Makes the operator just before this file safe among holes.
 *
 * A node of the tree is the operator's state, with a tally of the elements under it if SF_TALLIED.
 * The tally gives finish() its count where that varies, and keeps the identity away from
 * combine() unless it is SF_NEUTRAL to the bit.
 *
 * An operator that is exact in any bracketing may also define absorb(state *total, value x, ordinal
 * position), and then has SF_HAS_ABSORB. It adds an element in place, with no state made for it.
 *
 * One that has a shortcut for up to eight neighbouring elements has SF_HAS_RUN, and defines:
 *
 *     state THIS(hold)(value x)                      an element, in any form that suits fold_run()
 *     state THIS(fold_run)(state *held, int length)  the tree over those, which it may overwrite
 *
 * `length` is a constant, and a hole arrives as the identity. No result's bits may show whether
 * the root came from there or from lift() and combine(). */

/* If this fails, the state is larger than a caller's state_size says, or than the members of a
 * built-in operator's form. */
typedef char THIS(state_is_larger_than_state_size)[sizeof(state) <= SF_STATE_SIZE ? 1 : -1];

#if SF_TALLIED
typedef struct {
    state total;
    ordinal tally;
} THIS(node);

FUNCTION THIS(node) THIS(tallied)(state total, ordinal tally)
{
    const THIS(node) node = {total, tally};
    return node;
}

FUNCTION THIS(node) THIS(join)(THIS(node) left, THIS(node) right)
{
    if (SF_NEUTRAL || (left.tally != 0 && right.tally != 0))
        left.total = combine(left.total, right.total);
    else if (left.tally == 0)
        left.total = right.total;
    left.tally += right.tally;
    return left;
}

FUNCTION result THIS(conclude)(THIS(node) root, ordinal count)
{
    return finish(root.total, root.tally);
}
#else
typedef state THIS(node);

FUNCTION THIS(node) THIS(tallied)(state total, ordinal tally) { return total; }

FUNCTION THIS(node) THIS(join)(THIS(node) left, THIS(node) right) { return combine(left, right); }

FUNCTION result THIS(conclude)(THIS(node) root, ordinal count) { return finish(root, count); }
#endif

FUNCTION THIS(node) THIS(hole)(void) { return THIS(tallied)(identity(), 0); }

FUNCTION THIS(node) THIS(join_run)(THIS(node) *leaves, int length)
{
#if !SF_HAS_RUN
    SF_FOR_EACH_JOIN (left, right, length)
        leaves[left] = THIS(join)(leaves[left], leaves[right]);
    return leaves[0];
#elif SF_TALLIED
    state held[8];
    ordinal tally = 0;
    UNROLL
    for (int i = 0; i < 8; i++) {
        held[i] = leaves[i].total;
        tally += leaves[i].tally;
    }
    return THIS(tallied)(THIS(fold_run)(held, length), tally);
#else
    return THIS(fold_run)(leaves, length);
#endif
}

FUNCTION THIS(node) THIS(rebased)(THIS(node) node, ordinal origin)
{
#if SF_REBASES
    node = rebase(node, origin);
#endif
    return node;
}

#if SF_TYPED
/* Not returned, because a choice between two returned structs stops a loop being vectorised. */
FUNCTION void THIS(set_leaf)(THIS(node) *leaf, value x, ordinal position, ordinal origin,
                             bool in_run)
{
    if (SF_SKIP_NAN && VALUE(is_nan)(x))
        *leaf = THIS(hole)();
#if SF_HAS_RUN
    else if (in_run)
        *leaf = THIS(tallied)(THIS(hold)(x), 1);
#endif
    else
        *leaf = THIS(tallied)(lift(x, SF_REBASES ? position - origin : position), 1);
}

FUNCTION void THIS(take_in)(THIS(node) *total, value x, ordinal position, ordinal origin,
                            bool in_run)
{
#if SF_HAS_ABSORB
    if (SF_SKIP_NAN && VALUE(is_nan)(x))
        return;
#if SF_TALLIED
    absorb(&total->total, x, position);
    total->tally++;
#else
    absorb(total, x, position);
#endif
#else
    THIS(node) leaf;
    THIS(set_leaf)(&leaf, x, position, origin, false);
    *total = THIS(join)(*total, leaf);
#endif
}
#endif

#if SF_BUILT_IN
/* The fold of two values alone. */
FUNCTION result THIS(pair)(value first, value second)
{
    THIS(node) left, right;
    THIS(set_leaf)(&left, first, 0, 0, false);
    THIS(set_leaf)(&right, second, 1, 0, false);
    return THIS(conclude)(THIS(join)(left, right), 2);
}
#endif
