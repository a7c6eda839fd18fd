/* The GPU schedule for selections. A group walks a section, a tile at a time. Each lane tests one
 * patch; the group gathers what passes in local memory, and writes that out as one unbroken run. */

#define SF_TILE_LENGTH (SF_GROUP_SIZE * SF_HEIGHT)

#define SF_SHARES
typedef struct {
    sf_selected gathered[SF_TOTALS ? 1 : SF_SPREAD(SF_TILE_LENGTH)];
    sf_prefix_space prefix;
#if SF_LOOKS_BACK
    sf_look_back_space look_back;
    sf_state before, after;
#endif
} sf_shared;

/* Gives a bit for each element of this lane's patch that passes. */
FUNCTION u32 sf_select_patch(sf_call *call, sf_index tile, sf_selected *selected)
{
    const sf_index number = tile * SF_GROUP_SIZE + sf_lane();
    if (number >= call->plan.patch_count)
        return 0;
    sf_window window;
    sf_move_across(call, &window, 0);
    sf_move_down(call, &window, number);
    sf_patch loaded, *patch = &loaded;
    sf_load_patch(call, window, patch);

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

#if SF_TOTALS
FUNCTION void sf_main(sf_call *call, LOCAL sf_shared *shared)
{
    u32 count = 0, total;
    NO_UNROLL
    for (int step = 0; step < call->plan.steps; step++) {
        sf_selected unused[SF_HEIGHT];
        count += sf_count_ones(sf_select_patch(call, sf_group() * call->plan.steps + step, unused));
    }
    sf_group_prefix(&shared->prefix, count, &total);
    if (sf_lane() == 0)
        sf_store_count(call, sf_group(), total);
}
#else
/* Gives the number gathered. */
FUNCTION u32 sf_gather(sf_call *call, LOCAL sf_shared *shared, sf_index tile)
{
    sf_selected selected[SF_HEIGHT];
    const u32 passed = sf_select_patch(call, tile, selected);
    u32 total, place = sf_group_prefix(&shared->prefix, sf_count_ones(passed), &total);
#if SF_LOOKS_BACK
    sf_publish(call, &shared->look_back, 0, tile, sf_counted(total));
#endif
    UNROLL
    for (int down = 0; down < SF_HEIGHT; down++) {
        if (passed >> down & 1)
            shared->gathered[SF_SPREAD(place)] = selected[down];
        place += passed >> down & 1;
    }
    return total;
}

FUNCTION void sf_main(sf_call *call, LOCAL sf_shared *shared)
{
#if SF_LOOKS_BACK
    sf_warm_tile(call, SF_TILE_LENGTH);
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
        const u32 gathered = sf_gather(call, shared, section * call->plan.steps + step);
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
