/* A tile's nodes in local memory. A node of several words is split among as many planes, so that
 * lanes which take neighbouring nodes use different banks whatever its size. */

#define SF_NODE_CAPACITY SF_SPREAD(SF_TILE_SLOTS *SF_WIDTH)

#if SF_PLANES > 1
typedef struct {
    u32 words[SF_PLANES][SF_NODE_CAPACITY];
} sf_nodes;

typedef union {
    u32 words[SF_PLANES];
    sf_state node;
} sf_node_words;

FUNCTION sf_state sf_get_node(LOCAL const sf_nodes *nodes, int entry)
{
    sf_node_words image;
    UNROLL
    for (int i = 0; i < SF_PLANES; i++)
        image.words[i] = nodes->words[i][SF_SPREAD(entry)];
    return image.node;
}

FUNCTION void sf_put_node(LOCAL sf_nodes *nodes, int entry, sf_state node)
{
    sf_node_words image = {{0}};
    image.node = node;
    UNROLL
    for (int i = 0; i < SF_PLANES; i++)
        nodes->words[i][SF_SPREAD(entry)] = image.words[i];
}
#else
typedef struct {
    sf_state entries[SF_NODE_CAPACITY];
} sf_nodes;

FUNCTION sf_state sf_get_node(LOCAL const sf_nodes *nodes, int entry)
{
    return nodes->entries[SF_SPREAD(entry)];
}

FUNCTION void sf_put_node(LOCAL sf_nodes *nodes, int entry, sf_state node)
{
    nodes->entries[SF_SPREAD(entry)] = node;
}
#endif
