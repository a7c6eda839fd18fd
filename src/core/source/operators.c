#include "core/source/operators.h"

#include "core/problem/types.h"

static int variant_of(const sf_fold *fold)
{
    /* As in kernels/operators/ranked.cl. */
    enum { AVERAGES, INTERPOLATES, GIVES_QUANTILE, GIVES_TOP, GIVES_BOTTOM, GIVES_POSITION };
    const bool gives_element = sf_family_of(fold->result) == SF_ELEMENT;
    switch (fold->op) {
    case SAMEFOLD_MEDIAN:
        return AVERAGES;
    case SAMEFOLD_QUANTILE:
        return gives_element ? GIVES_QUANTILE : INTERPOLATES;
    case SAMEFOLD_TOP:
        return gives_element ? GIVES_TOP : GIVES_POSITION;
    case SAMEFOLD_BOTTOM:
        return gives_element ? GIVES_BOTTOM : GIVES_POSITION;
    default:
        return sf_operator(fold->op)->variant;
    }
}

void sf_instantiate_fold(sf_spec *spec, const sf_fold *fold, int number, int ordinal_size)
{
    const bool built_in = fold->op != SAMEFOLD_NO_OP;
    const samefold_type output_part = sf_type(fold->result->result_type)->part;
    // clang-format off
    SF_INSTANTIATE(spec, SF_FILE_PARTS_TREES_FOLDS, number,
                   SF_WITH(SF_OPERATOR, built_in ? fold->form.file : SF_NO_FILE),
                   SF_WITH(value, fold->value_type),
                   SF_WITH(real, fold->real_type),
                   SF_WITH(ordinal, ordinal_size == 4 ? SAMEFOLD_I32 : SAMEFOLD_I64),
                   SF_WITH(SF_VARIANT, built_in ? variant_of(fold) : 0),
                   SF_WITH(SF_SCALES, fold->form.scales),
                   SF_WITH(SF_DDOF, fold->result->ddof),
                   SF_WITH(SF_FLOATING, sf_is_floating(fold->value_type)),
                   SF_WITH(SF_RESULT_TYPE, built_in ? fold->finish_type : fold->value_type),
                   SF_WITH(SF_NARROWS, built_in && output_part != fold->real_type),
                   SF_WITH(SF_HALVES, fold->has_halves && fold->form.estimate_words > 0),
                   SF_WITH(SF_SHORT, fold->form.is_short),
                   SF_WITH(SF_SKIP_NAN, fold->skips_nan),
                   SF_WITH(SF_NEUTRAL, fold->neutral),
                   SF_WITH(SF_TALLIED, fold->tallied),
                   SF_WITH(SF_TYPED, !fold->result->value_as_given),
                   SF_WITH(SF_BUILT_IN, built_in),
                   SF_WITH(SF_REBASES, fold->form.rebases),
                   SF_WITH(SF_HAS_ABSORB, fold->form.absorbs),
                   SF_WITH(SF_HAS_RUN, fold->form.folds_runs),
                   SF_WITH(SF_INTEGER_BITS, fold->integer_bits),
                   SF_WITH(SF_STATE_SIZE, fold->state_size));
    // clang-format on
    if (!built_in)
        sf_add_named_text(sf_spec_write(spec, SF_FILE_PARTS_TREES_FOLDS, number), "operator",
                          fold->result->custom_source);
}
