#include "support/device.h"

#include <stdlib.h>
#include <string.h>

#include "core/planner/job.h"
#include "core/reader/reader.h"
#include "core/runtime/api/context.h"
#include "core/source/assembly.h"

/* ---- Setups ---------------------------------------------------------------------------------- */

bool test_can_wait(void)
{
    return test_masked(&test_context()->capabilities, &(test_setup){.waits = true})
        .forward_progress;
}

/* PoCL 7 miscompiles the GPUs' schedules that a setup may force on it; see docs/drivers.md. Any
 * other kernel must be compiled as it is for users. */
static void spare_pocl(bool spared)
{
    static const char variable[] = "POCL_PREGION_VALUE_REMAT";
    if (spared)
        setenv(variable, "0", 1);
    else
        unsetenv(variable);
}

static bool is_for_gpus(const char *schedule)
{
    const sf_schedule *row;
    for (int i = 0; schedule && (row = sf_schedule_at(i)); i++)
        if (row->style == SF_GPU_STYLE && strcmp(row->name, schedule) == 0)
            return true;
    return false;
}

static void restore(void *context)
{
    spare_pocl(false);
    sf_context_set_capabilities(context, NULL);
    sf_context_set_overrides(context, NULL);
}

void test_apply(const test_setup *setup)
{
    test_set_up(test_context(), setup);
    spare_pocl(test_context()->capabilities.gpu || is_for_gpus(setup->overrides.schedule));
    test_defer(restore, test_context());
}

static void lift_staging_limit(void *context)
{
    ((samefold_context *)context)->staging_limit = 0;
}

void test_limit_staging(uint64_t bytes)
{
    test_context()->staging_limit = bytes;
    test_defer(lift_staging_limit, test_context());
}

/* ---- Placement ------------------------------------------------------------------------------- */

static void free_buffer(void *buffer)
{
    samefold_free(test_context(), buffer);
}

static samefold_array *view_in(void *buffer, const samefold_array *host)
{
    samefold_array *device = TEST_KEEP(host);
    device->memory = SAMEFOLD_DEVICE;
    device->data = buffer;
    return device;
}

samefold_array *test_upload(const samefold_array *host)
{
    void *buffer = NULL;
    assert_ok(samefold_allocate(test_context(), host->buffer_size, &buffer));
    test_defer(free_buffer, buffer);
    assert_ok(samefold_upload(test_context(), buffer, 0, host->data, host->buffer_size));
    return view_in(buffer, host);
}

void test_download(const samefold_array *host, const samefold_array *device)
{
    assert_ok(samefold_download(test_context(), host->data, device->data, 0, host->buffer_size));
}

/* The buffers of one problem that are on the device so far. */
typedef struct uploads {
    int count;
    void *host[SF_MAX_ARRAYS];
    void *device[SF_MAX_ARRAYS];
} uploads;

static const samefold_array *upload_once(uploads *done, const samefold_array *array)
{
    if (!array || array->memory == SAMEFOLD_DEVICE)
        return array;
    for (int i = 0; i < done->count; i++) {
        if (done->host[i] == array->data)
            return view_in(done->device[i], array);
    }
    assert_true(done->count < SF_MAX_ARRAYS);
    const samefold_array *device = test_upload(array);
    done->host[done->count] = array->data;
    done->device[done->count++] = device->data;
    return device;
}

static const samefold_array **upload_list(uploads *done, const samefold_array *const *list,
                                          uint32_t count)
{
    const samefold_array **uploaded = test_allocate(count * sizeof(void *));
    for (uint32_t i = 0; i < count; i++)
        uploaded[i] = upload_once(done, list[i]);
    return uploaded;
}

samefold_problem *test_upload_problem(const samefold_problem *problem)
{
    uploads done = {0};
    samefold_problem *copy = TEST_KEEP(problem);
    copy->inputs = upload_list(&done, problem->inputs, problem->input_count);
    copy->tables = upload_list(&done, problem->tables, problem->table_count);
    copy->mask = upload_once(&done, problem->mask);
    copy->offsets = upload_once(&done, problem->offsets);
    copy->keys = upload_once(&done, problem->keys);
    copy->edges = upload_once(&done, problem->edges);
    copy->count = upload_once(&done, problem->count);

    const samefold_result **results = test_allocate(problem->result_count * sizeof(void *));
    for (uint32_t i = 0; i < problem->result_count; i++) {
        samefold_result *result = TEST_KEEP(problem->results[i]);
        result->output = upload_once(&done, result->output);
        results[i] = result;
    }
    copy->results = results;
    return copy;
}

/* ---- Running --------------------------------------------------------------------------------- */

static void destroy_plan(void *plan)
{
    samefold_plan_destroy(plan);
}

samefold_plan *test_plan(const samefold_problem *problem, uint32_t flags)
{
    samefold_plan *plan = NULL;
    assert_ok(samefold_plan_create(test_context(), problem, flags, &plan));
    test_defer(destroy_plan, plan);
    return plan;
}

static samefold_status run_with_junk_scratch(const samefold_problem *problem)
{
    samefold_plan *plan = NULL;
    SF_TRY(samefold_plan_create(test_context(), problem, SAMEFOLD_CALLER_SCRATCH, &plan));
    test_defer(destroy_plan, plan);
    samefold_plan_info info = {.struct_size = sizeof info};
    assert_ok(samefold_plan_describe(plan, &info));

    const samefold_array *junk =
        TEST_ARRAY(.type = SAMEFOLD_U8, SAMEFOLD_SHAPE((int64_t)info.scratch_size));
    const samefold_array *scratch = test_upload(junk), *after = test_copy(junk);
    SF_TRY(samefold_plan_run(plan,
                             SAMEFOLD_RUN(.scratch = scratch->data, .scratch_offset = junk->offset,
                                          .scratch_size = info.scratch_size)));
    const samefold_status status = samefold_plan_wait(plan, NULL);

    test_download(after, scratch);
    memcpy((char *)after->data + junk->offset, (char *)junk->data + junk->offset,
           info.scratch_size);
    test_check_bits(after, junk, "the scratch", 0);
    return status;
}

static void fetch(const samefold_array *given, const samefold_array *device)
{
    if (given && given != device)
        test_download(given, device);
}

samefold_status test_compute(const samefold_problem *problem)
{
    const size_t mark = test_mark();
    const samefold_problem *uploaded = test_upload_problem(problem);
    const samefold_status status = run_with_junk_scratch(uploaded);
    for (uint32_t i = 0; i < problem->result_count; i++)
        fetch(problem->results[i]->output, uploaded->results[i]->output);
    fetch(problem->count, uploaded->count);
    test_release_to(mark);
    return status;
}

/* ---- Recipes --------------------------------------------------------------------------------- */

static void free_recipe(void *recipe)
{
    sf_recipe_free(recipe);
}

const sf_recipe *test_recipe_of(const sf_problem *checked, const sf_capabilities *device,
                                const sf_overrides *overrides)
{
    sf_recipe *recipe = test_allocate(sizeof *recipe);
    assert_ok(sf_recipe_make(recipe, checked, device, overrides));
    test_defer(free_recipe, recipe);
    return recipe;
}

const sf_recipe *test_recipe_for(const samefold_problem *problem, const sf_capabilities *device,
                                 const sf_overrides *overrides)
{
    sf_problem *checked = test_allocate(sizeof *checked);
    assert_ok(sf_problem_read(checked, problem));
    return test_recipe_of(checked, device, overrides);
}

const sf_recipe *test_recipe(const samefold_problem *problem)
{
    return test_recipe_for(problem, &test_context()->capabilities, &test_context()->overrides);
}

const char *test_source(const sf_pass *pass)
{
    sf_text text = {0};
    const samefold_status status = sf_assemble(&pass->spec, &text);
    const char *source = test_format("%s", status == SAMEFOLD_OK ? text.data : "");
    sf_text_free(&text);
    assert_ok(status);
    return source;
}

bool test_defines(const sf_pass *pass, const char *definition)
{
    return strstr(test_source(pass), test_format("#define %s\n", definition)) != NULL;
}

/* ---- Comparing ------------------------------------------------------------------------------- */

const samefold_problem *test_copy_outputs(const samefold_problem *problem)
{
    const samefold_result **results = test_allocate(problem->result_count * sizeof(void *));
    for (uint32_t i = 0; i < problem->result_count; i++) {
        samefold_result *result = TEST_KEEP(problem->results[i]);
        result->output = result->output ? test_copy(result->output) : NULL;
        results[i] = result;
    }
    samefold_problem *copy = TEST_KEEP(problem);
    copy->results = results;
    copy->count = problem->count ? test_copy(problem->count) : NULL;
    return copy;
}

static void check_copy(const samefold_problem *problem, const samefold_array *const *expected)
{
    const samefold_problem *copy = test_copy_outputs(problem);
    const char *label = test_format("on %s, result", test_recipe(copy)->schedule);
    test_check_status(test_compute(copy), SAMEFOLD_OK, "", label, 0);
    for (uint32_t i = 0; i < copy->result_count; i++)
        if (copy->results[i]->output)
            test_check_bits(copy->results[i]->output, expected[i], label, (int)i);
}

void test_check_schedules(const samefold_problem *problem, const samefold_array *const *expected)
{
    int accepted = 0;
    for (int i = 0; sf_schedule_name(problem->kind, i); i++) {
        const size_t mark = test_mark();
        const char *schedule = sf_schedule_name(problem->kind, i);
        TEST_SETUP(.overrides.schedule = schedule);
        if (test_uses_schedule(test_recipe(problem), schedule)) {
            check_copy(problem, expected);
            accepted++;
        }
        test_release_to(mark);
    }
    assert_true(accepted > 0);
}

void test_check_styles(const samefold_problem *problem, const samefold_array *const *expected)
{
    for (test_style style = TEST_GPU_STYLE; style <= TEST_CPU_STYLE; style++) {
        const size_t mark = test_mark();
        TEST_SETUP(.style = style);
        check_copy(problem, expected);
        test_release_to(mark);
    }
}
