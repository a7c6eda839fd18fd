/* A problem that has been checked, with every default filled in. */
#ifndef SF_PROBLEM_H
#define SF_PROBLEM_H

#include <stdbool.h>

#include "core/base/text.h"
#include "samefold.h"

/* In the order in which a problem lists its operands. */
typedef enum sf_role {
    SF_INPUT,
    SF_MASK,
    SF_TABLE,
    SF_OFFSETS,
    SF_POSITIONS, /* In a sub-problem, offsets may cut up this list, rather than the input itself.
                   */
    SF_KEYS,
    SF_EDGES,
    SF_GROUPING,
    SF_OUTPUT,
    SF_TEMPORARY, /* Takes the place of a result's missing output. It has a type, and no elements.
                   */
    SF_COUNT,
    SF_NODES, /* A partial result's; see core/runtime/part.h. */
    SF_SCALAR,
    /* A sub-problem's last array: a byte for each result, set where an estimate of its exact sums
     * was not enough. */
    SF_DOUBTS
} sf_role;

enum {
    /* The five are a mask; one of offsets, keys, edges and a grouping; a count or positions;
     * partial states; and doubts. */
    SF_MAX_ARRAYS = SAMEFOLD_MAX_INPUTS + SAMEFOLD_MAX_TABLES + SAMEFOLD_MAX_RESULTS + 5,
    SF_MAX_OPERANDS = SF_MAX_ARRAYS + SAMEFOLD_MAX_SCALARS,
    SF_MAX_EDGE_BINS = 1 << 30, /* Kernels search the edges with 32-bit indices. */
    SF_VECTOR_SIZE = 16 /* The widest access of any kernel, so the only alignment that matters. */
};

/* What a plan fixes about an array. Axes past `rank` hold zeros. */
typedef struct sf_layout {
    samefold_type type;
    int rank;
    int64_t shape[SAMEFOLD_MAX_RANK];
    int64_t strides[SAMEFOLD_MAX_RANK]; /* In elements; 0 where the extent is 1. */
    /* The view's bytes lie in [begin, end), counted from the element whose indices are all 0.
     * Both are 0 for an empty array. */
    int64_t begin;
    int64_t end;
} sf_layout;

/* What may change from run to run. */
typedef struct sf_place {
    samefold_memory memory;
    bool is_opaque; /* `data` is a handle such as a cl_mem, whose bits say nothing of alignment. */
    void *data;
    uint64_t offset;
    uint64_t value[2]; /* A scalar's bytes. */
} sf_place;

typedef struct sf_operand {
    sf_role role;
    int number;       /* Its position in the caller's list of that role. */
    const char *name; /* What expressions call it, or NULL. An output has its result's. */
    sf_layout layout;
    sf_place place;
    /* Strides along the iteration shape: 0 where it is broadcast, and where an output has folded
     * the axis. Tables, offsets and selected outputs do not follow that shape, and hold zeros. */
    int64_t strides[SAMEFOLD_MAX_RANK];
    int64_t
        bin_stride; /* An output's stride from one segment, bin or selected value to the next. */
    int64_t pick_stride; /* Likewise from one of an order statistic's picks to the next. */
} sf_operand;

/* How the kernel makes sure that converting a value to its value_type loses nothing. */
typedef enum sf_check {
    SF_NO_CHECK,
    SF_CHECK_RANGE, /* The value is an integer that an i64 holds. */
    SF_CHECK_EXACT  /* It may be any integer or real. */
} sf_check;

/* What is done to an expression's C value before it is converted. Each but the first also widens
 * its terms, as core/problem/inference.h describes. */
typedef enum sf_reading {
    SF_READ_AS_C,
    SF_READ_WIDENED,
    SF_READ_ROUNDED, /* An f64 is rounded to f32, unless that would make it infinite or 0. */
    SF_READ_SIGNED,  /* If the compiler finds it unsigned, it becomes signed. */
    /* For a u64 that may have wrapped from below 0, the kernel works out its sign. The last two
     * report a data error if their type cannot hold the number. */
    SF_READ_REAL,
    SF_READ_I64,
    SF_READ_U64
} sf_reading;

/* Some of a chain's results, and what they need; see chain.h. Each set is a bit mask. */
typedef struct sf_stage {
    uint64_t reads; /* Operands: inputs, the mask, and those that hold earlier stages' results. */
    uint32_t results;
    uint32_t inlined; /* Those of the results that are maps for the others' use, and not stored. */
    uint32_t spans;   /* The axes along which it has the iteration shape's extent, and not 1. */
    uint32_t axes;    /* The axes that it folds. */
    uint32_t index_axes;
    bool filtered; /* By `where`. */
    bool runs_body;
} sf_stage;

typedef struct sf_result {
    int number; /* Its position in the caller's list, for messages. */
    samefold_op op;
    const char *custom_source; /* The caller's own operator, or NULL. */
    int custom_state_size;
    uint32_t flags;
    int ddof;
    /* The results that each output or bin has: k, the number of quantiles, or else 1. */
    int64_t pick_count;
    const double *quantiles;
    samefold_method method;
    const char *value; /* Never NULL. */
    int value_operand; /* The input that `value` merely names, or -1. */
    samefold_type value_type;
    samefold_type
        widest_input;    /* Of the highest kind, and then the largest; or SAMEFOLD_NO_TYPE. */
    bool value_as_given; /* A custom operator takes the value unconverted: it may be a struct. */
    /* The widest input's type, if the value is a folded expression that was given no value_type.
     * values.c may then have chosen another, and set the next three. */
    samefold_type default_value_type;
    sf_reading reading;
    sf_check check;
    bool mixes_integers; /* A mean sums those of its values that are small integers exactly. */
    /* The output type that the operator works towards: the output's own, unless `finish` turns
     * the result into a type that the operator could not give. */
    samefold_type result_type;
    /* The type that its output would usually have. It is worked out only if there is no output, or
     * the result has a name. */
    samefold_type usual_type;
    const char *finish;
    int output;    /* An operand. */
    sf_stage step; /* It alone, as a stage. Outside a chain, only `spans` and `axes` are set. */
    uint32_t folded_axes; /* By it, or by any result on the way to it. */
    int64_t first_word;   /* Where its fold lies in each node, if there is an SF_NODES operand. */
} sf_result;

typedef enum sf_goal {
    SF_FOLD_TO_RESULTS,
    SF_FOLD_TO_NODES, /* One range of positions, to its aligned subtrees. */
    SF_MERGE_NODES,   /* The subtrees of neighbouring ranges, in place, to those of their union. */
    SF_FINISH_NODES,  /* Likewise, and then to the results. */
    /* The same three where the order cannot matter. A share has one node for each output and bin.
     */
    SF_FOLD_TO_SHARE,
    SF_MERGE_SHARES,
    SF_FINISH_SHARES
} sf_goal;

enum { SF_MERGE_WAYS = 32 };

/* Where a problem lies in a larger one. All zeros if it stands alone. */
typedef struct sf_part {
    sf_goal goal;
    int range_count;
    int64_t bounds[SF_MERGE_WAYS + 1]; /* Range i is [bounds[i], bounds[i + 1]) of the whole. */
    bool cropped; /* Whether the next two apply: the whole's numbers for its first element. */
    int64_t origins[SAMEFOLD_MAX_RANK];
    int64_t first_position;
    bool stepped; /* Whether neighbours here are `steps` indices apart in the whole, and not 1. */
    int64_t steps[SAMEFOLD_MAX_RANK];
    int64_t share_count;   /* The shares to be merged... */
    int64_t element_count; /* ...and the positions that they hold together. */
} sf_part;

/* Two stages of a chain as one sub-problem, a fold of a fold. The inner stage folds one axis, to
 * temporaries that only the outer one uses. The problem's shape and axes are the outer stage's. */
typedef struct sf_nest {
    int64_t length; /* Of that axis; 0 if there is no nest. */
    int axis;
    sf_stage inner, outer;
} sf_nest;

/* Keys that differ from one output to the next are sorted as one list, of each output's positions
 * in turn, and into one list of each output's bins in turn. These are the sizes for one output. */
typedef struct sf_flattening {
    int64_t position_count; /* 0 unless the sub-problem is such a list. */
    int64_t bin_count;
} sf_flattening;

/* Its strings and quantiles are the caller's, and live only as long as the public call. */
typedef struct sf_problem {
    samefold_kind kind;
    samefold_order order;
    uint32_t flags;
    int rank;
    int64_t shape[SAMEFOLD_MAX_RANK];
    uint32_t axes;       /* The axes that any result folds, scans or selects over. */
    uint32_t index_axes; /* The axes whose index some expression uses. */
    int64_t bin_count;   /* Segments or bins. */
    const samefold_grouping *grouping;
    /* What memory order goes by, if not the first input's strides. Only a sub-problem has them. */
    const int64_t *ordering_strides;
    bool is_chain;
    bool estimates;      /* It only estimates its exact sums, and writes its doubts. */
    bool makes_grouping; /* It only groups its keys, at the start of the scratch. */
    bool routed;         /* The grouping that it uses or makes has a route; see grouping.h. */
    /* Whether an earlier pass has surveyed a histogram's edges, and where in the scratch. */
    bool surveyed;
    int64_t survey;
    sf_flattening flattening;
    const char *source;
    const char *body;
    const char *where;
    const char *key;
    sf_part part;
    sf_nest nest;
    int result_count;
    sf_result results[SAMEFOLD_MAX_RESULTS];
    int array_count; /* The operands before the scalars. */
    int operand_count;
    sf_operand operands[SF_MAX_OPERANDS];
} sf_problem;

/* Checks the addresses of a run: present, and with no forbidden overlap. `places` has
 * one entry for each operand. `flat_addresses` says that a device buffer is a plain address, as in
 * CUDA, so that different handles can overlap. It reads none of the problem's strings. */
samefold_status sf_check_places(const sf_problem *problem, const sf_place *places,
                                bool flat_addresses);

/* Appends bytes that are equal for two problems only if one plan serves both equally well. */
void sf_problem_key(const sf_problem *problem, sf_text *key);

/* The bytes that a perfect kernel would move: whole 32-byte sectors, each once. */
void sf_problem_traffic(const sf_problem *problem, uint64_t *read, uint64_t *written);
uint64_t sf_layout_traffic(const sf_layout *layout);

/* The product of the extents of `axes`. */
int64_t sf_element_count(const int64_t *shape, int rank, uint32_t axes);

/* List axes, the slowest first, and return how many there are. The first gives the folded axes in
 * the order that numbers the positions. The second sorts the `chosen` ones by falling absolute
 * stride, if it is given `strides`, and leaves ties in row-major or column-major order. */
int sf_folded_axes(const sf_problem *problem, int *axes);
int sf_order_axes(const sf_problem *problem, uint32_t chosen, bool column_major,
                  const int64_t *strides, int *axes);

/* The first operand with this role, or -1. */
int sf_find_operand(const sf_problem *problem, sf_role role);

/* Whether it has keys in any form, and whether it has those or segments. */
bool sf_has_keys(const sf_problem *problem);
bool sf_is_grouped(const sf_problem *problem);

/* Whether any output has an element. */
bool sf_writes_anything(const sf_problem *problem);

/* Such as "input 1" or "the mask", for messages. */
typedef struct sf_label {
    char text[24];
} sf_label;
sf_label sf_operand_label(sf_role role, int number);

/* Whether any of the caller's own text enters the kernels. */
bool sf_has_user_code(const sf_problem *problem);

/* Whether any result's value can be a data error. */
bool sf_checks_values(const sf_problem *problem);

/* The value_type in a partial's fingerprint. It is the default where the type that replaced it has
 * the same states, so that such partials of format version 1 still match. */
samefold_type sf_recorded_value_type(const sf_result *result);

static inline bool sf_is_written(sf_role role)
{
    return role == SF_OUTPUT || role == SF_COUNT || role == SF_NODES || role == SF_DOUBTS;
}

static inline bool sf_is_folded(const sf_result *result)
{
    return result->op != SAMEFOLD_NO_OP || result->custom_source;
}

/* Whether a result of a selection keeps flat indices, and so has no value. */
static inline bool sf_selects_positions(const sf_result *result)
{
    return !sf_is_folded(result) && (result->flags & SAMEFOLD_POSITIONS);
}

/* Whether a result is an exact sum or mean with a floating type. */
bool sf_rounds_once(const sf_result *result);

/* The axes along which a result of a reduction or a map has the iteration shape's extent. */
static inline uint32_t sf_result_spans(const sf_result *result)
{
    return result->step.spans & ~result->step.axes;
}

static inline bool sf_is_named(sf_role role)
{
    return role == SF_INPUT || role == SF_TABLE || role == SF_SCALAR;
}

/* Whether an operand is an output with a value for each element: a map's or a scan's. */
static inline bool sf_is_elementwise(const sf_problem *problem, const sf_operand *operand)
{
    return operand->role == SF_OUTPUT &&
           (problem->kind == SAMEFOLD_SCAN || (problem->kind == SAMEFOLD_REDUCE &&
                                               !sf_is_folded(&problem->results[operand->number])));
}

/* Whether an operand is read for each element's expressions. */
static inline bool sf_is_input_or_mask(const sf_operand *operand)
{
    return operand->role == SF_INPUT || operand->role == SF_MASK;
}

/* Whether an operand is read, or written, once for each element. */
static inline bool sf_is_per_element(const sf_problem *problem, const sf_operand *operand)
{
    return sf_is_input_or_mask(operand) || operand->role == SF_KEYS ||
           sf_is_elementwise(problem, operand);
}

int sf_per_element_count(const sf_problem *problem);

/* Whether passes fold a range of the positions to a partial result. */
static inline bool sf_is_ranged(const sf_problem *problem)
{
    return problem->part.goal == SF_FOLD_TO_NODES;
}

/* Whether passes join the nodes of partial results, and see no element. */
static inline bool sf_is_merge(const sf_problem *problem)
{
    const sf_goal goal = problem->part.goal;
    return goal == SF_MERGE_NODES || goal == SF_FINISH_NODES || goal == SF_MERGE_SHARES ||
           goal == SF_FINISH_SHARES;
}

/* Whether passes write the folded outputs, rather than nodes. */
static inline bool sf_finishes(const sf_problem *problem)
{
    const sf_goal goal = problem->part.goal;
    return goal == SF_FOLD_TO_RESULTS || goal == SF_FINISH_NODES || goal == SF_FINISH_SHARES;
}

/* The results that each output has: one, or one for each segment or bin. */
static inline int64_t sf_results_per_output(const sf_problem *problem)
{
    const bool has_bins = problem->kind == SAMEFOLD_SEGMENTS || problem->kind == SAMEFOLD_KEYS;
    return has_bins ? problem->bin_count : 1;
}

static inline bool sf_is_masked(const sf_problem *problem)
{
    return problem->where || sf_find_operand(problem, SF_MASK) >= 0;
}

/* How far the element whose indices are all 0 lies past a multiple of SF_VECTOR_SIZE. An opaque
 * buffer starts at one. */
static inline int sf_misalignment(const sf_place *place)
{
    return (int)(((place->is_opaque ? 0 : (uintptr_t)place->data) + place->offset) %
                 SF_VECTOR_SIZE);
}

#endif
