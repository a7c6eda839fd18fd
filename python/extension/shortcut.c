/* Whatever is unusual or wrong is declined, so that the general route alone has to explain it. A
 * function here may therefore give false with no exception. */
#include "shortcut.h"

#include "devices.h"
#include "errors.h"
#include "operand.h"

enum { ARRAY, OP, FLAGS, DDOF, AXIS, KEEPDIMS, LEND, EMPTY, DTYPES, CONTEXT, STREAM, COUNT };

typedef struct loan {
    PyObject *capsule; /* What holds the tensor, unless the array itself does. */
    dlpack_tensor tensor;
    operand operand;
} loan;

typedef struct fold {
    PyObject *const *arguments;
    const dlpack_exchange *exchange; /* NULL for a type that has only __dlpack__. */
    samefold_context *context;
    samefold_result result;
    loan input;
    loan output;
    PyObject *output_array;
    bool failed; /* The exception is the call's, and trying again would hide it. */
} fold;

static bool borrow(const fold *job, PyObject *array, loan *target)
{
    if (job->exchange)
        return job->exchange->borrow(array, &target->tensor) == 0;
    TRY(target->capsule = PyObject_CallFunctionObjArgs(job->arguments[LEND], array, NULL));
    bool is_read_only;
    const dlpack_tensor *tensor = dlpack_capsule_tensor(target->capsule, &is_read_only);
    TRY(tensor);
    target->tensor = *tensor;
    return true;
}

static bool add_axis(PyObject *number, int32_t rank, uint32_t *axes)
{
    TRY(PyLong_CheckExact(number));
    const long given = PyLong_AsLong(number);
    const long axis = given < 0 ? given + rank : given;
    TRY(axis >= 0 && axis < rank && !(*axes & SAMEFOLD_AXIS(axis)));
    *axes |= SAMEFOLD_AXIS(axis);
    return true;
}

static bool read_axes(PyObject *axis, int32_t rank, uint32_t *axes)
{
    *axes = axis == Py_None ? SAMEFOLD_AXIS(rank) - 1 : 0;
    if (!PyTuple_CheckExact(axis))
        return axis == Py_None || add_axis(axis, rank, axes);
    for (Py_ssize_t i = 0; i < PyTuple_Size(axis); i++)
        TRY(add_axis(PyTuple_GetItem(axis, i), rank, axes));
    return true;
}

static bool read_result(fold *job)
{
    PyObject *const *arguments = job->arguments;
    const long ddof = PyLong_AsLong(arguments[DDOF]);
    job->result = *SAMEFOLD_RESULT(.op = (int32_t)PyLong_AsLong(arguments[OP]),
                                   .flags = (uint32_t)PyLong_AsLong(arguments[FLAGS]),
                                   .ddof = (int32_t)ddof, .output = &job->output.operand.array);
    return ddof == job->result.ddof &&
           read_axes(arguments[AXIS], job->input.tensor.rank, &job->result.axes) &&
           !PyErr_Occurred();
}

static PyObject *call_empty(PyObject *const *arguments, const samefold_output_info *info)
{
    int64_t steps[SAMEFOLD_MAX_RANK];
    uint64_t step = 1; /* It can wrap only for an array that is too large, or has no elements. */
    for (int32_t axis = info->rank - 1; axis >= 0; axis--) {
        steps[axis] = (int64_t)step;
        step *= info->shape[axis] > 1 ? (uint64_t)info->shape[axis] : 1;
    }
    PyObject *code = PyLong_FromLong(info->type);
    PyObject *dtype = code ? PyObject_GetItem(arguments[DTYPES], code) : NULL;
    PyObject *shape = dtype ? extents_write(info->shape, info->rank) : NULL;
    PyObject *strides = shape ? extents_write(steps, info->rank) : NULL;
    PyObject *array =
        strides ? PyObject_CallFunctionObjArgs(arguments[EMPTY], shape, strides, dtype, NULL)
                : NULL;
    Py_XDECREF(code);
    Py_XDECREF(dtype);
    Py_XDECREF(shape);
    Py_XDECREF(strides);
    return array;
}

static bool allocate_output(fold *job, const samefold_problem *problem)
{
    const int keeps_axes = PyObject_IsTrue(job->arguments[KEEPDIMS]);
    samefold_output_info info;
    TRY(keeps_axes >= 0 && output_describe(problem, 0, keeps_axes, &info));
    job->output_array = call_empty(job->arguments, &info);
    return job->output_array && borrow(job, job->output_array, &job->output) &&
           operand_from_tensor(&job->output.operand, job->context, &job->output.tensor);
}

static bool find_stream(const fold *job, void **stream)
{
    const dlpack_tensor *tensor = &job->input.tensor;
    if (!job->exchange)
        return stream_read(job->arguments[STREAM], stream);
    return job->exchange->current_stream(tensor->device_type, tensor->device_number, stream) == 0;
}

static bool launch(fold *job, const samefold_problem *problem)
{
    const bool on_device = job->input.operand.array.memory == SAMEFOLD_DEVICE;
    void *stream = NULL;
    TRY(!on_device || find_stream(job, &stream));
    samefold_status status;
    WITHOUT_GIL(status = on_device ? samefold_enqueue(job->context, problem, stream)
                                   : samefold_compute(job->context, problem, stream));
    /* The general route can take a misaligned array, or a stream that a graph is capturing. */
    job->failed =
        !check(status) && status != SAMEFOLD_ERROR_ARGUMENT && status != SAMEFOLD_ERROR_UNSUPPORTED;
    return status == SAMEFOLD_OK;
}

static bool run(fold *job)
{
    if (PyCapsule_CheckExact(job->arguments[LEND]))
        TRY(job->exchange = dlpack_capsule_exchange(job->arguments[LEND]));
    TRY(context_read(job->arguments[CONTEXT], &job->context));
    TRY(borrow(job, job->arguments[ARRAY], &job->input));
    TRY(operand_from_tensor(&job->input.operand, job->context, &job->input.tensor));
    TRY(read_result(job));
    const samefold_problem *problem = SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(&job->input.operand.array),
                                                       SAMEFOLD_RESULTS(&job->result));
    return allocate_output(job, problem) && launch(job, problem);
}

PyObject *native_fold(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count)
{
    if (count != COUNT)
        return PyErr_Format(PyExc_TypeError, "fold() takes %d arguments", COUNT);
    fold job = {.arguments = arguments};
    const bool done = run(&job);
    Py_XDECREF(job.input.capsule);
    Py_XDECREF(job.output.capsule);
    if (done)
        return job.output_array;
    Py_XDECREF(job.output_array);
    TRY(!job.failed && (!PyErr_Occurred() || PyErr_ExceptionMatches(PyExc_Exception)));
    PyErr_Clear();
    Py_RETURN_NONE;
}
