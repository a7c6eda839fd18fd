#include "core/problem/chain.h"

#include "core/problem/names.h"

static uint64_t array_of(const sf_result *result)
{
    return UINT64_C(1) << result->output;
}

uint64_t sf_result_arrays(const sf_problem *problem, uint32_t results)
{
    uint64_t arrays = 0;
    for (int i = 0; i < problem->result_count; i++)
        if (results >> i & 1)
            arrays |= array_of(&problem->results[i]);
    return arrays;
}

/* An inlined value is a variable at the top of sf_evaluate(). That comes before the body, and a
 * value with a return statement, being another function, cannot see it. */
static bool can_inline(const sf_problem *chain, const sf_result *map)
{
    if (sf_is_folded(map) || map->step.runs_body ||
        chain->operands[map->output].role != SF_TEMPORARY)
        return false;
    for (const sf_result *user = map + 1; user < chain->results + chain->result_count; user++)
        if ((user->step.reads & array_of(map)) &&
            (user->step.spans != map->step.spans || sf_returns(user->value)))
            return false;
    return true;
}

void sf_stage_add(sf_stage *stage, const sf_stage *other)
{
    stage->results |= other->results;
    stage->inlined |= other->inlined;
    stage->reads |= other->reads;
    stage->axes |= other->axes;
    stage->index_axes |= other->index_axes;
    stage->runs_body |= other->runs_body;
}

/* A step, with those of the `inlined` ones that it needs. */
static sf_stage stage_of(const sf_problem *chain, int number, uint32_t inlined)
{
    sf_stage stage = chain->results[number].step;
    for (int i = number - 1; i >= 0; i--) {
        const sf_result *map = &chain->results[i];
        if ((inlined >> i & 1) && (stage.reads & array_of(map))) {
            sf_stage_add(&stage, &map->step);
            stage.inlined |= map->step.results;
            stage.reads &= ~array_of(map);
        }
    }
    return stage;
}

static bool folds_anything(const sf_problem *chain, const sf_stage *stage)
{
    for (int i = 0; i < chain->result_count; i++)
        if ((stage->results >> i & 1) && sf_is_folded(&chain->results[i]))
            return true;
    return false;
}

static bool can_merge(const sf_problem *chain, const sf_stage *stage, const sf_stage *next)
{
    const int mask = sf_find_operand(chain, SF_MASK);
    const bool alike_masked = mask < 0 || !((stage->reads ^ next->reads) >> mask & 1);
    const bool both_fold = folds_anything(chain, stage) && folds_anything(chain, next);
    return stage->spans == next->spans && stage->filtered == next->filtered && alike_masked &&
           !(both_fold && stage->axes != next->axes) &&
           !(next->reads & sf_result_arrays(chain, stage->results));
}

/* The maps that have no output and that nothing needs. No rule computes them. */
static uint32_t unused_maps(const sf_problem *chain)
{
    uint32_t unused = 0;
    uint64_t needed = 0;
    for (int i = chain->result_count - 1; i >= 0; i--) {
        const sf_result *result = &chain->results[i];
        if (sf_is_folded(result) || chain->operands[result->output].role == SF_OUTPUT ||
            (needed & array_of(result)))
            needed |= result->step.reads;
        else
            unused |= result->step.results;
    }
    return unused;
}

void sf_stages_make(sf_stages *stages, const sf_problem *chain, sf_staging_rule rule)
{
    const uint32_t unused = unused_maps(chain);
    uint32_t inlined = 0;
    stages->count = 0;
    for (int i = 0; i < chain->result_count; i++) {
        if (unused >> i & 1)
            continue;
        if (rule == SF_INLINING && can_inline(chain, &chain->results[i])) {
            inlined |= UINT32_C(1) << i;
            continue;
        }
        const sf_stage next = stage_of(chain, i, inlined);
        if (rule != SF_STEP_BY_STEP && stages->count > 0 &&
            can_merge(chain, &stages->list[stages->count - 1], &next))
            sf_stage_add(&stages->list[stages->count - 1], &next);
        else
            stages->list[stages->count++] = next;
    }
}

sf_stage sf_only_stage(const sf_problem *problem)
{
    if (problem->nest.length > 0)
        return problem->nest.outer;
    sf_stage stage = {.spans = SAMEFOLD_AXIS(problem->rank) - 1,
                      .axes = problem->axes,
                      .index_axes = problem->index_axes,
                      .filtered = problem->where,
                      .runs_body = problem->body};
    for (int i = 0; i < problem->array_count; i++) {
        const sf_operand *array = &problem->operands[i];
        if (sf_is_input_or_mask(array))
            stage.reads |= UINT64_C(1) << i;
        else if (array->role == SF_TEMPORARY)
            stage.inlined |= UINT32_C(1) << array->number;
    }
    stage.results = sf_all_results(problem);
    return stage;
}

void sf_spanned_shape(const sf_problem *problem, uint32_t spanned, int64_t *shape)
{
    for (int axis = 0; axis < problem->rank; axis++)
        shape[axis] = spanned & SAMEFOLD_AXIS(axis) ? problem->shape[axis] : 1;
}

uint32_t sf_long_axes(const sf_problem *problem)
{
    uint32_t axes = 0;
    for (int axis = 0; axis < problem->rank; axis++)
        axes |= problem->shape[axis] != 1 ? SAMEFOLD_AXIS(axis) : 0;
    return axes;
}

uint32_t sf_independent_axes(const sf_problem *problem)
{
    uint32_t axes = (SAMEFOLD_AXIS(problem->rank) - 1) & ~problem->axes;
    for (int i = 0; problem->is_chain && i < problem->result_count; i++)
        if (problem->operands[problem->results[i].output].role == SF_OUTPUT)
            axes &= problem->results[i].step.spans;
    return axes;
}

void sf_name_results(sf_text *text, const sf_problem *chain, uint32_t results)
{
    const char *separator = "";
    for (int i = 0; i < chain->result_count; i++) {
        if (!(results >> i & 1))
            continue;
        const char *name = chain->operands[chain->results[i].output].name;
        if (name)
            sf_text_format(text, "%s%s", separator, name);
        else
            sf_text_format(text, "%sresult %d", separator, i);
        separator = ", ";
    }
}
