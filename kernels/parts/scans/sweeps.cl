/* The order of a scan. Number the leaves from 1, and let prefix n cover the first n of them. Then
 *
 *     prefix n = join(prefix (n & (n - 1)), subtree n)
 *
 * where subtree n is the largest aligned one that ends at leaf n, and prefix 0 is the carry from
 * whatever came before. A run of 2^k leaves cannot work out its own last prefix, since subtree 2^k
 * may reach back past its start. That prefix comes from the level above, where the run is a leaf.
 */

//! needs parts/trees/state.cl
//! settings SF_HEIGHT

#define SF_LONGEST_SWEEP (SF_HEIGHT > 8 ? SF_HEIGHT : 8)

/* The last prefix that a run of `count` leaves works out for itself. */
FUNCTION int sf_last_own(int count) { return count & (count - 1) ? count : count - 1; }

/* Turns nodes 1 to `count` from leaves into subtrees. */
FUNCTION void sf_sweep_up(sf_state *nodes, int count)
{
    UNROLL
    for (int level = 0; level < 6; level++) {
        UNROLL
        for (int n = 2; n <= SF_LONGEST_SWEEP; n += 2)
            if (n <= count && n % (2 << level) == 0)
                nodes[n] = sf_join(nodes[n - (1 << level)], nodes[n]);
    }
}

/* Turns nodes 1 to `count` from subtrees into prefixes. Node 0 holds the carry. */
FUNCTION void sf_sweep_down(sf_state *nodes, int count)
{
    UNROLL
    for (int n = 1; n <= SF_LONGEST_SWEEP; n++)
        if (n <= count)
            nodes[n] = sf_join(nodes[n & (n - 1)], nodes[n]);
}
