#include "support/arrays.h"

#include <inttypes.h>
#include <string.h>

#include "reference/values.h"
#include "support/runner.h"

/* Bytes of junk on each side of an array: more than any one access, and a multiple of 64. */
enum { MARGIN = 256 };

samefold_array *test_outline(const samefold_array *description)
{
    samefold_array *array = TEST_KEEP(description);
    array->shape = test_keep(array->shape, (size_t)array->rank * sizeof(int64_t));
    array->strides = test_keep(array->strides, (size_t)array->rank * sizeof(int64_t));
    return array;
}

static samefold_array *allocate_array(const samefold_array *description, int64_t margin)
{
    samefold_array *array = test_outline(description);

    /* In elements, counted from the one whose indices are all 0. */
    int64_t begin = 0;
    int64_t end = ref_element_count(array) > 0;
    for (int axis = 0; end > 0 && axis < array->rank; axis++) {
        const int64_t reach = (array->shape[axis] - 1) * ref_stride(array, axis);
        begin += sf_min(reach, 0);
        end += sf_max(reach, 0);
    }
    const int64_t size = ref_size(array->type);
    array->offset += (uint64_t)(margin - begin * size);
    array->buffer_size = array->offset + (uint64_t)(end * size + margin);

    unsigned char *bytes = test_allocate(array->buffer_size);
    test_random junk = {array->buffer_size};
    for (uint64_t done = 0; done < array->buffer_size; done += sizeof(uint64_t)) {
        const uint64_t bits = test_random_bits(&junk), rest = array->buffer_size - done;
        memcpy(bytes + done, &bits, rest < sizeof bits ? rest : sizeof bits);
    }
    array->data = bytes;
    return array;
}

samefold_array *test_array(const samefold_array *description)
{
    return allocate_array(description, MARGIN);
}

samefold_array *test_tight_array(const samefold_array *description)
{
    return allocate_array(description, 0);
}

samefold_array *test_set(samefold_array *array, const double *values, size_t count)
{
    assert_int_equal(count, ref_element_count(array));
    for (size_t i = 0; i < count; i++)
        test_put(array, (int64_t)i, values[i]);
    return array;
}

samefold_array *test_set_all(samefold_array *array, double value)
{
    const int64_t count = ref_element_count(array);
    for (int64_t i = 0; i < count; i++)
        test_put(array, i, value);
    return array;
}

samefold_array *test_scalar(const char *name, samefold_type type, double value)
{
    return test_set_all(TEST_ARRAY(.type = type, .name = name), value);
}

samefold_array *test_copy(const samefold_array *array)
{
    samefold_array *copy = TEST_KEEP(array);
    copy->data = test_keep(array->data, array->buffer_size);
    return copy;
}

float test_get_float(const samefold_array *array, int64_t flat)
{
    return (float)ref_convert(ref_get(array, flat), SAMEFOLD_F32).real;
}

void test_put(const samefold_array *array, int64_t flat, double value)
{
    ref_set(array, flat, ref_real(SAMEFOLD_F64, value));
}

void test_random_strides(test_random *random, int rank, const int64_t *shape, bool broadcast,
                         int64_t *strides)
{
    int innermost_first[SAMEFOLD_MAX_RANK] = {0};
    const bool transposed = test_one_in(random, 2);
    for (int i = 0; i < rank; i++) {
        const int other = transposed ? (int)test_random_between(random, 0, i) : i;
        innermost_first[i] = innermost_first[other];
        innermost_first[other] = rank - 1 - i;
    }
    int64_t span = 1;
    for (int i = 0; i < rank; i++) {
        const int axis = innermost_first[i];
        if (broadcast && test_one_in(random, 8)) {
            strides[axis] = 0;
            continue;
        }
        if (test_one_in(random, 6))
            span *= test_random_between(random, 2, 3);
        strides[axis] = test_one_in(random, 5) ? -span : span;
        span *= sf_max(shape[axis], 1) + (test_one_in(random, 4) ? 1 : 0);
    }
}

static const char *show_element(const samefold_array *array, int64_t flat)
{
    const ref_value value = ref_get(array, flat);
    const unsigned char *bytes = ref_address(array, flat);
    const char *bits = "";
    for (int64_t i = 0; i < ref_size(array->type); i++)
        bits = test_format("%02x%s", bytes[i], bits);
    if (ref_kind_of(array->type) < REF_REAL)
        return test_format("%" PRId64 " (0x%s)", (int64_t)value.integer, bits);
    if (ref_kind_of(array->type) == REF_REAL)
        return test_format("%.17g (0x%s)", value.real, bits);
    return test_format("%.17g%+.17gi (0x%s)", value.real, value.imaginary, bits);
}

void test_check_bits(const samefold_array *actual, const samefold_array *expected, const char *file,
                     int line)
{
    assert_int_equal(actual->buffer_size, expected->buffer_size);
    if (memcmp(actual->data, expected->data, actual->buffer_size) == 0)
        return;
    const int64_t count = ref_element_count(actual);
    for (int64_t i = 0; i < count; i++) {
        if (memcmp(ref_address(actual, i), ref_address(expected, i), ref_size(actual->type)) != 0)
            test_fail("%s:%d: element %" PRId64 " of %" PRId64 " is %s, not %s", file, line, i,
                      count, show_element(actual, i), show_element(expected, i));
    }
    test_fail("%s:%d: bytes between or around the elements have changed", file, line);
}
