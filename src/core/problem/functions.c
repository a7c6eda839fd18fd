#include "core/problem/functions.h"

const sf_function sf_functions[] = {
    {"cos", SF_FILE_FUNCTIONS_SINES},
    {"erf", SF_FILE_FUNCTIONS_ERF},
    {"erfc", SF_FILE_FUNCTIONS_ERFC},
    {"exp", SF_NO_FILE},
    {"exp2", SF_FILE_FUNCTIONS_EXP2},
    {"expm1", SF_FILE_FUNCTIONS_EXPM1},
    {"log", SF_NO_FILE},
    {"log1p", SF_FILE_FUNCTIONS_LOGARITHMS},
    {"log2", SF_FILE_FUNCTIONS_LOGARITHMS},
    {"pow", SF_FILE_FUNCTIONS_POW},
    {"rsqrt", SF_FILE_FUNCTIONS_RSQRT},
    {"sin", SF_FILE_FUNCTIONS_SINES},
    {"tanh", SF_FILE_FUNCTIONS_TANH},
};

const sf_function *sf_function_named(sf_token name)
{
    for (int i = 0; i < SF_FUNCTIONS; i++)
        if (sf_token_is(name, sf_functions[i].name))
            return &sf_functions[i];
    return NULL;
}
