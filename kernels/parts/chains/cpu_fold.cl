/* One fold's leaves for a block of a row, in the stage SF_STAGE. A template. */

//! needs parts/trees/state.cl
//! template sf_fold
//! settings SF_BLOCK
//! parameters SF_STAGE

enum { THIS(stage) = SF_STAGE };

typedef struct {
    THIS(node) nodes[SF_BLOCK];
} THIS(shared);

/* A level at a time, in place: each vector is written behind all that is still to be read. */
FUNCTION THIS(node) THIS(fold_block)(LOCAL THIS(node) *nodes, int count)
{
    for (; count > 1; count = (count + 1) / 2) {
        VECTORISE
        for (int i = 0; i < count / 2; i++)
            nodes[i] = THIS(join)(nodes[2 * i], nodes[2 * i + 1]);
        if (count % 2)
            nodes[count / 2] = nodes[count - 1];
    }
    return nodes[0];
}
