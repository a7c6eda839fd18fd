/* Passes one fold's nodes between lanes, as words. A template. Each fold is exchanged by itself, so
 * that a stage of a chain moves no other stage's nodes. */

//! needs parts/trees/state.cl
//! needs dialect/subgroups.cl if SF_SUBGROUP_SIZE
//! template sf_fold

enum { THIS(word_count) = (sizeof(THIS(node)) + 3) / 4 };

typedef union {
    u32 words[THIS(word_count)];
    THIS(node) node;
} THIS(image);

FUNCTION THIS(image) THIS(image_of)(THIS(node) node)
{
    THIS(image) image = {{0}};
    image.node = node;
    return image;
}

#if SF_SUBGROUP_SIZE
/* The node that another lane of this sub-group has. */
FUNCTION THIS(node) THIS(of_lane)(const sf_call *call, THIS(node) node, int lane)
{
    THIS(image) image = THIS(image_of)(node);
    UNROLL
    for (int i = 0; i < THIS(word_count); i++)
        image.words[i] = sf_shuffle(call, image.words[i], lane);
    return image.node;
}
#endif
