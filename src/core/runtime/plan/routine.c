#include "core/runtime/plan/routine.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"
#include "core/host/task.h"
#include "core/problem/names.h"
#include "core/runtime/kernel_cache.h"
#include "core/runtime/plan/texts.h"
#include "core/schedules/table.h"

/* One kernel to compile. It has a thread of its own, since the caller's stack may be small. */
typedef struct build {
    sf_kernel_cache *cache;
    const sf_pass *pass;
    const sf_program **kernel;
    sf_task task;
} build;

static samefold_status run_build(void *argument)
{
    const build *each = argument;
    return sf_kernel_acquire_specified(each->cache, &each->pass->spec, each->kernel);
}

/* Runs the builds side by side, and reports the first failure. */
static samefold_status run_builds(build *builds, int count, const sf_problem *problem)
{
    SF_TRY(sf_check_texts(problem, sf_check_comments));
    size_t stack_size = 0;
    SF_TRY(sf_compiler_stack_size(problem, &stack_size));
    samefold_status status = SAMEFOLD_OK;
    int started = 0;
    for (; started < count; started++) {
        build *each = &builds[started];
        each->task = (sf_task){.run = run_build, .argument = each, .stack_size = stack_size};
        if (!sf_task_start(&each->task)) {
            status = sf_no_room_for_compiler(stack_size);
            break;
        }
    }
    /* Backwards, since each failure replaces the message. */
    while (started > 0) {
        const samefold_status built = sf_task_finish(&builds[--started].task);
        status = built == SAMEFOLD_OK ? status : built;
    }
    if (status == SAMEFOLD_ERROR_EXPRESSION)
        SF_TRY(sf_check_texts(problem, sf_check_brackets));
    return status;
}

static bool is_being_built(const build *builds, int count, const sf_pass *pass)
{
    const sf_digest identity = sf_spec_identity(&pass->spec);
    for (int i = 0; i < count; i++)
        if (sf_digest_equal(sf_spec_identity(&builds[i].pass->spec), identity))
            return true;
    return false;
}

/* Hundreds of passes can share a kernel, and only the first of them gets a thread. */
static samefold_status acquire_kernels(sf_routine *routine, sf_kernel_cache *cache,
                                       const sf_problem *problem)
{
    const int pass_count = routine->recipe.pass_count;
    if (pass_count == 0)
        return SAMEFOLD_OK;
    routine->kernels = calloc((size_t)pass_count, sizeof(const sf_program *));
    build *builds = calloc((size_t)pass_count, sizeof *builds);
    if (!routine->kernels || !builds) {
        free(builds);
        return SF_OUT_OF_HOST_MEMORY();
    }

    int missing = 0;
    for (int i = 0; i < pass_count; i++) {
        const sf_pass *pass = &routine->recipe.passes[i];
        routine->kernels[i] = sf_kernel_find(cache, &pass->spec);
        if (!routine->kernels[i] && !is_being_built(builds, missing, pass))
            builds[missing++] =
                (build){.cache = cache, .pass = pass, .kernel = &routine->kernels[i]};
    }
    const samefold_status status = missing > 0 ? run_builds(builds, missing, problem) : SAMEFOLD_OK;
    free(builds);
    SF_TRY(status);
    for (int i = 0; i < pass_count; i++)
        if (!routine->kernels[i])
            SF_TRY(sf_kernel_acquire_specified(cache, &routine->recipe.passes[i].spec,
                                               &routine->kernels[i]));
    return SAMEFOLD_OK;
}

/* The lowest limit among the kernels that cannot run their pass's groups, or 0 if all can. */
static int64_t exceeded_group_limit(const sf_routine *routine)
{
    int64_t lowest = 0;
    for (int i = 0; i < routine->recipe.pass_count; i++) {
        const int64_t limit = sf_max(1, routine->kernels[i]->max_group_size);
        if (limit < routine->recipe.passes[i].group_size && (lowest == 0 || limit < lowest))
            lowest = limit;
    }
    return lowest;
}

/* A kernel's own group-size limit is known only once it is built, so planning may have to be
 * repeated. */
samefold_status sf_routine_build(sf_routine *routine, const samefold_context *context,
                                 const sf_problem *problem)
{
    sf_capabilities device = context->capabilities;
    for (;;) {
        sf_recipe recipe;
        SF_TRY(sf_recipe_make(&recipe, problem, &device, &context->overrides));
        routine->recipe = recipe;
        SF_TRY(acquire_kernels(routine, context->kernels, problem));

        const int64_t limit = exceeded_group_limit(routine);
        if (limit == 0)
            return SAMEFOLD_OK;
        if (limit >= device.max_group_size)
            return SF_FAIL(SAMEFOLD_ERROR_UNSUPPORTED,
                           "the device runs this problem's kernels in groups of at most %" PRId64
                           ", and no schedule fits that",
                           limit);
        device.max_group_size = limit;
        sf_routine_release(routine, context);
    }
}

void sf_routine_release(sf_routine *routine, const samefold_context *context)
{
    for (int i = 0; routine->kernels && i < routine->recipe.pass_count; i++)
        sf_kernel_release(context->kernels, routine->kernels[i]);
    free((void *)routine->kernels);
    sf_recipe_free(&routine->recipe);
    *routine = (sf_routine){0};
}

void sf_problem_places(const sf_problem *problem, sf_place *places)
{
    for (int i = 0; i < problem->operand_count; i++)
        places[i] = problem->operands[i].place;
}

/* Gives the pass its buffers, and fills in the head of its words. Returns the head's length. */
static int fill_head(const sf_pass *pass, const sf_problem *problem, const sf_place *places,
                     const sf_workspace *workspace, void **buffers, int64_t *words)
{
    const sf_place scratch = {
        .memory = SAMEFOLD_DEVICE, .data = workspace->scratch, .offset = workspace->scratch_offset};
    int count = 0;
    for (; count < pass->array_count; count++) {
        const sf_home *home = &pass->homes[count];
        const sf_place *place = home->array == SF_IN_SCRATCH ? &scratch : &places[home->array];
        const bool present = place->memory == SAMEFOLD_DEVICE;
        buffers[count] = present ? place->data : NULL;
        words[count] = present ? (int64_t)place->offset + home->offset : 0;
    }
    buffers[count] = scratch.data;
    words[count++] = (int64_t)scratch.offset;
    buffers[count] = workspace->errors;
    words[count++] = 0;
    for (int i = problem->array_count; i < problem->operand_count; i++, count += 2)
        memcpy(&words[count], places[i].value, sizeof places[i].value);
    return count;
}

samefold_status sf_routine_enqueue(const sf_routine *routine, const samefold_context *context,
                                   const sf_problem *problem, const sf_place *places,
                                   const sf_workspace *workspace, void *stream)
{
    void *buffers[SF_MAX_BUFFERS];
    int64_t words[SF_MAX_WORDS];
    for (int i = 0; i < routine->recipe.pass_count; i++) {
        const sf_pass *pass = &routine->recipe.passes[i];
        const int head = fill_head(pass, problem, places, workspace, buffers, words);
        memcpy(&words[head], &pass->words[head], (size_t)(pass->word_count - head) * sizeof *words);
        const sf_launch launch = {
            .group_count = pass->group_count,
            .group_size = pass->group_size,
            .words = words,
            .buffers = buffers,
            .word_count = pass->word_count,
            .buffer_count = pass->array_count + SF_OWN_BUFFERS,
            .may_start_early = pass->starts_early,
        };
        SF_TRY(context->backend->launch(context->device, stream, routine->kernels[i], &launch));
    }
    return SAMEFOLD_OK;
}
