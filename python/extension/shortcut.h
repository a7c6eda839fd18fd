/* The commonest calls, with no Problem built in Python. */
#ifndef SHORTCUT_H
#define SHORTCUT_H

#include "python_api.h"

PyObject *native_fold(PyObject *module, PyObject *const *arguments, Py_ssize_t count);
PyObject *native_normalize(PyObject *module, PyObject *const *arguments, Py_ssize_t count);

#endif
