/* Devices, their contexts and their streams. */
#ifndef DEVICES_H
#define DEVICES_H

#include "python_api.h"

#include "samefold.h"

/* Converters for PyArg_ParseTuple(): of a capsule to a samefold_context *, and of an integer to a
 * stream's handle. */
int context_read(PyObject *capsule, void *context);
int stream_read(PyObject *number, void *stream);

FUNCTION(describe_device);
FUNCTION(open_context);
FUNCTION(close_context);
FUNCTION(wait);

#endif
