#include "core/planner/recipe.h"

#include <inttypes.h>
#include <stdlib.h>

void sf_pass_free(sf_pass *pass)
{
    sf_spec_free(&pass->spec);
    sf_text_free(&pass->summary);
}

void sf_recipe_free(sf_recipe *recipe)
{
    for (int i = 0; i < recipe->pass_count; i++)
        sf_pass_free(&recipe->passes[i]);
    free(recipe->passes);
    *recipe = (sf_recipe){0};
}

void sf_recipe_explain(const sf_recipe *recipe, sf_text *text)
{
    for (int i = 0; i < recipe->pass_count; i++) {
        const sf_pass *pass = &recipe->passes[i];
        sf_text_format(text, "pass %d: schedule %s, %" PRId64 " group%s of %" PRId64 "; %s\n",
                       i + 1, pass->schedule, pass->group_count, pass->group_count == 1 ? "" : "s",
                       pass->group_size, pass->summary.data ? pass->summary.data : "");
    }
    sf_text_format(text, "scratch: %" PRId64 " bytes\n", recipe->scratch_size);
}
