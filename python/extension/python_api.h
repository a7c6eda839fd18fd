/* Python's stable interface, which must come before any other header. */
#ifndef PYTHON_API_H
#define PYTHON_API_H

#undef _POSIX_C_SOURCE /* Python.h sets its own. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <stdbool.h>

/* A function that returns a bool or an object has raised an exception if it gives false or NULL. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        if (!(call))                                                                               \
            return 0;                                                                              \
    } while (0)

/* Runs a statement while other Python threads run. */
#define WITHOUT_GIL(statement)                                                                     \
    do {                                                                                           \
        PyThreadState *thread = PyEval_SaveThread();                                               \
        statement;                                                                                 \
        PyEval_RestoreThread(thread);                                                              \
    } while (0)

/* The head of one of the module's functions. samefold/_native.pyi has their contracts. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define FUNCTION(name) PyObject *native_##name(PyObject *Py_UNUSED(module), PyObject *arguments)

#endif
