#include "partials.h"

#include "errors.h"
#include "problem.h"
#include "samefold_partial.h"

typedef struct partial_list {
    uint32_t count;
    samefold_partial items[MAX_PARTIALS];
} partial_list;

/* A converter for PyArg_ParseTuple(), of a tuple of bytes, which the list borrows. */
static int list_read(PyObject *tuple, void *target)
{
    partial_list *list = target;
    const Py_ssize_t count = PyTuple_Size(tuple);
    TRY(check_count(count, MAX_PARTIALS, "partials"));
    for (list->count = 0; list->count < count; list->count++) {
        char *bytes;
        Py_ssize_t size;
        TRY(PyBytes_AsStringAndSize(PyTuple_GetItem(tuple, list->count), &bytes, &size) == 0);
        list->items[list->count] = (samefold_partial){bytes, (uint64_t)size};
    }
    return true;
}

static PyObject *move_to_bytes(samefold_partial *partial)
{
    PyObject *bytes = PyBytes_FromStringAndSize(partial->bytes, (Py_ssize_t)partial->size);
    samefold_partial_free(partial);
    return bytes;
}

FUNCTION(compute_partial)
{
    call job;
    long long origin, extent;
    TRY(PyArg_ParseTuple(arguments, "O&LL", call_read, &job, &origin, &extent));
    const samefold_block *block = SAMEFOLD_BLOCK(.origin = origin, .extent = extent);
    samefold_partial partial;
    TRY_WITHOUT_GIL(
        samefold_partial_compute(job.context, &job.held.problem, block, job.stream, &partial));
    return move_to_bytes(&partial);
}

FUNCTION(merge_partials)
{
    call job;
    partial_list list;
    TRY(PyArg_ParseTuple(arguments, "O&O&", call_read, &job, list_read, &list));
    samefold_partial merged;
    TRY_WITHOUT_GIL(samefold_partial_merge(job.context, &job.held.problem, list.items, list.count,
                                           job.stream, &merged));
    return move_to_bytes(&merged);
}

FUNCTION(finish_partials)
{
    call job;
    partial_list list;
    TRY(PyArg_ParseTuple(arguments, "O&O&", call_read, &job, list_read, &list));
    TRY_WITHOUT_GIL(samefold_partial_finish(job.context, &job.held.problem, list.items, list.count,
                                            job.stream));
    Py_RETURN_NONE;
}
