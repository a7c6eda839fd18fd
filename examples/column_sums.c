/* Column sums of a column-major complex matrix. Its sizes need no padding to powers of two. */
#include <complex.h>

#include "example.h"

enum { ROWS = 1531, COLUMNS = 257 };

int main(void)
{
    static double complex matrix[COLUMNS][ROWS], sums[COLUMNS];
    for (int column = 0; column < COLUMNS; column++)
        for (int row = 0; row < ROWS; row++)
            matrix[column][row] = uniform() - I * uniform();

    const samefold_array *input =
        SAMEFOLD_ARRAY(.type = SAMEFOLD_C128, SAMEFOLD_SHAPE(ROWS, COLUMNS),
                       .strides = (const int64_t[]){1, ROWS}, .data = matrix);
    const samefold_array *output =
        SAMEFOLD_ARRAY(.type = SAMEFOLD_C128, SAMEFOLD_SHAPE(COLUMNS), .data = sums);

    samefold_context *context = open_device();
    check(samefold_reduce(context, SAMEFOLD_SUM, input, SAMEFOLD_AXIS(0), output));
    samefold_context_destroy(context);

    /* A loop adds in another order, so it agrees only to within its own rounding. */
    for (int column = 0; column < COLUMNS; column++) {
        double complex sum = 0;
        for (int row = 0; row < ROWS; row++)
            sum += matrix[column][row];
        expect(cabs(sums[column] - sum) < 1e-13 * cabs(sum), "a sum is wrong");
    }
    printf("The first column sums to %.6f%+.6fi.\n", creal(sums[0]), cimag(sums[0]));
    return 0;
}
