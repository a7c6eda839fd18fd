#include "portability/schedules.h"

#include "core/planner/job.h"
#include "core/reader/reader.h"
#include "core/runtime/part.h"

/* ---- The problems ---------------------------------------------------------------------------- */

static const samefold_problem *map_of(const samefold_array *x)
{
    const samefold_result *result = TEST_KEEP(
        SAMEFOLD_RESULT(.value = "f32_exp(x) * index0",
                        .output = TEST_ARRAY(.type = SAMEFOLD_F16, SAMEFOLD_SHAPE(301, 1003))));
    return TEST_KEEP(SAMEFOLD_PROBLEM(.input_count = 1, .inputs = TEST_KEEP(&x), .result_count = 1,
                                      .results = TEST_KEEP(&result)));
}

static const samefold_problem *map(void)
{
    return map_of(TEST_RANDOM(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(301, 1003)));
}

static const samefold_problem *transposing_map(void)
{
    return map_of(TEST_RANDOM(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(301, 1003),
                              .strides = (const int64_t[]){1, 301}));
}

/* Each row less its maximum, over its sum. */
static const samefold_problem *chain(void)
{
    enum { ROWS = 301, LENGTH = 2003 };
    const samefold_array *x = TEST_RANDOM(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(ROWS, LENGTH));
    const samefold_result *results[] = {
        TEST_KEEP(SAMEFOLD_RESULT(.name = "peak", .op = SAMEFOLD_MAX, .axes = SAMEFOLD_AXIS(1))),
        TEST_KEEP(SAMEFOLD_RESULT(.name = "total", .op = SAMEFOLD_SUM, .axes = SAMEFOLD_AXIS(1),
                                  .value = "x - peak")),
        TEST_KEEP(SAMEFOLD_RESULT(.value = "(x - peak) / total",
                                  .output = TEST_ARRAY(.type = SAMEFOLD_F32,
                                                       SAMEFOLD_SHAPE(ROWS, LENGTH)))),
    };
    return TEST_KEEP(SAMEFOLD_PROBLEM(.input_count = 1, .inputs = TEST_KEEP(&x),
                                      .result_count = SF_LENGTH(results),
                                      .results = TEST_KEEP(&results)));
}

static const samefold_problem *nearest_neighbours(void)
{
    enum { POINTS = 2003, OTHERS = 1009, LENGTH = 3 };
    const samefold_array *inputs[] = {
        TEST_RANDOM(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(POINTS, 1, LENGTH)),
        TEST_RANDOM(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(OTHERS, LENGTH), .name = "y"),
    };
    const samefold_result *results[] = {
        TEST_KEEP(SAMEFOLD_RESULT(.name = "distance", .op = SAMEFOLD_SUM, .axes = SAMEFOLD_AXIS(2),
                                  .value = "(x - y) * (x - y)")),
        TEST_KEEP(
            SAMEFOLD_RESULT(.op = SAMEFOLD_ARGMIN, .axes = SAMEFOLD_AXIS(1), .value = "distance",
                            .output = TEST_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(POINTS)))),
    };
    return TEST_KEEP(SAMEFOLD_PROBLEM(.input_count = 2, .inputs = TEST_KEEP(&inputs),
                                      .result_count = SF_LENGTH(results),
                                      .results = TEST_KEEP(&results)));
}

/* None has an f64, so that every device can plan them all. */
static const schedule_sample problems[] = {
    {.line = "sum f32 1000003"},
    {.line = "argmin,var f32 301x2003 axes=1"},
    {.line = "argmax f16 30011x13 axes=1"},
    {.line = "sum f16 2003x516 axes=0"},
    {.line = "max i32 300007x3 axes=0"},
    {.line = "sum f32 701x1003 strides=1,701"},
    {.line = "a map", .make = map},
    {.line = "a transposing map", .make = transposing_map},
    {.line = "a chain", .make = chain},
    {.line = "nearest neighbours", .make = nearest_neighbours},
    {.line = "sum,argmin f32 70001", .in_parts = true},

    {.line = "sum f32 1000003 scan"},
    {.line = "sum f32 1003x516 axes=0 scan"},
    {.line = "sum i32 100003x3 axes=0 scan"},
    {.line = "select f32 1000003 mask"},

    {.line = "sum f32 300007 segments=3001 spread=skewed"},
    {.line = "sum f32 300007 segments=3001 spread=skewed scan"},
    {.line = "sum f32 300007 bins=3001 spread=skewed"},
    {.line = "sum i32 300007 bins=256"},
    {.line = "sum f32 300007 bins=3001 prepared"},
    {.line = "count f32 300007 bins=100 edges=uneven"},

    {.line = "exact_sum,max f32 300007"},
    {.line = "exact_sum f32 300007 bins=256"},

    {.line = "median f32 9x30011 axes=0"},
    {.line = "median,top f32 300007 k=20"},
    {.line = "argtop f32 301x4003 axes=1 k=10"},
    {.line = "median f32 301x1003 axes=1"},
};

/* ---- Planning them --------------------------------------------------------------------------- */

static const samefold_problem *problem_of(const schedule_sample *sample)
{
    if (sample->make)
        return sample->make();
    const test_case *parsed = test_parse_case(sample->line);
    samefold_problem *problem = TEST_KEEP(test_case_outline(parsed));
    if (parsed->prepared) {
        problem->grouping = sample_grouping(parsed->shape[0], parsed->bins, false);
        problem->keys = NULL;
    }
    return problem;
}

static const sf_recipe *plan(const schedule_sample *sample, const samefold_problem *problem,
                             const sf_capabilities *device)
{
    test_describe("%s", sample_words(sample));
    if (!sample->in_parts)
        return test_recipe_for(problem, device, &sample->forced);
    sf_problem *merge = test_allocate(sizeof *merge);
    assert_ok(sf_problem_read(merge, problem));
    merge->part =
        (sf_part){.goal = SF_MERGE_NODES, .range_count = 1, .bounds = {0, merge->shape[0]}};
    assert_ok(sf_set_nodes(merge, 64, (sf_place){0}));
    return test_recipe_of(merge, device, NULL);
}

typedef struct survey {
    const sf_capabilities *device;
    void (*visit)(const schedule_sample *sample, void *user); /* Or NULL. */
    void *user;
    const samefold_problem *problems[SF_LENGTH(problems)];
    bool used[SF_MAX_SCHEDULES];
} survey;

static void take(survey *self, const schedule_sample *sample)
{
    for (int row = 0; row < SF_MAX_SCHEDULES; row++)
        self->used[row] |= sample->recipe->uses[row];
    const size_t mark = test_mark();
    if (self->visit)
        self->visit(sample, self->user);
    test_release_to(mark);
}

static void force(survey *self, int row)
{
    /* A patch is unrolled whole, and a GPU's compiler takes minutes over a CPU's tall one. */
    const sf_schedule *schedule = sf_schedule_at(row);
    const sf_overrides forced = {.schedule = schedule->name,
                                 .height = schedule->style == SF_CPU_STYLE ? 4 : 0};
    for (size_t i = 0; i < SF_LENGTH(problems) && !self->used[row]; i++) {
        const size_t mark = test_mark();
        schedule_sample sample = problems[i];
        sample.forced = forced;
        sample.recipe = plan(&sample, self->problems[i], self->device);
        if (test_uses_schedule(sample.recipe, forced.schedule) && sample.recipe->uses[row])
            take(self, &sample);
        test_release_to(mark);
    }
}

static void run(survey *self)
{
    for (size_t i = 0; i < SF_LENGTH(problems); i++) {
        schedule_sample sample = problems[i];
        sample.recipe = plan(&sample, self->problems[i], self->device);
        take(self, &sample);
    }
    for (int row = 0; sf_schedule_at(row); row++)
        force(self, row);
}

const char *sample_words(const schedule_sample *sample)
{
    const sf_overrides *forced = &sample->forced;
    if (!forced->schedule)
        return sample->line;
    return test_format("%s schedule=%s%s", sample->line, forced->schedule,
                       forced->height ? test_format(" height=%d", forced->height) : "");
}

const char *sample_schedules(const sf_capabilities *device,
                             void (*visit)(const schedule_sample *sample, void *user), void *user)
{
    survey real = {.device = device, .visit = visit, .user = user};
    for (size_t i = 0; i < SF_LENGTH(problems); i++)
        real.problems[i] = problem_of(&problems[i]);

    /* What the device would reach with every feature shows what it misses only for lack of one. */
    sf_capabilities gifted = *device;
    gifted.fp64 = gifted.wide_atomics = gifted.forward_progress = true;
    gifted.subgroup_size = device->subgroup_size ? device->subgroup_size : test_h100.subgroup_size;
    survey ideal = real;
    ideal.device = &gifted;
    ideal.visit = NULL;
    run(&ideal);
    run(&real);

    const char *lacking = "";
    for (int row = 0; sf_schedule_at(row); row++) {
        const char *name = sf_schedule_at(row)->name;
        if (!real.used[row] && !ideal.used[row])
            test_fail("%s has no problem for \"%s\", row %d of the table", __FILE__, name, row);
        if (!real.used[row])
            lacking = test_format("%s %s", lacking, name);
    }
    return lacking;
}
