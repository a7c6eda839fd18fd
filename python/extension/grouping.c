#include "grouping.h"

#include "devices.h"
#include "errors.h"
#include "operand.h"

static const char capsule_name[] = "samefold.grouping";

int grouping_read(PyObject *prepared, void *grouping)
{
    if (prepared == Py_None)
        return true;
    PyObject *capsule = PyTuple_GetItem(prepared, 0);
    return capsule &&
           (*(samefold_grouping **)grouping = PyCapsule_GetPointer(capsule, capsule_name));
}

/* CUDA frees the memory only after the work that is in flight, some of which may still read it. */
static void destroy(PyObject *capsule)
{
    samefold_grouping *grouping = PyCapsule_GetPointer(capsule, capsule_name);
    WITHOUT_GIL(samefold_grouping_destroy(grouping));
}

FUNCTION(prepare_grouping)
{
    samefold_context *context;
    void *stream;
    PyObject *view;
    long long bin_count;
    unsigned flags;
    TRY(PyArg_ParseTuple(arguments, "O&O&OLI", context_read, &context, stream_read, &stream, &view,
                         &bin_count, &flags));
    operand keys;
    TRY(operand_from_view(&keys, view));
    samefold_grouping *grouping;
    TRY_WITHOUT_GIL(samefold_grouping_create(context, &keys.array, bin_count, SAMEFOLD_ROW_MAJOR,
                                             flags, stream, &grouping));
    PyObject *capsule = PyCapsule_New(grouping, capsule_name, destroy);
    if (!capsule)
        samefold_grouping_destroy(grouping);
    return capsule;
}
