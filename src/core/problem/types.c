#include "core/problem/types.h"

#include "core/base/numbers.h"

static const sf_type_info types[] = {
    [SAMEFOLD_BOOL] = {"bool", 1, SF_BOOLEAN, false, SAMEFOLD_BOOL, SAMEFOLD_BOOL},
    [SAMEFOLD_I8] = {"i8", 1, SF_INTEGER, true, SAMEFOLD_I8, SAMEFOLD_I8},
    [SAMEFOLD_I16] = {"i16", 2, SF_INTEGER, true, SAMEFOLD_I16, SAMEFOLD_I16},
    [SAMEFOLD_I32] = {"i32", 4, SF_INTEGER, true, SAMEFOLD_I32, SAMEFOLD_I32},
    [SAMEFOLD_I64] = {"i64", 8, SF_INTEGER, true, SAMEFOLD_I64, SAMEFOLD_I64},
    [SAMEFOLD_U8] = {"u8", 1, SF_INTEGER, false, SAMEFOLD_U8, SAMEFOLD_U8},
    [SAMEFOLD_U16] = {"u16", 2, SF_INTEGER, false, SAMEFOLD_U16, SAMEFOLD_U16},
    [SAMEFOLD_U32] = {"u32", 4, SF_INTEGER, false, SAMEFOLD_U32, SAMEFOLD_U32},
    [SAMEFOLD_U64] = {"u64", 8, SF_INTEGER, false, SAMEFOLD_U64, SAMEFOLD_U64},
    [SAMEFOLD_F16] = {"f16", 2, SF_REAL, true, SAMEFOLD_F16, SAMEFOLD_F32},
    [SAMEFOLD_BF16] = {"bf16", 2, SF_REAL, true, SAMEFOLD_BF16, SAMEFOLD_F32},
    [SAMEFOLD_F32] = {"f32", 4, SF_REAL, true, SAMEFOLD_F32, SAMEFOLD_F32},
    [SAMEFOLD_F64] = {"f64", 8, SF_REAL, true, SAMEFOLD_F64, SAMEFOLD_F64},
    [SAMEFOLD_C64] = {"c64", 8, SF_COMPLEX, true, SAMEFOLD_F32, SAMEFOLD_C64},
    [SAMEFOLD_C128] = {"c128", 16, SF_COMPLEX, true, SAMEFOLD_F64, SAMEFOLD_C128},
};

bool sf_is_type(int type)
{
    return type > SAMEFOLD_NO_TYPE && type < (int)SF_LENGTH(types);
}

const sf_type_info *sf_type(samefold_type type)
{
    return &types[type];
}

const char *samefold_type_name(samefold_type type)
{
    return sf_is_type((int)type) ? types[type].name : NULL;
}

size_t samefold_type_size(samefold_type type)
{
    return sf_is_type((int)type) ? (size_t)types[type].size : 0;
}
