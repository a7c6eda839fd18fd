/* The module samefold._native: the library's public interface, for the Python package. */
#include "calls.h"
#include "devices.h"
#include "errors.h"
#include "grouping.h"
#include "normalizations.h"
#include "operand.h"
#include "partials.h"
#include "shortcut.h"

/* clang-format off */
#define METHOD(name) {#name, native_##name, METH_VARARGS, NULL}
#define FAST_METHOD(name) {#name, (PyCFunction)(void (*)(void))native_##name, METH_FASTCALL, NULL}
#define CONSTANT(name) {#name, SAMEFOLD_##name}
/* clang-format on */

static PyMethodDef methods[] = {
    METHOD(describe_device),  METHOD(open_context),
    METHOD(close_context),    METHOD(wait),
    METHOD(read_dlpack),      METHOD(prepare_grouping),
    METHOD(describe_outputs), METHOD(describe_normalization),
    METHOD(compute),          METHOD(enqueue),
    METHOD(explain),          METHOD(capture),
    METHOD(compute_partial),  METHOD(merge_partials),
    METHOD(finish_partials),  FAST_METHOD(fold),
    FAST_METHOD(normalize),   {0},
};

static const struct {
    const char *name;
    long value;
} constants[] = {
    CONSTANT(REDUCE),    CONSTANT(SEGMENTS),      CONSTANT(KEYS),         CONSTANT(SCAN),
    CONSTANT(SELECT),    CONSTANT(SKIP_NAN),      CONSTANT(ACCUMULATE),   CONSTANT(EXCLUSIVE),
    CONSTANT(POSITIONS), CONSTANT(DROP_BAD_KEYS), CONSTANT(MAY_OVERFLOW),
};

static const char *type_name(int type)
{
    return samefold_type_name((samefold_type)type);
}

static const char *op_name(int op)
{
    return samefold_op_name((samefold_op)op);
}

/* Adds a dictionary from the names of an enumeration's members to their values. */
static bool add_enumeration(PyObject *module, const char *name, const char *(*name_of)(int))
{
    PyObject *members = PyDict_New();
    bool added = PyModule_AddObjectRef(module, name, members) == 0;
    for (int value = 1; added && name_of(value); value++) {
        PyObject *number = PyLong_FromLong(value);
        added = number && PyDict_SetItemString(members, name_of(value), number) == 0;
        Py_XDECREF(number);
    }
    Py_XDECREF(members);
    return added;
}

static bool fill(PyObject *module)
{
    for (size_t i = 0; i < sizeof constants / sizeof *constants; i++)
        TRY(PyModule_AddIntConstant(module, constants[i].name, constants[i].value) == 0);
    return PyModule_AddIntMacro(module, MAX_PARTIALS) == 0 &&
           PyModule_AddStringConstant(module, "VERSION", samefold_version()) == 0 &&
           add_enumeration(module, "TYPES", type_name) && add_enumeration(module, "OPS", op_name) &&
           errors_add_to(module);
}

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "samefold._native",
                                     .m_size = -1, .m_methods = methods};
    PyObject *module = PyModule_Create(&definition);
    if (module && !fill(module))
        Py_CLEAR(module);
    return module;
}
