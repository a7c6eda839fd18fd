/* Whatever is unusual or wrong is declined, so that the general route alone has to explain it. A
 * function here may therefore give false with no exception. */
#include "shortcut.h"

#include "devices.h"
#include "errors.h"
#include "normalizations.h"
#include "operand.h"

/* The arguments, and the items of OPTIONS for each function. */
enum { ARRAY, OPTIONS, LEND, EMPTY, DTYPES, CONTEXT, STREAM, COUNT };
enum { AXIS, OP, FLAGS, DDOF, KEEPDIMS, FOLD_OPTIONS };
enum { NAME = AXIS + 1, VALUE, EPS, PARAMETERS, NORMALIZE_OPTIONS };

enum { MAX_LOANS = 3 }; /* An array, a weight and a bias. */

typedef struct loan {
    PyObject *capsule; /* What holds the tensor, unless the array itself does. */
    dlpack_tensor tensor;
    operand operand;
} loan;

typedef struct shortcut {
    PyObject *const *arguments;
    const dlpack_exchange *exchange; /* NULL for a type that has only __dlpack__. */
    samefold_context *context;
    uint32_t axes;
    uint32_t input_count;
    loan inputs[MAX_LOANS];
    const samefold_array *input_list[MAX_LOANS];
    loan output;
    PyObject *output_array;
    bool failed; /* The exception is the call's, and trying again would hide it. */
} shortcut;

static PyObject *option(const shortcut *job, int position)
{
    return PyTuple_GetItem(job->arguments[OPTIONS], position);
}

static bool borrow_tensor(const shortcut *job, PyObject *array, loan *target)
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

static bool borrow(const shortcut *job, PyObject *array, loan *target)
{
    return borrow_tensor(job, array, target) &&
           operand_from_tensor(&target->operand, job->context, &target->tensor);
}

static loan *add_input(shortcut *job, PyObject *array)
{
    TRY(job->input_count < MAX_LOANS);
    loan *input = &job->inputs[job->input_count];
    job->input_list[job->input_count++] = &input->operand.array;
    return borrow(job, array, input) ? input : NULL;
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

static PyObject *call_empty(PyObject *const *arguments, int32_t type, const int64_t *extents,
                            int32_t rank)
{
    int64_t steps[SAMEFOLD_MAX_RANK];
    uint64_t step = 1; /* It can wrap only for an array that is too large, or has no elements. */
    for (int32_t axis = rank - 1; axis >= 0; axis--) {
        steps[axis] = (int64_t)step;
        step *= extents[axis] > 1 ? (uint64_t)extents[axis] : 1;
    }
    PyObject *code = PyLong_FromLong(type);
    PyObject *dtype = code ? PyObject_GetItem(arguments[DTYPES], code) : NULL;
    PyObject *shape = dtype ? extents_write(extents, rank) : NULL;
    PyObject *strides = shape ? extents_write(steps, rank) : NULL;
    PyObject *array =
        strides ? PyObject_CallFunctionObjArgs(arguments[EMPTY], shape, strides, dtype, NULL)
                : NULL;
    Py_XDECREF(code);
    Py_XDECREF(dtype);
    Py_XDECREF(shape);
    Py_XDECREF(strides);
    return array;
}

static bool allocate_output(shortcut *job, int32_t type, const int64_t *shape, int32_t rank)
{
    job->output_array = call_empty(job->arguments, type, shape, rank);
    return job->output_array && borrow(job, job->output_array, &job->output);
}

static bool find_stream(const shortcut *job, void **stream)
{
    const dlpack_tensor *tensor = &job->inputs[0].tensor;
    if (!job->exchange)
        return stream_read(job->arguments[STREAM], stream);
    return job->exchange->current_stream(tensor->device_type, tensor->device_number, stream) == 0;
}

static bool launch(shortcut *job, const samefold_problem *problem)
{
    const bool on_device = job->inputs[0].operand.array.memory == SAMEFOLD_DEVICE;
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

static bool fold(shortcut *job)
{
    const long ddof = PyLong_AsLong(option(job, DDOF));
    const samefold_result *result =
        SAMEFOLD_RESULT(.op = (int32_t)PyLong_AsLong(option(job, OP)), .axes = job->axes,
                        .flags = (uint32_t)PyLong_AsLong(option(job, FLAGS)), .ddof = (int32_t)ddof,
                        .output = &job->output.operand.array);
    TRY(ddof == result->ddof && !PyErr_Occurred());
    const samefold_problem *problem =
        SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(job->input_list[0]), SAMEFOLD_RESULTS(result));
    const int keeps_axes = PyObject_IsTrue(option(job, KEEPDIMS));
    samefold_output_info info;
    return keeps_axes >= 0 && output_describe(problem, 0, keeps_axes, &info) &&
           allocate_output(job, info.type, info.shape, info.rank) && launch(job, problem);
}

static bool is_real(int32_t type)
{
    return type >= SAMEFOLD_F16 && type <= SAMEFOLD_F64;
}

/* Takes a weight or a bias only if the axes are the array's last, so that it broadcasts as it is.
 */
static bool add_parameter(shortcut *job, PyObject *name, PyObject *array)
{
    loan *added = add_input(job, array);
    TRY(added && PyArg_Parse(name, "s", &added->operand.array.name));
    const loan *first = &job->inputs[0];
    TRY(added->tensor.device_type == first->tensor.device_type &&
        added->tensor.device_number == first->tensor.device_number);
    const samefold_array *x = &first->operand.array, *parameter = &added->operand.array;
    const int32_t leading = x->rank - parameter->rank;
    TRY(is_real(parameter->type) && leading >= 0 &&
        job->axes == SAMEFOLD_AXIS(x->rank) - SAMEFOLD_AXIS(leading));
    for (int32_t axis = leading; axis < x->rank; axis++)
        TRY(parameter->shape[axis - leading] == x->shape[axis]);
    return true;
}

static bool normalize(shortcut *job)
{
    const samefold_array *x = job->input_list[0];
    TRY(is_real(x->type));
    PyObject *key, *array;
    for (Py_ssize_t position = 0; PyDict_Next(option(job, PARAMETERS), &position, &key, &array);)
        TRY(add_parameter(job, key, array));

    const char *name, *value;
    normalization chain;
    TRY(PyArg_Parse(option(job, NAME), "s", &name) && PyArg_Parse(option(job, VALUE), "s", &value));
    TRY(normalization_make(&chain, name, job->axes, value, &job->output.operand.array));

    const bool has_eps = option(job, EPS) != Py_None, is_double = x->type == SAMEFOLD_F64;
    TRY(!has_eps || PyFloat_CheckExact(option(job, EPS)));
    double wide = has_eps ? PyFloat_AsDouble(option(job, EPS)) : 0;
    float narrow = (float)wide;
    const samefold_array *eps =
        SAMEFOLD_ARRAY(.name = "eps", .type = is_double ? SAMEFOLD_F64 : SAMEFOLD_F32,
                       .data = is_double ? (void *)&wide : &narrow);
    const samefold_problem *problem =
        SAMEFOLD_PROBLEM(.input_count = job->input_count, .inputs = job->input_list,
                         .scalar_count = has_eps, .scalars = &eps, .result_count = chain.count,
                         .results = chain.list);
    return allocate_output(job, x->type, x->shape, x->rank) && launch(job, problem);
}

static bool begin(shortcut *job)
{
    if (PyCapsule_CheckExact(job->arguments[LEND]))
        TRY(job->exchange = dlpack_capsule_exchange(job->arguments[LEND]));
    TRY(context_read(job->arguments[CONTEXT], &job->context));
    const loan *input = add_input(job, job->arguments[ARRAY]);
    return input && read_axes(option(job, AXIS), input->tensor.rank, &job->axes);
}

static PyObject *attempt(bool (*run)(shortcut *), Py_ssize_t option_count,
                         PyObject *const *arguments, Py_ssize_t count)
{
    if (count != COUNT || PyTuple_Size(arguments[OPTIONS]) != option_count)
        return PyErr_Format(PyExc_TypeError, "it takes %d arguments, with a tuple of %zd options",
                            COUNT, option_count);
    shortcut job = {.arguments = arguments};
    const bool done = begin(&job) && run(&job);
    for (uint32_t i = 0; i < job.input_count; i++)
        Py_XDECREF(job.inputs[i].capsule);
    Py_XDECREF(job.output.capsule);
    if (done)
        return job.output_array;
    Py_XDECREF(job.output_array);
    TRY(!job.failed && (!PyErr_Occurred() || PyErr_ExceptionMatches(PyExc_Exception)));
    PyErr_Clear();
    Py_RETURN_NONE;
}

PyObject *native_fold(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count)
{
    return attempt(fold, FOLD_OPTIONS, arguments, count);
}

PyObject *native_normalize(PyObject *Py_UNUSED(module), PyObject *const *arguments,
                           Py_ssize_t count)
{
    return attempt(normalize, NORMALIZE_OPTIONS, arguments, count);
}
