#include "normalizations.h"

#include <string.h>

static bool copy_steps(normalization *chain, const samefold_problem *problem)
{
    chain->count = problem->result_count;
    for (uint32_t i = 0; i < chain->count; i++) {
        chain->steps[i] = *problem->results[i];
        chain->list[i] = &chain->steps[i];
    }
    return true;
}

bool normalization_make(normalization *chain, const char *name, uint32_t axes, const char *value,
                        const samefold_array *output)
{
    if (strcmp(name, "softmax") == 0)
        return copy_steps(chain, SAMEFOLD_PROBLEM(SAMEFOLD_SOFTMAX(axes, output)));
    if (strcmp(name, "log_softmax") == 0)
        return copy_steps(chain, SAMEFOLD_PROBLEM(SAMEFOLD_LOG_SOFTMAX(axes, output)));
    if (strcmp(name, "rms_norm") == 0)
        return copy_steps(chain, SAMEFOLD_PROBLEM(SAMEFOLD_RMS_NORM(axes, value, output)));
    if (strcmp(name, "layer_norm") == 0)
        return copy_steps(chain, SAMEFOLD_PROBLEM(SAMEFOLD_LAYER_NORM(axes, value, output)));
    PyErr_Format(PyExc_ValueError, "there is no ready-made chain called %s", name);
    return false;
}

static PyObject *describe_step(const samefold_result *step)
{
    return Py_BuildValue("{sz si sI sI si sz si sz}", "name", step->name, "op", step->op, "axes",
                         step->axes, "flags", step->flags, "ddof", step->ddof, "value", step->value,
                         "value_type", step->value_type, "finish", step->finish);
}

FUNCTION(describe_normalization)
{
    const char *name, *value;
    unsigned axes;
    normalization chain;
    TRY(PyArg_ParseTuple(arguments, "sIs", &name, &axes, &value));
    TRY(normalization_make(&chain, name, axes, value, NULL));
    PyObject *steps = PyList_New(chain.count);
    for (uint32_t i = 0; steps && i < chain.count; i++) {
        PyObject *step = describe_step(&chain.steps[i]);
        if (!step || PyList_SetItem(steps, i, step) != 0)
            Py_CLEAR(steps);
    }
    return steps;
}
