/* The self-test's cases. After a change, `meson compile -C build check-digests` rewrites
 * digests.h. A new expression needs its twin in tests/cli/make_digests.c.
 *
 * Each case compiles a kernel or two, so the list pairs operators with types and shapes instead of
 * crossing them. */
#ifndef CLI_CASES_H
#define CLI_CASES_H

#include "trial.h"

static const check_case check_cases[] = {
    /* Shapes: one output; long, medium and tiny rows; wide and narrow columns; mixed axes. */
    {VARIED, "reduce sum f32:1000003"},
    {VARIED, "reduce sum f32:3x70001 --axis 1"},
    {VARIED, "reduce sum f32:700x333 --axis 1"},
    {VARIED, "reduce sum f32:20011x3 --axis 1"},
    {VARIED, "reduce sum f32:600x1028 --axis 0"},
    {VARIED, "reduce sum f32:100003x3 --axis 0"},
    {VARIED, "reduce sum f32:5x30011 --axis 0"},
    {VARIED, "reduce sum f32:9x7x31x33 --axis 0,2,3"},
    {VARIED, "reduce sum f32:0x5 --axis 0"},

    /* Orders. */
    {VARIED, "reduce sum columns=f32:301x203"},
    {TIES, "reduce argmax f32:31x17x29 --axis 0,2 --order column"},
    {VARIED, "reduce mean columns=f32:301x203 --order memory"},

    /* Operators and types. */
    {VARIED, "reduce sum f16:3001x16 --axis 0"},
    {VARIED, "reduce sum bf16:37x200 --axis 1"},
    {VARIED, "reduce sum f64:100003"},
    {VARIED, "reduce sum c128:130x257 --axis 0"},
    {VARIED, "reduce sum u8:300007"},
    {VARIED, "reduce sum i8:61x1001 --axis 1 --dtype i16"},
    {FACTORS, "reduce prod f32:50x1001 --axis 1"},
    {FACTORS, "reduce prod c64:101x40 --axis 0"},
    {FACTORS, "reduce prod i64:1001x7 --axis 0"},
    {VARIED, "reduce mean i32:17x3001 --axis 1 --dtype f32"},
    {VARIED, "reduce mean u64:3001x17 --axis 0"},
    {VARIED, "reduce var f32:7x5x1003 --axis 0,2 --ddof 1"},
    {VARIED, "reduce var c64:1003x9 --axis 0"},
    {VARIED, "reduce std f64:23x2001 --axis 1"},
    {VARIED, "reduce min i16:401x130 --axis 0"},
    {VARIED, "reduce max u32:130x401 --axis 1"},
    {TIES, "reduce argmin f64:1000x4x4 --axis 0"},
    {TIES, "reduce argmax u16:200003"},
    {VARIED, "reduce argmax bf16:12x8192 --axis 1"},
    {TIES, "reduce any f16:2003x2 --axis 1"},
    {VARIED, "reduce all bool:4x2003 --axis 0"},
    {TIES, "reduce count c64:33x1001 --axis 1"},
    {VARIED, "reduce norm1 c64:501x33 --axis 0"},
    {VARIED, "reduce norm2 f64:65x768 --axis 1"},
    {VARIED, "reduce norminf f16:65x300 --axis 1"},
    {VARIED, "reduce logsumexp f32:19x5003 --axis 1"},
    {VARIED, "reduce logsumexp f64:503x19 --axis 0"},

    /* Signed zeros, NaNs, infinities and the ends of the range. */
    {TIES, "reduce min f32:3001x2 --axis 1"},
    {NANS, "reduce sum f32:700x333 --axis 1"},
    {NANS, "reduce max f16:300x257 --axis 0"},
    {NANS, "reduce argmin f32:257x300 --axis 1"},
    {NANS, "reduce std f32:300x257 --axis 0 --skip-nan"},
    {LARGE, "reduce norm2 f32:65x768 --axis 1"},
    {TINY, "reduce norm2 f32:65x768 --axis 1"},
    {TINY, "reduce sum f32:700x333 --axis 1"},

    /* Expressions: no fused multiply-add unless asked for, and a correctly rounded divide. */
    {VARIED, "reduce sum x=f32:129x500 y=f32:500 --map (x-y)*(x-y) --axis 1"},
    {VARIED, "reduce sum x=f32:500x129 y=f32:500x1 t=0.25 --where y>t --axis 0"},
    {VARIED, "map t*x+y x=f32:100x301 y=f32:301 t=1.7"},
    {VARIED, "map fma(t,x,y) x=f32:30011 y=f32:30011 t=1.7"},
    {VARIED, "map x/y x=f32:30011 y=f32:30011"},
    {VARIED, "map t*x+y x=f32:30011 y=f32:30011 t=1.7 --map-type f32 --dtype f16"},

    /* Segments. */
    {VARIED, "reduce sum f32:200003 --offsets i32:3001"},
    {VARIED, "reduce var f32:20011x3 --offsets i64:101"},
    {TIES, "reduce argmin i32:50021 --offsets i64:5003"},

    /* Keys. */
    {VARIED, "reduce sum f32:200003 --keys i32:200003 --bins 256"},
    {VARIED, "reduce sum f32:50021x3 --keys i32:50021 --bins 70001"},
    {VARIED, "reduce max i32:201x301 --keys u16:201x301 --bins 40 --drop-bad-keys"},
    {VARIED, "reduce count --keys u8:100003 --bins 200"},

    /* Scans. */
    {VARIED, "scan sum f32:300007"},
    {VARIED, "scan sum f64:1001x67 --axis 0 --exclusive"},
    {VARIED, "scan max i32:301x100"},
    {VARIED, "scan logsumexp f32:5x2003"},

    /* Selection. */
    {NANS, "select x=f32:200003 y=f32:200003 t=0.25 --where y>t"},
    {VARIED, "select y=f32:301x203 t=0.25 --where y>t --indices"},

    /* Exact sums. */
    {VARIED, "reduce exact_sum f32:300007"},
    {VARIED, "reduce exact_mean f64:30011x3 --axis 1"},
    {LARGE, "reduce exact_sum f32:200003 --keys i32:200003 --bins 256"},

    /* Order statistics. */
    {NANS, "reduce median f32:7x3001 --axis 0 --skip-nan"},
    {VARIED, "reduce quantile f32:100003 --q 0.1,0.9"},
    {TIES, "top 20 f32:31x1009 --indices"},
    {VARIED, "top 20 i32:31x1009 --smallest"},

    /* Histograms, and scans by segment. */
    {NANS, "reduce count f32:200003 --bins 100 --range -0.7,3.1"},
    {VARIED, "scan sum f32:200003 --offsets i32:3001"},

    /* The layouts of a state that no case above has, which tests/cli/check_layouts.c finds.
     * Compilers go wrong by the layout, where states wait in an array, as they do down a long
     * column. */
    {VARIED, "reduce argmin i64:300x4 --axis 0"},
    {VARIED, "reduce sum i32:300x4 --axis 0"},
    {VARIED, "reduce sum c64:300x4 --axis 0"},
    {FACTORS, "reduce prod i16:300x4 --axis 0 --dtype i32"},
    {FACTORS, "reduce prod f64:300x4 --axis 0"},
    {FACTORS, "reduce prod c128:300x4 --axis 0"},
    {VARIED, "reduce mean i8:300x4 --axis 0 --dtype f32"},
    {NANS, "reduce mean f16:300x4 --axis 0 --skip-nan"},
    {VARIED, "reduce mean f16:300x4 --axis 0 --dtype c64"},
    {VARIED, "reduce mean f64:300x4 --axis 0"},
    {NANS, "reduce mean c64:300x4 --axis 0 --skip-nan"},
    {VARIED, "reduce mean i64:300x4 --axis 0 --dtype c128"},
    {VARIED, "reduce mean c128:300x4 --axis 0"},
    {VARIED, "reduce mean x=i8:300x4 --axis 0 --map x*0.5f --dtype f32"},
    {VARIED, "reduce mean x=i8:300x4 --axis 0 --map x*0.5f --dtype f64"},
    {VARIED, "reduce var f16:300x4 --axis 0"},
    {VARIED, "reduce var f32:300x4 --axis 0 --dtype f64"},
    {VARIED, "reduce var f64:300x4 --axis 0"},
    {VARIED, "reduce var i32:300x4 --axis 0 --dtype f32"},
    {VARIED, "reduce var i64:300x4 --axis 0 --dtype f32"},
    {VARIED, "reduce var i64:300x4 --axis 0"},
    {VARIED, "reduce var c128:300x4 --axis 0"},
    {VARIED, "reduce std c64:300x4 --axis 0"},
    {VARIED, "reduce std c128:300x4 --axis 0"},
    {VARIED, "reduce min i8:30x40 --axis 0"},
    {VARIED, "reduce max i64:300x4 --axis 0"},
    {VARIED, "reduce min f64:300x4 --axis 0"},
    {NANS, "reduce max f32:300x4 --axis 0 --skip-nan"},
    {VARIED, "reduce norm1 f64:300x4 --axis 0"},
    {VARIED, "reduce norm2 f16:300x4 --axis 0"},
    {VARIED, "reduce norm2 f32:300x4 --axis 0 --dtype f64"},
    {NANS, "reduce exact_mean f32:300x40 --axis 0 --skip-nan"},
    {VARIED, "reduce exact_sum c64:300x40 --axis 0"},
    {VARIED, "reduce exact_sum c128:300x40 --axis 0"},
    {VARIED, "reduce median i8:300x4 --axis 0 --dtype f32"},
    {VARIED, "reduce median i16:300x4 --axis 0 --dtype f32"},
    {VARIED, "reduce median i64:300x4 --axis 0 --dtype f32"},
    {VARIED, "reduce median f64:300x4 --axis 0"},
    {VARIED, "reduce std u16:300x4 --axis 0 --dtype f32"},
    {VARIED, "reduce logsumexp u8:300x4 --axis 0"},
    {TIES, "reduce logsumexp i32:300x4 --axis 0"},
    {VARIED, "reduce norm1 i8:300x4 --axis 0 --dtype f32"},
    {VARIED, "reduce norminf i16:300x4 --axis 0 --dtype f32"},

    /* A narrow output has a shorter exponential. */
    {VARIED, "reduce logsumexp f16:5003x19 --axis 1"},
};

#endif
