#include "core/source/vendors.h"

#include <string.h>

#include "core/base/numbers.h"
#include "core/problem/functions.h"
#include "core/problem/names.h"
#include "core/text/declarations.h"

/* Those of OpenCL and CUDA that need not be correctly rounded. */
static const char inexact[] =
    "acos acosh acospi asin asinh asinpi atan atan2 atan2pi atanh atanpi cbrt cos cosh cospi "
    "cyl_bessel_i0 cyl_bessel_i1 degrees distance divide dot cross erf erfc erfcinv erfcx erfinv "
    "exp exp10 exp2 expm1 fdivide hypot j0 j1 jn length lgamma lgamma_r log log10 log1p log2 mad "
    "mix norm norm3d norm4d normalize normcdf normcdfinv pow pown powr radians rcbrt recip rhypot "
    "rnorm rnorm3d rnorm4d rootn rsqrt sin sincos sincospi sinh sinpi smoothstep tan tanh tanpi "
    "tgamma y0 y1 yn";

/* They make a cheaper and rougher form of a function, even of sqrt. */
static const char *const rough_prefixes[] = {"native_", "half_", "fast_", "__"};

/* The plain name behind one such as native_sin, __expf or powf; or no token, if there is none. */
static sf_token inexact_function(sf_token word)
{
    bool is_rough = false;
    for (size_t i = 0; i < SF_LENGTH(rough_prefixes) && !is_rough; i++) {
        is_rough = sf_token_starts(word, rough_prefixes[i]);
        const size_t length = is_rough ? strlen(rough_prefixes[i]) : 0;
        word = (sf_token){SF_WORD, word.start + length, word.length - length};
    }
    if (sf_token_is(word, inexact) || (is_rough && sf_token_is(word, "sqrt")))
        return word;
    const sf_token stem = {SF_WORD, word.start, word.length - 1};
    const bool has_suffix = word.length > 0 && word.start[stem.length] == 'f';
    return has_suffix && sf_token_is(stem, inexact) ? stem : (sf_token){0};
}

static void explain_call(sf_token word, sf_token plain, sf_text *text)
{
    sf_text_format(text, "%.*s is the vendor's function, whose bits can differ between devices",
                   (int)word.length, word.start);
    const sf_function *own = sf_function_named(plain);
    if (own)
        sf_text_format(text, "; those of f32_%s and f64_%s cannot", own->name, own->name);
    sf_text_add(text, "\n");
}

void sf_explain_vendors_calls(const sf_problem *problem, sf_text *text)
{
    sf_declarations own = {0};
    sf_add_declarations(&own, problem->source, true);
    for (int i = 0; i < problem->result_count; i++)
        sf_add_declarations(&own, problem->results[i].custom_source, true);

    sf_text explained = {0};
    const char *callers;
    for (int cursor = 0; (callers = sf_next_text(problem, &cursor));) {
        SF_EACH_TOKEN (word, callers) {
            const sf_token plain = inexact_function(word);
            if (!plain.start || !sf_token_is(sf_next_token(word), "(") ||
                sf_find_declaration(&own, word) || sf_operand_named(problem, word) ||
                (explained.data && sf_token_is(word, explained.data)))
                continue;
            explain_call(word, plain, text);
            sf_text_format(&explained, "%.*s ", (int)word.length, word.start);
        }
    }
    sf_text_free(&explained);
}
