/* Prepared groupings, in capsules that free them. */
#ifndef GROUPING_H
#define GROUPING_H

#include "python_api.h"

/* A converter for PyArg_ParseTuple(), of a samefold._core.problem.Prepared to a samefold_grouping
 * *. None leaves that as it is. */
int grouping_read(PyObject *prepared, void *grouping);

FUNCTION(prepare_grouping);

#endif
