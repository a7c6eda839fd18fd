#include "core/folds/folds.h"

#include <string.h>

#include "core/base/numbers.h"
#include "core/folds/forms.h"
#include "core/folds/types.h"
#include "core/problem/types.h"

static void add_member(int *size, int *alignment, int count, int member_size, int member_alignment)
{
    if (count == 0)
        return;
    *size = (int)sf_round_up(*size, member_alignment) + count * member_size;
    *alignment = (int)sf_max(*alignment, member_alignment);
}

int sf_limb_words(const sf_fold *fold)
{
    return fold->real_type == SAMEFOLD_F32 ? 12 : 69;
}

static void measure_state(sf_fold *fold, int ordinal_size)
{
    int size = 0, alignment = 1;
    if (fold->op == SAMEFOLD_NO_OP) {
        /* A struct's alignment divides its size. */
        size = fold->result->custom_state_size;
        alignment = (int)sf_min(size & -size, SF_VECTOR_SIZE);
    } else {
        const sf_form *form = &fold->form;
        const int real_size = sf_type(fold->real_type)->size;
        const int parts = sf_part_count(fold->finish_type);
        add_member(&size, &alignment, parts * form->estimate_words, sizeof(double), sizeof(double));
        add_member(&size, &alignment, form->limbs ? parts * sf_limb_words(fold) : 0,
                   sizeof(uint32_t), sizeof(uint32_t));
        add_member(&size, &alignment, form->sums, sizeof(int64_t), sizeof(int64_t));
        add_member(&size, &alignment, form->values, sf_type(fold->value_type)->size,
                   sf_type_alignment(fold->value_type));
        add_member(&size, &alignment, form->reals, real_size, real_size);
        add_member(&size, &alignment, form->exponents, sizeof(int32_t), sizeof(int32_t));
        fold->leading_size = form->ordinals > 0 ? size : (int)sf_max(size, 1);
        add_member(&size, &alignment, form->ordinals, ordinal_size, ordinal_size);
    }
    size = fold->state_size = (int)sf_round_up(sf_max(size, 1), alignment);
    add_member(&size, &alignment, fold->tallied, ordinal_size, ordinal_size);
    fold->node_size = (int)sf_round_up(size, alignment);
    fold->alignment = alignment;
}

static sf_fold make_fold(const sf_result *result, samefold_op op, samefold_type input, bool masked,
                         const sf_circumstances *circumstances)
{
    op = sf_operator_for(op, result->result_type);
    sf_fold fold = {.result = result, .op = op};
    sf_choose_fold_types(&fold, input, circumstances->longest);
    fold.has_halves = circumstances->elements == SAMEFOLD_F16;
    fold.skips_nan = (result->flags & SAMEFOLD_SKIP_NAN) && sf_is_floating(input);
    fold.tallied = true;
    if (op != SAMEFOLD_NO_OP) {
        const sf_operator_info *info = sf_operator(op);
        const bool counts =
            (info->traits & SF_USES_COUNT) || (info->family == SF_ELEMENT && fold.skips_nan);
        fold.form = sf_choose_form(&fold, circumstances);
        if (fold.form.small_integers)
            fold.integer_bits = 8 * sf_type(circumstances->elements)->size;
        if (fold.form.small_integers && info->family == SF_MEASURE)
            fold.value_type = fold.integer_bits <= 16 ? SAMEFOLD_I32 : SAMEFOLD_I64;
        fold.neutral = !fold.form.needs_tally;
        fold.tallied =
            !fold.neutral || (counts && (masked || fold.skips_nan) && !(info->traits & SF_RANKS));
        fold.exact =
            (info->traits & SF_EXACT) || (!sf_is_floating(fold.value_type) && fold.form.reals == 0);
    }
    return fold;
}

/* A value of type f16 or bf16 is not rounded to it, so only such an input is that narrow. */
static samefold_type element_type(const sf_problem *problem, const sf_result *result)
{
    const bool is_input =
        result->value_operand >= 0 &&
        problem->operands[result->value_operand].layout.type == result->value_type;
    return is_input ? result->value_type : sf_type(result->value_type)->arithmetic;
}

static bool same_text(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

/* Results that differ only in how they are finished share a fold, except in a chain,
 * whose results differ in their masks too. */
static bool same_fold(const sf_result *a, const sf_result *b)
{
    const uint32_t flags = SAMEFOLD_SKIP_NAN | SAMEFOLD_POSITIONS | SAMEFOLD_MAY_OVERFLOW;
    return a->op == b->op && a->step.axes == b->step.axes &&
           same_text(a->custom_source, b->custom_source) && same_text(a->value, b->value) &&
           a->value_type == b->value_type && a->value_as_given == b->value_as_given &&
           a->mixes_integers == b->mixes_integers && a->check == b->check &&
           a->reading == b->reading && a->ddof == b->ddof && a->method == b->method &&
           (a->result_type == b->result_type || a->custom_source) &&
           ((a->flags ^ b->flags) & flags) == 0;
}

static void measure_all(sf_folds *folds)
{
    folds->state_size = 0;
    folds->alignment = 1;
    for (sf_fold *fold = folds->folds; fold < folds->folds + folds->count; fold++) {
        measure_state(fold, folds->ordinal_size);
        add_member(&folds->state_size, &folds->alignment, 1, fold->node_size, fold->alignment);
    }
    folds->state_size = (int)sf_round_up(sf_max(folds->state_size, 1), folds->alignment);
}

static void add_fold(sf_folds *folds, sf_fold fold)
{
    folds->folds[folds->count++] = fold;
    folds->exact &= fold.exact;
    folds->commute &= fold.exact && !sf_holds_position(&fold);
}

static void make_folds(sf_folds *folds, const sf_problem *problem, int64_t longest,
                       int ordinal_size, bool whole)
{
    *folds = (sf_folds){.ordinal_size = ordinal_size, .exact = whole, .commute = whole};
    sf_circumstances circumstances = {.ordinal_size = ordinal_size,
                                      .is_private = whole,
                                      .estimates = problem->estimates,
                                      .longest = longest};
    for (int i = 0; i < problem->result_count; i++) {
        const sf_result *result = &problem->results[i];
        int found = 0;
        while (found < folds->count &&
               (problem->is_chain || !same_fold(folds->folds[found].result, result)))
            found++;
        folds->of_result[i] = sf_is_folded(result) ? found : -1;
        if (folds->of_result[i] != folds->count)
            continue;
        circumstances.elements = element_type(problem, result);
        add_fold(folds, make_fold(result, result->op, result->value_type, sf_is_masked(problem),
                                  &circumstances));
    }
    if (problem->kind == SAMEFOLD_SELECT) {
        static const sf_result passed = {
            .op = SAMEFOLD_COUNT, .value_type = SAMEFOLD_BOOL, .result_type = SAMEFOLD_I64};
        circumstances.elements = passed.value_type;
        add_fold(folds, make_fold(&passed, passed.op, passed.value_type, false, &circumstances));
    }
    measure_all(folds);
}

static bool ordinals_fit_i32(const sf_folds *folds, int64_t longest)
{
    for (int i = 0; i < folds->count; i++)
        if (folds->folds[i].form.wide_ordinals)
            return false;
    return longest <= INT32_MAX;
}

void sf_partial_folds_make(sf_folds *folds, const sf_problem *problem)
{
    /* A partial's nodes depend on no extent, and are subtrees even where the order is free. */
    make_folds(folds, problem, INT64_MAX, 8, false);
    /* Its header counts an output's elements, but not a bin's. */
    if (problem->kind != SAMEFOLD_REDUCE)
        *folds = sf_with_tallies(folds);
}

bool sf_has_positions(const sf_folds *folds)
{
    for (int i = 0; i < folds->count; i++)
        if (sf_holds_position(&folds->folds[i]))
            return true;
    return false;
}

bool sf_folds_runs(const sf_folds *folds)
{
    /* A larger state's joins are not unrolled: see sf_join(). */
    enum { LARGEST_STATE = 256 };
    bool any = false;
    for (int i = 0; i < folds->count; i++)
        any |= folds->folds[i].form.folds_runs;
    return any && folds->state_size <= LARGEST_STATE;
}

void sf_folds_make(sf_folds *folds, const sf_problem *problem, int64_t longest)
{
    if (problem->part.goal != SF_FOLD_TO_RESULTS) {
        sf_partial_folds_make(folds, problem);
        /* Only exact folds have shares, and a share's node is the root of any tree. */
        folds->exact = problem->part.goal == SF_FOLD_TO_SHARE;
        folds->commute = folds->exact && !sf_has_positions(folds);
        return;
    }
    make_folds(folds, problem, longest, 4, true);
    if (!ordinals_fit_i32(folds, longest))
        make_folds(folds, problem, longest, 8, true);
}

sf_fold sf_combiner(const sf_folds *folds, const sf_result *result)
{
    sf_circumstances circumstances = {
        .elements = result->value_type, .ordinal_size = folds->ordinal_size, .longest = INT64_MAX};
    const sf_fold own = make_fold(result, result->op, result->value_type, false, &circumstances);
    /* A count is an i64, but adds in the output's type like any integer. */
    circumstances.elements = own.finish_type;
    sf_fold combiner = make_fold(result, sf_operator(result->op)->combiner, own.finish_type, false,
                                 &circumstances);
    /* Only for min and max does a NaN result mean that there was nothing to fold. */
    combiner.skips_nan &= sf_operator(result->op)->family == SF_ELEMENT;
    measure_state(&combiner, folds->ordinal_size);
    return combiner;
}

sf_folds sf_with_tallies(const sf_folds *folds)
{
    sf_folds tallied = *folds;
    for (sf_fold *fold = tallied.folds; fold < tallied.folds + tallied.count; fold++)
        fold->tallied |=
            fold->op != SAMEFOLD_NO_OP && (sf_operator(fold->op)->traits & SF_USES_COUNT);
    measure_all(&tallied);
    return tallied;
}

int64_t sf_stored_words(const sf_fold *fold)
{
    return sf_divide_up(fold->node_size, sizeof(uint32_t));
}

int64_t sf_node_size(const sf_problem *problem)
{
    sf_folds folds;
    sf_partial_folds_make(&folds, problem);
    int64_t words = 0;
    for (int i = 0; i < folds.count; i++)
        words += sf_stored_words(&folds.folds[i]);
    return words * (int64_t)sizeof(uint32_t);
}
