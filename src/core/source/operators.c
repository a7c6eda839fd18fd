/* Instantiates operators, built-in and the caller's alike. */

#include <stdio.h>

#include "core/problem/names.h"
#include "core/problem/operators.h"
#include "core/problem/types.h"
#include "core/source/expressions.h"

void sf_add_fold(sf_draft *draft, const sf_fold *fold, const char *prefix)
{
    static const char *const own_names[] = {"state",   "result", "identity", "lift",
                                            "combine", "rebase", "finish"};
    for (size_t i = 0; i < SF_LENGTH(own_names); i++)
        sf_bind(draft, own_names[i], "%s_%s", prefix, own_names[i]);
    sf_bind(draft, "value", "%s", sf_type(fold->value_type)->name);
    sf_bind(draft, "real", "%s", sf_type(fold->real_type)->name);
    sf_bind(draft, "ordinal", "sf_ordinal");
    sf_bind(draft, "SF_THIS", "%s", prefix);
    sf_bind_number(draft, "SF_FLOATING", sf_is_floating(fold->value_type));
    sf_bind_number(draft, "SF_SKIP_NAN", fold->skips_nan);
    sf_bind_number(draft, "SF_NEUTRAL", fold->neutral);
    sf_bind_number(draft, "SF_TALLIED", fold->tallied);
    sf_bind_number(draft, "SF_TYPED", !fold->result->value_as_given);
    sf_bind_number(draft, "SF_MERGES", fold->op != SAMEFOLD_NO_OP);
    sf_bind_number(draft, "SF_REBASES", fold->rebases);
    sf_bind_number(draft, "SF_STATE_SIZE", fold->state_size);

    if (fold->op == SAMEFOLD_NO_OP) {
        sf_include_text(draft, "operator", fold->result->custom_source);
    } else {
        char file[64];
        snprintf(file, sizeof file, "operators/%s.cl", fold->form.file);
        sf_bind_number(draft, "SF_VARIANT", sf_operator(fold->op)->variant);
        sf_bind_number(draft, "SF_SCALES", fold->form.scales);
        sf_bind_number(draft, "SF_DDOF", fold->result->ddof);
        sf_include(draft, file);
    }
    sf_include(draft, "parts/trees/fold.cl");
    sf_unbind(draft);
}

void sf_add_folds(sf_draft *draft)
{
    const sf_folds *folds = &draft->job->folds;
    sf_define(draft, "SF_FOLD_COUNT", folds->count);
    sf_define(draft, "SF_EXACT", folds->exact);
    sf_define(draft, "SF_USER_CODE", sf_has_user_code(draft->job->problem));
    if (sf_mentions_abs(draft->job->problem))
        sf_include(draft, "dialect/abs.cl");
    if (sf_has_user_code(draft->job->problem))
        sf_include(draft, "parts/elements/signs.cl");
    if (draft->job->problem->source)
        sf_include_text(draft, "source", draft->job->problem->source);

    sf_text_add(&draft->definitions, "#define SF_FOLDS(X)");
    for (int i = 0; i < folds->count; i++) {
        char prefix[32];
        snprintf(prefix, sizeof prefix, "sf_fold%d", i);
        sf_text_format(&draft->definitions, " X(%s)", prefix);
        sf_add_fold(draft, &folds->folds[i], prefix);
    }
    sf_text_add(&draft->definitions, "\n");
    sf_include(draft, "parts/trees/state.cl");
}
