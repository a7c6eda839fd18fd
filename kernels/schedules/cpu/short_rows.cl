/* The CPU schedule for rows that are one patch each. A bundle is eight rows that are neighbours on
 * a line of outputs, so it has one address, and its results are stored as a vector. The tile is
 * shared among SF_READERS places in memory, which take turns. */

//! needs parts/cpu/tile.cl parts/cpu/bundle.cl
//! settings SF_READERS SF_ROWS_PER_PREFETCH

#define SF_READ_ROW(array)                                                                         \
    if (s % SF_ROWS_PER_PREFETCH == 0)                                                             \
        array##_prefetch_patch(call, array##_near(call, output, 0, 0, s),                          \
                               array##_stride_across(call) * (i64)call->args.ahead);               \
    array##_read_patch(call, array##_near(call, output, 0, 0, s), &patches.array, s);

/* Folds the eight rows from `output` on, and emits those numbered `first` to `end`. */
FUNCTION void sf_fold_rows(sf_call *call, sf_index output, int first, int end)
{
    sf_patches patches;
    sf_sheets sheets;
    sf_nodes roots;
    UNROLL
    for (int s = 0; s < SF_STRANDS; s++) {
        SF_READ(SF_READ_ROW)
    }
    const sf_strands strands = {output, 1, 0, 0, SF_STRANDS};
    sf_transpose_patches(&patches, &sheets);
    sf_fold_patches(call, strands, &sheets, &roots);
    if (end - first == SF_STRANDS) {
        VECTORISE
        for (int s = 0; s < SF_STRANDS; s++)
            sf_emit(call, output, s, 0, sf_get_node(&roots, s));
    } else {
        NO_UNROLL
        for (int s = first; s < end; s++)
            sf_emit(call, output, s, 0, sf_get_node(&roots, s));
    }
}

FUNCTION void sf_main(sf_call *call)
{
    const sf_tile tile = sf_enter_tile(call);
    const sf_divisor line = call->args.kept[0];
    const int count = (int)tile.pack_count;
    const int share =
        (count + SF_READERS * SF_STRANDS - 1) / (SF_READERS * SF_STRANDS) * SF_STRANDS;
    for (int turn = 0; turn < share * SF_READERS / SF_STRANDS; turn++) {
        int done = (u32)turn % SF_READERS * share + (u32)turn / SF_READERS * SF_STRANDS;
        const int end = i32_min(done + SF_STRANDS, count);
        /* A bundle that would pass the end of its line moves back, and another takes the rest. */
        while (done < end) {
            const sf_index output = tile.first_pack + done;
            const sf_index lines = SF_KEPT_RANK > 1 ? sf_divide(output, line) + 1 : 1;
            const int lag = SF_STRANDS - (int)sf_min(lines * line.size - output, SF_STRANDS);
            const int taken = i32_min(end - done, SF_STRANDS - lag);
            sf_fold_rows(call, output - lag, lag, lag + taken);
            done += taken;
        }
    }
}
