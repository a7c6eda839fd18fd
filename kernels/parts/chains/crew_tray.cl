/* Moves a group's rows of one array, which follow each other in memory without a gap. A template.
 *
 * Such rows need not be aligned, since the group moves them all as one run of aligned vectors,
 * between memory and a tray. That is local memory, from vector SF_TRAY on, in which the elements
 * have the alignment that they have in memory. Each lane takes its patches from there, or leaves
 * them there. The crews are abreast, so that a sub-group's accesses spread over the banks. */

//! needs parts/chains/crew.cl parts/patches/blocks.cl
//! template sf_array
//! parameters SF_TRAY SF_PREFETCHED SF_WRITTEN SF_SIZE

#define SF_PER_VECTOR (16 / SF_SIZE)
#define SF_PER_WORD (4 / SF_SIZE)
#define SF_PATCH_WORDS (SF_HEIGHT * SF_SIZE / 4)
#define SF_TURNS ((SF_ROUNDS * SF_HEIGHT + SF_PER_VECTOR - 1) / SF_PER_VECTOR)

/* The group's `count` elements: `head` single ones, `vectors` aligned vectors, and the rest. */
typedef struct {
    GLOBAL THIS(stored) *memory;
    LOCAL THIS(stored) *tray;
    int count, head, vectors;
} THIS(rows);

FUNCTION THIS(rows) THIS(find_rows)(const sf_call *call, LOCAL sf_u32x4 *transit)
{
    const sf_index first = (sf_index)sf_group() * SF_CREWS;
    THIS(rows) rows;
    rows.memory = THIS(near)(call, first, 0, 0, 0);
    const int lag = (u32)(size_t)rows.memory % 16 / SF_SIZE;
    rows.tray = (LOCAL THIS(stored) *)(transit + SF_TRAY) + lag;
    rows.count = (int)(sf_min(sf_output_count(call) - first, SF_CREWS) * sf_position_count(call));
    rows.head = i32_min(-lag & (SF_PER_VECTOR - 1), rows.count);
    rows.vectors = (u32)(rows.count - rows.head) / SF_PER_VECTOR;
    return rows;
}

/* The number of an element outside the vectors, or else at least `count`. */
FUNCTION int THIS(loose_element)(THIS(rows) rows, int number)
{
    return number < rows.head ? number : number + rows.vectors * SF_PER_VECTOR;
}

FUNCTION LOCAL THIS(stored) *THIS(patch_on_tray)(const sf_call *call, LOCAL sf_u32x4 *transit,
                                                 sf_window window)
{
    return THIS(find_rows)(call, transit).tray +
           (sf_crew_in_group() * (int)sf_position_count(call) + (int)window.position);
}

#if !SF_WRITTEN
FUNCTION void THIS(fill)(const sf_call *call, LOCAL sf_u32x4 *transit)
{
    const THIS(rows) rows = THIS(find_rows)(call, transit);
    GLOBAL const sf_u32x4 *from = (GLOBAL const sf_u32x4 *)(rows.memory + rows.head) + sf_lane();
    LOCAL sf_u32x4 *to = (LOCAL sf_u32x4 *)(rows.tray + rows.head) + sf_lane();
    sf_u32x4 vectors[SF_TURNS];
    UNROLL
    for (int turn = 0; turn < SF_TURNS; turn++)
        if (turn * SF_GROUP_SIZE < rows.vectors - sf_lane())
            vectors[turn] = from[turn * SF_GROUP_SIZE];
#if SF_PREFETCHED
    if (call->args.ahead <= sf_output_count(call) - ((sf_index)sf_group() + 1) * SF_CREWS) {
        GLOBAL const sf_u32x4 *later =
            (GLOBAL const sf_u32x4 *)(rows.memory + call->args.ahead * sf_position_count(call)) +
            2 * sf_lane();
        UNROLL
        for (int turn = 0; turn < SF_TURNS; turn += 2)
            if (turn * SF_GROUP_SIZE < rows.vectors - 2 * sf_lane())
                sf_prefetch_to_outer_cache(later + turn * SF_GROUP_SIZE);
    }
#endif
    NO_UNROLL
    for (int i = sf_lane(); THIS(loose_element)(rows, i) < rows.count; i += SF_GROUP_SIZE)
        rows.tray[THIS(loose_element)(rows, i)] = rows.memory[THIS(loose_element)(rows, i)];
    UNROLL
    for (int turn = 0; turn < SF_TURNS; turn++)
        if (turn * SF_GROUP_SIZE < rows.vectors - sf_lane())
            to[turn * SF_GROUP_SIZE] = vectors[turn];
}

/* Narrow elements are read as words, and slid into place. */
FUNCTION void THIS(take)(const sf_call *call, LOCAL sf_u32x4 *transit, sf_window window,
                         THIS(blocks) *blocks)
{
    LOCAL const THIS(stored) *patch = THIS(patch_on_tray)(call, transit, window);
    THIS(clear)(blocks);
    if (window.height < SF_HEIGHT || (SF_SIZE < 4 && SF_PATCH_WORDS == 0)) {
        UNROLL
        for (int down = 0; down < SF_HEIGHT; down++)
            THIS(put)(blocks, down, 0, patch[i32_min(down, window.height - 1)]);
        return;
    }
    const int shift = SF_SIZE < 4 ? (int)((LOCAL const u8 *)patch - (LOCAL u8 *)transit) & 3 : 0;
    LOCAL const u32 *words = (LOCAL const u32 *)((LOCAL const u8 *)patch - shift);
    UNROLL
    for (int i = 0; i < SF_PATCH_WORDS; i++)
        blocks->words[0][0][i] = SF_SIZE < 4 ? sf_slide(words[i], words[i + 1], shift) : words[i];
}
#else
/* Narrow elements are written as words, but for those whose word a neighbour may share. */
FUNCTION void THIS(leave)(const sf_call *call, LOCAL sf_u32x4 *transit, sf_window window,
                          const THIS(blocks) *blocks)
{
    LOCAL THIS(stored) *patch = THIS(patch_on_tray)(call, transit, window);
    if (window.height < SF_HEIGHT) {
        UNROLL
        for (int down = 0; down < SF_HEIGHT; down++)
            if (down < window.height)
                patch[down] = THIS(get)(blocks, down, 0);
        return;
    }
    UNROLL
    for (int down = 0; down < SF_HEIGHT; down++)
        if (SF_SIZE >= 4 || down < SF_PER_WORD - 1 || down >= SF_HEIGHT - SF_PER_WORD)
            patch[down] = THIS(get)(blocks, down, 0);
#if SF_SIZE < 4
    const int shift = (int)((LOCAL u8 *)transit - (LOCAL u8 *)patch) & 3;
    LOCAL u32 *words = (LOCAL u32 *)((LOCAL u8 *)patch + shift);
    UNROLL
    for (int i = 0; i < SF_PATCH_WORDS - 1; i++)
        words[i] = sf_slide(blocks->words[0][0][i], blocks->words[0][0][i + 1], shift);
#endif
}

FUNCTION void THIS(empty)(const sf_call *call, LOCAL sf_u32x4 *transit)
{
    const THIS(rows) rows = THIS(find_rows)(call, transit);
    LOCAL const sf_u32x4 *from = (LOCAL const sf_u32x4 *)(rows.tray + rows.head) + sf_lane();
    GLOBAL sf_u32x4 *to = (GLOBAL sf_u32x4 *)(rows.memory + rows.head) + sf_lane();
    UNROLL
    for (int turn = 0; turn < SF_TURNS; turn++)
        if (turn * SF_GROUP_SIZE < rows.vectors - sf_lane())
            to[turn * SF_GROUP_SIZE] = from[turn * SF_GROUP_SIZE];
    NO_UNROLL
    for (int i = sf_lane(); THIS(loose_element)(rows, i) < rows.count; i += SF_GROUP_SIZE)
        rows.memory[THIS(loose_element)(rows, i)] = rows.tray[THIS(loose_element)(rows, i)];
}
#endif
