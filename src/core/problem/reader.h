/* The steps of sf_problem_read(), shared among this folder's files. */
#ifndef SF_READER_H
#define SF_READER_H

#include "core/problem/problem.h"

/* Counts and byte spans stop here, so that sums of a few of them cannot overflow. */
#define SF_LARGEST_SIZE (INT64_C(1) << 60)

samefold_status sf_shape_read(int64_t *shape, const int64_t *given, int64_t rank, const char *what);

/* An axis longer than 1, with its absolute stride. */
typedef struct sf_stride {
    int64_t bytes, extent;
} sf_stride;

/* Lists a layout's axes by rising stride, and returns how many there are. */
int sf_sort_strides(const sf_layout *layout, sf_stride *sorted);
void sf_insert_stride(sf_stride *sorted, int count, sf_stride stride);

/* Whether two elements share a byte; with a `twin_distance`, also two of the layout and a copy of
 * it that many bytes away. */
bool sf_overlaps_itself(const sf_layout *layout, int64_t twin_distance);

/* Reads an array as the problem's next operand. */
samefold_status sf_add_operand(sf_problem *problem, sf_role role, int number,
                               const samefold_array *given);

/* Reads every array but the outputs, and the iteration shape. `copy` receives the caller's struct
 * in this release's size. */
samefold_status sf_read_inputs(sf_problem *problem, samefold_problem *copy,
                               const samefold_problem *given);
samefold_status sf_read_scalars(sf_problem *problem, const samefold_problem *copy);

/* Reads the results and their outputs, once the inputs and the iteration shape are known. */
samefold_status sf_read_results(sf_problem *problem, const samefold_problem *given);

/* The same without the outputs, so with no type that depends on one. */
samefold_status sf_read_bare_results(sf_problem *problem, const samefold_problem *given);

/* The input type of the highest kind, and of those the largest; SAMEFOLD_NO_TYPE with no input. */
samefold_type sf_widest_input(const sf_problem *problem);

/* Makes sure that a value is not narrowed unawares, once every operand is known. */
void sf_settle_value_type(const sf_problem *problem, sf_result *result);

/* The type of an expression's values when nothing else gives one. */
samefold_type sf_natural_type(const sf_problem *problem, const sf_result *result);

/* Checks that offsets have a type and a shape that they can have. */
samefold_status sf_check_offsets(sf_problem *problem, const sf_layout *offsets);

/* Checks the output shapes, the offsets and the keys against the axes, and sets their steps. */
samefold_status sf_check_shapes(sf_problem *problem);

/* Sets the iteration shape, and the steps of the inputs and the mask. */
samefold_status sf_broadcast(sf_problem *problem, const samefold_problem *given);

#endif
