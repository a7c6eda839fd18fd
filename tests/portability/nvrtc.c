/* An H100's kernels, compiled by NVRTC, which needs no GPU. */
#include <stdio.h>

#include "backend_cuda/compiler.h"
#include "core/device/disk_cache.h"
#include "core/runtime/part.h"
#include "portability/samples.h"

enum { SKIPPED = 77 }; /* The exit status that tells Meson so. */

/* Many recipes share a pass, such as the one that folds an earlier pass's roots. */
static bool is_new(const sf_text *source)
{
    enum { MOST_KERNELS = 1024 };
    static sf_digest seen[MOST_KERNELS];
    static int count;
    const sf_digest digest = sf_digest_add((sf_digest){0}, source->data, source->length);
    for (int i = 0; i < count; i++) {
        if (sf_digest_equal(seen[i], digest))
            return false;
    }
    assert_true(count < MOST_KERNELS);
    seen[count++] = digest;
    return true;
}

static void compile_recipe(const sf_recipe *recipe)
{
    for (int i = 0; i < recipe->pass_count; i++) {
        if (!is_new(&recipe->passes[i].source))
            continue;
        sf_text cubin = {0};
        const samefold_status status =
            sf_cuda_compile(recipe->passes[i].source.data, test_h100.ptx_architecture, &cubin);
        const size_t length = cubin.length;
        sf_text_free(&cubin);
        assert_ok(status);
        assert_true(length > 0);
    }
}

static void compile(const samefold_problem *problem, const test_setup *setup)
{
    const sf_capabilities device = test_masked(&test_h100, setup);
    compile_recipe(test_recipe_for(problem, &device, &setup->overrides));
}

static void compile_case(const char *line)
{
    const test_case *parsed = test_parse_case(line);
    compile(test_case_outline(parsed), &parsed->setup);
}

static void every_schedule(void **state)
{
    (void)state;
    for (int i = 0; sample_cases[i]; i++)
        compile_case(sample_cases[i]);
}

static void expressions_on_every_schedule(void **state)
{
    (void)state;
    for (int i = 0; sample_problems[i]; i++) {
        const samefold_problem *problem = sample_problems[i]();
        for (int j = 0; sf_schedule_name(problem->kind, j); j++) {
            test_describe("sample problem %d on %s", i, sf_schedule_name(problem->kind, j));
            compile(problem,
                    &(test_setup){.overrides.schedule = sf_schedule_name(problem->kind, j)});
        }
    }
}

static void every_operator_on_every_type(void **state)
{
    (void)state;
    for (samefold_type type = 1; samefold_type_name(type); type++) {
        for (samefold_op first = 1; samefold_op_name(first); first += SAMEFOLD_MAX_RESULTS)
            compile_case(test_format("%s %s 10x100 axes=1 schedule=general",
                                     test_operators_of(type, first, SAMEFOLD_MAX_RESULTS),
                                     samefold_type_name(type)));
    }
}

static void several_passes_over_large_arrays(void **state)
{
    (void)state;
    compile_case("sum f16 536870912");
    compile_case("argmin f64 16777216x4x4 axes=0");
    compile_case("var f32 8589934592");
    compile_case("var f32 134217728 segments=4194304");
    compile_case("argmax f64 2200000000 bins=1048576 key-type=u64");
    compile_case("sum,mean,min i16 4096x4100 bins=1048576 key-strides=8192,1");
    compile_case("sum f32 8589934592 scan");
    compile_case("sum f64 16384x16384 axes=0 scan");
    compile_case("select f32 268435456 mask");
}

static void partial_results(void **state)
{
    (void)state;
    sf_problem problem;
    assert_ok(sf_problem_read(
        &problem, test_case_outline(test_parse_case("sum,var,argmin f32 100000000 mask"))));
    for (sf_goal goal = SF_FOLD_TO_NODES; goal <= SF_MERGE_NODES; goal++) {
        problem.part = (sf_part){.goal = goal, .range_count = 1, .bounds = {3, 100000000}};
        assert_ok(sf_set_nodes(&problem, 64, (sf_place){0}));
        sf_recipe recipe;
        assert_ok(sf_recipe_make(&recipe, &problem, &test_h100, NULL));
        compile_recipe(&recipe);
        sf_recipe_free(&recipe);
    }
}

static void what_the_library_writes_into_expressions(void **state)
{
    (void)state;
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
        compile(&problem, &(test_setup){0});
    }
}

int main(void)
{
    sf_text cubin = {0};
    const samefold_status status = sf_cuda_compile("", test_h100.ptx_architecture, &cubin);
    sf_text_free(&cubin);
    if (status == SAMEFOLD_ERROR_NO_DEVICE) {
        printf("Skipping: %s\n", samefold_error_message());
        return SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_schedule),
        cmocka_unit_test(what_the_library_writes_into_expressions),
        cmocka_unit_test(expressions_on_every_schedule),
        cmocka_unit_test(every_operator_on_every_type),
        cmocka_unit_test(several_passes_over_large_arrays),
        cmocka_unit_test(partial_results),
    };
    return TEST_ON_HOST(tests);
}
