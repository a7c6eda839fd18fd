#include "core/schedules/gpu/winners.h"

#include "core/problem/types.h"
#include "core/schedules/common/traits.h"

/* Whether the one fold takes every element of an input as it is, and nothing else sees them. */
static bool folds_a_bare_input(const sf_job *job)
{
    const sf_problem *problem = job->problem;
    if (problem->result_count != 1 || job->folds->count != 1 || sf_has_user_code(problem) ||
        sf_per_element_count(problem) != 1)
        return false;
    /* A value that names no operand counts as the caller's code. */
    const sf_operand *input = &problem->operands[problem->results[0].value_operand];
    return sf_is_per_element(problem, input) &&
           input->layout.type == problem->results[0].value_type;
}

static bool has_winners(const sf_job *job)
{
    if (!folds_a_bare_input(job))
        return false;
    const sf_fold *fold = &job->folds->folds[0];
    const samefold_type type = fold->result->value_type;
    const sf_file file = fold->form.file;
    return (file == SF_FILE_OPERATORS_EXTREME || file == SF_FILE_OPERATORS_TRUTH) &&
           !fold->tallied && !sf_is_floating(type) && sf_type(type)->size <= SF_NARROW_BYTES;
}

static bool rows_interleave(const sf_access *access)
{
    return access->stride_down != 0 &&
           sf_abs(access->stride_down) < access->block_width * sf_abs(access->stride_across);
}

void sf_add_winners(sf_draft *draft, sf_patch patch, bool whole_height)
{
    const sf_job *job = draft->job;
    if (!has_winners(job))
        return;
    const sf_fold *fold = &job->folds->folds[0];
    const int operand = fold->result->value_operand;
    const sf_access access = sf_choose_access(job, patch, operand);
    /* The kernel could not pad such a block. */
    if (rows_interleave(&access) && (!whole_height || sf_is_ranged(job->problem)))
        return;

    const sf_type_info *type = sf_type(fold->result->value_type);
    /* Without their signs, the greatest element settles any, and the least settles all. */
    const bool is_signed = type->is_signed && sf_operator(fold->op)->family == SF_ELEMENT;
    SF_SET(draft, SF_HAS_WINNERS, true);
    // clang-format off
    SF_INSTANTIATE(&draft->pass.spec, SF_FILE_PARTS_PATCHES_WINNERS, operand,
                   SF_WITH(SF_SIZE, type->size),
                   SF_WITH(SF_BLOCK_HEIGHT, access.block_height),
                   SF_WITH(SF_BLOCK_WIDTH, access.block_width),
                   SF_WITH(SF_SPAN_SIZE, access.span_size),
                   SF_WITH(SF_GREATEST, fold->op == SAMEFOLD_MAX || fold->op == SAMEFOLD_ANY),
                   SF_WITH(contender, is_signed ? SAMEFOLD_I32 : SAMEFOLD_U32));
    // clang-format on
}
