#include "portability/kernels.h"

#include <stdio.h>
#include <string.h>

#include "core/problem/functions.h"
#include "core/reader/reader.h"
#include "core/runtime/devices/trial.h"
#include "core/runtime/part.h"
#include "portability/schedules.h"

enum { MOST_KERNELS = 1024 };

typedef struct survey {
    const sf_capabilities *device;
    kernel_check *check;
    const char *problem; /* In words. */
    int count;
    sf_digest seen[MOST_KERNELS];
} survey;

/* Many recipes share a pass, such as the one that folds an earlier pass's roots. */
static bool is_new(survey *self, const char *text)
{
    const sf_digest digest = sf_digest_add((sf_digest){0}, text, strlen(text));
    for (int i = 0; i < self->count; i++)
        if (sf_digest_equal(self->seen[i], digest))
            return false;
    assert_true(self->count < MOST_KERNELS);
    self->seen[self->count++] = digest;
    return true;
}

static void visit_recipe(survey *self, const sf_recipe *recipe)
{
    for (int i = 0; i < recipe->pass_count; i++) {
        const char *text = test_source(&recipe->passes[i]);
        if (is_new(self, text))
            self->check(text, test_format("%s\t%s", recipe->passes[i].schedule, self->problem));
    }
}

/* Leaves out a problem that is beyond the device. An H100 must take them all. */
static void visit_checked(survey *self, const sf_problem *problem, const sf_capabilities *device,
                          const sf_overrides *overrides)
{
    sf_recipe recipe;
    const samefold_status status = sf_recipe_make(&recipe, problem, device, overrides);
    if ((status == SAMEFOLD_ERROR_UNSUPPORTED && !device->fp64 &&
         strstr(samefold_error_message(), "no fp64")) ||
        (status == SAMEFOLD_ERROR_MEMORY && device->largest_buffer < test_h100.largest_buffer))
        return;
    assert_ok(status);
    visit_recipe(self, &recipe);
    sf_recipe_free(&recipe);
}

static void visit(survey *self, const samefold_problem *problem, const test_setup *setup)
{
    const sf_capabilities device = test_masked(self->device, setup);
    sf_problem checked;
    assert_ok(sf_problem_read(&checked, problem));
    visit_checked(self, &checked, &device, &setup->overrides);
}

static void visit_case(survey *self, const char *line)
{
    const test_case *parsed = test_parse_case(line);
    self->problem = line;
    visit(self, test_case_outline(parsed), &parsed->setup);
}

static void every_schedule(survey *self)
{
    for (int i = 0; sample_cases[i]; i++)
        visit_case(self, sample_cases[i]);
}

static void expressions_on_every_schedule(survey *self)
{
    /* The map is misaligned, so it is turned in registers only if a patch is forced. */
    self->problem = "sample problem 0 schedule=turned_map height=4";
    visit(self, sample_problems[0](),
          &(test_setup){.overrides = {.schedule = "turned_map", .height = 4}});
    for (int i = 0; sample_problems[i]; i++) {
        const samefold_problem *problem = sample_problems[i]();
        for (int j = 0; sf_schedule_name(problem->kind, j); j++) {
            self->problem =
                test_format("sample problem %d schedule=%s", i, sf_schedule_name(problem->kind, j));
            test_describe("%s", self->problem);
            visit(self, problem,
                  &(test_setup){.overrides.schedule = sf_schedule_name(problem->kind, j)});
        }
    }
}

static void every_operator_on_every_type(survey *self)
{
    for (samefold_type type = 1; samefold_type_name(type); type++) {
        for (samefold_op first = 1; samefold_op_name(first); first += TEST_OPERATORS_AT_ONCE) {
            const char *operators = test_operators_of(type, first, TEST_OPERATORS_AT_ONCE);
            if (*operators)
                visit_case(self, test_format("%s %s 10x100 axes=1 schedule=general", operators,
                                             samefold_type_name(type)));
        }
    }
    visit_case(self, "exact_mean:c64,exact_sum:f16 i64 10x100 axes=1");
}

static void several_passes_over_large_arrays(survey *self)
{
    visit_case(self, "sum f16 536870912");
    visit_case(self, "argmin f64 16777216x4x4 axes=0");
    visit_case(self, "var f32 8589934592");
    visit_case(self, "var f32 134217728 segments=4194304");
    visit_case(self, "argmax f64 2200000000 bins=1048576 key-type=u64");
    visit_case(self, "sum,mean,min i16 4096x4100 bins=1048576 key-strides=8192,1");
    visit_case(self, "exact_sum f64 67108864 bins=1048576");
    visit_case(self, "sum f32 8589934592 scan");
    visit_case(self, "sum f64 16384x16384 axes=0 scan");
    visit_case(self, "select f32 268435456 mask");
    visit_case(self, "quantile f64 20x1048576 axes=0 q=0.1,0.9");
    visit_case(self, "median i64 300x4096 axes=0 segments=12");
}

static void visit_softmax(survey *self, int64_t rows, int64_t columns, int axis)
{
    const samefold_array *x =
        test_outline(SAMEFOLD_ARRAY(.type = SAMEFOLD_BF16, SAMEFOLD_SHAPE(rows, columns)));
    self->problem = test_format("softmax bf16 %dx%d axes=%d", (int)rows, (int)columns, axis);
    visit(self, SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x), SAMEFOLD_SOFTMAX(SAMEFOLD_AXIS(axis), x)),
          &(test_setup){0});
}

static void crews_of_each_kind(survey *self)
{
    visit_softmax(self, 50000, 129, 1);
    visit_softmax(self, 500, 100001, 1);
    visit_softmax(self, 500, 1000000, 1);
    visit_softmax(self, 5000, 500, 0);
}

static void pairs_with_a_long_inner_axis(survey *self)
{
    enum { POINTS = 5000, OTHERS = 500, LENGTH = 128 };
    const samefold_array *x =
        test_outline(SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(POINTS, 1, LENGTH)));
    const samefold_array *y = test_outline(
        SAMEFOLD_ARRAY(.name = "y", .type = SAMEFOLD_F32, SAMEFOLD_SHAPE(OTHERS, LENGTH)));
    const samefold_array *best =
        test_outline(SAMEFOLD_ARRAY(.type = SAMEFOLD_I32, SAMEFOLD_SHAPE(POINTS)));
    const samefold_result *product = SAMEFOLD_RESULT(.name = "product", .op = SAMEFOLD_SUM,
                                                     .axes = SAMEFOLD_AXIS(2), .value = "x * y");
    const samefold_result *greatest =
        SAMEFOLD_RESULT(.op = SAMEFOLD_ARGMAX, .axes = SAMEFOLD_AXIS(1), .value = "product",
                        .output = best);
    self->problem = "greatest products in 128 dimensions";
    visit(self, SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x, y), SAMEFOLD_RESULTS(product, greatest)),
          &(test_setup){0});
}

static void partial_results(survey *self)
{
    self->problem = "partial results";
    sf_problem problem;
    assert_ok(sf_problem_read(
        &problem, test_case_outline(test_parse_case("sum,var,argmin f32 100000000 mask"))));
    for (sf_goal goal = SF_FOLD_TO_NODES; goal <= SF_MERGE_NODES; goal++) {
        problem.part = (sf_part){.goal = goal, .range_count = 1, .bounds = {3, 100000000}};
        assert_ok(sf_set_nodes(&problem, 64, (sf_place){0}));
        visit_checked(self, &problem, self->device, NULL);
    }
}

static void shares(survey *self)
{
    self->problem = "shares";
    static const char *const cases[] = {"exact_sum,argmin f32 100000000 value=x*index0",
                                        "exact_mean f32 100000000 bins=1000"};
    for (size_t i = 0; i < SF_LENGTH(cases); i++) {
        sf_problem problem;
        assert_ok(sf_problem_read(&problem, test_case_outline(test_parse_case(cases[i]))));
        assert_ok(sf_set_nodes(&problem, 2 * sf_results_per_output(&problem), (sf_place){0}));
        problem.part = (sf_part){.goal = SF_FOLD_TO_SHARE, .cropped = true, .stepped = true};
        visit_checked(self, &problem, self->device, NULL);
        problem.part = (sf_part){.goal = SF_MERGE_SHARES, .share_count = 2};
        visit_checked(self, &problem, self->device, NULL);
    }
}

static void what_the_library_writes_into_expressions(survey *self)
{
    self->problem = "expressions that the library rewrites";
    static const char *const values[] = {"k + big", "return abs(k) - big;", "*&big + k",
                                         "min(abs(k), 3u) * (k < big) + (x > 0) * 0.1"};
    static const char *const cases[] = {"mean,argmax,mean,sum:f64 i8 67",
                                        "var,var,sum,sum:f64 f32 67"};
    for (size_t i = 0; i < SF_LENGTH(cases); i++) {
        samefold_problem problem = *test_case_outline(test_parse_case(cases[i]));
        const samefold_array *scalars[] = {test_scalar("k", SAMEFOLD_I32, -1),
                                           test_scalar("big", SAMEFOLD_U64, 500)};
        problem.scalars = scalars;
        problem.scalar_count = SF_LENGTH(scalars);
        for (size_t j = 0; j < SF_LENGTH(values); j++)
            ((samefold_result *)problem.results[j])->value = values[j];
        visit(self, &problem, &(test_setup){0});
    }
}

static void every_mathematical_function(survey *self)
{
    self->problem = "every function";
    const char *value = "0";
    for (const sf_function *each = sf_functions; each < sf_functions + SF_FUNCTIONS; each++) {
        const char *arguments = strcmp(each->name, "pow") == 0 ? "x, x" : "x";
        value = test_format("%s + f32_%s(%s) + f64_%s(%s)", value, each->name, arguments,
                            each->name, arguments);
    }
    const test_case *parsed = test_parse_case("sum f64 3 schedule=general");
    const samefold_problem *problem = test_case_outline(parsed);
    ((samefold_result *)problem->results[0])->value = value;
    visit(self, problem, &parsed->setup);
}

static void a_routed_grouping(survey *self)
{
    self->problem = "a routed grouping";
    samefold_problem problem = *test_case_outline(test_parse_case("sum f32 701 bins=9"));
    problem.keys = NULL;
    problem.grouping = sample_grouping(701, 9, true);
    visit(self, &problem, &(test_setup){0});
}

static void for_large_problems(survey *self)
{
    several_passes_over_large_arrays(self);
    crews_of_each_kind(self);
    pairs_with_a_long_inner_axis(self);
    partial_results(self);
    shares(self);
    a_routed_grouping(self);
}

static void for_every_construct(survey *self)
{
    every_schedule(self);
    expressions_on_every_schedule(self);
    every_operator_on_every_type(self);
    what_the_library_writes_into_expressions(self);
    every_mathematical_function(self);
}

void sample_kernels(const sf_capabilities *device, kernel_check *check)
{
    survey self = {.device = device, .check = check};
    for_every_construct(&self);
    for_large_problems(&self);
}

static void visit_sample(const schedule_sample *sample, void *survey_pointer)
{
    survey *self = survey_pointer;
    self->problem = sample_words(sample);
    visit_recipe(self, sample->recipe);
}

void sample_planned_kernels(const sf_capabilities *device, kernel_check *check)
{
    survey self = {.device = device, .check = check};
    sample_schedules(device, visit_sample, &self);
    for_large_problems(&self);
    if (test_effort() > 1)
        for_every_construct(&self);
}

void sample_trial(const sf_capabilities *device, kernel_check *check)
{
    sf_text text = {0};
    const samefold_status status = sf_trial_text(device, &text);
    const char *kept = test_format("%s", status == SAMEFOLD_OK ? text.data : "");
    sf_text_free(&text);
    assert_ok(status);
    check(kept, "none\tthe driver's trial");
}

bool sample_is_accepted(const char *command, const char *text)
{
    /* NOLINTNEXTLINE(cert-env33-c): every command is a constant. */
    FILE *input = popen(command, "w");
    assert_non_null(input);
    const bool written = fputs(text, input) >= 0;
    return pclose(input) == 0 && written;
}
