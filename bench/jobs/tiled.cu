/* Sums over all pairs of 3-D points, as one would write them by hand: a thread for each point, the
 * other points passing through shared memory TILE at a time, approximate maths and a running sum.
 * all_pairs.py defines TILE, which is also the size of a block, and SOFTENING. */

/* Calls add(dx, dy, dz, weight) for each point, with its offset from this thread's own. */
template <typename Add>
__device__ void for_each_point(const float *points, const float *weights, int count, Add add)
{
    __shared__ float4 tile[TILE];
    const float *own = points + 3 * min((int)(blockIdx.x * TILE + threadIdx.x), count - 1);
    const float x = own[0], y = own[1], z = own[2];

    for (int first = 0; first < count; first += TILE) {
        const int j = first + threadIdx.x;
        tile[threadIdx.x] =
            j < count ? make_float4(points[3 * j], points[3 * j + 1], points[3 * j + 2], weights[j])
                      : make_float4(0, 0, 0, 0);
        __syncthreads();
#pragma unroll 16
        for (int k = 0; k < TILE; k++) {
            const float4 other = tile[k];
            add(other.x - x, other.y - y, other.z - z, other.w);
        }
        __syncthreads();
    }
}

extern "C" __global__ void gaussian_sum(const float *points, const float *weights, float *out,
                                        int count)
{
    float sum = 0;
    for_each_point(points, weights, count, [&](float dx, float dy, float dz, float weight) {
        sum += weight * __expf(-(dx * dx + dy * dy + dz * dz));
    });
    const int i = blockIdx.x * TILE + threadIdx.x;
    if (i < count)
        out[i] = sum;
}

/* `out` has a row for each component. */
extern "C" __global__ void n_body(const float *points, const float *weights, float *out, int count)
{
    float x = 0, y = 0, z = 0;
    for_each_point(points, weights, count, [&](float dx, float dy, float dz, float weight) {
        const float inverse = rsqrtf(SOFTENING + dx * dx + dy * dy + dz * dz);
        const float pull = weight * inverse * inverse * inverse;
        x += pull * dx;
        y += pull * dy;
        z += pull * dz;
    });
    const int i = blockIdx.x * TILE + threadIdx.x;
    if (i < count) {
        out[i] = x;
        out[count + i] = y;
        out[2 * count + i] = z;
    }
}
