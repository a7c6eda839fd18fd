/* Data movement that a CPU's compiler does not find by itself. All but sf_transpose_square()
 * has a portable twin.
 *
 * A transposition takes SF_UNIT_BYTES from each of eight rows, which start `pitch` words apart, and
 * writes each of those words' columns as eight neighbours. sf_abut() puts two such columns end to
 * end. */

#define SF_UNIT_BYTES(word_bits) ((word_bits) == 16 ? 32 : 16)

#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define sf_copy(to, from, count) __builtin_memcpy(to, from, (count) * sizeof *(from))

/* For eight rows, no shuffle crosses a 16-byte boundary, which would cost twice as much. */
#define SF_ROW(vector, row) (*(const vector *)(rows + (row)*pitch))

FUNCTION void sf_transpose16(const u16 *rows, int pitch, u16 *columns)
{
    uint8 pairs[8];
    ulong4 quads[8];
    UNROLL
    for (int i = 0; i < 4; i++) {
        const ushort16 even = SF_ROW(ushort16, 2 * i), odd = SF_ROW(ushort16, 2 * i + 1);
        pairs[i] = as_uint8(__builtin_shufflevector(even, odd, 0, 16, 1, 17, 2, 18, 3, 19, 8, 24, 9,
                                                    25, 10, 26, 11, 27));
        pairs[i + 4] = as_uint8(__builtin_shufflevector(even, odd, 4, 20, 5, 21, 6, 22, 7, 23, 12,
                                                        28, 13, 29, 14, 30, 15, 31));
    }
    UNROLL
    for (int i = 0; i < 4; i++) {
        const uint8 even = pairs[2 * i], odd = pairs[2 * i + 1];
        quads[i / 2 * 4 + i % 2] =
            as_ulong4(__builtin_shufflevector(even, odd, 0, 8, 1, 9, 4, 12, 5, 13));
        quads[i / 2 * 4 + i % 2 + 2] =
            as_ulong4(__builtin_shufflevector(even, odd, 2, 10, 3, 11, 6, 14, 7, 15));
    }
    UNROLL
    for (int i = 0; i < 8; i += 2) {
        const ulong4 even = __builtin_shufflevector(quads[i], quads[i + 1], 0, 4, 2, 6);
        const ulong4 odd = __builtin_shufflevector(quads[i], quads[i + 1], 1, 5, 3, 7);
        ((ulong2 *)columns)[i] = even.lo;
        ((ulong2 *)columns)[i + 1] = odd.lo;
        ((ulong2 *)columns)[i + 8] = even.hi;
        ((ulong2 *)columns)[i + 9] = odd.hi;
    }
}

FUNCTION void sf_transpose32(const u32 *rows, int pitch, u32 *columns)
{
    uint8 halves[4];
    UNROLL
    for (int i = 0; i < 4; i += 2) {
        const uint8 even = (uint8)(SF_ROW(uint4, i), SF_ROW(uint4, i + 4));
        const uint8 odd = (uint8)(SF_ROW(uint4, i + 1), SF_ROW(uint4, i + 5));
        halves[i] = __builtin_shufflevector(even, odd, 0, 8, 1, 9, 4, 12, 5, 13);
        halves[i + 1] = __builtin_shufflevector(even, odd, 2, 10, 3, 11, 6, 14, 7, 15);
    }
    UNROLL
    for (int i = 0; i < 2; i++) {
        const uint8 low = halves[i], high = halves[i + 2];
        ((uint8 *)columns)[2 * i] = __builtin_shufflevector(low, high, 0, 1, 8, 9, 4, 5, 12, 13);
        ((uint8 *)columns)[2 * i + 1] =
            __builtin_shufflevector(low, high, 2, 3, 10, 11, 6, 7, 14, 15);
    }
}

FUNCTION void sf_transpose64(const u64 *rows, int pitch, u64 *columns)
{
    const ulong8 even =
        (ulong8)(SF_ROW(ulong2, 0), SF_ROW(ulong2, 2), SF_ROW(ulong2, 4), SF_ROW(ulong2, 6));
    const ulong8 odd =
        (ulong8)(SF_ROW(ulong2, 1), SF_ROW(ulong2, 3), SF_ROW(ulong2, 5), SF_ROW(ulong2, 7));
    ((ulong8 *)columns)[0] = __builtin_shufflevector(even, odd, 0, 8, 2, 10, 4, 12, 6, 14);
    ((ulong8 *)columns)[1] = __builtin_shufflevector(even, odd, 1, 9, 3, 11, 5, 13, 7, 15);
}

/* Sixteen rows of sixteen words, by four perfect shuffles. The compiler loads each row straight
 * from the array that it was copied from, and here at once: between smaller loads, rows that are a
 * power of two apart there would evict each other from the cache. */
#define SF_TRANSPOSES_SQUARES 1
FUNCTION void sf_transpose_square(const u32 *rows, int pitch, u32 *columns)
{
    uint16 rounds[5][16];
    UNROLL
    for (int i = 0; i < 16; i++)
        rounds[0][i] = SF_ROW(uint16, i);
    UNROLL
    for (int i = 0; i < 32; i++) {
        const uint16 a = rounds[i / 8][i % 8], b = rounds[i / 8][i % 8 + 8];
        uint16 *pair = rounds[i / 8 + 1] + i % 8 * 2;
        pair[0] =
            __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
        pair[1] = __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14,
                                          30, 15, 31);
    }
    UNROLL
    for (int i = 0; i < 16; i++)
        ((uint16 *)columns)[i] = rounds[4][i];
}

/* One store, so that a load of all sixteen need not wait for two to reach the cache. */
#define sf_abut(to, first, second)                                                                 \
    {                                                                                              \
        typedef __typeof__(*(to)) __attribute__((ext_vector_type(8))) eight;                       \
        typedef __typeof__(*(to)) __attribute__((ext_vector_type(16), aligned(32))) sixteen;       \
        *(sixteen *)(to) = (sixteen)(*(const eight *)(first), *(const eight *)(second));           \
    }
#else
#define SF_TRANSPOSES_SQUARES 0
#define sf_copy(to, from, count)                                                                   \
    for (int copied = 0; copied < (count); copied++)                                               \
    (to)[copied] = (from)[copied]
#define sf_abut(to, first, second)                                                                 \
    for (int copied = 0; copied < 16; copied++)                                                    \
    (to)[copied] = (copied < 8 ? (first) : (second))[copied % 8]

/* The rows were stored as elements of any type, so they are read through a union. */
#define SF_DEFINE_TRANSPOSE(bits)                                                                  \
    FUNCTION void sf_transpose##bits(const u##bits *rows, int pitch, u##bits *columns)             \
    {                                                                                              \
        typedef union {                                                                            \
            u##bits word;                                                                          \
            u8 bytes[bits / 8];                                                                    \
        } anything;                                                                                \
        NO_UNROLL                                                                                  \
        for (int i = 0; i < 8 * 8 * SF_UNIT_BYTES(bits) / bits; i++)                               \
            columns[i] = ((const anything *)rows)[i % 8 * pitch + i / 8].word;                     \
    }
SF_DEFINE_TRANSPOSE(16)
SF_DEFINE_TRANSPOSE(32)
SF_DEFINE_TRANSPOSE(64)
#endif
