/* Plans kernels/schedules/turned_map.cl, or staged_map.cl where arrays are misaligned. */

#include <inttypes.h>

#include "core/planner/patches.h"
#include "core/planner/subproblem.h"
#include "core/problem/chain.h"
#include "core/schedules/common/traits.h"
#include "core/schedules/common/trees.h"

enum {
    TILE_SIDE = 16, /* In patches. */
    GROUP_SIZE = TILE_SIDE * TILE_SIDE,
    LONGEST_SIDE = 8,
    /* The side of a staged square, in elements. It is twice this where they are narrow. */
    SMALL_SQUARE = 32,
    MOST_STAGED_BYTES = 32, /* Registers for one element of each input. */
    /* Along a shorter axis, most of a warp would idle. */
    SHORTEST_AXIS = 16
};

/* The contiguous axis of an array whose neighbours across lie in different sectors, as a mask;
 * or 0. */
static uint32_t find_turned_axis(const sf_job *job)
{
    const sf_problem *problem = job->problem;
    for (int i = 0; i < problem->array_count; i++) {
        const sf_operand *array = &problem->operands[i];
        if (!sf_is_per_element(problem, array) ||
            sf_abs(sf_stride_across(job->geometry, i)) * sf_element_size(job, i) < SF_GPU_SECTOR)
            continue;
        for (int axis = 0; axis < problem->rank; axis++)
            if (sf_abs(array->strides[axis]) == 1 && problem->shape[axis] >= SHORTEST_AXIS)
                return SAMEFOLD_AXIS(axis);
    }
    return 0;
}

/* A patch's extent along a vector of an array. */
static int64_t vector_side(const sf_job *job, int array)
{
    return sf_min(SF_VECTOR_SIZE / sf_element_size(job, array), LONGEST_SIDE);
}

static bool is_contiguous(const sf_job *job, int array, bool down)
{
    const sf_geometry *geometry = job->geometry;
    return sf_abs(down ? sf_stride_down(geometry, array) : sf_stride_across(geometry, array)) == 1;
}

/* Whether an array's elements are closer together down than across, or the other way about. */
static bool runs(const sf_job *job, int array, bool down)
{
    const int64_t strides[] = {sf_abs(sf_stride_across(job->geometry, array)),
                               sf_abs(sf_stride_down(job->geometry, array))};
    return strides[down] != 0 && strides[down] < strides[!down];
}

/* Whether an array is contiguous one way, and yet too badly aligned for vectors. */
static bool is_misaligned(const sf_job *job, int array, bool down)
{
    const int64_t size = sf_element_size(job, array), side = vector_side(job, array);
    const sf_patch vector = {.width = down ? 1 : side, .height = down ? side : 1};
    return is_contiguous(job, array, down) &&
           sf_choose_access(job, vector, array).unit < side * size;
}

/* The patch's extent one way: a vector of the narrowest array that is contiguous that way. But an
 * output that cannot move in vectors must have neighbouring lanes write neighbouring elements. */
static int64_t choose_side(const sf_job *job, bool down)
{
    const sf_problem *problem = job->problem;
    int64_t wanted = 2, limit = LONGEST_SIDE;
    for (int i = 0; i < problem->array_count; i++) {
        if (!sf_is_per_element(problem, &problem->operands[i]) || !is_contiguous(job, i, down))
            continue;
        wanted = sf_max(wanted, vector_side(job, i));
        if (problem->operands[i].role == SF_OUTPUT)
            limit = sf_min(limit, is_misaligned(job, i, down)
                                      ? 1
                                      : SF_LARGEST_WRITE / sf_element_size(job, i));
    }
    return sf_min(wanted, limit);
}

/* The launch has `across` by `down` tiles, which follow each other the way that the output runs. */
static samefold_status finish(sf_draft *draft, sf_file main, int64_t across, int64_t down,
                              bool runs_down)
{
    SF_SET(draft, SF_LANES_RUN_DOWN, runs_down);
    SF_PASS(draft, tiles_along, runs_down ? down : across);
    return sf_draft_finish(draft, main, across * down);
}

static samefold_status plan_patches(const sf_job *job, bool runs_down)
{
    const sf_geometry *geometry = job->geometry;
    const sf_patch patch = {
        .width = sf_min(sf_override(job->overrides->width, choose_side(job, false)), LONGEST_SIDE),
        .height =
            sf_min(sf_override(job->overrides->height, choose_side(job, true)), LONGEST_SIDE)};

    sf_draft draft;
    sf_draft_begin(&draft, job, GROUP_SIZE);
    sf_add_leaves(&draft);
    sf_add_windows(&draft, patch, geometry->reduced.count % patch.height == 0);
    sf_add_patches(&draft, patch);
    sf_text_format(&draft.pass.summary,
                   "tile of %" PRId64 " by %" PRId64 " elements, patch of %" PRId64 " by %" PRId64,
                   TILE_SIDE * patch.width, TILE_SIDE * patch.height, patch.width, patch.height);
    return finish(&draft, SF_FILE_SCHEDULES_TURNED_MAP,
                  sf_divide_up(sf_pack_count(geometry, patch), TILE_SIDE),
                  sf_divide_up(sf_patch_count(geometry, patch), TILE_SIDE), runs_down);
}

/* The inputs of kernels/schedules/staged_map.cl, as masks, and the side of its square. */
typedef struct staging {
    int64_t turned, unturned, side;
} staging;

/* The side is 0 where patches are better: if all arrays move in vectors, if the outputs differ in
 * which way they run, or if the inputs would not fit. */
static staging choose_staging(const sf_job *job, bool runs_down)
{
    const sf_problem *problem = job->problem;
    staging chosen = {0};
    int64_t turned_bytes = 0, bytes = 0;
    bool misaligned = false;
    for (int i = 0; i < problem->array_count; i++) {
        if (!sf_is_per_element(problem, &problem->operands[i]))
            continue;
        const bool turned = runs(job, i, !runs_down);
        misaligned |= is_misaligned(job, i, turned != runs_down);
        if (sf_is_input_or_mask(&problem->operands[i])) {
            *(turned ? &chosen.turned : &chosen.unturned) |= INT64_C(1) << i;
            turned_bytes += turned ? sf_element_size(job, i) : 0;
            bytes += sf_max(sf_element_size(job, i), 4);
        } else if (turned) {
            return chosen;
        }
    }
    const int64_t shorter = sf_min(job->geometry->kept.count, job->geometry->reduced.count);
    const bool large = turned_bytes <= 4 && bytes <= 8 && shorter >= 4 * SMALL_SQUARE;
    const int64_t side = large ? 2 * SMALL_SQUARE : SMALL_SQUARE;
    if (misaligned && turned_bytes > 0 && bytes <= MOST_STAGED_BYTES &&
        side * (side + 4) * turned_bytes <= job->device->local_memory_size)
        chosen.side = side;
    return chosen;
}

static samefold_status plan_staged(const sf_job *job, staging chosen, bool runs_down)
{
    sf_draft draft;
    sf_draft_begin(&draft, job, GROUP_SIZE);
    SF_SET(&draft, SF_SIDE, chosen.side);
    SF_SET(&draft, SF_TURNED, chosen.turned);
    SF_SET(&draft, SF_UNTURNED, chosen.unturned);
    sf_add_leaves(&draft);
    sf_text_format(&draft.pass.summary, "tile of %" PRId64 " by %" PRId64 " elements, staged",
                   chosen.side, chosen.side);
    return finish(&draft, SF_FILE_SCHEDULES_STAGED_MAP,
                  sf_divide_up(job->geometry->kept.count, chosen.side),
                  sf_divide_up(job->geometry->reduced.count, chosen.side), runs_down);
}

static samefold_status plan_tiles(const sf_job *job)
{
    const int output = job->problem->results[job->problem->result_count - 1].output;
    const bool runs_down = sf_abs(sf_stride_down(job->geometry, output)) == 1;
    const staging chosen = choose_staging(job, runs_down);
    const bool forces_patch = job->overrides->width || job->overrides->height;
    return chosen.side && !forces_patch ? plan_staged(job, chosen, runs_down)
                                        : plan_patches(job, runs_down);
}

/* The map is planned again with the turned axis as its positions, although nothing folds them. */
static samefold_status plan(const sf_job *job)
{
    if (job->problem->axes != 0)
        return plan_tiles(job);
    sf_subproblem turned;
    sf_subproblem_of_results(&turned, job, sf_all_results(job->problem));
    turned.problem.axes = find_turned_axis(job);
    return sf_plan_subproblem(&turned);
}

/* Only the sub-problem of plan() has axes, and yet no folds. */
static bool can_serve(const sf_job *job)
{
    return job->folds->count == 0 && sf_group_size(job, GROUP_SIZE) == GROUP_SIZE &&
           (job->problem->axes != 0 || find_turned_axis(job) != 0);
}

/* Look-ups are best left to `map`, which gives each a lane. */
static bool suits(const sf_job *job)
{
    return job->problem->axes != 0 ||
           (sf_deserves_own_kernel(job) && sf_find_operand(job->problem, SF_TABLE) < 0 &&
            job->geometry->kept.axes[0].extent >= SHORTEST_AXIS);
}

const sf_schedule sf_turned_map = {
    .name = "turned_map",
    .kinds = SF_FOLD_JOB,
    .style = SF_GPU_STYLE,
    .can_serve = can_serve,
    .suits = suits,
    .plan = plan,
};
