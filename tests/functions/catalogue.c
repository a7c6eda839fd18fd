#include "catalogue.h"

const function_facts catalogue[] = {
    [EXP2] = {"exp2", 1, {0, 0}, 0},     [EXPM1] = {"expm1", 1.5, {0, 0}, 0},
    [LOG2] = {"log2", 1, {0, 0}, 0},     [LOG1P] = {"log1p", 1, {0, 0}, 0},
    [RSQRT] = {"rsqrt", 1.1, {0, 0}, 0}, [TANH] = {"tanh", 1.5, {0, 0}, 0},
    [ERF] = {"erf", 1.1, {0, 0}, 0},     [ERFC] = {"erfc", 2, {0, 0}, 0},
    [SIN] = {"sin", 1.6, {0, 0}, 0},     [COS] = {"cos", 1.6, {0, 0}, 0},
    [POW] = {"pow", 1, {0, 0}, 0},
};
