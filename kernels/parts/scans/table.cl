/* Scans the rows of a table in local memory, three levels of the tree at a time. A row has an entry
 * for the carry, and then `slots` leaves. Every lane of the group must take part. */

//! needs parts/scans/sweeps.cl

typedef struct {
    LOCAL sf_state *entries;
    int rows, slots;
} sf_table;

/* The gaps put neighbouring families in different banks, yet leave each family evenly spaced. */
FUNCTION int sf_place_in_row(int n) { return n + (n >> 3) + (n >> 6); }

FUNCTION LOCAL sf_state *sf_entry(sf_table table, int row, int n)
{
    return table.entries + row * (sf_place_in_row(table.slots) + 1) + sf_place_in_row(n);
}

/* Sweeps every 2^level-th entry up to the `last`, in families of eight. */
FUNCTION void sf_sweep_level(sf_table table, int level, int last, bool up)
{
    const int children = last >> level, spacing = sf_place_in_row(1 << level);
    const int family_bits = 32 - sf_leading_zeros((children - 1) >> 3);
    NO_UNROLL
    for (int task = sf_lane(); task < table.rows << family_bits; task += SF_GROUP_SIZE) {
        const int row = task >> family_bits, first = (task - (row << family_bits)) * 8;
        const int count = children - first;
        LOCAL sf_state *family = sf_entry(table, row, first << level);
        sf_state nodes[9];
        UNROLL
        for (int n = 0; n < 8; n++)
            nodes[n] = n <= count && (n > 0 || !up) ? family[n * spacing] : sf_hole();
        if (up) {
            LOCAL sf_state *head = sf_entry(table, row, (first + 8) << level);
            nodes[8] = count >= 8 ? *head : sf_hole();
            sf_sweep_up(nodes, 8);
            if (count >= 8)
                *head = nodes[8];
        } else {
            sf_sweep_down(nodes, 7);
        }
        UNROLL
        for (int n = 1; n < 8; n++)
            if (n <= count && (n % 2 == 0 || !up))
                family[n * spacing] = nodes[n];
    }
}

FUNCTION void sf_sweep_table_up(sf_table table)
{
    for (int level = 0; 1 << level < table.slots; level += 3) {
        sf_sweep_level(table, level, table.slots, true);
        sf_barrier();
    }
}

FUNCTION void sf_sweep_table_down(sf_table table)
{
    const int last = sf_last_own(table.slots), bits = 32 - sf_leading_zeros(last);
    for (int level = (bits + 2) / 3 * 3 - 3; level >= 0; level -= 3) {
        sf_sweep_level(table, level, last, false);
        sf_barrier();
    }
}
