/* For a kernel that takes elements with their keys, in any order. A task is one output's patch.
 * Tasks are numbered by patch and then by output, and a group takes a stretch of them. */

//! needs groups/counters.cl parts/patches/elements_patch.cl
//! needs groups/keys.cl unless SF_COMPUTES_KEYS
//! needs groups/computed/bins.cl if SF_COMPUTES_KEYS
//! settings SF_COMPUTES_KEYS
//! arguments stretch_length

/* A group takes the tasks from the first of these, until the second. */

FUNCTION sf_index sf_start_of_stretch(const sf_call *call)
{
    return (sf_index)sf_group() * call->args.stretch_length;
}

FUNCTION sf_index sf_end_of_stretch(const sf_call *call)
{
    const sf_index begin = sf_start_of_stretch(call);
    return begin + sf_min(call->args.patch_count * sf_output_count(call) - begin,
                          call->args.stretch_length);
}

FUNCTION sf_window sf_window_of_task(const sf_call *call, sf_index task)
{
    const sf_index patch = sf_divide(task, call->args.kept[SF_KEPT_RANK - 1]);
    sf_window window;
    sf_move_across(call, &window, task - patch * sf_output_count(call));
    sf_move_down(call, &window, patch);
    return window;
}

/* Gives each element's bin too: SF_NO_BIN for a bad key, and past the window. */
FUNCTION void sf_load_keyed_patch(sf_call *call, sf_window window, sf_patch *patch, sf_index *bins)
{
#if SF_COMPUTES_KEYS
    const sf_binning binning = sf_read_binning(call);
    sf_load_patch(call, window, patch);
    UNROLL
    for (int down = 0; down < SF_HEIGHT; down++) {
        const int across = 0;
        sf_inputs inputs;
        SF_READ(SF_GET_ELEMENT)
        const sf_key_value key =
            down < window.height
                ? sf_evaluate_key(call, &inputs, window.output, window.position + down)
                : SF_NO_KEY;
        bins[down] = sf_compute_bin(call, binning, key);
    }
#else
    KEYS(blocks) keys;
    KEYS(load)(call, window, &keys);
    sf_load_patch(call, window, patch);
    UNROLL
    for (int down = 0; down < SF_HEIGHT; down++)
        bins[down] = down < window.height ? sf_bin_of(call, KEYS(get)(&keys, down, 0)) : SF_NO_BIN;
#endif
}

/* Claims a bucket of local memory for the cell `first` + `cell`, unless another has it. `owners`
 * has one more than each bucket's cell, or 0.
 *
 * Each `count` neighbours from `first` on take the buckets in turn, so they never collide. A hash
 * says where they start. Each group hashes in its own way, so that no two cells collide in all. */
FUNCTION bool sf_claim_bucket(LOCAL u32 *owners, u32 count, u32 first, u32 cell, u32 *bucket)
{
    const u32 owner = first + cell + 1, turn = cell % count;
    const u32 hash = (owner - turn) * (0x9e3779b1u * (2 * sf_group() + 1));
    const u32 unwrapped = sf_multiply_high32(hash, count) + turn;
    *bucket = u32_min(unwrapped, unwrapped - count);
    const u32 found = sf_local_swap_if(&owners[*bucket], 0u, owner);
    return found == 0 || found == owner;
}
