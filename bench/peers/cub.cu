/* CUB's device-wide algorithms, each as a samefold_workload's enqueue function. */
#include <cstdint>

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>
#include <cub/version.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include "samefold.h"

/* As in cub.py. */
struct job {
    void *input;
    void *output;
    void *other; /* The segments' offsets, or the selection's count. */
    uint32_t length;
    uint32_t outputs;
    size_t scratch_size; /* 0 until the first call has asked CUB. */
};

static void *scratch;
static size_t scratch_capacity;

/* Only a job's first call, which is never timed, asks for the scratch's size and allocates. */
template <typename Call> static samefold_status with_scratch(job *work, Call call)
{
    cudaError_t error = cudaSuccess;
    if (work->scratch_size == 0)
        error = call(nullptr, work->scratch_size);
    if (error == cudaSuccess && work->scratch_size > scratch_capacity) {
        cudaFree(scratch);
        error = cudaMalloc(&scratch, work->scratch_size);
        scratch_capacity = error == cudaSuccess ? work->scratch_size : 0;
    }
    if (error == cudaSuccess)
        error = call(scratch, work->scratch_size);
    return error == cudaSuccess ? SAMEFOLD_OK : SAMEFOLD_ERROR_DEVICE;
}

#define ENQUEUE(name, algorithm, ...)                                                              \
    extern "C" samefold_status name(job *work, cudaStream_t stream)                                \
    {                                                                                              \
        return with_scratch(work, [=](void *memory, size_t &size) {                                \
            return cub::algorithm(memory, size, __VA_ARGS__, stream);                              \
        });                                                                                        \
    }
#define IN(type) static_cast<const type *>(work->input)
#define OUT(type) static_cast<type *>(work->output)
#define OTHER static_cast<int64_t *>(work->other)

struct times {
    int factor;
    __host__ __device__ int operator()(int row) const
    {
        return row * factor;
    }
};

struct is_positive {
    __device__ bool operator()(float x) const
    {
        return x > 0;
    }
};

static auto row_starts(const job *work, int first)
{
    return thrust::make_transform_iterator(thrust::make_counting_iterator(first),
                                           times{static_cast<int>(work->length)});
}

ENQUEUE(sum_f32, DeviceReduce::Sum, IN(float), OUT(float), work->length)
ENQUEUE(sum_f64, DeviceReduce::Sum, IN(double), OUT(double), work->length)
ENQUEUE(sum_u8, DeviceReduce::Sum, IN(uint8_t), OUT(uint64_t), work->length)
ENQUEUE(argmin_f32, DeviceReduce::ArgMin, IN(float), thrust::make_discard_iterator(), OUT(int64_t),
        int64_t{work->length})
ENQUEUE(rows_sum_f32, DeviceSegmentedReduce::Sum, IN(float), OUT(float), work->outputs,
        row_starts(work, 0), row_starts(work, 1))
ENQUEUE(segments_sum_f32, DeviceSegmentedReduce::Sum, IN(float), OUT(float), work->outputs, OTHER,
        OTHER + 1)
ENQUEUE(scan_sum_f32, DeviceScan::InclusiveSum, IN(float), OUT(float), work->length)
ENQUEUE(select_f32, DeviceSelect::If, IN(float), OUT(float), OTHER, int64_t{work->length},
        is_positive{})
ENQUEUE(histogram, DeviceHistogram::HistogramEven, IN(int), OUT(unsigned), int(work->outputs) + 1,
        0, int(work->outputs), int(work->length))

extern "C" int wait_for_device(void)
{
    return cudaDeviceSynchronize();
}

extern "C" int cub_version(void)
{
    return CUB_VERSION;
}
