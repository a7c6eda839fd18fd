#include <string.h>

#include "checks.h"

enum { ROWS = 60, COLUMNS = 50 };

static float matrix[ROWS][COLUMNS];

static double sum_of_exponentials(int row)
{
    double total = 0;
    for (int i = 0; i < COLUMNS; i++)
        total += exp((double)matrix[row][i]);
    return total;
}

static void check_softmax(samefold_context *context)
{
    float x[ROWS][COLUMNS];
    memcpy(x, matrix, sizeof x);
    check(softmax(context, ROWS, COLUMNS, (float *)x));

    for (int row = 0; row < ROWS; row++) {
        const double total = sum_of_exponentials(row);
        for (int i = 0; i < COLUMNS; i++)
            expect_near(x[row][i], exp((double)matrix[row][i]) / total, "softmax is wrong");
    }
}

static void check_cross_entropy(samefold_context *context)
{
    int32_t labels[ROWS];
    float losses[ROWS];
    for (int row = 0; row < ROWS; row++)
        labels[row] = row % COLUMNS;
    check(cross_entropy(context, ROWS, COLUMNS, (float *)matrix, labels, losses));
    for (int row = 0; row < ROWS; row++)
        expect_near(losses[row], log(sum_of_exponentials(row)) - matrix[row][labels[row]],
                    "cross_entropy is wrong");

    labels[1] = COLUMNS;
    expect(cross_entropy(context, ROWS, COLUMNS, (float *)matrix, labels, losses) ==
               SAMEFOLD_ERROR_DATA,
           "cross_entropy took a label that names no column");
}

static void check_standard_error(samefold_context *context)
{
    float x[ROWS][COLUMNS], errors[ROWS];
    for (int row = 0; row < ROWS; row++)
        for (int i = 0; i < COLUMNS; i++)
            x[row][i] = uniform() < 0.2 ? NAN : matrix[row][i];
    check(standard_error(context, ROWS, COLUMNS, (float *)x, errors));

    for (int row = 0; row < ROWS; row++) {
        double count = 0, sum = 0, squares = 0;
        for (int i = 0; i < COLUMNS; i++) {
            if (!isnan(x[row][i])) {
                count += 1;
                sum += x[row][i];
                squares += pow(x[row][i], 2);
            }
        }
        const double variance = (squares - sum * sum / count) / (count - 1);
        expect_near(errors[row], sqrt(variance / count), "standard_error is wrong");
    }
}

void check_rows(samefold_context *context)
{
    /* The exponentials of these overflow f32. */
    for (int row = 0; row < ROWS; row++)
        for (int i = 0; i < COLUMNS; i++)
            matrix[row][i] = (float)(100 + 5 * uniform());
    check_softmax(context);
    check_cross_entropy(context);
    check_standard_error(context);
}
