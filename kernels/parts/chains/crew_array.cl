/* Moves one array's patches between memory and a crew's lanes. A template. THIS(fetch) starts a
 * round's loads, and THIS(receive) waits for them. Every lane must call that and THIS(send).
 *
 * Usually each lane moves its own patch. But a row that is not aligned has no wide accesses, and
 * narrow ones a patch apart would fill only part of each sector. Such an array is SF_RELAYED: the
 * team moves the round's elements in turns, one to a lane, and they change hands in its `relay`,
 * which is local memory. Rows that are abreast are instead SF_TRAYED, as crew_tray.cl explains.
 * Relays and trays lie in `transit`.
 *
 * If SF_PREFETCHED, the crew also asks the cache for the row that is args.ahead outputs on. The
 * memory then stays busy while crews compute, and that row's crew does not wait for it. */

//! needs parts/chains/crew.cl parts/patches/blocks.cl
//! needs dialect/subgroups.cl if SF_SUBGROUP_SIZE
//! needs parts/chains/crew_tray.cl if SF_HAS_TRAYS
//! template sf_array
//! settings SF_HAS_TRAYS SF_RELAY_VECTORS
//! parameters SF_TRAYED SF_RELAYED SF_PREFETCHED SF_WRITTEN SF_SIZE SF_TYPE:type SF_UNSETTLED

enum { THIS(is_trayed) = SF_TRAYED };

/* The whole group calls this between barriers: before it fetches, or after it has sent. */
FUNCTION void THIS(move_tray)(const sf_call *call, LOCAL sf_u32x4 *transit)
{
#if SF_TRAYED && SF_WRITTEN
    THIS(empty)(call, transit);
#elif SF_TRAYED
    THIS(fill)(call, transit);
#endif
}

typedef struct {
    THIS(stored) turns[SF_HEIGHT];
} THIS(fetched);

#if SF_RELAYED
#define SF_PATCH_WORDS (SF_HEIGHT * SF_SIZE / 4)
/* The turns in a round that is cut short. */
#define SF_LAST_TURNS (SF_LONE_TAIL ? (SF_TAIL - 1) / SF_TEAM_SIZE + 1 : SF_HEIGHT)

FUNCTION LOCAL sf_u32x4 *THIS(relay)(LOCAL sf_u32x4 *transit)
{
    return transit + (sf_lane() - sf_lane_in_team()) * SF_RELAY_VECTORS;
}

FUNCTION GLOBAL THIS(stored) *THIS(round_start)(const sf_call *call, sf_run run, int round)
{
    return THIS(near)(call, run.output, run.position, round * SF_ROUND_LENGTH, 0);
}
#endif

FUNCTION void THIS(fetch)(const sf_call *call, LOCAL sf_u32x4 *transit, sf_run run, int round,
                          THIS(fetched) *fetched, THIS(blocks) *blocks)
{
#if SF_RELAYED
    const int rest = sf_rest_of_run(run, round);
    if (rest >= SF_ROUND_LENGTH) {
        GLOBAL const THIS(stored) *own = THIS(round_start)(call, run, round) + sf_lane_in_team();
        UNROLL
        for (int turn = 0; turn < SF_HEIGHT; turn++)
            fetched->turns[turn] = own[turn * SF_TEAM_SIZE];
    } else if (rest > 0) {
        /* As in any patch, an element past the row's end is a copy of the last. */
        const sf_index last = THIS(offset)(call, run.output, run.position + run.length - 1);
        UNROLL
        for (int turn = 0; turn < SF_LAST_TURNS; turn++) {
            const int back = i32_min(sf_lane_in_team() + 1 - rest + turn * SF_TEAM_SIZE, 0);
            fetched->turns[turn] = THIS(base)(call)[(sf_index)((sf_unsigned)last + back)];
        }
    }
#elif SF_TRAYED && !SF_WRITTEN
    if (sf_has_patch(run, round))
        THIS(take)(call, transit, sf_find_patch(run, round), blocks);
#else
    if (sf_has_patch(run, round)) {
        const sf_window window = sf_find_patch(run, round);
        if (sf_is_tail(window))
            THIS(load)(call, sf_as_tail(window), blocks);
        else
            THIS(load)(call, window, blocks);
    }
#endif
#if SF_PREFETCHED && !SF_TRAYED
    if (sf_has_patch(run, round) && call->args.ahead < sf_output_count(call) - run.output)
        sf_prefetch_to_outer_cache(THIS(near)(call, run.output + call->args.ahead,
                                              run.position + sf_lane_in_team() * SF_HEIGHT,
                                              round * SF_ROUND_LENGTH, 0));
#endif
}

FUNCTION void THIS(receive)(LOCAL sf_u32x4 *transit, sf_run run, int round,
                            const THIS(fetched) *fetched, THIS(blocks) *blocks)
{
#if SF_RELAYED
    LOCAL sf_u32x4 *relay = THIS(relay)(transit);
    LOCAL THIS(stored) *elements = (LOCAL THIS(stored) *)relay + sf_lane_in_team();
    if (sf_rest_of_run(run, round) > 0) {
        UNROLL
        for (int turn = 0; turn < SF_HEIGHT; turn++)
            elements[turn * SF_TEAM_SIZE] = fetched->turns[turn];
    }
    sf_subgroup_barrier();
    UNROLL
    for (int word = 0; word < SF_PATCH_WORDS; word += 4)
        sf_split_vector(relay[(sf_lane_in_team() * SF_PATCH_WORDS + word) / 4],
                        blocks->words[0][0] + word);
    sf_subgroup_barrier();
#endif
}

#if SF_WRITTEN
/* Finishes the rounding of a dense patch, if types/half.cl has left that for pairs. */
FUNCTION void THIS(settle)(THIS(blocks) *blocks)
{
#if SF_UNSETTLED
    UNROLL
    for (int down = 0; down < SF_HEIGHT; down += 2)
        blocks->words[0][0][down / 2] = sf_settle_pair(
            THIS(get)(blocks, down, 0), THIS(get)(blocks, down + 1, 0), SF_JOIN(sf_nan_, SF_TYPE));
#endif
}

/* Writes the elements of a lane's patch that have a bit in `chosen`, unless they are relayed. An
 * output on a tray has no mask. */
FUNCTION void THIS(store_own)(const sf_call *call, LOCAL sf_u32x4 *transit, sf_window window,
                              const THIS(blocks) *blocks, u64 chosen)
{
#if SF_TRAYED
    THIS(leave)(call, transit, window, blocks);
#elif !SF_RELAYED
    THIS(store)(call, window, blocks, chosen);
#endif
}

#if SF_RELAYED
/* The turns start at an aligned address, so that they write whole sectors. There is therefore one
 * more of them, and only the first and last can miss a round that is `whole`. */
FUNCTION void THIS(store_turns)(const sf_call *call, LOCAL sf_u32x4 *relay, sf_run run, int round,
                                bool whole)
{
    const int length = whole ? SF_ROUND_LENGTH : sf_rest_of_run(run, round);
    const int lag = (int)((size_t)THIS(round_start)(call, run, 0) / SF_SIZE % SF_TEAM_SIZE);
    const int first = sf_lane_in_team() - lag;
    GLOBAL THIS(stored) *to = THIS(round_start)(call, run, round) + first;
    LOCAL const THIS(stored) *from = (LOCAL const THIS(stored) *)relay + first;
    UNROLL
    for (int turn = 0; turn <= SF_HEIGHT; turn++) {
        const int on = turn * SF_TEAM_SIZE;
        if ((whole || turn <= SF_LAST_TURNS) && (turn > 0 || first >= 0) &&
            ((whole && turn < SF_HEIGHT) || on < length - first))
            to[on] = from[on];
    }
}
#endif

/* Writes all of a round's elements, if they are relayed. No such output has a mask. */
FUNCTION void THIS(send)(const sf_call *call, LOCAL sf_u32x4 *transit, sf_run run, int round,
                         const THIS(blocks) *blocks)
{
#if SF_RELAYED
    LOCAL sf_u32x4 *relay = THIS(relay)(transit);
    UNROLL
    for (int word = 0; word < SF_PATCH_WORDS; word += 4)
        relay[(sf_lane_in_team() * SF_PATCH_WORDS + word) / 4] =
            sf_make_vector(blocks->words[0][0] + word);
    sf_subgroup_barrier();
    if (sf_rest_of_run(run, round) >= SF_ROUND_LENGTH)
        THIS(store_turns)(call, relay, run, round, true);
    else if (sf_rest_of_run(run, round) > 0)
        THIS(store_turns)(call, relay, run, round, false);
    sf_subgroup_barrier();
#endif
}
#endif
