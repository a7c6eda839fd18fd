/* Joins one fold's nodes across a crew, in the stage SF_STAGE. A template. */

//! needs parts/chains/crew.cl parts/trees/exchange.cl
//! template sf_fold
//! parameters SF_NUMBER SF_STAGE SF_BUILT_IN

enum { THIS(stage) = SF_STAGE };

typedef struct {
    THIS(image) teams[SF_TEAMS > 1 ? SF_CREWS *SF_TEAMS : 1];
#if SF_CLUSTER_SIZE
    THIS(image) groups[SF_CREWS * SF_CLUSTER_SIZE];
    sf_mailbox mailbox;
#endif
} THIS(shared);

/* A team's first lane gets the root of its lanes' nodes. What the others get is thrown away, so a
 * caller's operator must not see it. */
FUNCTION THIS(node) THIS(fold_team)(const sf_call *call, THIS(node) node)
{
#if SF_TEAM_SIZE > 1
    UNROLL_EXCHANGES
    for (int distance = 1; distance < SF_TEAM_SIZE; distance *= 2) {
        const THIS(node) right = THIS(of_lane)(call, node, sf_lane() + distance);
        if (SF_BUILT_IN || sf_lane() % (2 * distance) == 0)
            node = THIS(join)(node, right);
        else
            node = THIS(hole)();
    }
#endif
    return node;
}

/* The root of up to eight nodes, `stride` apart. */
FUNCTION THIS(node) THIS(fold_eight)(LOCAL const THIS(image) *first, int stride, int count)
{
    sf_state nodes[8];
    UNROLL
    for (int i = 0; i < 8; i++) {
        nodes[i] = sf_hole();
        if (i < count)
            nodes[i].SF_THIS = first[i * stride].node;
    }
    return sf_fold_eight(nodes, count).SF_THIS;
}

/* Every lane gets the root of the nodes that its crew's teams in this group have in their first
 * lanes. */
FUNCTION THIS(node)
    THIS(fold_share)(const sf_call *call, LOCAL THIS(shared) *shared, THIS(node) node)
{
#if SF_TEAMS == 1 && SF_TEAM_SIZE > 1
    node = THIS(of_lane)(call, node, sf_lane() & -SF_TEAM_SIZE);
#endif
    if (SF_TEAMS == 1)
        return node;

    /* The nodes lie in their lanes' order. Each parent replaces the first of its children, so a
     * level's nodes lie `stride` apart. */
    LOCAL THIS(image) *teams = shared->teams + sf_crew_in_group() * (SF_ABREAST ? 1 : SF_TEAMS);
    int count = SF_TEAMS, stride = SF_ABREAST ? SF_CREWS : 1;
    if (sf_lane_in_team() == 0)
        shared->teams[(u32)sf_lane() / SF_TEAM_SIZE].node = node;
    sf_barrier();
    for (; count > (THIS(word_count) == 1 ? 16 : 8); count = (count + 7) / 8, stride *= 8) {
        const int child = sf_lane_in_share() * 8;
        if (child < count)
            teams[child * stride].node =
                THIS(fold_eight)(teams + child * stride, stride, count - child);
        sf_barrier();
    }
    /* Sixteen single words cost every lane less than another barrier would. */
    node = THIS(fold_eight)(teams, stride, count);
    if (count > 8)
        node = THIS(join)(node, THIS(fold_eight)(teams + 8 * stride, stride, count - 8));
    return node;
}

/* The same for the whole crew. In a cluster, each group gives its root to all. */
FUNCTION THIS(node)
    THIS(fold_crew)(const sf_call *call, LOCAL THIS(shared) *shared, THIS(node) node)
{
    node = THIS(fold_share)(call, shared, node);
#if SF_CLUSTER_SIZE
    THIS(image) *groups = shared->groups + sf_crew_in_group();
    const THIS(image) image = THIS(image_of)(node);
    if (SF_NUMBER == 0) /* Folds are numbered in the order of their stages. */
        sf_await_cluster();
    NO_UNROLL
    for (int group = sf_lane_in_share(); group < SF_CLUSTER_SIZE; group += SF_SHARE_SIZE) {
        UNROLL
        for (int i = 0; i < THIS(word_count); i++)
            sf_post(&shared->mailbox, group, &groups[sf_group_in_cluster() * SF_CREWS].words[i],
                    image.words[i]);
    }
    sf_await_mail(&shared->mailbox);
    node = THIS(fold_eight)(groups, SF_CREWS, SF_CLUSTER_SIZE);
#endif
    return node;
}
