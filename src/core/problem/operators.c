#include "core/problem/operators.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/problem/types.h"

enum { PICKS = SF_ORDERS | SF_NEEDS_ELEMENT | SF_EXACT };

// clang-format off
static const sf_operator_info operators[] = {
    [SAMEFOLD_SUM]       = {"sum",       0, SF_TOTAL,    SF_SCANS,             SAMEFOLD_SUM,       {"sum", .values = 1}},
    [SAMEFOLD_PROD]      = {"prod",      0, SF_TOTAL,    SF_SCANS,             SAMEFOLD_PROD,      {"prod", .reals = 1, .exponents = 1}},
    [SAMEFOLD_MEAN]      = {"mean",      0, SF_AVERAGE,  SF_USES_COUNT,        SAMEFOLD_NO_OP,     {"mean", .values = 2}},
    [SAMEFOLD_VAR]       = {"var",       0, SF_MEASURE,  SF_DIFFERENCES,       SAMEFOLD_NO_OP,     {"variance", .values = 2, .reals = 2, .ordinals = 1, .scales = 2}},
    [SAMEFOLD_STD]       = {"std",       1, SF_MEASURE,  SF_DIFFERENCES,       SAMEFOLD_NO_OP,     {"variance", .values = 2, .reals = 3, .ordinals = 1, .scales = 3}},
    [SAMEFOLD_MIN]       = {"min",       0, SF_ELEMENT,  PICKS | SF_SCANS,     SAMEFOLD_MIN,       {"extreme", .values = 1}},
    [SAMEFOLD_MAX]       = {"max",       1, SF_ELEMENT,  PICKS | SF_SCANS,     SAMEFOLD_MAX,       {"extreme", .values = 1}},
    [SAMEFOLD_ARGMIN]    = {"argmin",    0, SF_POSITION, PICKS,                SAMEFOLD_NO_OP,     {"arg_extreme", .values = 1, .ordinals = 1}},
    [SAMEFOLD_ARGMAX]    = {"argmax",    1, SF_POSITION, PICKS,                SAMEFOLD_NO_OP,     {"arg_extreme", .values = 1, .ordinals = 1}},
    [SAMEFOLD_ANY]       = {"any",       0, SF_TRUTH,    SF_EXACT,             SAMEFOLD_ANY,       {.file = "truth"}},
    [SAMEFOLD_ALL]       = {"all",       1, SF_TRUTH,    SF_EXACT,             SAMEFOLD_ALL,       {.file = "truth"}},
    [SAMEFOLD_COUNT]     = {"count",     0, SF_NUMBER,   SF_EXACT,             SAMEFOLD_SUM,       {"count", .ordinals = 1}},
    [SAMEFOLD_NORM1]     = {"norm1",     0, SF_MEASURE,  0,                    SAMEFOLD_NORM1,     {"magnitude", .reals = 1}},
    [SAMEFOLD_NORM2]     = {"norm2",     0, SF_MEASURE,  0,                    SAMEFOLD_NORM2,     {"norm2", .reals = 3}},
    [SAMEFOLD_NORMINF]   = {"norminf",   1, SF_MEASURE,  SF_EXACT,             SAMEFOLD_NORMINF,   {"magnitude", .reals = 1}},
    [SAMEFOLD_LOGSUMEXP] = {"logsumexp", 0, SF_MEASURE,  SF_ORDERS | SF_SCANS, SAMEFOLD_LOGSUMEXP, {"logsumexp", .reals = 2}},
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
