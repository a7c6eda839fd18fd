/* Joins the parts of a fold, if it is SF_INNER. A template. If SF_SYMMETRIC, a join gives the
 * same whichever node is on the left. */

//! needs parts/pairs/seats.cl parts/trees/exchange.cl dialect/subgroups.cl
//! template sf_fold
//! parameters SF_INNER SF_SYMMETRIC

/* Every lane of the seat gets the root. */
FUNCTION THIS(node) THIS(join_parts)(const sf_call *call, THIS(node) node)
{
#if SF_INNER
    UNROLL_EXCHANGES
    for (int distance = SF_SEATS_ABREAST; distance < SF_SUBGROUP_SIZE; distance *= 2) {
        const THIS(node) other = THIS(of_lane)(call, node, sf_lane() ^ distance);
        const bool is_right = !SF_SYMMETRIC && (sf_lane() & distance);
        node = THIS(join)(is_right ? other : node, is_right ? node : other);
    }
#endif
    return node;
}
