/* An array of SF_NODE_COUNT nodes, in local or private memory. Each is split among SF_PLANES arrays
 * of words, so that neighbouring nodes are neighbours in every one: on a GPU they then lie in
 * different banks, and on a CPU in one vector. */

//! needs parts/trees/state.cl
//! settings SF_NODE_COUNT SF_SPREADS SF_PRIVATE_NODES SF_PLANE_BITS SF_PLANES

#if SF_SPREADS
#define SF_PLACE(entry) SF_SPREAD(entry)
#else
#define SF_PLACE(entry) (entry)
#endif

#if SF_PRIVATE_NODES
#define SF_NODE_SPACE
#else
#define SF_NODE_SPACE LOCAL
#endif

typedef SF_JOIN(u, SF_PLANE_BITS) sf_plane_word;

typedef struct {
    sf_plane_word words[SF_PLANES][SF_PLACE(SF_NODE_COUNT)];
} sf_nodes;

typedef union {
    sf_plane_word words[SF_PLANES];
    sf_state node;
} sf_node_words;

FUNCTION sf_state sf_get_node(SF_NODE_SPACE const sf_nodes *nodes, int entry)
{
    sf_node_words image;
    UNROLL
    for (int i = 0; i < SF_PLANES; i++)
        image.words[i] = nodes->words[i][SF_PLACE(entry)];
    return image.node;
}

FUNCTION void sf_put_node(SF_NODE_SPACE sf_nodes *nodes, int entry, sf_state node)
{
    sf_node_words image = {{0}};
    image.node = node;
    UNROLL
    for (int i = 0; i < SF_PLANES; i++)
        nodes->words[i][SF_PLACE(entry)] = image.words[i];
}
