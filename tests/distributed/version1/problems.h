/* The problems whose partials release 0.1 wrote into partials.txt. They use only what that
 * release's tests/support/ has, so that record.c builds there. */
#ifndef TEST_VERSION1_PROBLEMS_H
#define TEST_VERSION1_PROBLEMS_H

#include <math.h>

#include "reference/values.h"
#include "support/cases.h"

/* The recorded partials cover positions [1, 14), which are five subtrees, of two columns. */
enum { ROWS = 19, BEGIN = 1, END = 14 };

typedef struct old_problem {
    const char *results; /* With the input's type. */
    const char *words;
    double base, unit; /* The elements are base + unit * (1 to 7). */
    const char *value;
    const char *refusal; /* Words of the message, if release 0.1 got the partial wrong. */
} old_problem;

static const old_problem old_problems[] = {
    {"sum,prod,mean,var,std,norm2,logsumexp,argmax f32", "", -1, 0.3, NULL, NULL},
    {"mean,min,max,argmin,any,all,count,norm1 f32", "mask skip-nan", -1, 0.3, NULL, NULL},
    {"prod,mean,var,std,norminf,norm2,sum c64", "mask", -1, 0.3, NULL, NULL},
    {"prod,mean,var,std,logsumexp f64", "skip-nan", -1, 0.3, NULL, NULL},
    {"var,std:f32,mean,prod,sum,max i64", "", -1000, 300, NULL, NULL},
    {"var:f32,std,mean,argmax u32", "mask", 1000, 300, NULL, NULL},
    {"var,std:f32,logsumexp,logsumexp:f32,norm1 i8", "mask", -70, 3, NULL, NULL},
    {"std,var:f32,logsumexp u16", "", 100, 9001, NULL, NULL},
    {"logsumexp,norminf u32", "mask", 3e9, 1, NULL, NULL},
    {"sum:u32,max f32", "mask", -1, 0.3, NULL, NULL}, /* The first is replaced by `hash`. */
    {"sum,mean:f32 u8", "", 0, 30, "x > 99", NULL},
    {"norm2 f16", "", 0, 1, NULL, "too little room for norm2"},
    {"sum,norm2:f64 f32", "", 0, 1, NULL, "too little room for norm2"},
    {"var f32", "", 1e7, 1, NULL, "lost the var of output 0"},
    {"var i64", "", 0x1p60, 256, NULL, "lost the var"},
    {"std f32", "", 0, 1e-25, NULL, "lost the std"},
    {"std f32", "", 0, 1e25, NULL, "lost the std"},
    {"sum:f32 u8", "", 0, 30, "x * x", "converted the values of result 0 to u8"},
};

static const samefold_operator hash = {
    sizeof hash, sizeof(uint32_t),
    "typedef u32 state; typedef u32 result;\n"
    "FUNCTION state identity(void) { return 1; }\n"
    "FUNCTION state lift(value x, ordinal position) { return f32_to_bits(x) + position; }\n"
    "FUNCTION state combine(state left, state right) { return left * 31 + right; }\n"
    "FUNCTION result finish(state total, ordinal count) { return total + count; }\n"};

static const samefold_problem *make_old_problem(const old_problem *old)
{
    samefold_problem *problem = TEST_KEEP(test_case_problem(
        test_parse_case(test_format("%s %dx2 axes=0 %s", old->results, ROWS, old->words))));
    problem->flags = SAMEFOLD_GENERAL_SCHEDULE; /* The quickest to compile. */
    for (uint32_t i = 0; i < problem->result_count; i++)
        ((samefold_result *)problem->results[i])->value = old->value;
    samefold_result *first = (samefold_result *)problem->results[0];
    if (first->output->type == SAMEFOLD_U32) {
        first->op = SAMEFOLD_NO_OP;
        first->custom = &hash;
    }
    const samefold_array *x = problem->inputs[0];
    for (int i = 0; i < 2 * ROWS; i++) {
        const bool is_nan = (problem->results[0]->flags & SAMEFOLD_SKIP_NAN) && i % 9 == 4;
        const double element = is_nan ? NAN : old->base + old->unit * (1 + i * 5 % 7);
        if (ref_kind_of(x->type) == REF_COMPLEX)
            ref_set(x, i, ref_complex(x->type, element, i % 3));
        else
            test_put(x, i, element);
        if (problem->mask)
            test_put(problem->mask, i, i % 5 != 2);
    }
    return problem;
}

/* A problem with one output, whose recorded partial covers all of its few elements. */
typedef struct short_problem {
    const char *results;
    int length;
    double elements[4];
    const char *refusal;
    double result;     /* If there is no refusal. */
    const char *value; /* It can use the i64 scalar t. */
    double t;
} short_problem;

static const short_problem short_problems[] = {
    {"var f32", 3, {1e7, 1e7 + 1, 1e7 + 2}, .refusal = "lost the var"},
    {"std f32", 2, {2e38, -2e38}, .refusal = "lost the std"},
    {"std f32", 2, {1e-25, -1e-25}, .refusal = "lost the std"},
    {"logsumexp f64", 2, {0, -45}, .refusal = "lost the logsumexp"},
    {"prod f32", 4, {1e30, 1e30, 0, 1}, .refusal = "lost the prod"},
    {"prod f32", 4, {1e30, 1e30, 1e-30, 1}, .refusal = "lost the prod"},
    {"prod f32", 3, {1e-30, 1e-30, 1e30}, .refusal = "lost the prod"},
    {"mean f32", 4, {3e38, 3e38, -3e38, -2e38}, .refusal = "lost the mean"},
    {"mean f32", 2, {3e38, 3e38}, .refusal = "lost the mean"},
    {"count u64", 3, {1, 2, 3}, .refusal = "as unsigned", .value = "x > t", .t = -5},
    {"count u64", 3, {1, 2, 3}, .result = 2, .value = "x > t", .t = 1},
    {"std f32", 4, {1e-15, 1e-15, 1e-15, 1e-15}, .result = 0},
    {"std:f32 i32", 4, {0, 0, 0, 0}, .result = 0},
    {"prod:f32 i32", 4, {1, 2, 0, 4}, .result = 0},
    {"var f32", 4, {1000, 1002, 1000, 1002}, .result = 1},
    {"sum:f64 f32", 2, {1, 2}, .refusal = "lost the sum", .value = "x * 1e300"},
    {"sum:f64 f32", 2, {1, 2}, .result = 1.5, .value = "x * 0.5"},
};

static const samefold_problem *make_short_problem(const short_problem *old)
{
    samefold_problem *problem = TEST_KEEP(
        test_case_problem(test_parse_case(test_format("%s %d", old->results, old->length))));
    problem->flags = SAMEFOLD_GENERAL_SCHEDULE;
    for (int i = 0; i < old->length; i++)
        test_put(problem->inputs[0], i, old->elements[i]);
    if (old->value) {
        const samefold_array *scalars[] = {test_scalar("t", SAMEFOLD_I64, old->t)};
        ((samefold_result *)problem->results[0])->value = old->value;
        problem->scalar_count = 1;
        problem->scalars = TEST_KEEP(&scalars);
    }
    return problem;
}

#endif
