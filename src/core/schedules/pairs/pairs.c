/* Plans kernels/schedules/pairs.cl. */
#include "core/schedules/pairs/pairs.h"

#include <inttypes.h>

#include "core/problem/chain.h"
#include "core/problem/types.h"
#include "core/schedules/common/traits.h"
#include "core/schedules/common/trees.h"
#include "core/schedules/pairs/tiling.h"

enum {
    CPU_VECTOR_LENGTH = 16,
    LARGEST_STATE = 128,
    /* With fewer, lanes would load more than they compute. */
    FEWEST_POSITIONS = 8
};

static bool numbers_inner_elements(const sf_problem *problem)
{
    for (int i = 0; i < problem->result_count; i++) {
        const sf_result *result = &problem->results[i];
        if ((problem->nest.inner.results >> i & 1) &&
            (result->custom_source ||
             (result->op && sf_operator(result->op)->family == SF_POSITION)))
            return true;
    }
    return false;
}

/* An inner fold need not be exact. */
static bool has_exact_outputs(const sf_job *job)
{
    for (const sf_fold *fold = job->folds->folds; fold < job->folds->folds + job->folds->count;
         fold++)
        if (!fold->exact && job->problem->operands[fold->result->output].role == SF_OUTPUT)
            return false;
    return true;
}

void sf_add_pair_inputs(sf_draft *draft)
{
    const sf_problem *problem = draft->job->problem;
    const sf_nest *nest = &problem->nest;
    const sf_sides inputs = sf_find_sides(problem, draft->job->geometry);
    SF_SET(draft, SF_OWN, (int64_t)inputs.own);
    SF_SET(draft, SF_SHARED, (int64_t)inputs.shared);
    for (int i = 0; i < problem->array_count; i++) {
        const sf_operand *input = &problem->operands[i];
        if (!sf_is_input_or_mask(input))
            continue;
        if (sf_inner_elements(problem, input) > 1)
            SF_PASS_FOR(draft, i, inner_stride, input->strides[nest->axis]);
        SF_INSTANTIATE(&draft->pass.spec, SF_FILE_PARTS_PAIRS_INNER, i,
                       SF_WITH(SF_ELEMENTS, sf_inner_elements(problem, input)));
    }
    SF_SET(draft, SF_INNER_LENGTH, nest->length);
    if (nest->length == 0)
        return;
    SF_SET(draft, SF_INNER_POSITIONS, numbers_inner_elements(problem));
    SF_SET(draft, SF_NAMED,
           (int64_t)sf_result_arrays(problem, nest->inner.results & ~nest->inner.inlined));
    sf_write_stage(&draft->pass.spec, problem, draft->job->folds, &nest->inner, 0);
}

static bool moves_as_vectors(const sf_job *job, int array)
{
    const sf_operand *input = &job->problem->operands[array];
    const int64_t elements = sf_inner_elements(job->problem, input);
    int64_t steps = elements;
    for (int axis = 0; axis < job->geometry->reduced.rank; axis++)
        steps |= job->geometry->reduced.axes[axis].strides[array];
    return job->style == SF_GPU_STYLE && elements > 1 &&
           input->strides[job->problem->nest.axis] == 1 &&
           steps % (SF_VECTOR_SIZE / sf_type(input->layout.type)->size) == 0;
}

static void add_loads(sf_draft *draft)
{
    const sf_problem *problem = draft->job->problem;
    for (int i = 0; i < problem->array_count; i++) {
        const sf_operand *input = &problem->operands[i];
        if (!sf_is_input_or_mask(input))
            continue;
        const int64_t size = sf_type(input->layout.type)->size;
        SF_INSTANTIATE(&draft->pass.spec, SF_FILE_PARTS_ELEMENTS_UNPACK, i, SF_WITH(SF_SIZE, size),
                       SF_WITH(SF_WORD_BITS, 32));
        SF_INSTANTIATE(&draft->pass.spec, SF_FILE_PARTS_PAIRS_LOADS, i,
                       SF_WITH(SF_ELEMENTS, sf_inner_elements(problem, input)),
                       SF_WITH(SF_SIZE, size), SF_WITH(SF_DENSE, moves_as_vectors(draft->job, i)));
    }
}

static void add_parts(sf_draft *draft, const sf_pair_tiling *tiles)
{
    const sf_job *job = draft->job;
    SF_SET(draft, SF_PARTS, tiles->parts);
    SF_SET(draft, SF_PART_LENGTH, tiles->part_length);
    SF_SET(draft, SF_JOINS_PARTS, tiles->parts > 1);
    for (int i = 0; i < job->folds->count && tiles->parts > 1; i++) {
        const sf_result *result = job->folds->folds[i].result;
        const int64_t number = result - job->problem->results;
        sf_spec_instantiate(&draft->pass.spec, SF_FILE_PARTS_TREES_EXCHANGE, i, NULL, 0);
        SF_INSTANTIATE(&draft->pass.spec, SF_FILE_PARTS_PAIRS_PARTS, i,
                       SF_WITH(SF_INNER, job->problem->nest.inner.results >> number & 1),
                       SF_WITH(SF_SYMMETRIC, result->op == SAMEFOLD_SUM));
    }
}

static samefold_status plan(const sf_job *job)
{
    const sf_sides inputs = sf_find_sides(job->problem, job->geometry);
    const sf_pair_tiling tiles = sf_choose_pair_tiling(job, &inputs);
    const int64_t positions = job->geometry->reduced.count;

    sf_draft draft;
    sf_draft_begin(&draft, job, tiles.group_size);
    if (job->style == SF_CPU_STYLE)
        SF_SET(&draft, SF_VECTOR_LENGTH, sf_min(CPU_VECTOR_LENGTH, tiles.width));
    SF_SET(&draft, SF_WIDTH, tiles.width);
    SF_SET(&draft, SF_TOGETHER, tiles.together);
    SF_SET(&draft, SF_HEIGHT, tiles.height);
    SF_SET(&draft, SF_WHOLE_HEIGHT, positions % tiles.height == 0);
    SF_SET(&draft, SF_STAGED, tiles.staged);
    SF_SET(&draft, SF_DEPTH, SF_PAIR_DEPTH);
    SF_SET(&draft, SF_RUNNING, has_exact_outputs(job));
    SF_PASS(&draft, tiles_across, tiles.tiles);
    SF_PASS(&draft, tiles_per_line, tiles.tiles_per_line);
    SF_PASS(&draft, chunk_length, tiles.chunk_length);
    sf_add_leaves(&draft);
    sf_add_pair_inputs(&draft);
    add_loads(&draft);
    add_parts(&draft, &tiles);
    const sf_chunks chunks =
        sf_add_chunks(&draft, sf_divide_up(positions, tiles.chunk_length), tiles.chunk_length);
    sf_text_format(&draft.pass.summary,
                   "tile of %" PRId64 " outputs by %" PRId64 " positions, %" PRId64
                   " outputs a lane",
                   tiles.seats * tiles.width, sf_min(tiles.chunk_length, positions), tiles.width);
    if (tiles.parts > 1)
        sf_text_format(&draft.pass.summary, ", the inner axis in %" PRId64 " parts", tiles.parts);
    return sf_finish_chunks(&draft, &chunks, SF_FILE_SCHEDULES_PAIRS, tiles.tiles * chunks.count);
}

/* ---- Choosing it ----------------------------------------------------------------------------- */

static bool fits(const sf_job *job, const sf_problem *problem, const sf_geometry *geometry)
{
    bool is_ranked = false;
    for (int i = 0; i < problem->result_count; i++)
        is_ranked |= sf_is_ranked(&problem->results[i]);
    for (int i = 0; i < problem->array_count; i++)
        if (sf_is_elementwise(problem, &problem->operands[i]))
            return false;
    const sf_sides inputs = sf_find_sides(problem, geometry);
    return !sf_is_ranged(problem) && !inputs.overlap &&
           sf_pairs_fit(job, problem, &inputs, !is_ranked);
}

static bool is_roomy(const sf_geometry *geometry)
{
    return geometry->kept.axes[0].extent >= SF_SHORTEST_PAIR_LINE &&
           geometry->reduced.count >= FEWEST_POSITIONS;
}

static bool can_serve(const sf_job *job)
{
    return fits(job, job->problem, job->geometry);
}

/* A CPU's other schedules keep larger nodes in planes, which vectorise better. */
static bool has_light_nodes(const sf_job *job)
{
    for (int i = 0; job->style == SF_CPU_STYLE && i < job->folds->count; i++)
        if (job->folds->folds[i].node_size > sf_type(job->folds->folds[i].value_type)->size)
            return false;
    return job->folds->state_size <= LARGEST_STATE;
}

static bool suits(const sf_job *job)
{
    if (job->kind == SF_NEST_JOB)
        return true;
    if (!is_roomy(job->geometry) || job->geometry->reduced.count < SF_MANY_POSITIONS)
        return false;
    const sf_sides inputs = sf_find_sides(job->problem, job->geometry);
    return inputs.own && inputs.shared && sf_deserves_own_kernel(job) && has_light_nodes(job);
}

bool sf_pairs_take_nest(const sf_job *parent, const sf_problem *problem)
{
    const sf_nest *nest = &problem->nest;
    sf_geometry geometry;
    sf_geometry_make(&geometry, problem, false);
    const bool needs_position = nest->inner.index_axes & problem->axes;
    return !(nest->inner.index_axes & nest->inner.axes) &&
           !(needs_position && numbers_inner_elements(problem)) &&
           fits(parent, problem, &geometry) && is_roomy(&geometry);
}

const sf_schedule sf_pairs = {
    .name = "pairs",
    .kinds = SF_FOLD_JOB | SF_NEST_JOB,
    .style = SF_GPU_STYLE,
    .gives_way = true,
    .can_serve = can_serve,
    .suits = suits,
    .plan = plan,
};

const sf_schedule sf_cpu_pairs = {
    .name = "cpu_pairs",
    .kinds = SF_FOLD_JOB | SF_NEST_JOB,
    .style = SF_CPU_STYLE,
    .gives_way = true,
    .can_serve = can_serve,
    .suits = suits,
    .plan = plan,
};
