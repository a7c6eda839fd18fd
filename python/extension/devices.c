#include "devices.h"

#include "errors.h"

static const char capsule_name[] = "samefold.context";

int context_read(PyObject *capsule, void *context)
{
    return (*(samefold_context **)context = PyCapsule_GetPointer(capsule, capsule_name)) != NULL;
}

int stream_read(PyObject *number, void *stream)
{
    return (*(void **)stream = PyLong_AsVoidPtr(number)) || !PyErr_Occurred();
}

FUNCTION(describe_device)
{
    unsigned position;
    TRY(PyArg_ParseTuple(arguments, "I", &position));
    samefold_device_info info = {.struct_size = sizeof info};
    samefold_status status;
    WITHOUT_GIL(status = samefold_device_describe(position, &info));
    if (status == SAMEFOLD_ERROR_NO_DEVICE)
        Py_RETURN_NONE;
    TRY(check(status));
    return Py_BuildValue("sssNKz", info.id, info.name, info.driver,
                         PyBool_FromLong(info.flags & SAMEFOLD_DEVICE_GPU),
                         (unsigned long long)info.memory_size,
                         info.problem[0] ? info.problem : NULL);
}

/* Runs Python's signal handlers. An exception from one stays set for the call that it stops. */
static int interrupted(void)
{
    const PyGILState_STATE state = PyGILState_Ensure();
    const int raised = PyErr_CheckSignals();
    PyGILState_Release(state);
    return raised;
}

/* The capsule has no destructor: at exit, a daemon thread may still be inside a call. */
FUNCTION(open_context)
{
    samefold_context_options options = {.struct_size = sizeof options, .interrupted = interrupted};
    TRY(PyArg_ParseTuple(arguments, "z", &options.device));
    samefold_context *context;
    TRY_WITHOUT_GIL(samefold_context_create(&options, &context));
    samefold_device_info info = {.struct_size = sizeof info};
    TRY(check(samefold_context_describe(context, &info)));
    return Py_BuildValue("sN", info.id, PyCapsule_New(context, capsule_name, NULL));
}

FUNCTION(close_context)
{
    samefold_context *context;
    TRY(PyArg_ParseTuple(arguments, "O&", context_read, &context));
    WITHOUT_GIL(samefold_context_destroy(context));
    Py_RETURN_NONE;
}

FUNCTION(wait)
{
    samefold_context *context;
    void *stream;
    TRY(PyArg_ParseTuple(arguments, "O&O&", context_read, &context, stream_read, &stream));
    TRY_WITHOUT_GIL(samefold_wait(context, stream));
    Py_RETURN_NONE;
}
