/* Checks that a run did its work. The host defines MAX_RANK.
 *
 * The poison kernels share their words: the poison byte, then the view's element count, element
 * size, offset and rank, its extents and its strides. All but the extents are in bytes. */
enum { POISON, COUNT, SIZE, OFFSET, RANK, EXTENTS, STRIDES = EXTENTS + MAX_RANK };

/* Unrolled, because Mesa cannot index a kernel's argument by a variable. */
FUNCTION i64 locate(plain_words words, i64 item)
{
    i64 position = words.at[OFFSET];
    UNROLL
    for (int axis = MAX_RANK - 1; axis > 0; axis--) {
        if (axis < words.at[RANK]) {
            position += item % words.at[EXTENTS + axis] * words.at[STRIDES + axis];
            item /= words.at[EXTENTS + axis];
        }
    }
    return position + item * words.at[STRIDES];
}

KERNEL poison(plain_words words, GLOBAL u8 *data)
{
    FOR_EACH_ITEM (item, words.at[COUNT]) {
        const i64 position = locate(words, item);
        for (int byte = 0; byte < words.at[SIZE]; byte++)
            data[position + byte] = (u8)words.at[POISON];
    }
}

/* Clears the suspects that no longer hold the poison, and reports whether any is left. */
KERNEL find_poison(plain_words words, GLOBAL const u8 *data, GLOBAL u8 *suspects, GLOBAL u32 *found)
{
    bool any = false;
    FOR_EACH_ITEM (item, words.at[COUNT]) {
        const i64 position = locate(words, item);
        bool suspect = suspects[item];
        for (int byte = 0; byte < words.at[SIZE]; byte++)
            suspect &= data[position + byte] == (u8)words.at[POISON];
        suspects[item] = suspect;
        any |= suspect;
    }
    if (any)
        sf_atomic_max(found, 1u);
}

/* Words: the size in bytes, and where the range starts in `data`. */
KERNEL find_change(plain_words words, GLOBAL const u8 *data, GLOBAL const u8 *original,
                   GLOBAL u32 *found)
{
    bool any = false;
    FOR_EACH_ITEM (item, words.at[0])
        any |= data[words.at[1] + item] != original[item];
    if (any && !*found)
        sf_atomic_max(found, 1u);
}
