/* Asks the planner about every operator with every input and output type, and keeps one case for
 * each distinct answer. A new operator, type or shortcut therefore joins the list by itself. */
#include <string.h>

#include "core/folds/folds.h"
#include "core/problem/types.h"
#include "core/reader/reader.h"
#include "routes/routes.h"

enum { MOST_FORMS = 512 };

/* Long enough for every route to cut it several times, and odd so that every tree is ragged. */
#define LAYOUT "2x2503 axes=1 data=factors"

/* With words that make a fold count its elements, or take an expression's values. */
static const char *const variations[] = {"", " mask skip-nan", " value=x*index1"};

/* What the survey leaves out. main.c's shortcuts have the other order statistics. */
static const char *const fixed_lines[] = {
    "exact_sum,exact_mean f32 " LAYOUT " data=nans skip-nan",
    "quantile f32 " LAYOUT " q=0.1,0.7",
    "bottom,argbottom f32 " LAYOUT " k=700",
    /* Short lines: regrouped, as many channels, in bands, and with outputs abreast. */
    "var f32 3x5x67 axes=2 strides=1,3,15 schedule=cpu_regrouped",
    "max,mean i16 97x7x5 axes=0,2 schedule=cpu_regrouped",
    "min i8 7301x9 axes=0 style=cpu",
    "sum f32 2101x3x11 axes=1 strides=1,2101,6303 style=cpu",
    "sum f32 3x13x71 axes=1,2 strides=1,3,39 schedule=skewed",
    /* Winners, which need a fold to themselves; spans with gaps; and a tail in one round. */
    "max i8 67x37 axes=1 strides=37,-1 style=gpu",
    "sum f32 9x47x3 axes=1 strides=-200,4,-1 rounds=1 schedule=cpu_rows",
    /* On a CPU, scattered outputs and renumbered ones. On a GPU, a patch of several lines. */
    "std f32 2101x3x11 axes=1 strides=1,2101,6303 style=cpu",
    "sum f32 67x7x5 axes=0 strides=35,5,-1 schedule=cpu_regrouped",
    "sum f32 5x4501x3 axes=0,2 style=gpu",
};

typedef struct survey {
    const char *forms[MOST_FORMS];
    int form_count;
    const char **lines;
    int line_count;
} survey;

/* Variants of one file, such as min and max, are one form. */
static const char *describe(const sf_fold *fold)
{
    const sf_type_info *value = sf_type(fold->value_type);
    return test_format("%s scales=%d state=%d real=%d complex=%d", sf_files[fold->form.file].name,
                       fold->form.scales, fold->state_size, value->kind == SF_REAL,
                       value->kind == SF_COMPLEX);
}

static bool add_form(survey *found, const char *form)
{
    for (int i = 0; i < found->form_count; i++)
        if (strcmp(found->forms[i], form) == 0)
            return false;
    assert_true(found->form_count < MOST_FORMS);
    found->forms[found->form_count++] = form;
    return true;
}

/* Whether a case of one result is valid, and has an operator or a form that no earlier case had. */
static bool is_new(survey *found, const char *line)
{
    static sf_problem problem;
    if (sf_problem_read(&problem, test_case_outline(test_parse_case(line))) != SAMEFOLD_OK ||
        sf_checks_values(&problem))
        return false;
    sf_folds direct, partial;
    sf_folds_make(&direct, &problem, sf_element_count(problem.shape, problem.rank, problem.axes));
    sf_partial_folds_make(&partial, &problem);
    const sf_fold *fold = &direct.folds[0];
    const bool new_operator = add_form(found, samefold_op_name(problem.results[0].op));
    const bool new_tally =
        fold->tallied && add_form(found, test_format("%s tallied", sf_files[fold->form.file].name));
    return add_form(found, test_format("%s; %s", describe(fold), describe(&partial.folds[0]))) ||
           new_operator || new_tally;
}

static void survey_type(survey *found, samefold_type type, const char *variation, int together)
{
    const char *rest = test_format("%s " LAYOUT "%s", samefold_type_name(type), variation);
    int count = 0;
    for (samefold_op op = 1; test_is_fold(op); op++) {
        /* Limbs are slow to compile, so one unit of effort takes only one form of them. */
        if (test_is_exact_sum(op) && test_effort() == 1)
            continue;
        for (samefold_type output = 1; samefold_type_name(output); output++) {
            const char *result =
                test_format("%s:%s", samefold_op_name(op), samefold_type_name(output));
            if (!is_new(found, test_format("%s %s", result, rest)))
                continue;
            if (count++ % together == 0)
                found->lines[found->line_count++] = test_format("%s %s", result, rest);
            else
                found->lines[found->line_count - 1] =
                    test_format("%s,%s", result, found->lines[found->line_count - 1]);
        }
    }
}

const char *const *test_every_form(int together)
{
    survey *found = test_allocate(sizeof *found);
    found->lines = test_allocate((MOST_FORMS + SF_LENGTH(fixed_lines) + 1) * sizeof(char *));
    for (size_t i = 0; i < SF_LENGTH(fixed_lines); i++)
        found->lines[found->line_count++] = fixed_lines[i];
    for (size_t i = 0; i < SF_LENGTH(variations); i++) {
        for (samefold_type type = SAMEFOLD_I8; samefold_type_name(type); type++)
            survey_type(found, type, variations[i], together);
        survey_type(found, SAMEFOLD_BOOL, variations[i], together);
    }
    return found->lines;
}
