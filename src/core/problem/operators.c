#include "core/problem/operators.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/problem/types.h"

enum { PICKS = SF_ORDERS | SF_NEEDS_ELEMENT | SF_EXACT };

#define FORM(name, ...)                                                                            \
    {                                                                                              \
        .file = SF_FILE_OPERATORS_##name, __VA_ARGS__                                              \
    }
#define FORM_IF(needed, name, ...) FORM(name, .conditions = (needed), __VA_ARGS__)
#define FORM_UP_TO(bits, needed, name, ...)                                                        \
    FORM_IF(SF_IF_UP_TO_##bits | (needed), name, .small_integers = true, __VA_ARGS__)

// clang-format off
/* `more` counts the scales, beyond its own, at which the sum of squares is held for full range. */
#define SPREAD_FORMS(more) { \
    FORM_UP_TO(16, SF_IF_SHORT, VARIANCE_INTEGER, .sums = 2, .ordinals = 2, .is_short = true, .folds_runs = true), \
    FORM_UP_TO(16, 0, VARIANCE_INTEGER, .sums = 2, .ordinals = 2, .folds_runs = true), \
    FORM_IF(SF_IF_INTEGERS | SF_IF_SQUARES_FIT, VARIANCE, .values = 1, .reals = 2, .ordinals = 1, .scales = 1, .folds_runs = true), \
    FORM_IF(SF_IF_SQUARES_FIT, VARIANCE, .values = 2, .reals = 1, .ordinals = 1, .scales = 1, .folds_runs = true), \
    FORM_IF(SF_IF_INTEGERS, VARIANCE, .values = 1, .reals = 3, .ordinals = 1, .scales = 2, .folds_runs = true), \
    FORM(VARIANCE, .values = 2, .reals = 1 + (more), .ordinals = 1, .scales = 1 + (more), .folds_runs = true)}

#define POSITION_FORMS { \
    FORM_IF(SF_IF_POSITIONS_PACK, ARG_PACKED, .ordinals = 2, .rebases = true), \
    FORM(ARG_EXTREME, .values = 1, .ordinals = 1, .rebases = true)}

#define EXACT_FORMS { \
    FORM_IF(SF_IF_ESTIMATED | SF_IF_F64_IS_AMPLE | SF_IF_SHORT, EXACT_ESTIMATE, .estimate_words = 2, .scales = 1, .is_short = true), \
    FORM_IF(SF_IF_ESTIMATED | SF_IF_F64_IS_AMPLE, EXACT_ESTIMATE, .estimate_words = 2, .scales = 1), \
    FORM_IF(SF_IF_ESTIMATED | SF_IF_FINISHED, EXACT_ESTIMATE, .estimate_words = 3, .scales = 2), \
    FORM_IF(SF_IF_ESTIMATED, EXACT_ESTIMATE, .estimate_words = 4, .scales = 3), \
    FORM(EXACT_LIMBS, .limbs = true, .absorbs = true)}

#define RANKING (SF_ORDERS | SF_EXACT | SF_RANKS), \
    .forms = {FORM(RANKED, .values = 2, .reals = 1, .exponents = 1, .ordinals = 1)}

static const sf_operator_info operators[] = {
    [SAMEFOLD_SUM] = {"sum", SF_TOTAL, SF_SCANS,
        .combiner = SAMEFOLD_SUM, .in_bool = SAMEFOLD_ANY, .encoding = SF_ADDS,
        .forms = {FORM(SUM, .values = 1)}},
    [SAMEFOLD_PROD] = {"prod", SF_TOTAL, SF_SCANS,
        .combiner = SAMEFOLD_PROD, .in_bool = SAMEFOLD_ALL,
        .forms = {FORM_UP_TO(16, SF_IF_INTEGERS, PROD_INTEGER, .values = 1, .folds_runs = true),
                  FORM_IF(SF_IF_INTEGERS, PROD_INTEGER, .values = 1),
                  /* Multiplying an infinity by 1 + 0i makes a NaN. */
                  FORM_IF(SF_IF_COMPLEX, PROD_COMPLEX, .values = 1, .exponents = 2, .needs_tally = true, .folds_runs = true),
                  FORM(PROD, .reals = 1, .exponents = 1, .folds_runs = true)}},
    [SAMEFOLD_MEAN] = {"mean", SF_AVERAGE, SF_USES_COUNT, .encoding = SF_ADDS,
        .forms = {FORM_IF(SF_IF_MIXED, MEAN_MIXED, .reals = 2, .ordinals = 1, .wide_ordinals = true),
                  FORM_IF(SF_IF_INTEGERS, MEAN_PLAIN, .values = 1),
                  FORM_IF(SF_IF_SQUARES_FIT, MEAN_PLAIN, .values = 1),
                  FORM(MEAN, .values = 2)}},
    [SAMEFOLD_VAR] = {"var", SF_MEASURE, SF_DIFFERENCES, .forms = SPREAD_FORMS(1)},
    [SAMEFOLD_STD] = {"std", SF_MEASURE, SF_DIFFERENCES, .variant = 1, .forms = SPREAD_FORMS(2)},
    [SAMEFOLD_MIN] = {"min", SF_ELEMENT, PICKS | SF_SCANS,
        .combiner = SAMEFOLD_MIN, .encoding = SF_KEEPS_LEAST,
        .forms = {FORM(EXTREME, .values = 1)}},
    [SAMEFOLD_MAX] = {"max", SF_ELEMENT, PICKS | SF_SCANS, .variant = 1,
        .combiner = SAMEFOLD_MAX, .encoding = SF_KEEPS_GREATEST,
        .forms = {FORM(EXTREME, .values = 1)}},
    [SAMEFOLD_ARGMIN] = {"argmin", SF_POSITION, PICKS, .forms = POSITION_FORMS},
    [SAMEFOLD_ARGMAX] = {"argmax", SF_POSITION, PICKS, .variant = 1, .forms = POSITION_FORMS},
    [SAMEFOLD_ANY] = {"any", SF_TRUTH, SF_EXACT,
        .combiner = SAMEFOLD_ANY, .encoding = SF_KEEPS_GREATEST,
        .forms = {FORM(TRUTH, .values = 0)}},
    /* Its state says whether any element is zero. */
    [SAMEFOLD_ALL] = {"all", SF_TRUTH, SF_EXACT, .variant = 1,
        .combiner = SAMEFOLD_ALL, .encoding = SF_KEEPS_GREATEST,
        .forms = {FORM(TRUTH, .values = 0)}},
    [SAMEFOLD_COUNT] = {"count", SF_NUMBER, SF_EXACT,
        .combiner = SAMEFOLD_SUM, .encoding = SF_ADDS,
        .forms = {FORM(COUNT, .ordinals = 1, .absorbs = true)}},
    [SAMEFOLD_NORM1] = {"norm1", SF_MEASURE, .combiner = SAMEFOLD_NORM1,
        .forms = {FORM_UP_TO(16, SF_IF_SUM_IS_WHOLE, NORM_INTEGER, .sums = 1, .folds_runs = true),
                  FORM(MAGNITUDE, .reals = 1)}},
    [SAMEFOLD_NORM2] = {"norm2", SF_MEASURE, .variant = 2, .combiner = SAMEFOLD_NORM2,
        .forms = {FORM_UP_TO(16, SF_IF_SQUARES_ARE_WHOLE, NORM_INTEGER, .sums = 1, .folds_runs = true),
                  FORM_IF(SF_IF_SQUARES_FIT, NORM2_PLAIN, .reals = 1),
                  FORM(NORM2, .reals = 3, .folds_runs = true)}},
    [SAMEFOLD_NORMINF] = {"norminf", SF_MEASURE, SF_EXACT, .variant = 1,
        .combiner = SAMEFOLD_NORMINF, .encoding = SF_KEEPS_GREATEST,
        .forms = {FORM_UP_TO(16, SF_IF_FINISHED, NORM_INTEGER, .values = 1),
                  FORM(MAGNITUDE, .reals = 1)}},
    [SAMEFOLD_LOGSUMEXP] = {"logsumexp", SF_MEASURE, SF_ORDERS | SF_SCANS,
        .combiner = SAMEFOLD_LOGSUMEXP,
        .forms = {FORM_UP_TO(32, SF_IF_F64 | SF_IF_FINISHED, LOGSUMEXP_INTEGER, .values = 1, .reals = 1),
                  FORM(LOGSUMEXP, .reals = 2)}},
    [SAMEFOLD_EXACT_SUM] = {"exact_sum", SF_TOTAL, SF_EXACT | SF_ROUNDS_ONCE,
        .combiner = SAMEFOLD_SUM, .in_bool = SAMEFOLD_ANY, .in_integers = SAMEFOLD_SUM,
        .forms = EXACT_FORMS},
    [SAMEFOLD_EXACT_MEAN] = {"exact_mean", SF_AVERAGE, SF_EXACT | SF_ROUNDS_ONCE | SF_USES_COUNT,
        .variant = 1, .forms = EXACT_FORMS},
    /* sf_typed_like() gives some of their results another family. */
    [SAMEFOLD_MEDIAN] = {"median", SF_MEASURE, RANKING},
    [SAMEFOLD_QUANTILE] = {"quantile", SF_MEASURE, RANKING},
    [SAMEFOLD_TOP] = {"top", SF_ELEMENT, RANKING},
    [SAMEFOLD_BOTTOM] = {"bottom", SF_ELEMENT, RANKING},
};
// clang-format on

bool sf_is_operator(int op)
{
    return op > SAMEFOLD_NO_OP && op < (int)SF_LENGTH(operators);
}

const sf_operator_info *sf_operator(samefold_op op)
{
    return &operators[op];
}

samefold_op sf_operator_for(samefold_op op, samefold_type output)
{
    if (op == SAMEFOLD_NO_OP || sf_is_floating(output))
        return op;
    const samefold_op other =
        output == SAMEFOLD_BOOL ? operators[op].in_bool : operators[op].in_integers;
    return other ? other : op;
}

const char *samefold_op_name(samefold_op op)
{
    return sf_is_operator((int)op) ? operators[op].name : NULL;
}

samefold_type samefold_default_type(samefold_op op, samefold_type type)
{
    if (!sf_is_operator((int)op) || !sf_is_type((int)type))
        return SAMEFOLD_NO_TYPE;
    const sf_type_info *input = sf_type(type);
    if (input->kind == SF_COMPLEX && (operators[op].traits & SF_ORDERS))
        return SAMEFOLD_NO_TYPE;

    switch (operators[op].family) {
    case SF_TOTAL:
        if (sf_is_floating(type))
            return type;
        return input->kind == SF_INTEGER && !input->is_signed ? SAMEFOLD_U64 : SAMEFOLD_I64;
    case SF_AVERAGE:
        return sf_is_floating(type) ? type : SAMEFOLD_F64;
    case SF_MEASURE:
        return sf_is_floating(type) ? input->part : SAMEFOLD_F64;
    case SF_ELEMENT:
        return type;
    case SF_TRUTH:
        return SAMEFOLD_BOOL;
    default:
        return SAMEFOLD_I64;
    }
}

samefold_status sf_check_operator_takes(samefold_op op, samefold_type type)
{
    if (samefold_default_type(op, type) == SAMEFOLD_NO_TYPE)
        return SF_REFUSE("%s has no %s: complex numbers have no order", sf_type(type)->name,
                         operators[op].name);
    return SAMEFOLD_OK;
}

const char *sf_output_requirement(samefold_op op, samefold_type input, samefold_type output)
{
    static const char *const at_least[] = {
        [SF_INTEGER] = "an integer, real or complex type",
        [SF_REAL] = "a floating type",
        [SF_COMPLEX] = "a complex type",
    };
    const sf_number_kind given = sf_type(output)->kind;
    sf_number_kind least = sf_type(input)->kind;

    switch (operators[op].family) {
    case SF_AVERAGE:
        least = least == SF_COMPLEX ? SF_COMPLEX : SF_REAL;
        return given >= least ? NULL : at_least[least];
    case SF_TOTAL:
        return given >= least ? NULL : at_least[least];
    case SF_MEASURE:
        return given == SF_REAL ? NULL : "a real floating type";
    case SF_ELEMENT:
        return output == input ? NULL : "the same type";
    case SF_TRUTH:
        return given <= SF_INTEGER ? NULL : "bool or an integer type";
    default:
        return given == SF_INTEGER ? NULL : "an integer type";
    }
}
