/* Samefold: array reductions over any axes, on any device, with the same bits.
 *
 * One model serves every feature:
 *
 *     inputs, tables, scalars -> mask -> expression -> fold, scan or selection -> results
 *
 * Describe it as a samefold_problem, then either compute it in one call or plan it once and run
 * it often. samefold_reduce() is the short form for one operator over one array.
 *
 * Errors. Every call that can fail returns a status and leaves a message for
 * samefold_error_message(). An error found before the launch leaves the outputs untouched. The
 * library never aborts or exits, and itself prints only if SAMEFOLD_LOG asks it to.
 *
 * Structs. Each begins with its own size, which the SAMEFOLD_ARRAY() family of macros fills in.
 * Zero is the default for every other field. A call copies what it keeps, so a struct, its lists
 * and its strings may go away as soon as the call returns.
 *
 * Threads. Any number of threads may use one context at once, on any streams. Runs of one plan
 * may overlap, in time or across streams, only if each has its own scratch. Destroy an object
 * only when no other thread is using it and its runs have finished, and a context only after the
 * plans, groupings and memory that were made from it. No call uses or changes the thread's
 * floating-point environment. In a child forked after a device was opened or listed, calls fail.
 */
#ifndef SAMEFOLD_H
#define SAMEFOLD_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(_WIN32) && defined(SAMEFOLD_BUILDING) /* Only the library's own build defines that. */
#define SAMEFOLD_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define SAMEFOLD_API __attribute__((visibility("default")))
#else
#define SAMEFOLD_API
#endif

/* ---- Errors ---------------------------------------------------------------------------------- */

typedef enum samefold_status {
    SAMEFOLD_OK = 0,
    SAMEFOLD_ERROR_ARGUMENT = 1,    /* The call is wrong on any device. */
    SAMEFOLD_ERROR_UNSUPPORTED = 2, /* It passes a limit of this device or of the library. */
    SAMEFOLD_ERROR_EXPRESSION = 3,  /* The caller's text does not compile. */
    SAMEFOLD_ERROR_DATA = 4,        /* A key, offset, edge, table index or value was bad. */
    SAMEFOLD_ERROR_NO_DEVICE = 5,   /* The device, its driver or its compiler is missing. */
    SAMEFOLD_ERROR_MEMORY = 6,      /* The host or the device ran out of memory. */
    SAMEFOLD_ERROR_DEVICE = 7,      /* The driver reported any other failure. */
    SAMEFOLD_ERROR_INTERRUPTED = 8  /* The context's `interrupted` function stopped the call. */
} samefold_status;

/* The cause of the calling thread's last failure. Valid until that thread's next call. */
SAMEFOLD_API const char *samefold_error_message(void);

/* The library's version, as "major.minor.patch". */
SAMEFOLD_API const char *samefold_version(void);

/* ---- Types and operators --------------------------------------------------------------------- */

typedef enum samefold_type {
    SAMEFOLD_NO_TYPE = 0,
    SAMEFOLD_BOOL = 1, /* One byte. Any nonzero byte reads as true; 0 or 1 is written. */
    SAMEFOLD_I8 = 2,
    SAMEFOLD_I16 = 3,
    SAMEFOLD_I32 = 4,
    SAMEFOLD_I64 = 5,
    SAMEFOLD_U8 = 6,
    SAMEFOLD_U16 = 7,
    SAMEFOLD_U32 = 8,
    SAMEFOLD_U64 = 9,
    SAMEFOLD_F16 = 10,
    SAMEFOLD_BF16 = 11,
    SAMEFOLD_F32 = 12,
    SAMEFOLD_F64 = 13,
    SAMEFOLD_C64 = 14, /* Two f32, the real part first. Aligned as its parts are. */
    SAMEFOLD_C128 = 15 /* Two f64. */
} samefold_type;

typedef enum samefold_op {
    SAMEFOLD_NO_OP = 0, /* Nothing is folded: a map, a selection, or a samefold_operator. */
    SAMEFOLD_SUM = 1,
    SAMEFOLD_PROD = 2,
    SAMEFOLD_MEAN = 3,
    SAMEFOLD_VAR = 4,
    SAMEFOLD_STD = 5,
    SAMEFOLD_MIN = 6,
    SAMEFOLD_MAX = 7,
    SAMEFOLD_ARGMIN = 8,
    SAMEFOLD_ARGMAX = 9,
    SAMEFOLD_ANY = 10,
    SAMEFOLD_ALL = 11,
    SAMEFOLD_COUNT = 12, /* Of nonzero values. */
    SAMEFOLD_NORM1 = 13,
    SAMEFOLD_NORM2 = 14,
    SAMEFOLD_NORMINF = 15,
    SAMEFOLD_LOGSUMEXP = 16,
    /* The mathematical sum and mean, rounded once. Their bits do not depend on the order. */
    SAMEFOLD_EXACT_SUM = 17,
    SAMEFOLD_EXACT_MEAN = 18,
    /* Order statistics, which docs/order-statistics.md defines. They have no partial results. */
    SAMEFOLD_MEDIAN = 19,
    SAMEFOLD_QUANTILE = 20,
    SAMEFOLD_TOP = 21,   /* The k greatest values, sorted; equal ones by rising index. */
    SAMEFOLD_BOTTOM = 22 /* Likewise the k least. */
} samefold_op;

/* What a quantile is where it falls between two elements, as in NumPy. */
typedef enum samefold_method {
    SAMEFOLD_LINEAR = 0,
    SAMEFOLD_LOWER = 1, /* This and the next two give an element, in its own type. */
    SAMEFOLD_HIGHER = 2,
    SAMEFOLD_NEAREST = 3,
    SAMEFOLD_MIDPOINT = 4
} samefold_method;

/* Names such as "f32" and "argmin". Both enumerations count up from 1, and give NULL past the
 * last member, so a loop can look a name up. */
SAMEFOLD_API const char *samefold_type_name(samefold_type type);
SAMEFOLD_API const char *samefold_op_name(samefold_op op);

/* The bytes in one element, or 0 if there is no such type. */
SAMEFOLD_API size_t samefold_type_size(samefold_type type);

/* The usual output type of `op` on `type`, or SAMEFOLD_NO_TYPE if the type lacks the operator. */
SAMEFOLD_API samefold_type samefold_default_type(samefold_op op, samefold_type type);

/* ---- Devices and contexts -------------------------------------------------------------------- */

typedef struct samefold_context samefold_context;

enum {
    SAMEFOLD_DEVICE_GPU = 1 << 0,
    SAMEFOLD_DEVICE_FP64 = 1 << 1,
    /* A device that lacks either of these two may differ from the others in the last bits. */
    SAMEFOLD_DEVICE_DENORMALS = 1 << 2,
    SAMEFOLD_DEVICE_EXACT_DIVIDE = 1 << 3, /* Divide and square root round correctly. */
    SAMEFOLD_DEVICE_CPU = 1 << 4,          /* An accelerator is neither this nor a GPU. */
    /* Its driver has had the known-answer trial of docs/drivers.md, which the first context on it
     * runs. Without this, the other flags and `problem` are only what the driver says. */
    SAMEFOLD_DEVICE_TRIED = 1 << 5
};

typedef struct samefold_device_info {
    uint32_t struct_size;
    uint32_t flags;          /* SAMEFOLD_DEVICE_* */
    uint64_t memory_size;    /* In bytes. */
    uint64_t largest_buffer; /* In bytes. */
    uint64_t cache_size;     /* The last-level cache, in bytes. */
    uint32_t compute_units;
    uint32_t max_group_size;
    char id[32];       /* What selects it: "cuda:0", "opencl:1". */
    char name[128];    /* The vendor's name for it. */
    char driver[128];  /* The platform and its version. */
    char problem[256]; /* Why it cannot be used and what to install; empty if it can. */
} samefold_device_info;

/* Describes the device at `position` in the list of all backends' devices, counting from 0. A
 * backend with no device has one entry, whose `problem` says why. Past the end of the list the
 * status is SAMEFOLD_ERROR_NO_DEVICE. */
SAMEFOLD_API samefold_status samefold_device_describe(uint32_t position,
                                                      samefold_device_info *info);

enum {
    /* Refuse a device that lacks denormals, rounding to nearest, infinities and NaN, or correctly
     * rounded divide and square root. */
    SAMEFOLD_REQUIRE_SAME_BITS = 1 << 0
};

typedef struct samefold_context_options {
    uint32_t struct_size;
    uint32_t flags; /* SAMEFOLD_REQUIRE_SAME_BITS */
    /* "auto", "cuda", "opencl", "cuda:N", "opencl:N", "opencl:cpu" or "opencl:gpu", in any letter
     * case. NULL reads SAMEFOLD_BACKEND. A named device that is missing is an error. */
    const char *device;
    /* Where compiled kernels and drivers' verdicts are kept; "" keeps none. NULL reads
     * SAMEFOLD_CACHE_DIR, and then uses the XDG cache folder, or LOCALAPPDATA on Windows. */
    const char *cache_directory;
    /* The most device memory that one call stages host arrays through, in bytes. 0 reads
     * SAMEFOLD_STAGING_MB, and then leaves the choice to the library. */
    uint64_t staging_limit;
    /* While host arrays stream, this is called on the call's thread between slabs. If it returns
     * nonzero the call stops, and its outputs are unspecified. */
    int (*interrupted)(void);
} samefold_context_options;

/* Opens a device, unless its driver fails its trial. `options` may be NULL. */
SAMEFOLD_API samefold_status samefold_context_create(const samefold_context_options *options,
                                                     samefold_context **context);
SAMEFOLD_API samefold_status samefold_context_describe(const samefold_context *context,
                                                       samefold_device_info *info);
/* Like every function that destroys or frees, this accepts NULL. */
SAMEFOLD_API void samefold_context_destroy(samefold_context *context);

/* ---- Device memory --------------------------------------------------------------------------- */

/* A buffer is the backend's own handle: a CUDA device pointer or a cl_mem. So is a stream: a
 * CUstream (or cudaStream_t) or a cl_command_queue. A NULL stream is the context's default. */

SAMEFOLD_API samefold_status samefold_allocate(samefold_context *context, uint64_t size,
                                               void **buffer);
SAMEFOLD_API void samefold_free(samefold_context *context, void *buffer);

/* These copy after the default stream's earlier work, and return when the copy is complete. */
SAMEFOLD_API samefold_status samefold_upload(samefold_context *context, void *buffer,
                                             uint64_t offset, const void *host, uint64_t size);
SAMEFOLD_API samefold_status samefold_download(samefold_context *context, void *host, void *buffer,
                                               uint64_t offset, uint64_t size);

/* ---- Arrays ---------------------------------------------------------------------------------- */

/* A later release may raise any of these but the first. */
enum {
    SAMEFOLD_MAX_RANK = 16,
    SAMEFOLD_MAX_INPUTS = 12,
    SAMEFOLD_MAX_TABLES = 8,
    SAMEFOLD_MAX_SCALARS = 16,
    SAMEFOLD_MAX_RESULTS = 16,
    SAMEFOLD_MAX_NAME = 63,       /* Characters in an operand's name. */
    SAMEFOLD_MAX_TEXT = 65536,    /* Bytes in any one expression, body or source. */
    SAMEFOLD_MAX_STATE_SIZE = 256 /* Bytes in a samefold_operator's state. */
};

typedef enum samefold_memory {
    SAMEFOLD_HOST = 0, /* Copied in and out for the caller, or used in place by a CPU device. */
    SAMEFOLD_DEVICE = 1
} samefold_memory;

typedef struct samefold_array {
    uint32_t struct_size;
    int32_t type;   /* samefold_type */
    int32_t memory; /* samefold_memory */
    int32_t rank;
    const int64_t *shape;
    /* In elements; NULL means dense and row-major. Inputs may have negative and zero strides. */
    const int64_t *strides;
    void *data;           /* A host pointer or a device buffer. */
    uint64_t offset;      /* Bytes from `data` to the element whose indices are all 0. */
    uint64_t buffer_size; /* Bytes at `data`, if known. A view that leaves them is refused. */
    const char *name;     /* What expressions call it. The first input's default is "x". */
} samefold_array;

/* ---- Problems -------------------------------------------------------------------------------- */

/* A set of axes is a bit mask. The empty set reduces nothing. */
#define SAMEFOLD_AXIS(axis) (UINT32_C(1) << (axis))
#define SAMEFOLD_ALL_AXES UINT32_C(0xffffffff)

/* The order in which an output's elements are listed, and so paired and numbered. */
typedef enum samefold_order {
    SAMEFOLD_ROW_MAJOR = 0,
    SAMEFOLD_COLUMN_MAJOR = 1,
    SAMEFOLD_MEMORY_ORDER = 2 /* By the first input's falling absolute stride. */
} samefold_order;

typedef enum samefold_kind {
    /* Folds each result over its axes, which its output drops or keeps with extent 1. A result
     * with no operator is a map, and its output has the iteration shape. */
    SAMEFOLD_REDUCE = 0,
    /* Folds positions offsets[s] to offsets[s + 1] - 1 into segment s. In the output, the
     * segments take the place of the first reduced axis, and the other reduced axes are dropped. */
    SAMEFOLD_SEGMENTS = 1,
    /* Folds each position into the bin that its key names. The output's shape is as for segments,
     * and gives the number of bins. */
    SAMEFOLD_KEYS = 2,
    /* Keeps every prefix along the axes. The output has the iteration shape. Given offsets or keys,
     * it scans each segment or bin alone; an element in none gets the result for no elements. */
    SAMEFOLD_SCAN = 3,
    /* Keeps the values that pass the mask, in order, as far as each rank-1 output has room. */
    SAMEFOLD_SELECT = 4
} samefold_kind;

/* An operator of the caller's own. It must be associative, and need not commute. `source` defines
 *
 *     typedef ... state;
 *     typedef ... result;
 *     FUNCTION state identity(void);            the state of nothing; never combined
 *     FUNCTION state lift(value x, ordinal position);
 *     FUNCTION state combine(state left, state right);
 *     FUNCTION result finish(state total, ordinal count);
 *
 * as the files in kernels/operators/ do. docs/expressions.md has the language. */
typedef struct samefold_operator {
    uint32_t struct_size;
    uint32_t state_size; /* sizeof(state) with 64-bit ordinals; the compiler checks it. */
    const char *source;
} samefold_operator;

enum {
    SAMEFOLD_SKIP_NAN = 1 << 0,   /* NaN values are left out. */
    SAMEFOLD_ACCUMULATE = 1 << 1, /* The result is combined once into what the output holds. */
    SAMEFOLD_EXCLUSIVE = 1 << 2,  /* A scan's prefix stops before its own element. */
    SAMEFOLD_POSITIONS = 1 << 3,  /* A selection, top or bottom keeps indices, not values. */
    /* An expression's value that an integer value_type cannot hold is a data error, and so is an
     * integer that a real one would round. */
    SAMEFOLD_CHECK_VALUES = 1 << 4,
    /* A chain's mean keeps no second sum against overflow, which spares two operations in three. */
    SAMEFOLD_MAY_OVERFLOW = 1 << 5
};

typedef struct samefold_result {
    uint32_t struct_size;
    int32_t op;     /* samefold_op */
    uint32_t axes;  /* Outside a chain, every folded result must name the same. */
    uint32_t flags; /* SAMEFOLD_SKIP_NAN and the others above */
    int32_t ddof;   /* var and std divide by n - ddof. */
    /* The samefold_type of `value`. The default is the input's type if `value` is only an input's
     * name, else the output's for a map or selection, else the widest input's; but a fold never
     * truncates or wraps a value by default. A caller's own operator by default takes the value as
     * the expression gives it, even a struct. */
    int32_t value_type;
    const char *value; /* An expression. NULL is the first input, or true if there is none. */
    const samefold_operator *custom; /* Instead of `op`. */
    const char *finish; /* An expression of `result` and the scalars, to store in its place. */
    const samefold_array *output;
    /* What later results call this one, which then needs no output. A problem of kind
     * SAMEFOLD_REDUCE with any such name is a chain: it has the bits of its results computed one at
     * a time, each over the broadcast shape of what it uses. A named fold keeps its axes with
     * extent 1. docs/chains.md has the rules. */
    const char *name;
    /* For top and bottom. In the output, the k take the place of the first reduced axis. */
    int64_t k;
    /* For quantile: each from 0 to 1. If there are several, the output has a new first axis. */
    const double *quantiles;
    uint32_t quantile_count;
    int32_t method; /* samefold_method */
} samefold_result;

typedef struct samefold_grouping samefold_grouping;

enum {
    SAMEFOLD_DROP_BAD_KEYS = 1 << 0, /* A key outside the bins is left out, and is no error. */
    /* Use the plainest schedule: the same bits, slowly, as a cross-check of the tuned ones. */
    SAMEFOLD_GENERAL_SCHEDULE = 1 << 1
};

/* Expressions are C, compiled and run on the device as trusted code. They see each input's element
 * and each scalar by name, each table as name(i, j, ...), and the element's indices as index0,
 * index1 and so on. For each element `where` runs first; then, if the element passes, `body` and
 * the results' values. */
typedef struct samefold_problem {
    uint32_t struct_size;
    int32_t kind;   /* samefold_kind */
    int32_t order;  /* samefold_order */
    uint32_t flags; /* SAMEFOLD_DROP_BAD_KEYS, SAMEFOLD_GENERAL_SCHEDULE */

    uint32_t input_count;
    uint32_t table_count;
    uint32_t scalar_count;
    uint32_t result_count;
    const samefold_array *const *inputs;  /* Broadcast against each other, as in NumPy. */
    const samefold_array *const *tables;  /* An index out of range reads 0 and is a data error. */
    const samefold_array *const *scalars; /* Rank 0, on the host. A new value compiles nothing. */
    const samefold_result *const *results;

    const char *source;         /* Types and functions for the expressions and operators to use. */
    const char *body;           /* Statements, whose variables the results' values can use. */
    const char *where;          /* An expression; elements for which it is false are left out. */
    const samefold_array *mask; /* Likewise, as a broadcast array. A map skips such elements. */

    const samefold_array *offsets;     /* Segments: n + 1 rising i32 or i64. */
    const samefold_array *keys;        /* Keys: integers, in the shape of the reduced axes... */
    const samefold_grouping *grouping; /* ...or a grouping prepared from them. */
    const samefold_array *count;       /* Selection: a rank-0 i64 for how many passed; optional. */

    const int64_t *shape; /* The iteration shape. NULL is the inputs' broadcast shape. */
    int64_t rank;

    /* In place of `keys`, an expression for each element's key. It may vary along any axis, and is
     * worked out for masked elements too. With it, a count's default value is true. */
    const char *key;
    /* Makes a histogram of the key, which is then a real and by default the first input. Bin i
     * holds edges[i] <= key < edges[i + 1], the last bin its upper edge too, and other keys are
     * left out. Give n + 1 rising f32 or f64, or only the first and the last for n bins of equal
     * width. */
    const samefold_array *edges;
    int64_t bin_count; /* For a scan by `keys` or `key`, whose output does not show it. */
} samefold_problem;

typedef struct samefold_output_info {
    uint32_t struct_size;
    /* The usual samefold_type, which holds the result whatever the data. `finish` plays no part.
     * SAMEFOLD_NO_TYPE for a caller's own operator. */
    int32_t type;
    int32_t rank;
    /* The axis of segments or bins, or -1. Keys do not say how many bins there are, so for them its
     * extent is -1, for the caller to fill in. */
    int32_t bin_axis;
    /* Without the reduced axes. A selection's has room for every element. */
    int64_t shape[SAMEFOLD_MAX_RANK];
} samefold_output_info;

/* Describes the output that a problem's result needs, with no device. The results' own `output`
 * fields may be NULL. Only a named result's is read, since its type is that of the name. */
SAMEFOLD_API samefold_status samefold_output_describe(const samefold_problem *problem,
                                                      uint32_t result, samefold_output_info *info);

/* ---- One call -------------------------------------------------------------------------------- */

/* These plan, run and wait, and return any data error. The context caches their plans. */

SAMEFOLD_API samefold_status samefold_reduce(samefold_context *context, samefold_op op,
                                             const samefold_array *input, uint32_t axes,
                                             const samefold_array *output);

SAMEFOLD_API samefold_status samefold_compute(samefold_context *context,
                                              const samefold_problem *problem, void *stream);

/* Like samefold_compute(), but it only enqueues the work on the stream, and does not wait for the
 * device, even to plan a new size. It compiles a kernel that is new to the context, as planning
 * does. Every array but the scalars must be on the device. The arrays, and any grouping, must last
 * until the work has finished. The context keeps plans and scratch for each stream, so destroying
 * it waits for that work. A stream that a CUDA graph is capturing is refused. */
SAMEFOLD_API samefold_status samefold_enqueue(samefold_context *context,
                                              const samefold_problem *problem, void *stream);

/* Waits for the stream, then returns the first data error of the problems enqueued on it since the
 * last such call, and clears them all. Only a caller who wants those errors needs it. */
SAMEFOLD_API samefold_status samefold_wait(samefold_context *context, void *stream);

/* ---- Plans ----------------------------------------------------------------------------------- */

/* A plan fixes types, shapes and strides, and holds compiled kernels. It accepts any
 * element-aligned address, and is fastest on addresses aligned like the problem's own (to 16
 * bytes, where the problem's `data` is NULL). */
typedef struct samefold_plan samefold_plan;

enum {
    SAMEFOLD_CALLER_SCRATCH = 1 << 0 /* Allocate no scratch: every run will bring its own. */
};

SAMEFOLD_API samefold_status samefold_plan_create(samefold_context *context,
                                                  const samefold_problem *problem, uint32_t flags,
                                                  samefold_plan **plan);
SAMEFOLD_API void samefold_plan_destroy(samefold_plan *plan);

typedef struct samefold_run {
    uint32_t struct_size;
    uint32_t wait_count; /* The length of `wait_events`. */
    void *stream;

    /* Operands for this run, laid out like the problem's and listed in its order. A NULL list or
     * entry keeps the address, or the scalar's value, that the problem gave. */
    const samefold_array *const *inputs;
    const samefold_array *const *tables;
    const samefold_array *const *scalars;
    const samefold_array *const *outputs;
    const samefold_array *mask;
    const samefold_array *offsets;
    const samefold_array *keys;
    const samefold_array *count;

    void *scratch;           /* A device buffer to use instead of the plan's own. */
    uint64_t scratch_offset; /* Where to start in it; the address must be a multiple of 16. */
    uint64_t scratch_size;   /* The bytes available from there. */

    void *const *wait_events; /* The run starts after these CUevents or cl_events. */
    /* CUDA records the caller's event *done_event after the run. OpenCL stores a new cl_event
     * there, which the caller releases. */
    void **done_event;

    /* While host arrays stream, this is called on the run's thread after each slab. */
    void (*progress)(void *progress_data, uint64_t done, uint64_t total);
    void *progress_data;

    const samefold_array *edges; /* An operand, like those above. */
} samefold_run;

/* With every array on the device this only enqueues: it never compiles, allocates or waits, so a
 * CUDA graph can capture it. With any on the host it also copies and waits. `run` may be NULL. */
SAMEFOLD_API samefold_status samefold_plan_run(samefold_plan *plan, const samefold_run *run);

/* Waits for the stream, then returns and clears the plan's first data error. */
SAMEFOLD_API samefold_status samefold_plan_wait(samefold_plan *plan, void *stream);

typedef struct samefold_plan_info {
    uint32_t struct_size;
    uint32_t launch_count;
    uint64_t scratch_size;
    uint64_t bytes_read;    /* Each input once, in whole 32-byte sectors. */
    uint64_t bytes_written; /* Each output once. */
    /* These two live as long as the plan. They are for people: their wording may change. */
    const char *explanation; /* The passes, with their schedules, tiles and group sizes. */
    const char *source;      /* The kernels' text. */
} samefold_plan_info;

SAMEFOLD_API samefold_status samefold_plan_describe(samefold_plan *plan, samefold_plan_info *info);

/* ---- Prepared groupings ---------------------------------------------------------------------- */

/* Groups positions by key once, for any number of SAMEFOLD_KEYS problems in the same `order`. It
 * waits, and keeps no reference to `keys`. `flags` may be SAMEFOLD_DROP_BAD_KEYS. A grouping must
 * outlive the plans that use it. */
SAMEFOLD_API samefold_status samefold_grouping_create(samefold_context *context,
                                                      const samefold_array *keys, int64_t bin_count,
                                                      samefold_order order, uint32_t flags,
                                                      void *stream, samefold_grouping **grouping);
SAMEFOLD_API void samefold_grouping_destroy(samefold_grouping *grouping);

/* ---- Conveniences for C ---------------------------------------------------------------------- */

/* Each gives a pointer to a struct with its size filled in, which lives until the enclosing block
 * ends:
 *
 *     samefold_array *x = SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(2, 3), .data = data);
 */
#define SAMEFOLD_STRUCT(name, ...) (&(name){.struct_size = sizeof(name), __VA_ARGS__})
#define SAMEFOLD_ARRAY(...) SAMEFOLD_STRUCT(samefold_array, __VA_ARGS__)
#define SAMEFOLD_RESULT(...) SAMEFOLD_STRUCT(samefold_result, __VA_ARGS__)
#define SAMEFOLD_PROBLEM(...) SAMEFOLD_STRUCT(samefold_problem, __VA_ARGS__)
#define SAMEFOLD_RUN(...) SAMEFOLD_STRUCT(samefold_run, __VA_ARGS__)

/* Each initialises a list and its length. */
#define SAMEFOLD_LIST(length, list, item, ...)                                                     \
    .length = sizeof((item const[]){__VA_ARGS__}) / sizeof(item),                                  \
    .list = ((item const[]){__VA_ARGS__})
#define SAMEFOLD_SHAPE(...) SAMEFOLD_LIST(rank, shape, int64_t, __VA_ARGS__)
#define SAMEFOLD_INPUTS(...) SAMEFOLD_LIST(input_count, inputs, const samefold_array *, __VA_ARGS__)
#define SAMEFOLD_TABLES(...) SAMEFOLD_LIST(table_count, tables, const samefold_array *, __VA_ARGS__)
#define SAMEFOLD_SCALARS(...)                                                                      \
    SAMEFOLD_LIST(scalar_count, scalars, const samefold_array *, __VA_ARGS__)
#define SAMEFOLD_RESULTS(...)                                                                      \
    SAMEFOLD_LIST(result_count, results, const samefold_result *, __VA_ARGS__)
#define SAMEFOLD_QUANTILES(...) SAMEFOLD_LIST(quantile_count, quantiles, double, __VA_ARGS__)

/* ---- Ready-made chains ----------------------------------------------------------------------- */

/* Each gives a problem its results, which normalise the input `x` along some axes:
 *
 *     SAMEFOLD_PROBLEM(SAMEFOLD_INPUTS(x), SAMEFOLD_SOFTMAX(SAMEFOLD_AXIS(1), y))
 *
 * The two norms need a scalar called `eps`. Their `value_` is an expression of `normed` and any
 * other inputs, such as "normed * weight + bias". docs/chains.md says what becomes of infinities.
 */

#define SAMEFOLD_SOFTMAX(axes_, output_)                                                           \
    SAMEFOLD_RESULTS(                                                                              \
        SAMEFOLD_RESULT(.name = "peak", .op = SAMEFOLD_MAX, .axes = (axes_), .value = "x"),        \
        SAMEFOLD_RESULT(.name = "power", .value = "sf_decay(" SAMEFOLD_REAL_X " - peak)"),         \
        SAMEFOLD_RESULT(.name = "inverse_sum", .op = SAMEFOLD_SUM, .axes = (axes_),                \
                        .value = "power", .finish = "1 / result"),                                 \
        SAMEFOLD_RESULT(.value = "power * inverse_sum", .output = (output_)))

#define SAMEFOLD_LOG_SOFTMAX(axes_, output_)                                                       \
    SAMEFOLD_RESULTS(                                                                              \
        SAMEFOLD_RESULT(.name = "peak", .op = SAMEFOLD_MAX, .axes = (axes_), .value = "x"),        \
        SAMEFOLD_RESULT(.name = "shifted", .value = SAMEFOLD_REAL_X " - peak"),                    \
        SAMEFOLD_RESULT(.name = "log_sum", .op = SAMEFOLD_SUM, .axes = (axes_),                    \
                        .value = "sf_decay(shifted)", .finish = "sf_log(result)"),                 \
        SAMEFOLD_RESULT(.value = "shifted - log_sum", .output = (output_)))

#define SAMEFOLD_RMS_NORM(axes_, value_, output_)                                                  \
    SAMEFOLD_RESULTS(SAMEFOLD_NORMING(axes_, SAMEFOLD_REAL_X, value_, output_))

#define SAMEFOLD_LAYER_NORM(axes_, value_, output_)                                                \
    SAMEFOLD_RESULTS(SAMEFOLD_RESULT(.name = "centre", .op = SAMEFOLD_MEAN, .axes = (axes_),       \
                                     .value = "x", .flags = SAMEFOLD_MAY_OVERFLOW),                \
                     SAMEFOLD_RESULT(.name = "centred", .value = "x - centre"),                    \
                     SAMEFOLD_NORMING(axes_, "centred", value_, output_))

/* Their parts. sf_decay(x) is exp(-|x|), and both it and sf_log(x) have the same bits on every
 * device. The first macro turns an integer into an f32. The second divides `term` by its root mean
 * square, and gives NaN, rather than zeros, where the sum of the squares overflows. */
#define SAMEFOLD_REAL_X "(x * 1.0f)"
#define SAMEFOLD_NORMING(axes_, term, value_, output_)                                             \
    SAMEFOLD_RESULT(.name = "inverse_rms", .op = SAMEFOLD_MEAN, .axes = (axes_),                   \
                    .value = term " * " term, .flags = SAMEFOLD_MAY_OVERFLOW,                      \
                    .finish = "result < INFINITY ? 1 / sqrt(result + eps) : NAN"),                 \
        SAMEFOLD_RESULT(.name = "normed", .value = term " * inverse_rms"),                         \
        SAMEFOLD_RESULT(.value = (value_), .output = (output_))

#ifdef __cplusplus
}
#endif

#endif
