/* The OpenMP loops that one would write to fold the middle axis of a dense array.
 *
 * openmp.py defines ELEMENT, TOTAL, the OPERATOR of the reduction clause, and FOLD(a, b). Totals
 * start at 0, which suits sums, and maxima of unsigned numbers. */
#include <omp.h>
#include <stdint.h>

enum { BLOCK = 1024 }; /* Columns whose totals stay in the first-level cache. */

static void fold_long_rows(const ELEMENT *x, TOTAL *totals, int64_t rows, int64_t length)
{
    for (int64_t row = 0; row < rows; row++) {
        TOTAL total = 0;
#pragma omp parallel for simd reduction(OPERATOR : total)
        for (int64_t i = 0; i < length; i++)
            total = FOLD(total, x[row * length + i]);
        totals[row] = total;
    }
}

static void fold_many_rows(const ELEMENT *x, TOTAL *totals, int64_t rows, int64_t length)
{
#pragma omp parallel for
    for (int64_t row = 0; row < rows; row++) {
        TOTAL total = 0;
#pragma omp simd reduction(OPERATOR : total)
        for (int64_t i = 0; i < length; i++)
            total = FOLD(total, x[row * length + i]);
        totals[row] = total;
    }
}

static void fold_few_columns(const ELEMENT *x, TOTAL *totals, int64_t length, int64_t columns)
{
    for (int64_t column = 0; column < columns; column++)
        totals[column] = 0;
#pragma omp parallel for reduction(OPERATOR : totals[:columns])
    for (int64_t i = 0; i < length; i++)
        for (int64_t column = 0; column < columns; column++)
            totals[column] = FOLD(totals[column], x[i * columns + column]);
}

static void fold_many_columns(const ELEMENT *restrict x, TOTAL *restrict totals, int64_t planes,
                              int64_t length, int64_t columns)
{
#pragma omp parallel for collapse(2)
    for (int64_t plane = 0; plane < planes; plane++) {
        for (int64_t first = 0; first < columns; first += BLOCK) {
            const int64_t end = first + BLOCK < columns ? first + BLOCK : columns;
            TOTAL *row = totals + plane * columns;
            for (int64_t column = first; column < end; column++)
                row[column] = 0;
            for (int64_t i = 0; i < length; i++)
                for (int64_t column = first; column < end; column++)
                    row[column] = FOLD(row[column], x[(plane * length + i) * columns + column]);
        }
    }
}

void fold(const ELEMENT *x, TOTAL *totals, int64_t before, int64_t along, int64_t after)
{
    const int threads = omp_get_max_threads();
    if (after == 1 && before < threads)
        fold_long_rows(x, totals, before, along);
    else if (after == 1)
        fold_many_rows(x, totals, before, along);
    else if (before == 1 && after <= 32 * BLOCK)
        fold_few_columns(x, totals, along, after);
    else
        fold_many_columns(x, totals, before, along, after);
}
