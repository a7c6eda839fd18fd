/* Brings an input of parts/pairs/pair.cl into registers, or into local memory. A template. If
 * SF_DENSE, an output's or a position's elements are neighbours, and fill whole vectors. The
 * positions are then also whole vectors apart. */

//! needs parts/pairs/inner.cl parts/pairs/seats.cl parts/elements/unpack.cl parts/patches/words.cl
//! template sf_array
//! settings SF_WIDTH SF_STAGED
//! parameters SF_ELEMENTS SF_SIZE SF_DENSE

/* In local memory each part starts a vector on from the last one's end, and so in other banks. */
enum {
    THIS(parts) = SF_ELEMENTS > 1 ? SF_PARTS : 1,
    THIS(part_length) = SF_ELEMENTS > 1 ? SF_PART_LENGTH : 1,
    THIS(part_pitch) = THIS(part_length) + (THIS(parts) > 1 ? 16 / SF_SIZE : 0)
};

FUNCTION int THIS(own_number)(int inner)
{
    return THIS(parts) > 1 ? sf_wrap_inner(sf_own_part() * SF_PART_LENGTH + inner) : inner;
}

#define SF_PER_VECTOR (16 / SF_SIZE)

/* Loads this lane's part of an output's elements into column `across` of `own`. */
FUNCTION void THIS(take)(const sf_call *call, sf_index output, THIS(stored) (*own)[SF_WIDTH],
                         int across)
{
#if SF_DENSE
    GLOBAL const THIS(stored) *first = THIS(near)(call, output, 0, 0, 0);
    if ((size_t)first % 16 == 0) {
        UNROLL
        for (int inner = 0; inner < THIS(part_length); inner += SF_PER_VECTOR) {
            u32 words[4];
            sf_load_bytes16((GLOBAL const u8 *)(first + THIS(own_number)(inner)), words);
            UNROLL
            for (int i = 0; i < SF_PER_VECTOR; i++)
                own[inner + i][across] = THIS(unpack)(words, 1, i * SF_SIZE);
        }
        return;
    }
#endif
    UNROLL
    for (int inner = 0; inner < THIS(part_length); inner++)
        own[inner][across] = THIS(element_of)(call, output, 0, THIS(own_number)(inner));
}

/* Where element `inner` of this lane's part of a position is in local memory. */
FUNCTION int THIS(staged_place)(int staged, int inner)
{
    return (staged * THIS(parts) + sf_own_part() % THIS(parts))*THIS(part_pitch) +
           inner % THIS(part_length);
}

/* The group copies the elements of `count` positions. Each lane starts a batch of loads before it
 * waits for one. */
FUNCTION void THIS(stage)(const sf_call *call, sf_index output, sf_index first, u32 count,
                          LOCAL THIS(stored) *staged)
{
    enum { LENGTH = THIS(parts) *THIS(part_length), BATCH = LENGTH < 16 ? 2 : 16 };
    enum { PADDING = THIS(part_pitch) - THIS(part_length) };
    const u32 end = count * LENGTH;
#if SF_DENSE
    if ((size_t)THIS(near)(call, output, first, 0, 0) % 16 == 0) {
        UNROLL
        for (u32 done = 0; done < SF_STAGED * LENGTH; done += SF_GROUP_SIZE * SF_PER_VECTOR) {
            const u32 i = done + sf_lane() * SF_PER_VECTOR, read = u32_min(i, end - SF_PER_VECTOR);
            GLOBAL const THIS(stored) *row =
                THIS(near)(call, output, first + (sf_index)(read / LENGTH), 0, 0);
            const sf_u32x4 vector = *(GLOBAL const sf_u32x4 *)(row + sf_wrap_inner(read % LENGTH));
            if (i < SF_STAGED * LENGTH)
                *(LOCAL sf_u32x4 *)(staged + i + i / THIS(part_length) *PADDING) = vector;
        }
        return;
    }
#endif
    NO_UNROLL
    for (u32 done = sf_lane(); done < end; done += BATCH * SF_GROUP_SIZE) {
        THIS(stored) batch[BATCH];
        UNROLL
        for (int turn = 0; turn < BATCH; turn++) {
            const u32 i = u32_min(done + turn * SF_GROUP_SIZE, end - 1);
            batch[turn] = THIS(element_of)(call, output, first + (sf_index)(i / LENGTH),
                                           sf_wrap_inner(i % LENGTH));
        }
        UNROLL
        for (int turn = 0; turn < BATCH; turn++) {
            const u32 i = done + turn * SF_GROUP_SIZE;
            if (i < end)
                staged[i + i / THIS(part_length) *PADDING] = batch[turn];
        }
    }
}
