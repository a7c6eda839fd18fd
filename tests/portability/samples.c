#include "portability/samples.h"

#include "core/problem/grouping.h"

const char *const sample_cases[] = {
    "sum f32 37x301 axes=1 strides=0,1 schedule=pairs group=8 width=2 height=4 steps=16",
    "sum f32 3x301 axes=1 offset=1 tight schedule=general",
    "argmin,mean:f32 i16 4x9x11 axes=0,2 strides=1,-4,36 mask scatter tight schedule=general",

    "sum f32 3x1031 axes=1 offset=3 tight schedule=cpu_long_rows lanes=16",
    "argmax,var f16 4x3x67 axes=0,2 offset=1 mask tight schedule=cpu_rows height=4",
    "sum f16 2x11x13 axes=2 strides=150,13,1 offset=1 tight schedule=cpu_short_rows",
    "sum f16 9x19x3 axes=1 strides=80,-4,-1 height=4 rounds=1 tight schedule=cpu_rows",
    "max u8 1367x3 axes=0 offset=5 tight schedule=cpu_unordered",
    "max i16 19x7x3 axes=0,2 offset=1 tight schedule=cpu_regrouped",
    "sum f32 67x37 axes=0 offset=1 tight schedule=cpu_columns",
    "max u8 2053x2x16 axes=1 strides=1,2053,4106 tight schedule=cpu_columns",
    "prod c64 19x3x5 axes=0 strides=-15,5,1 scatter tight schedule=cpu_columns",

    "sum f32 4099 tight schedule=rows",
    "sum f32 7x1031 axes=1 offset=1 tight schedule=rows",
    "sum f32 131x37 axes=0 offset=3 tight schedule=columns cache=1",
    "sum f32 401x3 axes=1 tight schedule=rows cache=2000",
    "max u8 1367x3 axes=0 offset=5 tight schedule=channels",
    "argmax bf16 3x701 axes=1 strides=701,-1 offset=1 tight schedule=rows portable",
    ("logsumexp,norm2 f32 5x3x33 axes=0,2 mask scatter tight schedule=rows group-limit=12 wide "
     "height=8"),
    "max i64 37x9 axes=0 strides=0,2 tight schedule=columns group-limit=1",
    "sum f32 301x33 axes=0 tight schedule=columns group=32 lanes=16 steps=2",
    "sum i32 301x33 axes=0 tight schedule=columns group=32 lanes=16 steps=4",
    "sum:f32 f16 5x263 strides=263,-1 tight schedule=rows",
    "norm2 f32 19x71 strides=1,19 offset=1 tight schedule=skewed",
    "sum f32 3x5x71 axes=1,2 strides=1,3,15 tight schedule=skewed",

    "sum f32 3x301 axes=1 scan offset=1 tight schedule=general",
    "sum f32 3x131 axes=1 scan in-place tight schedule=cpu_rows steps=2",
    "max f16 21x37 axes=0 scan exclusive mask tight schedule=cpu_columns steps=8",
    "sum f32 2x2052 axes=1 scan in-place tight schedule=rows group=32 height=4 rounds=4 steps=2",
    "sum f32 131x36 axes=0 scan in-place tight schedule=columns group=32 height=2 lanes=4 units=1",
    "sum u8 701x3 axes=0 scan offset=5 scatter tight schedule=channels group=16 units=1",
    "select,positions f32 301 mask room=99 tight schedule=cpu_rows height=32 steps=2",
    "select u8 5x1031 mask offset=3 tight schedule=rows group=64 height=8 steps=2",

    "sum f32 1201 segments=150 spread=skewed offset=1 tight schedule=segments group=32 steps=16",
    "sum f32 301x3 axes=0 segments=200 tight schedule=segments group=32 steps=16",
    "sum f32 101x35 axes=0 segments=20 spread=skewed tight schedule=strips width=2 steps=4",
    "sum f32 301x3 axes=0 segments=30 spread=skewed tight schedule=cpu_segments steps=4",
    ("sum f32 701 bins=300 spread=skewed drop tight schedule=sort group=64 width=4 rounds=2 "
     "steps=16"),
    "argmax u8 9x31 strides=40,1 bins=9 key-type=u16 tight schedule=cpu_sort",
    "sum f32 701 bins=9 drop prepared cache=1 lanes=5 tight schedule=cpu_prepared",
    "sum i32 701 bins=9 spread=patchy tight schedule=atomics style=gpu group=32",
    "max,count f32 701 bins=4100 spread=skewed drop tight schedule=atomics style=gpu group=32",
    "count f32 701 bins=9 edges=uneven data=extremes offset=1 tight style=gpu group=32",
    "sum f32 3x101 axes=1 bins=9 computed=each drop tight schedule=cpu_sort",
    "sum f32 1201 scan segments=9 spread=skewed in-place tight schedule=segments group=8 height=4",
    "sum f32 301 scan bins=300 drop tight schedule=sort group=32 width=2",
    "sum f32 301x3 axes=0 scan bins=2 drop exclusive tight schedule=cpu_sort steps=4",

    ("exact_mean f32 3x301 axes=1 data=extremes skip-nan tight schedule=limbs style=gpu group=16 "
     "lanes=3 steps=64"),
    ("exact_sum f64 301 segments=200 spread=skewed data=extremes tight schedule=estimates "
     "style=gpu group=4 lanes=9 rounds=64"),
    "exact_mean f32 701 bins=9 data=extremes drop tight schedule=slots style=gpu group=32 lanes=5",
    ("exact_sum f64 301 bins=9 data=extremes accumulate tight schedule=slots style=gpu group=32 "
     "lanes=5 width=1"),

    "median f32 6x37 axes=0 data=nans tight schedule=network",
    "median f32 3x17 axes=0 data=nans skip-nan tight schedule=cpu_network",
    ("top,argtop f32 2x900 axes=1 k=20 data=ties tight schedule=brackets style=gpu group=8 "
     "steps=256"),
    "top,argtop f32 2x90 axes=1 k=80 mask tight schedule=slices style=gpu group=8 lanes=32",
    "median f32 400x3 axes=0 tight schedule=guided group=8 lanes=2 rounds=1",
    "median f32 300 segments=40 spread=skewed tight style=gpu group=4",
    "median f32 1500 segments=3 spread=skewed tight schedule=brackets style=gpu group=8 steps=32",
    "top,argtop f32 2x500 axes=1 k=4 data=ties mask tight schedule=pool group=16 steps=2",
    NULL,
};

#define TIGHT(...) test_fill(test_tight_array(SAMEFOLD_ARRAY(__VA_ARGS__)), TEST_VARIED, __LINE__)

static const char last_value[] =
    "typedef struct { f32 x; ordinal position; } state;\n"
    "typedef f32 result;\n"
    "FUNCTION state identity(void) { const state s = {0, -1}; return s; }\n"
    "FUNCTION state lift(value x, ordinal position) { const state s = {x, position}; return s; }\n"
    "FUNCTION state combine(state left, state right) { return right; }\n"
    "FUNCTION result finish(state s, ordinal count) { return s.x + s.position; }\n";

/* A map, and then the first `result_count` - 1 of two folds. Alone, the map is column-major. */
static const samefold_problem *fused(uint32_t result_count)
{
    enum { ROWS = 17, COLUMNS = 67 };
    static const int64_t turned[] = {1, ROWS};
    const samefold_array *inputs[] = {
        TIGHT(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(ROWS, COLUMNS), .offset = 4),
        TIGHT(.type = SAMEFOLD_I8, SAMEFOLD_SHAPE(COLUMNS), .offset = 1, .name = "key"),
    };
    const samefold_array *table = TIGHT(.type = SAMEFOLD_F16, SAMEFOLD_SHAPE(50), .name = "lookup");
    const samefold_array *scalar = test_scalar("limit", SAMEFOLD_F32, 2);
    const samefold_result *results[] = {
        TEST_KEEP(
            SAMEFOLD_RESULT(.value = "y",
                            .output = TIGHT(.type = SAMEFOLD_F16, SAMEFOLD_SHAPE(ROWS, COLUMNS),
                                            .strides = result_count == 1 ? turned : NULL))),
        TEST_KEEP(SAMEFOLD_RESULT(.op = SAMEFOLD_SUM, .axes = SAMEFOLD_AXIS(0), .value = "y",
                                  .finish = "result * limit", .flags = SAMEFOLD_ACCUMULATE,
                                  .output = TIGHT(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(COLUMNS)))),
        TEST_KEEP(SAMEFOLD_RESULT(.custom = TEST_KEEP(
                                      TEST_OPERATOR(.state_size = 16, .source = last_value)),
                                  .axes = SAMEFOLD_AXIS(0), .value = "y",
                                  .output = TIGHT(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(COLUMNS)))),
    };
    return TEST_KEEP(SAMEFOLD_PROBLEM(.input_count = 2, .inputs = TEST_KEEP(&inputs),
                                      .table_count = 1, .tables = TEST_KEEP(&table),
                                      .scalar_count = 1, .scalars = TEST_KEEP(&scalar),
                                      .result_count = result_count, .results = TEST_KEEP(&results),
                                      .where = "x < limit",
                                      .body = "const f32 y = f32_exp(x) * lookup(key) + index0;"));
}

static const samefold_problem *map(void)
{
    return fused(1);
}

static const samefold_problem *map_and_folds(void)
{
    return fused(3);
}

/* Folds and maps along rows, which use each other. */
static const samefold_problem *chain(void)
{
    enum { ROWS = 3, LENGTH = 301 };
    const samefold_array *inputs[] = {
        TIGHT(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(ROWS, LENGTH), .offset = 4),
        TIGHT(.type = SAMEFOLD_I8, SAMEFOLD_SHAPE(LENGTH), .offset = 1, .name = "key"),
    };
    const samefold_array *table = TIGHT(.type = SAMEFOLD_F16, SAMEFOLD_SHAPE(50), .name = "lookup");
    const samefold_result *results[] = {
        TEST_KEEP(SAMEFOLD_RESULT(.name = "y", .value = "x * lookup(key)")),
        TEST_KEEP(SAMEFOLD_RESULT(.name = "last",
                                  .custom = TEST_KEEP(
                                      TEST_OPERATOR(.state_size = 16, .source = last_value)),
                                  .axes = SAMEFOLD_AXIS(1), .value = "y",
                                  .output = TIGHT(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(ROWS)))),
        TEST_KEEP(SAMEFOLD_RESULT(.name = "shift", .value = "last + index0")),
        TEST_KEEP(
            SAMEFOLD_RESULT(.value = "y - shift",
                            .output = TIGHT(.type = SAMEFOLD_F16, SAMEFOLD_SHAPE(ROWS, LENGTH)))),
    };
    return TEST_KEEP(SAMEFOLD_PROBLEM(.input_count = 2, .inputs = TEST_KEEP(&inputs),
                                      .table_count = 1, .tables = TEST_KEEP(&table),
                                      .result_count = SF_LENGTH(results),
                                      .results = TEST_KEEP(&results), .where = "x < 2"));
}

/* Each point's nearest other point. */
static const samefold_problem *fold_of_a_fold(void)
{
    enum { POINTS = 37, OTHERS = 11, LENGTH = 3 };
    const samefold_array *inputs[] = {
        TIGHT(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(POINTS, 1, LENGTH), .offset = 4),
        TIGHT(.type = SAMEFOLD_I8, SAMEFOLD_SHAPE(OTHERS, LENGTH), .offset = 1, .name = "key"),
    };
    const samefold_array *table = TIGHT(.type = SAMEFOLD_F16, SAMEFOLD_SHAPE(50), .name = "lookup");
    const samefold_result *results[] = {
        TEST_KEEP(SAMEFOLD_RESULT(.name = "distance", .op = SAMEFOLD_SUM, .axes = SAMEFOLD_AXIS(2),
                                  .value = "fabs(x - lookup(key))")),
        TEST_KEEP(SAMEFOLD_RESULT(.op = SAMEFOLD_ARGMIN, .axes = SAMEFOLD_AXIS(1),
                                  .value = "distance",
                                  .output = TIGHT(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(POINTS)))),
    };
    return TEST_KEEP(SAMEFOLD_PROBLEM(.input_count = 2, .inputs = TEST_KEEP(&inputs),
                                      .table_count = 1, .tables = TEST_KEEP(&table),
                                      .result_count = SF_LENGTH(results),
                                      .results = TEST_KEEP(&results), .where = "index0 != index1"));
}

static const samefold_problem *scan_or_selection(samefold_kind kind)
{
    enum { LENGTH = 301 };
    const samefold_array *input = TIGHT(.type = SAMEFOLD_I8, SAMEFOLD_SHAPE(LENGTH), .offset = 1);
    const samefold_array *table = TIGHT(.type = SAMEFOLD_F16, SAMEFOLD_SHAPE(50), .name = "lookup");
    samefold_result *result = TEST_KEEP(
        SAMEFOLD_RESULT(.axes = SAMEFOLD_ALL_AXES, .value = "lookup(x)", .value_type = SAMEFOLD_F32,
                        .output = TIGHT(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(LENGTH))));
    if (kind == SAMEFOLD_SCAN)
        result->custom = TEST_KEEP(TEST_OPERATOR(.state_size = 16, .source = last_value));
    const samefold_result *results[] = {result};
    return TEST_KEEP(SAMEFOLD_PROBLEM(.kind = kind, .input_count = 1, .inputs = TEST_KEEP(&input),
                                      .table_count = 1, .tables = TEST_KEEP(&table),
                                      .result_count = 1, .results = TEST_KEEP(&results),
                                      .where = "x > -9"));
}

static const samefold_problem *scan(void)
{
    return scan_or_selection(SAMEFOLD_SCAN);
}

static const samefold_problem *selection(void)
{
    return scan_or_selection(SAMEFOLD_SELECT);
}

static const samefold_problem *sparse_product(void)
{
    enum { LENGTH = 301, ROWS = 4 };
    const samefold_array *inputs[] = {
        TIGHT(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(LENGTH), .offset = 4),
        TIGHT(.type = SAMEFOLD_I8, SAMEFOLD_SHAPE(LENGTH), .offset = 1, .name = "key"),
    };
    const samefold_array *table = TIGHT(.type = SAMEFOLD_F16, SAMEFOLD_SHAPE(50), .name = "lookup");
    const samefold_array *offsets =
        TEST_SET(TIGHT(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(ROWS + 1)), 0, 27, 27, 300, LENGTH);
    const samefold_result *results[] = {TEST_KEEP(
        SAMEFOLD_RESULT(.op = SAMEFOLD_SUM, .axes = SAMEFOLD_AXIS(0), .value = "x * lookup(key)",
                        .output = TIGHT(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(ROWS))))};
    return TEST_KEEP(SAMEFOLD_PROBLEM(.kind = SAMEFOLD_SEGMENTS, .offsets = offsets,
                                      .input_count = 2, .inputs = TEST_KEEP(&inputs),
                                      .table_count = 1, .tables = TEST_KEEP(&table),
                                      .result_count = 1, .results = TEST_KEEP(&results)));
}

sample_maker *const sample_problems[] = {map,  map_and_folds, chain,          fold_of_a_fold,
                                         scan, selection,     sparse_product, NULL};

const samefold_grouping *sample_grouping(int64_t key_count, int64_t bin_count, bool routed)
{
    const samefold_grouping grouping = {.type = SAMEFOLD_I32,
                                        .routed = routed,
                                        .bin_count = bin_count,
                                        .keys = {.rank = 1, .shape = {key_count}}};
    return TEST_KEEP(&grouping);
}
