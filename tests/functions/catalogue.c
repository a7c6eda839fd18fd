#include "catalogue.h"

const function_facts catalogue[] = {
    [EXP2] = {"exp2", 1, {-0x1.f9b048p+6, -0x1.ac3e5d444563ap+9}, 0x19cb9809d3c694e5},
    [EXPM1] = {"expm1", 1.4, {-0x1.632cb6p-2, -0x1.685f4969354b1p-2}, 0x04a2c771777a4cdf},
    [LOG2] = {"log2", 1.2, {0x1.65bd8ap+0, 0x1.61bff8339ee5bp-1}, 0xc9332d54422e5134},
    [LOG1P] = {"log1p", 1.2, {0x1.a8786ep-2, 0x1.ad71a0fe7ff59p-2}, 0x864af4c82f034886},
    [RSQRT] = {"rsqrt", 1.2, {0x1.01c75ap-126, 0x1.012cda7608d0ap+10}, 0xd3eb6cb80e950f1b},
    [TANH] = {"tanh", 1.4, {0x1.609b2cp-1, -0x1.60c6b05080b1bp-1}, 0xbe3389d63c917c04},
    [ERF] = {"erf", 1.2, {0x1.ff23a4p-1, -0x1.fed94621d24f5p-1}, 0x6fd0d8742dcbd66b},
    [ERFC] = {"erfc", 2.2, {0x1.b2925ap+2, 0x1.f3396c6b6afcdp-2}, 0x71aaceb9ab64d57a},
    [SIN] = {"sin", 1.7, {0x1.87fd0ap+109, 0x1.99c78fa993fcbp+14}, 0x275e2d1d94ba20e6},
    [COS] = {"cos", 1.7, {0x1.8d8d12p+60, 0x1.2d278c639d909p+24}, 0xaaf0ac6b13c5b438},
    [POW] = {.name = "pow", .bound = 1},
};
