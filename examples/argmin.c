/* argmin along the last axis of a column-major 4 x 4 x N array, as Julia or Fortran stores it. */
#include "example.h"

enum { SIDE = 4, CELLS = SIDE * SIDE, LAYERS = 1000 };

static void argmin(samefold_context *context, samefold_type type, void *volume, void *lowest)
{
    /* Column-major is only a matter of strides. The output's are the input's first two. */
    const int64_t strides[] = {1, SIDE, CELLS};
    const samefold_array *input = SAMEFOLD_ARRAY(.type = type, SAMEFOLD_SHAPE(SIDE, SIDE, LAYERS),
                                                 .strides = strides, .data = volume);
    const samefold_array *output = SAMEFOLD_ARRAY(.type = SAMEFOLD_I64, SAMEFOLD_SHAPE(SIDE, SIDE),
                                                  .strides = strides, .data = lowest);
    check(samefold_reduce(context, SAMEFOLD_ARGMIN, input, SAMEFOLD_AXIS(2), output));
}

int main(void)
{
    static float singles[LAYERS][CELLS];
    static double doubles[LAYERS][CELLS];
    for (int layer = 0; layer < LAYERS; layer++)
        for (int cell = 0; cell < CELLS; cell++)
            doubles[layer][cell] = singles[layer][cell] = (float)uniform();

    int64_t of_singles[CELLS], of_doubles[CELLS];
    samefold_context *context = open_device();
    argmin(context, SAMEFOLD_F32, singles, of_singles);
    argmin(context, SAMEFOLD_F64, doubles, of_doubles);
    samefold_context_destroy(context);

    for (int cell = 0; cell < CELLS; cell++) {
        int lowest = 0;
        for (int layer = 1; layer < LAYERS; layer++)
            if (doubles[layer][cell] < doubles[lowest][cell])
                lowest = layer;
        expect(of_singles[cell] == lowest && of_doubles[cell] == lowest, "an index is wrong");
        printf("%d%c", lowest, (cell + 1) % SIDE ? '\t' : '\n');
    }
    return 0;
}
