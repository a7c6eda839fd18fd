/* Finds a tile's carries in the same launch, where a group may wait for those that started earlier.
 * Groups take tiles by ticket, so every earlier tile is in the hands of a running group.
 *
 * Each tile publishes one record: the largest subtree of 1, 4, 16, ... tiles that ends with it.
 * The subtree for any set bit of a tile's number is then one or two records. No tile waits for
 * another's prefix, only for totals, so the order is the same whoever finishes first.
 *
 * A record is a state cut into 32-bit words, each in a 64-bit word with a flag, so no fence is
 * needed. A launch before this one clears the records and the ticket counter. */

//! needs parts/scans/sections.cl
//! arguments record_size tickets:i64 records:i64

#define SF_RADIX_BITS 2
#define SF_RECORD_WORDS ((int)(sizeof(sf_state) + 3) / 4)
#define SF_PUBLISHED ((u64)1 << 32)

typedef union {
    sf_state state;
    u32 words[SF_RECORD_WORDS];
} sf_record_image;

typedef struct {
    sf_state subtrees[32]; /* One for each set bit of the tile's number, largest first. */
    sf_state recorded;
    u32 ticket;
} sf_look_back_space;

FUNCTION u32 sf_take_ticket(const sf_call *call, LOCAL sf_look_back_space *space)
{
    if (sf_lane() == 0)
        space->ticket = sf_atomic_add((GLOBAL u32 *)sf_scratch(call, call->args.tickets), 1u);
    sf_barrier();
    return space->ticket;
}

FUNCTION volatile GLOBAL u64 *sf_record_words(const sf_call *call, sf_index output, u32 tile)
{
    volatile GLOBAL u64 *words = (volatile GLOBAL u64 *)sf_scratch(call, call->args.records);
    return words + ((i64)output * call->args.section_count + tile) * call->args.record_size;
}

/* The subtree of 2^bit tiles that a set bit of `tile` stands for. */
FUNCTION sf_state sf_await_subtree(const sf_call *call, sf_index output, u32 tile, int bit)
{
    const u32 first = tile >> bit >> 1 << bit << 1, size = 1u << (bit - bit % SF_RADIX_BITS);
    const int count = 1 << bit % SF_RADIX_BITS;
    sf_state nodes[8];
    for (u64 flags = 0; !flags;) {
        flags = SF_PUBLISHED;
        UNROLL
        for (int n = 0; n < 1 << (SF_RADIX_BITS - 1); n++) {
            /* Reading the last record again costs less than a branch would. */
            const u32 source = first + i32_min(n + 1, count) * size - 1;
            sf_record_image record;
            UNROLL
            for (int i = 0; i < SF_RECORD_WORDS; i++) {
                const u64 word = sf_record_words(call, output, source)[i];
                flags &= word;
                record.words[i] = (u32)word;
            }
            nodes[n] = record.state;
        }
    }
    return sf_fold_eight(nodes, count);
}

FUNCTION void sf_await_subtrees(const sf_call *call, LOCAL sf_look_back_space *space,
                                sf_index output, u32 tile, int first_bit, int end_bit)
{
    for (int bit = first_bit + sf_lane(); bit < end_bit; bit += SF_GROUP_SIZE)
        if (tile >> bit & 1)
            space->subtrees[sf_count_ones(tile >> bit) - 1] =
                sf_await_subtree(call, output, tile, bit);
    sf_barrier();
}

/* The trailing ones of a tile's number stand for the subtrees that merge with the tile. */
FUNCTION int sf_merging_bits(u32 tile) { return sf_count_ones(tile & ~(tile + 1)); }

/* Those of them that its record takes in. */
FUNCTION int sf_recorded_bits(u32 tile)
{
    return sf_merging_bits(tile) / SF_RADIX_BITS * SF_RADIX_BITS;
}

/* Others wait for the record, so call this as soon as lane 0 has the tile's `total`. Every lane
 * must take part, here and in sf_look_back(). */
FUNCTION void sf_publish(const sf_call *call, LOCAL sf_look_back_space *space, sf_index output,
                         u32 tile, sf_state total)
{
    sf_await_subtrees(call, space, output, tile, 0, sf_recorded_bits(tile));
    if (sf_lane() != 0)
        return;
    NO_UNROLL
    for (int bit = 0; bit < sf_recorded_bits(tile); bit++)
        total = sf_join(space->subtrees[sf_count_ones(tile) - 1 - bit], total);
    space->recorded = total;

    sf_record_image record;
    record.words[SF_RECORD_WORDS - 1] = 0;
    record.state = total;
    UNROLL
    for (int i = 0; i < SF_RECORD_WORDS; i++)
        sf_record_words(call, output, tile)[i] = SF_PUBLISHED | record.words[i];
}

/* Lane 0 sets the prefixes on either side of the tile. */
FUNCTION void sf_look_back(const sf_call *call, LOCAL sf_look_back_space *space, sf_index output,
                           u32 tile, LOCAL sf_state *before, LOCAL sf_state *after)
{
    sf_await_subtrees(call, space, output, tile, sf_recorded_bits(tile), 32);
    if (sf_lane() != 0)
        return;
    const int count = sf_count_ones(tile), apart = count - sf_merging_bits(tile);
    sf_state subtree = space->recorded, prefix = sf_hole();
    NO_UNROLL
    for (int i = count - 1 - sf_recorded_bits(tile); i >= apart; i--)
        subtree = sf_join(space->subtrees[i], subtree);
    for (int i = 0; i < apart; i++)
        prefix = sf_join(prefix, space->subtrees[i]);
    *after = sf_join(prefix, subtree);
    NO_UNROLL
    for (int i = apart; i < count; i++)
        prefix = sf_join(prefix, space->subtrees[i]);
    *before = prefix;
}
