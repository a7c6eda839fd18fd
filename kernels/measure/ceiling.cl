/* The plain read that sets the ceiling. The host defines LOADS, VECTORS, NEEDLE, and
 * AHEAD: the bytes that a CPU asks for before it needs them. */

/* Random, because a device may compress zeros or share their pages. Words: the count. */
KERNEL fill(plain_words words, GLOBAL u64 *data)
{
    FOR_EACH_ITEM (item, words.at[0])
        data[item] = random_bits(item);
}

/* In each round a lane makes LOADS independent loads of VECTORS vectors. Words: the rounds; then,
 * in vectors, the distance between groups, between rounds and between loads. */
KERNEL read_all(plain_words words, GLOBAL const sf_u32x4 *data, GLOBAL u32 *sink)
{
    data += sf_group() * words.at[1] + sf_lane() * VECTORS;
    u32 sums[4 * VECTORS] = {0};
    NO_UNROLL
    for (i64 round = 0; round < words.at[0]; round++, data += words.at[2]) {
        UNROLL
        for (int load = 0; load < LOADS; load++) {
            if (AHEAD)
                sf_prefetch((size_t)(data + load * words.at[3]) + AHEAD);
            UNROLL
            for (int v = 0; v < VECTORS; v++) {
                const sf_u32x4 vector = data[load * words.at[3] + v];
                sums[4 * v] += vector.x;
                sums[4 * v + 1] += vector.y;
                sums[4 * v + 2] += vector.z;
                sums[4 * v + 3] += vector.w;
            }
        }
    }

    /* The store almost never happens, but the compiler must keep every load for it. */
    u32 total = 0;
    UNROLL
    for (int i = 0; i < 4 * VECTORS; i++)
        total ^= sums[i];
    if (total == NEEDLE)
        *sink = total;
}
