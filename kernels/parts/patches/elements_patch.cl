/* parts/patches/patch.cl over the inputs. */

//! needs parts/elements/evaluate.cl parts/patches/blocks.cl

#define SF_DECLARE_BLOCKS(array) array##_blocks array;
#define SF_LOAD_BLOCKS(array) array##_load(call, window, &patch->array);
#define SF_CLEAR_BLOCKS(array) array##_clear(&patch->array);
#define SF_GET_ELEMENT(array) inputs.array = array##_get(&patch->array, down, across);
#define SF_PUT_ELEMENT(array) array##_put(&patch->array, down, across, mapped.array);
#define SF_STORE_BLOCKS(array) array##_store(call, window, &patch->array, patch->passed);

typedef struct {
    SF_READ(SF_DECLARE_BLOCKS)
    SF_MAPPED(SF_DECLARE_BLOCKS)
    u64 passed; /* A bit for each element that has passed the mask. */
} sf_patch;

FUNCTION sf_index sf_patch_origin(sf_window window) { return window.position; }

FUNCTION void sf_load_patch(sf_call *call, sf_window window, sf_patch *patch)
{
    SF_READ(SF_LOAD_BLOCKS)
    SF_MAPPED(SF_CLEAR_BLOCKS)
    patch->passed = 0;
}

FUNCTION sf_state sf_patch_leaf(sf_call *call, sf_window window, sf_patch *patch, int down,
                                int across)
{
    sf_inputs inputs;
    sf_outputs mapped;
    sf_state leaf = sf_hole();
    SF_READ(SF_GET_ELEMENT)
    if (sf_evaluate(call, &inputs, window.output + across, window.position + down, &leaf,
                    &mapped)) {
        SF_MAPPED(SF_PUT_ELEMENT)
        patch->passed |= (u64)1 << (down * SF_WIDTH + across) % 64;
    }
    return leaf;
}

FUNCTION void sf_store_patch(sf_call *call, sf_window window, const sf_patch *patch)
{
    SF_MAPPED(SF_STORE_BLOCKS)
}
