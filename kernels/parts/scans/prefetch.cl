/* Asks for inputs to be brought into the cache, ahead of the group that will read them. */

#define SF_WARM(array) sf_warm(array##_near(call, output, position, 0, 0));

FUNCTION void sf_warm(GLOBAL const void *address)
{
#if SF_PTX
    asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
#endif
}

FUNCTION void sf_warm_element(const sf_call *call, sf_index output, sf_index position)
{
    if (position < sf_position_count(call)) {
        SF_READ(SF_WARM)
    }
}

#if SF_LOOKS_BACK
/* A tile waits for the slowest load of those before it. Loads that hit the cache are never slow. */
FUNCTION void sf_warm_tile(const sf_call *call, int length)
{
    const sf_index group = sf_group() + call->plan.groups_ahead;
    const sf_index tile = sf_divide(group, call->plan.tiles_across);
    if (tile >= call->plan.section_count || call->plan.groups_ahead == 0)
        return;
    const sf_index output = group - tile * call->plan.tiles_across.size;
    for (int i = sf_lane() * SF_WARM_SPACING; i < length; i += SF_GROUP_SIZE * SF_WARM_SPACING)
        sf_warm_element(call, output, tile * length + i);
}
#endif
