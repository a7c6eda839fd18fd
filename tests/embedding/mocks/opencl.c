/* Choosing among OpenCL devices that exist only as answers to queries. The program is linked so
 * that sf_library_load() comes here. */
#include <string.h>

#include "backend_opencl/api.h"
#include "core/runtime/devices/choice.h"
#include "embedding/support/fixtures.h"

enum { DEVICE_COUNT = 3 };
#define SOUND                                                                                      \
    (CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)

typedef struct mock_device {
    cl_device_type type;
    cl_device_fp_config f32_lacks;
    cl_device_fp_config f64_lacks;
    bool big_endian;
    size_t subgroup_sizes[4]; /* With any, it has Intel's extensions. */
} mock_device;

static mock_device devices[DEVICE_COUNT];

static cl_int list_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    (void)room;
    platforms[0] = NULL;
    *count = 1;
    return CL_SUCCESS;
}

static cl_int list_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                           cl_device_id *ids, cl_uint *count)
{
    (void)platform, (void)type, (void)room;
    for (*count = 0; *count < DEVICE_COUNT; ++*count)
        ids[*count] = (cl_device_id)&devices[*count];
    return CL_SUCCESS;
}

static cl_int answer(const void *bytes, size_t size, size_t room, void *value, size_t *needed)
{
    if (value)
        memcpy(value, bytes, size < room ? size : room);
    if (needed)
        *needed = size;
    return CL_SUCCESS;
}

static cl_int describe_platform(cl_platform_id platform, cl_platform_info what, size_t room,
                                void *value, size_t *needed)
{
    (void)platform, (void)what;
    return answer("", 1, room, value, needed);
}

static cl_int describe_device(cl_device_id id, cl_device_info what, size_t room, void *value,
                              size_t *needed)
{
    const mock_device *device = (const mock_device *)id;
    if (what == CL_DEVICE_SUB_GROUP_SIZES_INTEL)
        return answer(device->subgroup_sizes, sizeof device->subgroup_sizes, room, value, needed);
    const char *extensions = device->subgroup_sizes[0]
                                 ? "cl_khr_fp64 cl_intel_subgroups cl_intel_required_subgroup_size"
                                 : "cl_khr_fp64";
    const char *text = what == CL_DEVICE_VERSION      ? "OpenCL 1.2"
                       : what == CL_DEVICE_PROFILE    ? "FULL_PROFILE"
                       : what == CL_DEVICE_EXTENSIONS ? extensions
                                                      : NULL;
    if (text)
        return answer(text, strlen(text) + 1, room, value, needed);
    const cl_ulong number = what == CL_DEVICE_TYPE               ? device->type
                            : what == CL_DEVICE_SINGLE_FP_CONFIG ? SOUND & ~device->f32_lacks
                            : what == CL_DEVICE_DOUBLE_FP_CONFIG ? SOUND & ~device->f64_lacks
                            : what == CL_DEVICE_ENDIAN_LITTLE    ? !device->big_endian
                                                                 : 1;
    return answer(&number, sizeof number, room, value, needed);
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's name. */
__typeof__(sf_library_load) __wrap_sf_library_load;

samefold_status __wrap_sf_library_load(const char *file, const sf_symbol *symbols, size_t count,
                                       void *functions)
/* NOLINTEND(bugprone-reserved-identifier) */
{
    (void)file, (void)symbols, (void)count;
    if (functions != &sf_opencl)
        return SF_FAIL(SAMEFOLD_ERROR_NO_DEVICE, "the mock has no such library");
    sf_opencl = (sf_opencl_api){.clGetPlatformIDs = list_platforms,
                                .clGetDeviceIDs = list_devices,
                                .clGetPlatformInfo = describe_platform,
                                .clGetDeviceInfo = describe_device};
    return SAMEFOLD_OK;
}

static sf_device chosen;

static samefold_status choose(const char *text, uint32_t flags)
{
    sf_device_request request;
    assert_ok(sf_device_request_parse(text, &request));
    return sf_device_choose(&request, TEST_OPTIONS(.flags = flags), NULL, &chosen);
}

static int choice_among(cl_device_type first, cl_device_type second, cl_device_type third)
{
    devices[0] = (mock_device){.type = first};
    devices[1] = (mock_device){.type = second};
    devices[2] = (mock_device){.type = third};
    assert_ok(choose("auto", 0));
    return chosen.number;
}

static void a_device_of_another_type_ranks_last(void **state)
{
    (void)state;
    const cl_device_type other = CL_DEVICE_TYPE_ACCELERATOR;
    assert_int_equal(choice_among(other, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU), 2);
    assert_int_equal(choice_among(other, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_CPU), 1);
    assert_int_equal(choice_among(CL_DEVICE_TYPE_CPU, other, CL_DEVICE_TYPE_CUSTOM), 0);
    assert_int_equal(choice_among(other, CL_DEVICE_TYPE_CUSTOM, other), 0);
    assert_refused(choose("opencl:gpu", 0), SAMEFOLD_ERROR_NO_DEVICE, "not a GPU");
    assert_refused(choose("opencl:cpu", 0), SAMEFOLD_ERROR_NO_DEVICE, "not a CPU");

    choice_among(other, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU);
    const uint32_t types[] = {0, SAMEFOLD_DEVICE_CPU, SAMEFOLD_DEVICE_GPU};
    for (uint32_t i = 0; i < DEVICE_COUNT; i++) {
        samefold_device_info info = {.struct_size = sizeof info};
        assert_ok(samefold_device_describe(1 + i, &info)); /* After CUDA's one entry. */
        assert_int_equal(info.flags & (SAMEFOLD_DEVICE_CPU | SAMEFOLD_DEVICE_GPU), types[i]);
    }
}

static void same_bits_need_rounding_infinities_and_denormals_in_both_widths(void **state)
{
    (void)state;
    static const struct {
        cl_device_fp_config feature;
        const char *words;
    } needs[] = {{CL_FP_ROUND_TO_NEAREST, "does not round to nearest"},
                 {CL_FP_INF_NAN, "has no infinities"},
                 {CL_FP_DENORM, "flushes denormals"}};
    test_set_variable("SAMEFOLD_TRUST_DRIVER", "1"); /* Otherwise a trial decides on denormals. */
    for (size_t i = 0; i < 2 * SF_LENGTH(needs); i++) {
        choice_among(CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_CPU);
        *(i % 2 ? &devices[0].f64_lacks : &devices[0].f32_lacks) = needs[i / 2].feature;
        assert_ok(choose("opencl:0", 0));
        assert_refused(choose("opencl:0", SAMEFOLD_REQUIRE_SAME_BITS), SAMEFOLD_ERROR_UNSUPPORTED,
                       needs[i / 2].words);
        assert_ok(choose("auto", SAMEFOLD_REQUIRE_SAME_BITS));
        assert_int_equal(chosen.number, 1);
    }
}

static void the_other_byte_order_is_always_refused(void **state)
{
    (void)state;
    devices[0] = (mock_device){.type = CL_DEVICE_TYPE_GPU, .big_endian = true};
    assert_refused(choose("opencl:0", 0), SAMEFOLD_ERROR_NO_DEVICE, "byte order");
}

static int subgroup_size_of(mock_device device)
{
    devices[0] = device;
    sf_description description;
    assert_ok(choose("opencl:0", 0));
    assert_ok(sf_device_describe(chosen, NULL, &description));
    return description.capabilities.subgroup_size;
}

static void a_gpu_uses_subgroups_of_a_size_that_it_can_require(void **state)
{
    (void)state;
    const cl_device_type gpu = CL_DEVICE_TYPE_GPU, cpu = CL_DEVICE_TYPE_CPU;
    assert_int_equal(subgroup_size_of((mock_device){gpu, .subgroup_sizes = {8, 16, 32}}), 16);
    assert_int_equal(subgroup_size_of((mock_device){gpu, .subgroup_sizes = {24, 32, 64}}), 32);
    assert_int_equal(subgroup_size_of((mock_device){cpu, .subgroup_sizes = {8, 16, 32}}), 0);
    assert_int_equal(subgroup_size_of((mock_device){.type = gpu}), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_device_of_another_type_ranks_last),
        cmocka_unit_test(same_bits_need_rounding_infinities_and_denormals_in_both_widths),
        cmocka_unit_test(a_gpu_uses_subgroups_of_a_size_that_it_can_require),
        cmocka_unit_test(the_other_byte_order_is_always_refused),
    };
    return TEST_ON_HOST(tests);
}
