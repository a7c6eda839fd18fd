// A C++ program that knows Samefold only through its installed headers.
#include <samefold.h>
#include <samefold_cuda.h>
#include <samefold_dlpack.h>
#include <samefold_measure.h>
#include <samefold_opencl.h>

#include <iostream>
#include <memory>
#include <vector>

namespace
{

samefold_array describe(std::vector<float> &values, const std::vector<int64_t> &shape)
{
    samefold_array array{};
    array.struct_size = sizeof array;
    array.type = SAMEFOLD_F32;
    array.rank = static_cast<int32_t>(shape.size());
    array.shape = shape.data();
    array.data = values.data();
    return array;
}

} // namespace

int main()
{
    std::vector<float> matrix{1, 2, 3, 4, 5, 6}, sums(3);
    const std::vector<int64_t> matrix_shape{2, 3}, sums_shape{3};
    const samefold_array in = describe(matrix, matrix_shape), out = describe(sums, sums_shape);

    samefold_context *context = nullptr;
    samefold_status status = samefold_context_create(nullptr, &context);
    const std::unique_ptr<samefold_context, void (*)(samefold_context *)> owner(
        context, samefold_context_destroy);
    if (status == SAMEFOLD_OK)
        status = samefold_reduce(context, SAMEFOLD_SUM, &in, SAMEFOLD_AXIS(0), &out);
    if (status != SAMEFOLD_OK) {
        std::cerr << samefold_error_message() << '\n';
        return 1;
    }
    std::cout << sums[0] << ' ' << sums[1] << ' ' << sums[2] << '\n';
}
