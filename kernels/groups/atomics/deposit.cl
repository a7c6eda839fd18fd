/* Combines one stretch of the input into the cells, for operators that are exact in any order.
 *
 * Three things keep lanes from queueing at one address. A lane joins neighbours with the same key
 * in registers. A group works in local memory, with as many copies of each cell as fit. And where
 * not even one copy of all fits (SF_CLAIMS), a local bucket goes to the first cell that asks for
 * it, as a hot one soon does, while the others go straight to global memory.
 *
 * With a copy in every bank no lane queues, so SF_JOINS_NEIGHBOURS may be off, to save its tests.
 */

//! needs groups/atomics/combine.cl groups/stretches.cl
//! settings SF_BUCKETS SF_CLAIMS SF_JOINS_NEIGHBOURS
//! arguments copies

#define SF_SHARES
typedef struct {
    u32 words[SF_CELL_WORDS][SF_BUCKETS];
    u32 owners[SF_CLAIMS ? SF_BUCKETS : 1]; /* One more than the cell, or 0. */
} sf_shared;

FUNCTION void sf_deposit(const sf_call *call, LOCAL sf_shared *shared, int copy, sf_index cell,
                         sf_state state)
{
#if SF_CLAIMS
    u32 bucket;
    if (!sf_claim_bucket(shared->owners, SF_BUCKETS, 0, (u32)cell, &bucket)) {
        sf_global_cell_combine(sf_cell(call, cell), 1, state);
        return;
    }
#else
    const int bucket = (int)(cell * call->args.copies + copy);
#endif
    sf_local_cell_combine(&shared->words[0][bucket], SF_BUCKETS, state);
}

FUNCTION void sf_deposit_patch(sf_call *call, LOCAL sf_shared *shared, sf_index task)
{
    const sf_window window = sf_window_of_task(call, task);
    /* A task's low bits are its lane's, which a GPU would otherwise fetch again for each element.
     */
    const int copy = (int)(task & (call->args.copies - 1));
    sf_patch patch;
    sf_index bins[SF_HEIGHT + 1];
    sf_load_keyed_patch(call, window, &patch, bins);
    bins[SF_HEIGHT] = SF_NO_BIN;

    sf_state total = sf_hole();
    UNROLL
    for (int down = 0; down < SF_HEIGHT; down++) {
        if (bins[down] == SF_NO_BIN) {
            if (down < window.height)
                sf_reject_key(call, window.position + down);
            continue;
        }
        total = sf_join(total, sf_patch_leaf(call, window, &patch, down, 0));
        if (!SF_JOINS_NEIGHBOURS || bins[down + 1] != bins[down]) {
            sf_deposit(call, shared, copy, bins[down] * sf_output_count(call) + window.output,
                       total);
            total = sf_hole();
        }
    }
}

FUNCTION void sf_flush(const sf_call *call, LOCAL sf_shared *shared)
{
    const int copies = (int)call->args.copies;
    const int count = SF_CLAIMS ? SF_BUCKETS : (int)call->args.cell_count;
    for (int i = sf_lane(); i < count; i += SF_GROUP_SIZE) {
        /* Neighbouring lanes start at different copies, and so in different banks. */
        sf_state total = sf_hole();
        for (int copy = i; copy < i + copies; copy++) {
            const int bucket = i * copies + (copy & (copies - 1));
            total = sf_join(total, sf_local_cell_read(&shared->words[0][bucket], SF_BUCKETS));
        }
        const sf_index cell = SF_CLAIMS ? (sf_index)shared->owners[i] - 1 : i;
        if (cell >= 0)
            sf_global_cell_combine(sf_cell(call, cell), 1, total);
    }
}

FUNCTION void sf_main(sf_call *call, LOCAL sf_shared *shared)
{
    for (int bucket = sf_lane(); bucket < SF_BUCKETS; bucket += SF_GROUP_SIZE) {
        for (int i = 0; i < SF_CELL_WORDS; i++)
            shared->words[i][bucket] = 0;
        if (SF_CLAIMS)
            shared->owners[bucket] = 0;
    }
    sf_barrier();

    const sf_index end = sf_end_of_stretch(call);
    NO_UNROLL
    for (sf_index task = sf_start_of_stretch(call) + sf_lane(); task < end; task += SF_GROUP_SIZE)
        sf_deposit_patch(call, shared, task);
    sf_barrier();
    sf_flush(call, shared);
}
