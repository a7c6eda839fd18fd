/* The examples as one would write them by hand, untuned. Their order of addition is not fixed. */

#ifdef __OPENCL_VERSION__
FUNCTION void add_atomically(GLOBAL f32 *total, f32 x)
{
    volatile GLOBAL u32 *bits = (volatile GLOBAL u32 *)total;
    for (u32 old = *bits, seen;; old = seen)
        if ((seen = atomic_cmpxchg(bits, old, as_uint(as_float(old) + x))) == old)
            return;
}
#else
#define add_atomically atomicAdd
#endif

/* Words: the count. */
KERNEL clear(plain_words words, GLOBAL u32 *data)
{
    FOR_EACH_ITEM (item, words.at[0])
        data[item] = 0;
}

/* A group for each cell. Words: the cells and the layers. */
#define ARGMIN(name, real)                                                                         \
    KERNEL name(plain_words words, GLOBAL const real *volume, GLOBAL i64 *lowest)                  \
    {                                                                                              \
        LOCAL_VARIABLE real values[SF_GROUP_SIZE];                                                 \
        LOCAL_VARIABLE int places[SF_GROUP_SIZE];                                                  \
        const int lane = sf_lane();                                                                \
        real best = INFINITY;                                                                      \
        int place = 0;                                                                             \
        for (int layer = lane; layer < words.at[1]; layer += SF_GROUP_SIZE) {                      \
            const real x = volume[layer * words.at[0] + sf_group()];                               \
            place = x < best ? layer : place;                                                      \
            best = x < best ? x : best;                                                            \
        }                                                                                          \
        values[lane] = best;                                                                       \
        places[lane] = place;                                                                      \
        for (int gap = SF_GROUP_SIZE / 2; gap > 0; gap /= 2) {                                     \
            sf_barrier();                                                                          \
            if (lane < gap && values[lane + gap] < values[lane]) {                                 \
                values[lane] = values[lane + gap];                                                 \
                places[lane] = places[lane + gap];                                                 \
            }                                                                                      \
        }                                                                                          \
        if (lane == 0)                                                                             \
            lowest[sf_group()] = places[0];                                                        \
    }
ARGMIN(argmin_f32, f32)
ARGMIN(argmin_f64, f64)

/* A group for each column. Words: the rows. */
KERNEL column_sums(plain_words words, GLOBAL const f64 *matrix, GLOBAL f64 *sums)
{
    LOCAL_VARIABLE f64 reals[SF_GROUP_SIZE];
    LOCAL_VARIABLE f64 imaginaries[SF_GROUP_SIZE];
    const int lane = sf_lane();
    GLOBAL const f64 *column = matrix + 2 * sf_group() * words.at[0];
    f64 real = 0, imaginary = 0;
    for (int row = lane; row < words.at[0]; row += SF_GROUP_SIZE) {
        real += column[2 * row];
        imaginary += column[2 * row + 1];
    }
    reals[lane] = real;
    imaginaries[lane] = imaginary;
    for (int gap = SF_GROUP_SIZE / 2; gap > 0; gap /= 2) {
        sf_barrier();
        if (lane < gap) {
            reals[lane] += reals[lane + gap];
            imaginaries[lane] += imaginaries[lane + gap];
        }
    }
    if (lane == 0) {
        sums[2 * sf_group()] = reals[0];
        sums[2 * sf_group() + 1] = imaginaries[0];
    }
}

/* Words: the vertices and delta. */
KERNEL frontier(plain_words words, GLOBAL const u8 *queued, GLOBAL const f64 *distance,
                GLOBAL u8 *flags, GLOBAL u32 *count)
{
    FOR_EACH_ITEM (item, words.at[0]) {
        const bool reached = queued[item] && distance[item] <= (f64)words.at[1];
        flags[item] = reached;
        if (reached)
            sf_atomic_add(count, 1u);
    }
}

/* Words: the elements and the layers. */
KERNEL layered_gather(plain_words words, GLOBAL const i32 *bounds, GLOBAL const i32 *offset,
                      GLOBAL const f64 *source, GLOBAL f64 *v)
{
    FOR_EACH_ITEM (item, words.at[0]) {
        f64 sum = v[item];
        for (int layer = 0; layer < words.at[1]; layer++)
            for (int p = bounds[layer]; p < bounds[layer + 1]; p++)
                sum += source[offset[p] + item];
        v[item] = sum;
    }
}

FUNCTION f32 bilinear(GLOBAL const f32 *cell, int side, f32 u, f32 v)
{
    const f32 near = fma(v, cell[1] - cell[0], cell[0]);
    const f32 far = fma(v, cell[side + 1] - cell[side], cell[side]);
    return fma(u, far - near, near);
}

/* A lane for each pair, whose particles are the two halves of a word in `partners`. Words: all
 * walkers' pairs, one walker's pairs, the particles, the tables' side and their cells per unit. */
KERNEL pair_forces(plain_words words, GLOBAL const f32 *dx, GLOBAL const f32 *dy,
                   GLOBAL const f32 *f, GLOBAL const f32 *dfdx, GLOBAL const f32 *dfdy,
                   GLOBAL const u32 *partners, GLOBAL f32 *forces)
{
    const u32 pairs = (u32)words.at[1];
    const int side = (int)words.at[3];
    FOR_EACH_ITEM (item, words.at[0]) {
        const f32 x = dx[item], y = dy[item];
        const f32 u = fabs(x) * (int)words.at[4], v = fabs(y) * (int)words.at[4];
        if (u >= side - 1 || v >= side - 1)
            continue;
        const int i = (int)u, j = (int)v, cell = i * side + j;
        const f32 scale = 2 / bilinear(f + cell, side, u - i, v - j);
        const f32 along_x = (x < 0 ? -scale : scale) * bilinear(dfdx + cell, side, u - i, v - j);
        const f32 along_y = (y < 0 ? -scale : scale) * bilinear(dfdy + cell, side, u - i, v - j);

        const u32 both = partners[(u32)item % pairs];
        GLOBAL f32 *walker = forces + 2 * ((u32)item / pairs) * words.at[2];
        add_atomically(walker + 2 * (both >> 16), along_x);
        add_atomically(walker + 2 * (both >> 16) + 1, along_y);
        add_atomically(walker + 2 * (both & 0xffff), -along_x);
        add_atomically(walker + 2 * (both & 0xffff) + 1, -along_y);
    }
}
