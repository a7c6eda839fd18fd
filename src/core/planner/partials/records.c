/* How a partial result holds the folds' nodes. This is part of its format. */

#include "core/planner/partials/partials.h"

enum { WORD_SIZE = 4 };

static int64_t word_count(const sf_fold *fold)
{
    return sf_divide_up(fold->node_size, WORD_SIZE);
}

int64_t sf_node_size(const sf_problem *problem)
{
    sf_folds folds;
    sf_partial_folds_make(&folds, problem);
    int64_t words = 0;
    for (int i = 0; i < folds.count; i++)
        words += word_count(&folds.folds[i]);
    return words * WORD_SIZE;
}

/* Only the compiler knows the true size of a caller's state. */
static void bind_members(sf_draft *draft, const sf_fold *fold)
{
    if (fold->op == SAMEFOLD_NO_OP) {
        sf_bind(draft, "SF_LEADING_SIZE", "sizeof(THIS(state))");
        sf_bind(draft, "SF_END", "((sizeof(THIS(state)) + 7) / 8 * 8 + 8)");
        return;
    }
    sf_bind_number(draft, "SF_LEADING_SIZE", fold->leading_size);
    sf_bind_number(draft, "SF_END", fold->node_size);
}

void sf_add_records(sf_draft *draft)
{
    const sf_folds *folds = &draft->job->folds;
    int64_t words = 0;
    for (int i = 0; i < folds->count; i++) {
        sf_bind(draft, "SF_THIS", "sf_fold%d", i);
        sf_bind_number(draft, "SF_FIRST_WORD", words);
        sf_bind_number(draft, "SF_WORD_COUNT", word_count(&folds->folds[i]));
        bind_members(draft, &folds->folds[i]);
        sf_include(draft, "parts/partials/fold_words.cl");
        sf_unbind(draft);
        words += word_count(&folds->folds[i]);
    }

    const int records = sf_find_operand(draft->job->problem, SF_NODES);
    sf_add_stream(draft, records, SF_NO_CONSTANT_STEPS);
    sf_define(draft, "SF_NODE_WORDS", words);
    sf_bind(draft, "SF_THIS", "sf_array%d", records);
    sf_include(draft, "parts/partials/records.cl");
    sf_unbind(draft);
}
