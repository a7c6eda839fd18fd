/* f16 and bf16, which are only stored: arithmetic sees them as f32. Stores round to nearest even.
 */

//! needs types/floating.cl types/integer.cl
//! settings SF_SETTLES_PAIRS=0

typedef u16 sf_stored_f16;
typedef u16 sf_stored_bf16;

FUNCTION f32 sf_load_f16(u16 x)
{
#if SF_PTX
    f32 wide;
    asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(x));
    return wide;
#elif defined(__F16C__) && SF_VECTOR_LENGTH > 1
    /* The mask changes nothing. Without it, the compiler would do comparisons and the like in
     * half precision, which such a processor must emulate. */
    return f32_from_bits(f32_to_bits(__builtin_load_halff((const half *)&x)) & ~1u);
#else
    const u32 magnitude = x & 0x7fffu;
    const u32 rebased = (magnitude << 13) + (magnitude >= 0x7c00 ? 0x70000000u : 0x38000000u);
    const u32 subnormal = f32_to_bits((f32)(int)magnitude * 0x1p-24f);
    return f32_from_bits((magnitude < 0x400 ? subnormal : rebased) | (x & 0x8000u) << 16);
#endif
}

/* NVIDIA's conversions give 0x7fff for every NaN. As a signed integer that is above any number, so
 * a minimum settles it to the NaN that every device stores. If SF_SETTLES_PAIRS, the kernel leaves
 * that until two neighbours share a word, and both the conversion and the minimum then serve two.
 */
enum { sf_nan_f16 = 0x7e00, sf_nan_bf16 = 0x7fc0 };

#if SF_PTX >= 80
FUNCTION u16 sf_settle_nan(u16 stored, u16 nan)
{
    if (!SF_SETTLES_PAIRS)
        asm("min.s16 %0, %0, %1;" : "+h"(stored) : "h"(nan));
    return stored;
}

FUNCTION u32 sf_settle_pair(u16 low, u16 high, u16 nan)
{
    u32 pair;
    asm("mov.b32 %0, {%1, %2};" : "=r"(pair) : "h"(low), "h"(high));
#if SF_PTX >= 90 && defined(__CUDACC__)
    return __vmins2(pair, nan * 0x10001u);
#else
    asm("{ .reg .b16 low, high; mov.b32 {low, high}, %0; min.s16 low, low, %1;"
        "min.s16 high, high, %1; mov.b32 %0, {low, high}; }"
        : "+r"(pair)
        : "h"(nan));
    return pair;
#endif
}
#endif

FUNCTION u16 sf_store_f16(f32 x)
{
#if SF_PTX >= 80
    u16 stored;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(stored) : "f"(x));
    return sf_settle_nan(stored, sf_nan_f16);
#else
    const u32 magnitude = f32_to_bits(x) & 0x7fffffff;
    /* Adding 1/2 leaves a small number's multiple of 2^-24, rounded, in the low bits. */
    const u32 subnormal = f32_to_bits(fabs(x) + 0.5f) - f32_to_bits(0.5f);
    const u32 normal = (magnitude - 0x38000000u + 0xfff + (magnitude >> 13 & 1)) >> 13;
    const u32 rounded = fabs(x) < 0x1p-14f ? subnormal : u32_min(normal, 0x7c00);
    return (u16)(x != x ? sf_nan_f16 : rounded | (f32_to_bits(x) >> 16 & 0x8000));
#endif
}

FUNCTION f32 sf_load_bf16(u16 x) { return f32_from_bits((u32)x << 16); }

FUNCTION u16 sf_store_bf16(f32 x)
{
#if SF_PTX >= 80
    u16 stored;
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(stored) : "f"(x));
    return sf_settle_nan(stored, sf_nan_bf16);
#else
    const u32 bits = f32_to_bits(x);
    return (u16)(x != x ? sf_nan_bf16 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
#endif
}

#if SF_FP64
/* Narrows to the odd neighbour when inexact. Rounding that again, to f16 or bf16, gives what
 * rounding once would have. */
FUNCTION f32 sf_round_to_odd(f64 x)
{
    const f32 nearest = (f32)x;
    if (nearest == x || x != x)
        return nearest;
    return f32_from_bits((f32_to_bits(nearest) - (fabs((f64)nearest) > fabs(x))) | 1);
}
#endif
