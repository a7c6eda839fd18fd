#include "core/schedules/table.h"

#include <string.h>

#include "core/planner/job.h"
#include "core/problem/types.h"

/* Every schedule. A job goes to the first that takes its kind, has its style, can serve it and
 * suits it. The general ones come last, since they take whatever is left. */
#define SCHEDULES(X)                                                                               \
    X(sf_order_apart)                                                                              \
    X(sf_order_network)                                                                            \
    X(sf_order_cpu_network)                                                                        \
    X(sf_order_pool)                                                                               \
    X(sf_order_slices)                                                                             \
    X(sf_order_brackets)                                                                           \
    X(sf_order_guided)                                                                             \
    X(sf_order_radix)                                                                              \
    X(sf_exact_apart)                                                                              \
    X(sf_exact_estimates)                                                                          \
    X(sf_exact_limbs)                                                                              \
    X(sf_exact_slots)                                                                              \
    X(sf_turned_map)                                                                               \
    X(sf_map)                                                                                      \
    X(sf_pairs)                                                                                    \
    X(sf_cpu_pairs)                                                                                \
    X(sf_skewed)                                                                                   \
    X(sf_rows)                                                                                     \
    X(sf_channels)                                                                                 \
    X(sf_columns)                                                                                  \
    X(sf_cpu_regrouped)                                                                            \
    X(sf_cpu_short_rows)                                                                           \
    X(sf_cpu_columns)                                                                              \
    X(sf_cpu_walk)                                                                                 \
    X(sf_cpu_unordered)                                                                            \
    X(sf_cpu_long_rows)                                                                            \
    X(sf_cpu_rows)                                                                                 \
    X(sf_scan_look_back)                                                                           \
    X(sf_scan_rows)                                                                                \
    X(sf_scan_channels)                                                                            \
    X(sf_scan_columns)                                                                             \
    X(sf_scan_cpu_rows)                                                                            \
    X(sf_scan_cpu_columns)                                                                         \
    X(sf_select_look_back)                                                                         \
    X(sf_select_rows)                                                                              \
    X(sf_select_cpu_rows)                                                                          \
    X(sf_segment_strips)                                                                           \
    X(sf_segments)                                                                                 \
    X(sf_cpu_segments)                                                                             \
    X(sf_segment_scan)                                                                             \
    X(sf_serial_segment_scan)                                                                      \
    X(sf_edges)                                                                                    \
    X(sf_atomics)                                                                                  \
    X(sf_sort_keys)                                                                                \
    X(sf_cpu_sort_keys)                                                                            \
    X(sf_prepared)                                                                                 \
    X(sf_cpu_prepared)                                                                             \
    X(sf_chain_crews)                                                                              \
    X(sf_chain_cpu_sweeps)                                                                         \
    X(sf_chain_stages)                                                                             \
    X(sf_general)                                                                                  \
    X(sf_scan_general)                                                                             \
    X(sf_select_general)                                                                           \
    X(sf_general_segments)                                                                         \
    X(sf_general_segment_scan)                                                                     \
    X(sf_general_edges)                                                                            \
    X(sf_general_sort_keys)                                                                        \
    X(sf_general_prepared)                                                                         \
    X(sf_chain_general)                                                                            \
    X(sf_order_general_apart)                                                                      \
    X(sf_order_general_slices)                                                                     \
    X(sf_order_general)                                                                            \
    X(sf_merge)

#define DECLARE(name) extern const sf_schedule name;
#define ADDRESS(name) &(name),
SCHEDULES(DECLARE)
static const sf_schedule *const schedules[] = {SCHEDULES(ADDRESS) NULL};
_Static_assert(SF_LENGTH(schedules) <= SF_MAX_SCHEDULES, "raise SF_MAX_SCHEDULES");

const sf_schedule *sf_schedule_at(int row)
{
    return schedules[row];
}

/* The first schedule for these kinds of job that has this name. */
static const sf_schedule *first_named(const char *name, unsigned kinds)
{
    const sf_schedule *const *row = schedules;
    while (!((*row)->kinds & kinds) || strcmp((*row)->name, name) != 0)
        row++;
    return *row;
}

const char *sf_schedule_name(samefold_kind kind, int position)
{
    static const unsigned kinds[] = {
        [SAMEFOLD_REDUCE] = SF_FOLD_JOB | SF_CHAIN_JOB,
        [SAMEFOLD_SCAN] = SF_SCAN_JOB,
        [SAMEFOLD_SELECT] = SF_SELECT_JOB,
        [SAMEFOLD_SEGMENTS] = SF_SEGMENTS_JOB,
        [SAMEFOLD_KEYS] = SF_KEYS_JOB | SF_PREPARED_JOB,
    };
    for (const sf_schedule *const *row = schedules; *row; row++)
        if (((*row)->kinds & kinds[kind]) && !(*row)->needs_exact_sums &&
            first_named((*row)->name, kinds[kind]) == *row && position-- == 0)
            return (*row)->name;
    return NULL;
}

static samefold_status check_precision(const sf_problem *problem)
{
    for (int i = 0; i < problem->operand_count; i++) {
        const sf_operand *operand = &problem->operands[i];
        if (sf_is_double(operand->layout.type))
            return SF_FAIL(SAMEFOLD_ERROR_UNSUPPORTED, "%s is %s, but this device has no fp64",
                           sf_operand_label(operand->role, operand->number).text,
                           sf_type(operand->layout.type)->name);
    }
    for (int i = 0; i < problem->result_count; i++)
        if (problem->results[i].quantiles || sf_is_double(problem->results[i].value_type) ||
            sf_is_double(problem->results[i].result_type))
            return SF_FAIL(SAMEFOLD_ERROR_UNSUPPORTED,
                           "result %d is worked out in f64, but this device has no fp64", i);
    return SAMEFOLD_OK;
}

static bool can_meet_bad_data(const sf_problem *problem)
{
    if (sf_is_merge(problem))
        return false;
    return sf_find_operand(problem, SF_TABLE) >= 0 || sf_find_operand(problem, SF_OFFSETS) >= 0 ||
           sf_find_operand(problem, SF_KEYS) >= 0 || problem->key || sf_checks_values(problem);
}

samefold_status sf_recipe_make(sf_recipe *recipe, const sf_problem *problem,
                               const sf_capabilities *device, const sf_overrides *overrides)
{
    static const sf_overrides none = {0};
    *recipe = (sf_recipe){0};
    if (!device->fp64)
        SF_TRY(check_precision(problem));
    /* With no bins at all, every key is still there to be reported. */
    const bool reads_keys = problem->kind == SAMEFOLD_KEYS &&
                            sf_find_operand(problem, SF_KEYS) >= 0 && !sf_is_merge(problem);
    if (!sf_writes_anything(problem) && (!reads_keys || problem->bin_count > 0))
        return SAMEFOLD_OK;
    recipe->reports_errors = can_meet_bad_data(problem);

    sf_home homes[SF_MAX_ARRAYS];
    for (int i = 0; i < problem->array_count; i++)
        homes[i] = (sf_home){.array = i};
    const sf_style tuned = device->gpu ? SF_GPU_STYLE : SF_CPU_STYLE;
    const sf_job caller = {
        .device = device,
        .overrides = overrides ? overrides : &none,
        .schedules = schedules,
        .style = problem->flags & SAMEFOLD_GENERAL_SCHEDULE ? SF_GENERAL_STYLE : tuned,
        .recipe = recipe,
    };
    const samefold_status status = sf_plan_problem(&caller, problem, homes);
    if (status != SAMEFOLD_OK)
        sf_recipe_free(recipe);
    return status;
}
