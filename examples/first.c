#include <samefold.h>
#include <stdio.h>

int main(void)
{
    float matrix[2][3] = {{1, 2, 3}, {4, 5, 6}}, sums[3];
    samefold_array *in = SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(2, 3), .data = matrix);
    samefold_array *out = SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(3), .data = sums);

    samefold_context *context;
    if (samefold_context_create(NULL, &context) != SAMEFOLD_OK ||
        samefold_reduce(context, SAMEFOLD_SUM, in, SAMEFOLD_AXIS(0), out) != SAMEFOLD_OK) {
        fprintf(stderr, "%s\n", samefold_error_message());
        return 1;
    }
    printf("%g %g %g\n", sums[0], sums[1], sums[2]); /* 5 7 9 */
    samefold_context_destroy(context);
    return 0;
}
