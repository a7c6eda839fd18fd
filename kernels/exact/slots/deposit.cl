/* Adds one stretch of the input to the slots. The fold is a plain sum's, whose leaves are simply
 * the values.
 *
 * As in groups/atomics/deposit.cl, each of SF_BUCKETS buckets in local memory goes to the first
 * slot that asks for it, as a hot one soon does. The others go straight to global memory.
 *
 * A GPU serves neighbouring lanes' atomics on one sector of memory as fast as a single one. So
 * SF_SHARERS lanes, which is 1 or SF_PIECES, take the same elements and share out their pieces. */

//! needs exact/terms.cl exact/slots/slots.cl groups/stretches.cl
//! settings SF_BUCKETS SF_SHARERS SF_INTEGER_VALUES SF_WIDE_ATOMICS

#define SF_OWN_PIECES (SF_PIECES / SF_SHARERS)
#define SF_LOCAL_COUNTERS (SF_BUCKETS * SF_PIECES)

#define SF_SHARES
typedef struct {
    u32 owners[SF_BUCKETS]; /* One more than the slot, or 0. */
    u32 lows[SF_LOCAL_COUNTERS], highs[SF_LOCAL_COUNTERS];
    u32 used[2];
} sf_shared;

/* The number of this lane's i-th piece. */
FUNCTION int sf_own_piece(int i) { return (int)((u32)sf_lane() % SF_SHARERS) + i; }

FUNCTION void sf_add_to_counter(GLOBAL u64 *counter, u64 x)
{
#if SF_WIDE_ATOMICS
    sf_atomic_add_wide(counter, x);
#else
    GLOBAL u32 *words = (GLOBAL u32 *)counter;
    const u32 high = (u32)(x >> 32) + (sf_atomic_add(words, (u32)x) > ~(u32)x);
    if (high != 0)
        sf_atomic_add(words + 1, high);
#endif
}

FUNCTION void sf_add_to_local_counter(LOCAL sf_shared *shared, u32 counter, u64 x)
{
    const u32 high = (u32)(x >> 32) + (sf_local_add(&shared->lows[counter], (u32)x) > ~(u32)x);
    /* A lane that is alone adds for less than it would mispredict. */
    if (SF_GROUP_SIZE == 1 || high != 0)
        sf_local_add(&shared->highs[counter], high);
}

/* Adds this lane's own pieces. */
FUNCTION void sf_add_to_slot(const sf_call *call, LOCAL sf_shared *shared, int part, int plane,
                             sf_index cell, const u64 *pieces)
{
    const u32 first = sf_slot(call, part, plane, 0), slot = first + (u32)cell;
    u32 bucket;
    const bool is_hot = sf_claim_bucket(shared->owners, SF_BUCKETS, first, (u32)cell, &bucket);
    UNROLL
    for (int i = 0; i < SF_OWN_PIECES; i++) {
        if (is_hot)
            sf_add_to_local_counter(shared, bucket * SF_PIECES + sf_own_piece(i), pieces[i]);
        else if (SF_PIECES == 1 || pieces[i] != 0)
            sf_add_to_counter(sf_counters_of(call, slot) + sf_own_piece(i), pieces[i]);
    }
}

/* `used` is this lane's own version of sf_used_planes(). */
FUNCTION void sf_deposit_term(const sf_call *call, LOCAL sf_shared *shared, u32 *used, int part,
                              sf_index cell, sf_term term)
{
    if (term.special)
        sf_atomic_or(sf_specials(call, (u32)cell),
                     term.special << (sf_special_shift((u32)cell) + 2 * part));
    if (term.magnitude == 0)
        return;
    const int plane = sf_plane_of(term.place), shift = term.place - sf_place_of(plane);
    used[0] = u32_max(used[0], plane + 1);
    used[1] = u32_max(used[1], SF_PLANES - plane);
    if (sf_any_rare(plane, plane + 1) != sf_is_second_sweep(call))
        return;

    u64 pieces[SF_OWN_PIECES];
    UNROLL
    for (int i = 0; i < SF_OWN_PIECES; i++) {
        const int piece = sf_own_piece(i);
        const u64 bits = piece == 0 ? term.magnitude << shift
                                    : term.magnitude >> (piece * SF_PIECE_BITS - shift);
        const u64 digits = SF_PIECES == 1 ? bits : bits & (((u64)1 << SF_PIECE_BITS) - 1);
        pieces[i] = term.negative ? 0 - digits : digits;
    }
    sf_add_to_slot(call, shared, part, plane, cell, pieces);
}

FUNCTION void sf_deposit(const sf_call *call, LOCAL sf_shared *shared, u32 *used, sf_index cell,
                         sf_state leaf)
{
#if SF_COUNTS
    const sf_fold0_state x = leaf.sf_fold0.total;
    const u64 one[SF_OWN_PIECES] = {1};
    if (leaf.sf_fold0.tally != 0 && sf_own_piece(0) == 0 && !sf_is_second_sweep(call))
        sf_add_to_slot(call, shared, 0, SF_TALLY_PLANE, cell, one);
#else
    const sf_fold0_state x = leaf.sf_fold0;
#endif
#if SF_INTEGER_VALUES
    sf_deposit_term(call, shared, used, 0, cell, sf_integer_term((u64)x, x < 0, SF_FIRST_PLACE));
#else
    const union {
        sf_fold0_state whole;
        u32 narrow[SF_SLOT_PARTS];
        u64 wide[SF_SLOT_PARTS];
    } parts = {x};
    UNROLL
    for (int i = 0; i < SF_SLOT_PARTS; i++)
        sf_deposit_term(
            call, shared, used, i, cell,
            sf_real_term(SF_REAL_SIZE == 4 ? parts.narrow[i] : parts.wide[i], SF_REAL_SIZE));
#endif
}

FUNCTION void sf_deposit_patch(sf_call *call, LOCAL sf_shared *shared, u32 *used, sf_window window)
{
    sf_patch patch;
    sf_index bins[SF_HEIGHT];
    sf_load_keyed_patch(call, window, &patch, bins);
    UNROLL
    for (int down = 0; down < SF_HEIGHT; down++) {
        if (down >= window.height)
            continue;
        const sf_index bin = bins[down];
        if (bin == SF_NO_BIN)
            sf_reject_key(call, window.position + down);
        else
            sf_deposit(call, shared, used, bin * sf_output_count(call) + window.output,
                       sf_patch_leaf(call, window, &patch, down, 0));
    }
}

FUNCTION void sf_clear_buckets(LOCAL sf_shared *shared)
{
    for (int bucket = sf_lane(); bucket < SF_BUCKETS; bucket += SF_GROUP_SIZE)
        shared->owners[bucket] = 0;
    for (int i = sf_lane(); i < SF_LOCAL_COUNTERS; i += SF_GROUP_SIZE)
        shared->lows[i] = shared->highs[i] = 0;
    if (sf_lane() == 0)
        shared->used[0] = shared->used[1] = 0;
}

FUNCTION void sf_deposit_stretch(sf_call *call, LOCAL sf_shared *shared)
{
    u32 used[2] = {0, 0};
    const sf_index first = sf_start_of_stretch(call) + sf_lane() / SF_SHARERS;
    const sf_index end = sf_end_of_stretch(call);
    NO_UNROLL
    for (sf_index task = first; task < end; task += SF_GROUP_SIZE / SF_SHARERS)
        sf_deposit_patch(call, shared, used, sf_window_of_task(call, task));
    sf_local_max(&shared->used[0], used[0]);
    sf_local_max(&shared->used[1], used[1]);
}

FUNCTION void sf_flush_buckets(const sf_call *call, LOCAL sf_shared *shared)
{
    for (int i = sf_lane(); i < 2 && !sf_is_second_sweep(call); i += SF_GROUP_SIZE)
        sf_atomic_max(sf_used_planes(call) + i, shared->used[i]);
    for (int i = sf_lane(); i < SF_LOCAL_COUNTERS; i += SF_GROUP_SIZE) {
        const u64 total = (u64)shared->highs[i] << 32 | shared->lows[i];
        const u32 owner = shared->owners[i / SF_PIECES];
        if (total != 0)
            sf_add_to_counter(sf_counters_of(call, owner - 1) + i % SF_PIECES, total);
    }
}

/* An idle sweep still passes the barriers, because PoCL 3 miscompiles what follows one that a
 * kernel can skip. */
FUNCTION void sf_main(sf_call *call, LOCAL sf_shared *shared)
{
    const bool has_work =
        !sf_is_second_sweep(call) || sf_any_rare(sf_first_used(call), sf_end_of_used(call));
    if (has_work)
        sf_clear_buckets(shared);
    sf_barrier();
    if (has_work)
        sf_deposit_stretch(call, shared);
    sf_barrier();
    if (has_work)
        sf_flush_buckets(call, shared);
}
