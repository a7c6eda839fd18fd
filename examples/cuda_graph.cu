/* Samefold inside a CUDA application: its memory, its stream, its kernel and its graph.
 *
 * Each step advances a field with the application's kernel and then finds the field's largest
 * value and where it is. One step is captured as a graph, and replayed. */
#include <cstdio>
#include <cstdlib>

#include <cuda_runtime.h>
#include <samefold.h>

constexpr int64_t length = 1 << 22;
constexpr int steps = 5;
constexpr int skipped = 77; /* The exit status that test runners read as such. */

/* A peak, as high as the step's number, that moves with each step. */
__host__ __device__ int64_t peak_at(int step)
{
    return step * 700001LL % length;
}

__global__ void advance(float *field, const int *step)
{
    const int64_t i = (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
    field[i] = (float)*step / (1.0F + (float)llabs(i - peak_at(*step)));
}

static void require(bool passed, const char *message)
{
    if (!passed) {
        fprintf(stderr, "cuda_graph: %s\n", message);
        exit(EXIT_FAILURE);
    }
}

static void check(cudaError_t error)
{
    require(error == cudaSuccess, cudaGetErrorString(error));
}

static void check(samefold_status status)
{
    require(status == SAMEFOLD_OK, samefold_error_message());
}

/* C++ lacks the compound literals behind SAMEFOLD_ARRAY() and its kin. */
template <typename Struct> static Struct sized()
{
    Struct made = {};
    made.struct_size = sizeof made;
    return made;
}

static samefold_array device_array(samefold_type type, void *data, const int64_t *extent = nullptr)
{
    auto array = sized<samefold_array>();
    array.type = type;
    array.memory = SAMEFOLD_DEVICE;
    array.rank = extent ? 1 : 0;
    array.shape = extent;
    array.data = data;
    return array;
}

static samefold_result fold(samefold_op op, const samefold_array *output)
{
    auto result = sized<samefold_result>();
    result.op = op;
    result.axes = SAMEFOLD_ALL_AXES;
    result.output = output;
    return result;
}

struct state {
    int step;
    float height;
    int64_t position;
};

/* Planning compiles and allocates, so it comes before the capture. */
static samefold_plan *plan_peak(samefold_context *context, float *field, state *shared)
{
    const samefold_array input = device_array(SAMEFOLD_F32, field, &length);
    const samefold_array height = device_array(SAMEFOLD_F32, &shared->height);
    const samefold_array position = device_array(SAMEFOLD_I64, &shared->position);
    const samefold_result max = fold(SAMEFOLD_MAX, &height);
    const samefold_result argmax = fold(SAMEFOLD_ARGMAX, &position);
    const samefold_array *const inputs[] = {&input};
    const samefold_result *const results[] = {&max, &argmax};
    auto problem = sized<samefold_problem>();
    problem.input_count = 1;
    problem.inputs = inputs;
    problem.result_count = 2;
    problem.results = results;
    samefold_plan *plan;
    check(samefold_plan_create(context, &problem, 0, &plan));
    return plan;
}

static cudaGraphExec_t capture_step(samefold_plan *plan, cudaStream_t stream, float *field,
                                    const state *shared)
{
    auto run = sized<samefold_run>();
    run.stream = stream;
    cudaGraph_t graph;
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    advance<<<length / 256, 256, 0, stream>>>(field, &shared->step);
    check(samefold_plan_run(plan, &run));
    check(cudaStreamEndCapture(stream, &graph));

    cudaGraphExec_t step;
    check(cudaGraphInstantiateWithFlags(&step, graph, 0));
    check(cudaGraphDestroy(graph));
    return step;
}

int main()
{
    if (cudaSetDevice(0) != cudaSuccess) {
        puts("skipped: there is no CUDA device");
        return skipped;
    }
    float *field;
    state *shared;
    cudaStream_t stream;
    check(cudaMalloc(&field, length * sizeof *field));
    check(cudaMallocManaged(&shared, sizeof *shared));
    check(cudaStreamCreate(&stream));

    /* "cuda:0" is the runtime's device 0, and shares its context. */
    auto options = sized<samefold_context_options>();
    options.device = "cuda:0";
    samefold_context *context;
    check(samefold_context_create(&options, &context));
    samefold_plan *plan = plan_peak(context, field, shared);
    cudaGraphExec_t step = capture_step(plan, stream, field, shared);

    for (shared->step = 1; shared->step <= steps; shared->step++) {
        check(cudaGraphLaunch(step, stream));
        check(samefold_plan_wait(plan, stream));
        printf("step %d: peak %g at %lld\n", shared->step, shared->height,
               (long long)shared->position);
        require(shared->height == (float)shared->step && shared->position == peak_at(shared->step),
                "that is wrong");
    }

    check(cudaGraphExecDestroy(step));
    samefold_plan_destroy(plan);
    samefold_context_destroy(context);
    check(cudaStreamDestroy(stream));
    check(cudaFree(shared));
    check(cudaFree(field));
    return EXIT_SUCCESS;
}
