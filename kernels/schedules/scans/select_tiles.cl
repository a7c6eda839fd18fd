/* The GPU schedule for selections. A group walks a section, a tile at a time. Each lane tests
 * SF_ROUNDS patches; the group gathers what passes in local memory, and writes that out as one
 * unbroken run. */

//! needs parts/scans/selected.cl parts/patches/elements_patch.cl parts/prefix.cl
//! needs parts/scans/look_back.cl if SF_LOOKS_BACK
//! settings SF_ROUNDS

#define SF_TILE_LENGTH (SF_GROUP_SIZE * SF_ROUNDS * SF_HEIGHT)

#define SF_SHARES
typedef struct {
    sf_selected gathered[SF_TOTALS ? 1 : SF_SPREAD(SF_TILE_LENGTH)];
    sf_prefix_space prefix;
#if SF_LOOKS_BACK
    sf_look_back_space look_back;
    sf_state before, after;
#endif
} sf_shared;

/* A lane's share of a tile. */
typedef struct {
    sf_selected selected[SF_ROUNDS][SF_HEIGHT];
    u32 passed[SF_ROUNDS]; /* A bit for each element. */
} sf_share;

FUNCTION u32 sf_select_patch(sf_call *call, sf_window window, const sf_patch *patch,
                             sf_selected *selected)
{
    u32 passed = 0;
    UNROLL
    for (int down = 0; down < SF_HEIGHT; down++) {
        const int across = 0;
        sf_inputs inputs;
        SF_READ(SF_GET_ELEMENT)
        if (down < window.height &&
            sf_select(call, &inputs, window.position + down, selected + down))
            passed |= 1u << down;
    }
    return passed;
}

/* Gives how many pass in each of at most two rounds, in the halves of a word. */
FUNCTION u32 sf_select_share(sf_call *call, sf_index tile, sf_share *share)
{
    sf_window windows[SF_ROUNDS];
    sf_patch patches[SF_ROUNDS] = {0};
    UNROLL
    for (int round = 0; round < SF_ROUNDS; round++) {
        const sf_index number = (tile * SF_ROUNDS + round) * SF_GROUP_SIZE + sf_lane();
        sf_move_across(call, &windows[round], 0);
        sf_move_down(call, &windows[round], number);
        if (windows[round].height > 0)
            sf_load_patch(call, windows[round], &patches[round]);
    }
    u32 counts = 0;
    UNROLL
    for (int round = 0; round < SF_ROUNDS; round++) {
        share->passed[round] =
            sf_select_patch(call, windows[round], &patches[round], share->selected[round]);
        counts += (u32)sf_count_ones(share->passed[round]) << 16 * round;
    }
    return counts;
}

FUNCTION u32 sf_add_halves(u32 counts) { return (counts & 0xffff) + (counts >> 16); }

#if SF_TOTALS
FUNCTION void sf_main(sf_call *call, LOCAL sf_shared *shared)
{
    u32 count = 0, total;
    NO_UNROLL
    for (int step = 0; step < call->args.steps; step++) {
        sf_share share;
        count += sf_add_halves(sf_select_share(call, sf_group() * call->args.steps + step, &share));
    }
    sf_group_prefix(call, &shared->prefix, count, &total);
    if (sf_lane() == 0)
        sf_store_count(call, sf_group(), total);
}
#else
/* Gives the number gathered. */
FUNCTION u32 sf_gather(sf_call *call, LOCAL sf_shared *shared, sf_index tile)
{
    sf_share share = {0};
    u32 totals;
    const u32 before =
        sf_group_prefix(call, &shared->prefix, sf_select_share(call, tile, &share), &totals);
#if SF_LOOKS_BACK
    sf_publish(call, &shared->look_back, 0, tile, sf_counted(sf_add_halves(totals)));
#endif
    UNROLL
    for (int round = 0; round < SF_ROUNDS; round++) {
        u32 place = round == 0 ? before & 0xffff : (totals & 0xffff) + (before >> 16);
        UNROLL
        for (int down = 0; down < SF_HEIGHT; down++) {
            if (share.passed[round] >> down & 1) {
                shared->gathered[SF_SPREAD(place)] = share.selected[round][down];
                place++;
            }
        }
    }
    return sf_add_halves(totals);
}

FUNCTION void sf_main(sf_call *call, LOCAL sf_shared *shared)
{
#if SF_LOOKS_BACK
    const sf_index section = sf_take_ticket(call, &shared->look_back);
    const int steps = 1;
    sf_index count;
#else
    const sf_index section = sf_group();
    const int steps = sf_step_count(call, section, SF_TILE_LENGTH);
    sf_index count = sf_count_in(sf_carry_into(call, 0, section));
#endif
    NO_UNROLL
    for (int step = 0; step < steps; step++) {
        const u32 gathered = sf_gather(call, shared, section * call->args.steps + step);
#if SF_LOOKS_BACK
        sf_look_back(call, &shared->look_back, 0, section, &shared->before, &shared->after);
        sf_barrier();
        count = sf_count_in(shared->before);
#else
        sf_barrier();
#endif
        for (u32 i = sf_lane(); i < gathered; i += SF_GROUP_SIZE)
            sf_store_selected(call, count + i, shared->gathered[SF_SPREAD(i)]);
        count += gathered;
    }
    if (sf_lane() == 0)
        sf_store_count(call, section, count);
}
#endif
