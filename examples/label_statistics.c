/* The area, centre, mean, deviation and brightest pixel of each labelled region of an image. */
#include <math.h>

#include "example.h"

/* The labels' rows are padded, as a camera's or a GPU allocator's often are. */
enum { HEIGHT = 600, WIDTH = 800, PITCH = 832, CELL = 200, LABELS = 13 };

static uint16_t labels[HEIGHT][PITCH];
static float image[HEIGHT][WIDTH];

static int64_t area[LABELS], brightest[LABELS];
static float row[LABELS], column[LABELS], mean[LABELS], deviation[LABELS];

#define STATISTIC(operator, element_type, array, ...)                                              \
    SAMEFOLD_RESULT(.op = (operator), .axes = SAMEFOLD_ALL_AXES, __VA_ARGS__,                      \
                    .output = SAMEFOLD_ARRAY(.type = (element_type), SAMEFOLD_SHAPE(LABELS),       \
                                             .data = (array)))

static void measure(samefold_context *context)
{
    const samefold_array *pixels =
        SAMEFOLD_ARRAY(.type = SAMEFOLD_F32, SAMEFOLD_SHAPE(HEIGHT, WIDTH), .data = image);
    const samefold_array *keys =
        SAMEFOLD_ARRAY(.type = SAMEFOLD_U16, SAMEFOLD_SHAPE(HEIGHT, WIDTH),
                       .strides = (const int64_t[]){PITCH, 1}, .data = labels);

    /* One grouping of the pixels serves all six results. */
    const samefold_problem *problem =
        SAMEFOLD_PROBLEM(.kind = SAMEFOLD_KEYS, .keys = keys, SAMEFOLD_INPUTS(pixels),
                         SAMEFOLD_RESULTS(
                             STATISTIC(SAMEFOLD_COUNT, SAMEFOLD_I64, area, .value = "1"),
                             STATISTIC(SAMEFOLD_MEAN, SAMEFOLD_F32, row, .value = "index0"),
                             STATISTIC(SAMEFOLD_MEAN, SAMEFOLD_F32, column, .value = "index1"),
                             STATISTIC(SAMEFOLD_MEAN, SAMEFOLD_F32, mean, .value = "x"),
                             STATISTIC(SAMEFOLD_STD, SAMEFOLD_F32, deviation, .value = "x"),
                             STATISTIC(SAMEFOLD_ARGMAX, SAMEFOLD_I64, brightest, .value = "x")));
    check(samefold_compute(context, problem, NULL));
}

/* A disc in each cell of a grid, on a background with label 0. */
static void draw(void)
{
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const int disc = 1 + y / CELL * (WIDTH / CELL) + x / CELL;
            const bool inside = hypot(y % CELL - 100, x % CELL - 100) < 30 + 5 * disc;
            labels[y][x] = inside ? (uint16_t)disc : 0;
            image[y][x] = (float)(10 * labels[y][x] + 20 * uniform());
        }
    }
}

static bool is_near(double actual, double expected)
{
    return fabs(actual - expected) <= 1e-5 * fabs(expected);
}

static void verify(int label)
{
    double count = 0, rows = 0, columns = 0, sum = 0, squares = 0, peak = -1;
    int64_t peak_position = -1;
    for (int position = 0; position < HEIGHT * WIDTH; position++) {
        const int y = position / WIDTH, x = position % WIDTH;
        if (labels[y][x] != label)
            continue;
        const double value = image[y][x];
        count += 1;
        rows += y;
        columns += x;
        sum += value;
        squares += value * value;
        peak_position = value > peak ? position : peak_position;
        peak = fmax(peak, value);
    }
    expect((double)area[label] == count, "an area is wrong");
    expect(is_near(row[label], rows / count) && is_near(column[label], columns / count),
           "a centre is wrong");
    expect(is_near(mean[label], sum / count), "a mean is wrong");
    expect(is_near(deviation[label], sqrt((squares - sum * sum / count) / count)),
           "a deviation is wrong");
    expect(brightest[label] == peak_position, "a brightest pixel is wrong");
}

int main(void)
{
    draw();
    samefold_context *context = open_device();
    measure(context);
    samefold_context_destroy(context);

    printf("label    area          centre    mean  deviation   brightest\n");
    for (int label = 0; label < LABELS; label++) {
        verify(label);
        printf("%5d %7d  (%5.1f, %5.1f) %7.2f %10.3f  (%3d, %3d)\n", label, (int)area[label],
               row[label], column[label], mean[label], deviation[label],
               (int)(brightest[label] / WIDTH), (int)(brightest[label] % WIDTH));
    }
    return 0;
}
