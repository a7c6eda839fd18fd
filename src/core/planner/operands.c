#include "core/planner/operands.h"

#include "core/problem/names.h"
#include "core/problem/text_traits.h"
#include "core/problem/types.h"
#include "core/source/functions.h"
#include "core/source/operators.h"

static void add_divisors(sf_draft *draft, sf_argument argument, const sf_axes *axes)
{
    int64_t sizes[SAMEFOLD_MAX_RANK];
    for (int axis = 0; axis < axes->rank; axis++)
        sizes[axis] = sf_inner_count(axes, axis + 1);
    sf_add_argument(draft, argument, SF_NO_INSTANCE, sizes, axes->rank);
}

void sf_add_geometry(sf_draft *draft)
{
    const sf_geometry *geometry = draft->job->geometry;
    SF_SET(draft, SF_KEPT_RANK, geometry->kept.rank);
    SF_SET(draft, SF_REDUCED_RANK, geometry->reduced.rank);
    add_divisors(draft, SF_ARGUMENT_kept, &geometry->kept);
    add_divisors(draft, SF_ARGUMENT_reduced, &geometry->reduced);
    const sf_flattening *flattening = &draft->job->problem->flattening;
    if (flattening->position_count > 0) {
        SF_SET(draft, SF_FLATTENED, true);
        SF_PASS(draft, positions_each, flattening->position_count);
        SF_PASS(draft, bins_each, flattening->bin_count);
    }
}

void sf_add_folds(sf_draft *draft)
{
    const sf_problem *problem = draft->job->problem;
    const sf_folds *folds = draft->job->folds;
    sf_spec *spec = &draft->pass.spec;
    sf_add_functions(spec, problem, draft->job->device->fp64);
    if (problem->source)
        sf_add_named_text(sf_spec_write(spec, SF_FILE_PARTS_ELEMENTS_SOURCE, SF_NO_INSTANCE),
                          "source", problem->source);
    for (int i = problem->array_count; i < problem->operand_count; i++) {
        const sf_operand *scalar = &problem->operands[i];
        SF_INSTANTIATE(spec, SF_FILE_PARTS_ELEMENTS_SCALAR, scalar->number,
                       SF_WITH(SF_NUMBER, scalar->number), SF_WITH(SF_TYPE, scalar->layout.type));
    }
    for (int i = 0; i < folds->count; i++)
        sf_instantiate_fold(spec, &folds->folds[i], i, folds->ordinal_size);
    SF_SET(draft, SF_FOLDS, folds->count);
    SF_SET(draft, SF_FOLD_COUNT, folds->count);
    SF_SET(draft, SF_STATE_BYTES, folds->state_size);
    SF_SET(draft, SF_EXACT, folds->exact);
    SF_SET(draft, SF_FOLDS_RUNS, sf_reads_inputs(draft->job) && sf_folds_runs(folds));
    const bool has_user_code = sf_has_user_code(problem);
    SF_SET(draft, SF_USES_ABS, has_user_code && sf_mentions_abs(problem));
    SF_SET(draft, SF_PRIVATE_MEMORY, has_user_code && sf_addresses_variables(problem));
    SF_SET(draft, SF_USER_CODE, has_user_code);
}

/* See kernels/parts/elements/geometry.cl. */
static void add_weights(sf_draft *draft, sf_argument argument, int track, const sf_axes *axes)
{
    int64_t weights[SAMEFOLD_MAX_RANK];
    int64_t gone = 0;
    for (int axis = 0; axis < axes->rank; axis++) {
        weights[axis] = axes->axes[axis].strides[track] - gone;
        gone = axes->axes[axis].strides[track] * axes->axes[axis].extent;
    }
    sf_add_argument(draft, argument, track, weights, axes->rank);
}

void sf_add_track(sf_draft *draft, int track)
{
    const sf_geometry *geometry = draft->job->geometry;
    add_weights(draft, SF_ARGUMENT_kept_weights, track, &geometry->kept);
    add_weights(draft, SF_ARGUMENT_reduced_weights, track, &geometry->reduced);
    if (geometry->origins[track] != 0)
        SF_PASS_FOR(draft, track, origin, geometry->origins[track]);

    const bool is_array = track < SF_INDEX_TRACK;
    const int64_t down = sf_stride_down(geometry, track),
                  across = sf_stride_across(geometry, track);
    const bool fixed_down = sf_abs(down) <= draft->constants.down;
    const bool fixed_across = sf_abs(across) <= draft->constants.across;
    // clang-format off
    SF_INSTANTIATE(&draft->pass.spec, SF_FILE_PARTS_ELEMENTS_TRACK, track,
                   SF_WITH(SF_BUFFER, is_array ? track : -1),
                   SF_WITH(SF_TYPE, is_array ? draft->job->problem->operands[track].layout.type
                                             : SAMEFOLD_I64),
                   SF_WITH(SF_HAS_ORIGIN, geometry->origins[track] != 0),
                   SF_WITH(SF_FIXED_DOWN, fixed_down),
                   SF_WITH(SF_STRIDE_DOWN, fixed_down ? down : 0),
                   SF_WITH(SF_FIXED_ACROSS, fixed_across),
                   SF_WITH(SF_STRIDE_ACROSS, fixed_across ? across : 0),
                   SF_WITH(SF_HIDES_STRIDE, draft->constants.gathers));
    // clang-format on
}

static void add_table(sf_draft *draft, int operand)
{
    const sf_operand *table = &draft->job->problem->operands[operand];
    const sf_layout *layout = &table->layout;
    sf_add_argument(draft, SF_ARGUMENT_shape, operand, layout->shape, layout->rank);
    sf_add_argument(draft, SF_ARGUMENT_strides, operand, layout->strides, layout->rank);
    SF_INSTANTIATE(
        &draft->pass.spec, SF_FILE_PARTS_ELEMENTS_TABLE, operand, SF_WITH(SF_NUMBER, table->number),
        SF_WITH(SF_BUFFER, operand), SF_WITH(SF_TYPE, layout->type),
        SF_WITH(SF_VALUE_TYPE, sf_type(layout->type)->arithmetic), SF_WITH(SF_AXES, layout->rank));
}

/* Returns its bit, for the lists of kernels/parts/elements/values.cl. */
static int64_t add_array(sf_draft *draft, int operand)
{
    const sf_operand *array = &draft->job->problem->operands[operand];
    sf_add_track(draft, operand);
    if (!sf_is_per_element(draft->job->problem, array))
        SF_PASS_FOR(draft, operand, bin_stride, array->bin_stride);
    return INT64_C(1) << operand;
}

/* Whether a result is stored from a root, rather than worked out for each element. */
static bool is_finished(const sf_problem *problem, const sf_result *result)
{
    return sf_is_folded(result) && problem->operands[result->output].role == SF_OUTPUT;
}

/* All that an element's expressions can see. */
static void add_inputs(sf_draft *draft)
{
    const sf_problem *problem = draft->job->problem;
    int64_t read = 0;
    for (int i = 0; i < problem->array_count; i++) {
        if (sf_is_input_or_mask(&problem->operands[i]))
            read |= add_array(draft, i);
        else if (problem->operands[i].role == SF_TABLE)
            add_table(draft, i);
    }
    SF_SET(draft, SF_READ, read);

    for (int axis = 0; axis < problem->rank; axis++)
        if (problem->index_axes & SAMEFOLD_AXIS(axis))
            sf_add_track(draft, SF_INDEX_TRACK + axis);
    if (problem->part.cropped && problem->index_axes != 0)
        SF_PASS_LIST(draft, origins, problem->part.origins, problem->rank);
    if (problem->part.stepped && problem->index_axes != 0)
        SF_PASS_LIST(draft, index_steps, problem->part.steps, problem->rank);
    if (sf_is_ranged(problem))
        SF_PASS(draft, first_position, problem->part.first_position);
    SF_SET(draft, SF_CHECKS_VALUES, sf_checks_values(problem));
}

void sf_add_elements(sf_draft *draft)
{
    const sf_problem *problem = draft->job->problem;
    add_inputs(draft);
    int64_t evaluated = 0, mapped = 0;
    for (int i = 0; i < problem->result_count; i++) {
        const int output = problem->results[i].output;
        const int64_t bit =
            is_finished(problem, &problem->results[i]) ? 0 : add_array(draft, output);
        evaluated |= bit;
        mapped |= sf_is_elementwise(problem, &problem->operands[output]) ? bit : 0;
    }
    SF_SET(draft, SF_EVALUATED, evaluated);
    SF_SET(draft, SF_MAPPED, mapped);
    SF_SET(draft, SF_ABSORBS, draft->absorbs);
    sf_write_evaluate(&draft->pass.spec, problem, draft->job->folds, draft->absorbs);
}

static void add_fold_words(sf_draft *draft, const sf_fold *fold, int number)
{
    if (fold->form.estimate_words > 0)
        SF_INSTANTIATE(&draft->pass.spec, SF_FILE_EXACT_ESTIMATE_WORDS, number,
                       SF_WITH(SF_FIRST_WORD, fold->result->first_word),
                       SF_WITH(SF_PART_COUNT, sf_part_count(fold->finish_type)),
                       SF_WITH(SF_SIZE, sf_type(fold->real_type)->size),
                       SF_WITH(SF_TALLIED, fold->tallied));
    else
        SF_INSTANTIATE(&draft->pass.spec, SF_FILE_PARTS_PARTIALS_FOLD_WORDS, number,
                       SF_WITH(SF_FIRST_WORD, fold->result->first_word),
                       SF_WITH(SF_WORD_COUNT, sf_stored_words(fold)),
                       SF_WITH(SF_LEADING_SIZE, fold->leading_size),
                       SF_WITH(SF_NODE_SIZE, fold->node_size));
}

static void add_doubts(sf_draft *draft)
{
    const sf_problem *problem = draft->job->problem;
    if (problem->estimates)
        SF_SET(draft, SF_DOUBTS, add_array(draft, sf_find_operand(problem, SF_DOUBTS)));
}

void sf_add_records(sf_draft *draft)
{
    const sf_folds *folds = draft->job->folds;
    for (int i = 0; i < folds->count; i++)
        add_fold_words(draft, &folds->folds[i], i);
    add_doubts(draft);
    SF_SET(draft, SF_ESTIMATES, draft->job->problem->estimates);
    const int records = sf_find_operand(draft->job->problem, SF_NODES);
    sf_add_track(draft, records);
    SF_SET(draft, SF_RECORDS, records);
    SF_SET(draft, SF_NODE_WORDS, draft->job->problem->operands[records].bin_stride);
}

void sf_add_results(sf_draft *draft)
{
    const sf_problem *problem = draft->job->problem;
    if (problem->part.goal == SF_FOLD_TO_SHARE) {
        SF_SET(draft, SF_SAVES_SHARE, true);
        sf_add_records(draft);
        return;
    }
    int64_t finished = 0, accumulated = 0;
    for (int i = 0; i < problem->result_count; i++) {
        const sf_result *result = &problem->results[i];
        const int64_t bit = is_finished(problem, result) ? add_array(draft, result->output) : 0;
        finished |= bit;
        accumulated |= result->flags & SAMEFOLD_ACCUMULATE ? bit : 0;
    }
    SF_SET(draft, SF_FINISHED, finished);
    SF_SET(draft, SF_ACCUMULATED, accumulated);
    if (problem->surveyed) {
        SF_SET(draft, SF_AWAITS_VERDICT, true);
        SF_PASS(draft, verdict, problem->survey);
    }
    add_doubts(draft);
    sf_write_finish(&draft->pass.spec, problem, draft->job->folds);
}

void sf_add_prefixes(sf_draft *draft, bool finishes)
{
    const sf_problem *problem = draft->job->problem;
    int64_t exclusive = 0;
    for (int i = 0; i < problem->result_count; i++)
        if (problem->results[i].flags & SAMEFOLD_EXCLUSIVE)
            exclusive |= INT64_C(1) << problem->results[i].output;
    SF_SET(draft, SF_EXCLUSIVE, finishes ? exclusive : 0);
    sf_add_results(draft);
}

void sf_add_chain_operands(sf_draft *draft)
{
    const sf_problem *chain = draft->job->problem;
    add_inputs(draft);
    int64_t results = 0;
    for (int i = 0; i < chain->result_count; i++)
        results |= add_array(draft, chain->results[i].output);
    SF_SET(draft, SF_EVALUATED, results);
    SF_SET(draft, SF_NAMED, results);
}
