/* The library's statuses as Python's exceptions. */
#ifndef ERRORS_H
#define ERRORS_H

#include "python_api.h"

#include "samefold.h"

bool errors_add_to(PyObject *module);

/* Unless the status is SAMEFOLD_OK, raises the exception for it, with the library's message. */
bool check(samefold_status status);

/* Refuses a length past the limit. A negative one is a failure that has raised its own. */
bool check_count(Py_ssize_t count, int limit, const char *what);

/* Like check(), for a call that may compile or wait, and so runs without the GIL. */
#define TRY_WITHOUT_GIL(call)                                                                      \
    do {                                                                                           \
        samefold_status status;                                                                    \
        WITHOUT_GIL(status = (call));                                                              \
        TRY(check(status));                                                                        \
    } while (0)

#endif
