/* What the kernels of core/measure/plain.h share. The host defines SF_GROUP_SIZE, SF_STEPS and
 * SF_WORD_COUNT. */

typedef struct {
    i64 at[SF_WORD_COUNT];
} plain_words;

/* This lane's share of the items below `count`. A group covers SF_GROUP_SIZE * SF_STEPS in a row,
 * and neighbouring lanes take neighbouring items. */
#define FOR_EACH_ITEM(item, count)                                                                 \
    for (i64 step = 0, item = (i64)sf_group() * (SF_GROUP_SIZE * SF_STEPS) + sf_lane();            \
         step < SF_STEPS && item < (count); step++, item += SF_GROUP_SIZE)

/* 64 random-looking bits for each position. */
FUNCTION u64 random_bits(u64 position)
{
    u64 bits = (position + 1) * 0x9e3779b97f4a7c15UL;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93UL;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93UL;
    return bits ^ bits >> 32;
}
