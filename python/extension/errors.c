#include "errors.h"

static PyObject *argument_error;

bool errors_add_to(PyObject *module)
{
    PyObject *bases = PyTuple_Pack(2, PyExc_ValueError, PyExc_TypeError);
    TRY(bases);
    argument_error = PyErr_NewExceptionWithDoc(
        "samefold.ArgumentError", "The library refused a shape, a type or a name.", bases, NULL);
    Py_DECREF(bases);
    return PyModule_AddObjectRef(module, "ArgumentError", argument_error) == 0;
}

static PyObject *exception_for(samefold_status status)
{
    switch (status) {
    case SAMEFOLD_ERROR_ARGUMENT:
        return argument_error;
    case SAMEFOLD_ERROR_EXPRESSION:
    case SAMEFOLD_ERROR_DATA:
        return PyExc_ValueError;
    case SAMEFOLD_ERROR_UNSUPPORTED:
        return PyExc_NotImplementedError;
    case SAMEFOLD_ERROR_MEMORY:
        return PyExc_MemoryError;
    default:
        return PyExc_RuntimeError;
    }
}

bool check(samefold_status status)
{
    /* An interrupted call already has its exception, from the signal's handler. */
    if (status != SAMEFOLD_OK && !PyErr_Occurred())
        PyErr_Format(exception_for(status), "%s", samefold_error_message());
    return status == SAMEFOLD_OK;
}

bool check_count(Py_ssize_t count, int limit, const char *what)
{
    if (count > limit)
        PyErr_Format(PyExc_ValueError, "there are %zd %s; the limit is %d", count, what, limit);
    return count >= 0 && count <= limit;
}
