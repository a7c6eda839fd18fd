/* A shortcut for min, max, any and all of one array of narrow integers. One element decides such a
 * fold: its winner, which is the greatest if SF_GREATEST, and otherwise the least. A template.
 *
 * Elements compete where they lie in their words, shifted to the top. The bits below them can only
 * break ties, so none is unpacked but the winner, which alone becomes a leaf. */

//! needs parts/elements/evaluate.cl parts/patches/blocks.cl
//! template sf_array
//! parameters SF_SIZE SF_BLOCK_HEIGHT SF_BLOCK_WIDTH SF_SPAN_SIZE SF_GREATEST contender:type

#define SF_SPARE_BITS (32 - 8 * SF_SIZE)
#define SF_CONTENDER(name) SF_JOIN(contender, _##name)

typedef struct {
    contender best[SF_WIDTH];
} sf_winners;

FUNCTION contender sf_loser(void)
{
    return SF_GREATEST ? SF_CONTENDER(lowest)() : SF_CONTENDER(highest)();
}

FUNCTION contender sf_better(contender a, contender b)
{
    return SF_GREATEST ? SF_CONTENDER(max)(a, b) : SF_CONTENDER(min)(a, b);
}

FUNCTION void sf_clear_winners(sf_winners *winners)
{
    UNROLL
    for (int across = 0; across < SF_WIDTH; across++)
        winners->best[across] = sf_loser();
}

/* Fills the rows from `height` on with elements that cannot win. */
FUNCTION void sf_pad_with_losers(THIS(blocks) *blocks, int height)
{
    u32 losers[SF_WORDS];
    UNROLL
    for (int i = 0; i < SF_WORDS; i++)
        losers[i] = ((u32)sf_loser() >> SF_SPARE_BITS) * (~0u / (~0u >> SF_SPARE_BITS));
    UNROLL
    for (int column = 0; column < SF_WIDTH / SF_BLOCK_WIDTH; column++)
        THIS(replace_rows)(blocks->words[0][column], height, losers);
}

FUNCTION void sf_enter_patch(const sf_call *call, sf_window window, sf_winners *winners)
{
    THIS(blocks) blocks;
    THIS(load)(call, window, &blocks);
    /* Blocks of one row repeat the window's last, which does no harm. */
    if (SF_BLOCK_HEIGHT > 1 && window.height < SF_HEIGHT)
        sf_pad_with_losers(&blocks, window.height);
    UNROLL
    for (int i = 0; i < SF_HEIGHT * SF_WIDTH; i++) {
        const int down = i % SF_HEIGHT, across = i / SF_HEIGHT, byte = THIS(byte)(down, across);
        const u32 word = blocks.words[down / SF_BLOCK_HEIGHT][across / SF_BLOCK_WIDTH][byte / 4];
        const u32 raised = word << (SF_SPARE_BITS - byte % 4 * 8);
        winners->best[across] = sf_better(winners->best[across], (contender)raised);
    }
}

#define SF_GIVE_WINNER(array) inputs.array = (array##_stored)(bits >> SF_SPARE_BITS);

/* At least one patch has been entered. */
FUNCTION void sf_winning_leaves(sf_call *call, sf_window window, const sf_winners *winners,
                                sf_state *leaves)
{
    UNROLL
    for (int across = 0; across < SF_WIDTH; across++) {
        const u32 bits = (u32)winners->best[across];
        sf_inputs inputs;
        sf_outputs mapped;
        SF_READ(SF_GIVE_WINNER)
        sf_evaluate(call, &inputs, window.output + across, window.position, &leaves[across],
                    &mapped);
    }
}
