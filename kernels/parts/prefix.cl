/* Running totals of one count for each lane. Every lane of the group must take part. */

//! needs dialect/subgroups.cl if SF_SUBGROUP_SIZE

/* A team is 32 lanes. If they lie in one sub-group they exchange their counts, and otherwise one
 * lane adds them up. */
#define SF_TEAM_SIZE (SF_GROUP_SIZE < 32 ? SF_GROUP_SIZE : 32)
#define SF_TEAM_COUNT (SF_GROUP_SIZE / SF_TEAM_SIZE)
#define SF_TEAMS_EXCHANGE (SF_SUBGROUP_SIZE >= 32)

#if SF_TEAMS_EXCHANGE
/* The sum of `count` over this lane and those before it in its team. */
FUNCTION u32 sf_team_prefix(const sf_call *call, u32 count)
{
    const int lane = sf_lane() % SF_SUBGROUP_SIZE;
    UNROLL_EXCHANGES
    for (int distance = 1; distance < SF_TEAM_SIZE; distance *= 2) {
        const u32 earlier = sf_shuffle(call, count, lane - distance);
        count += lane % SF_TEAM_SIZE >= distance ? earlier : 0;
    }
    return count;
}
#endif

typedef struct {
    u32 teams[SF_TEAM_COUNT];
#if !SF_TEAMS_EXCHANGE
    u32 lanes[SF_SPREAD(SF_GROUP_SIZE) + 1];
#endif
} sf_prefix_space;

/* The sum of `count` over the lanes before this one; `total` gets the whole group's. The group's
 * size must be a power of two. A barrier must pass before `space` is used again. */
FUNCTION u32 sf_group_prefix(const sf_call *call, LOCAL sf_prefix_space *space, u32 count,
                             u32 *total)
{
    const int lane = sf_lane(), team = lane / SF_TEAM_SIZE;
#if SF_TEAMS_EXCHANGE
    u32 before = sf_team_prefix(call, count) - count;
    if (lane % SF_TEAM_SIZE == SF_TEAM_SIZE - 1)
        space->teams[team] = before + count;
    sf_barrier();
#else
    space->lanes[SF_SPREAD(lane)] = count;
    sf_barrier();
    if (lane < SF_TEAM_COUNT) {
        u32 sum = 0;
        for (int i = lane * SF_TEAM_SIZE; i < (lane + 1) * SF_TEAM_SIZE; i++) {
            const u32 next = space->lanes[SF_SPREAD(i)];
            space->lanes[SF_SPREAD(i)] = sum;
            sum += next;
        }
        space->teams[lane] = sum;
    }
    sf_barrier();
    u32 before = space->lanes[SF_SPREAD(lane)];
#endif
    *total = 0;
    UNROLL
    for (int i = 0; i < SF_TEAM_COUNT; i++) {
        before += i < team ? space->teams[i] : 0;
        *total += space->teams[i];
    }
    return before;
}
