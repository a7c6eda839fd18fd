/* The .npy reader, on files made here byte by byte. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/arrays/types.h"
#include "cli/files/npy.h"
#include "cli/files/reader.h"
#include "support/runner.h"

typedef struct bytes {
    unsigned char *data;
    size_t size;
} bytes;

static const char plain[] = "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }\n";

/* The data's bytes count up from 1. */
static bytes make_file(int version, const char *dictionary, size_t data_size)
{
    const size_t length = strlen(dictionary);
    const size_t start = version == 1 ? 10 : 12;
    bytes file = {test_allocate(start + length + data_size + 1), start + length + data_size};
    snprintf((char *)file.data, start, "\x93NUMPY%c", version);
    for (size_t i = 8; i < start; i++)
        file.data[i] = (unsigned char)(length >> 8 * (i - 8));
    memcpy(file.data + start, dictionary, length + 1);
    for (size_t i = 0; i < data_size; i++)
        file.data[start + length + i] = (unsigned char)(i + 1);
    return file;
}

static const char *dictionary_of(const char *type, const char *shape)
{
    return test_format("{'descr': %s, 'fortran_order': False, 'shape': %s}", type, shape);
}

static void release(void *array)
{
    array_release(array);
}

static outcome read_bytes(bytes file, cli_array **array)
{
    char path[] = "/tmp/samefold-test-XXXXXX";
    const int descriptor = mkstemp(path);
    assert_int_equal(write(descriptor, file.data, file.size), file.size);
    close(descriptor);
    *array = test_allocate(sizeof **array);
    test_defer(release, *array);
    const outcome result = array_read(*array, path);
    unlink(path);
    return result;
}

static const cli_array *read_good(bytes file)
{
    cli_array *array;
    if (read_bytes(file, &array) != DONE)
        test_fail("%s", failure_message());
    return array;
}

static void assert_refusal(bytes file, const char *words)
{
    cli_array *array;
    assert_int_equal(read_bytes(file, &array), REFUSED);
    if (!strstr(failure_message(), words))
        test_fail("'%s' lacks '%s'", failure_message(), words);
}

/* The parts must be aligned, and hold the bytes of make_file(), reversed if `swapped`. */
static void assert_data(const cli_array *array, bool swapped)
{
    const size_t size = samefold_type_size(part_type(array->view.type));
    const unsigned char *data = array->view.data;
    assert_int_equal((uintptr_t)data % size, 0);
    for (size_t i = 0; i < array->size; i++)
        assert_int_equal(data[swapped ? i ^ (size - 1) : i], (i + 1) % 256);
}

static void reads_every_type_in_every_byte_order(void **state)
{
    (void)state;
    static const char *const codes[] = {"b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4",
                                        "u8", "f2", "V2", "f4", "f8", "c8", "c16"};
    for (samefold_type type = SAMEFOLD_BOOL; samefold_type_name(type); type++) {
        for (const char *order = "<>|="; *order; order++) {
            const char *code = test_format("'%c%s'", *order, codes[type - SAMEFOLD_BOOL]);
            test_describe("%s", code);
            /* Long enough for several blocks of a swapped copy. */
            const size_t size = 9001 * samefold_type_size(type);
            const cli_array *array = read_good(make_file(1, dictionary_of(code, "(9001,)"), size));
            assert_int_equal(array->view.type, type);
            assert_int_equal(array->size, size);
            assert_data(array, *order == '>');
        }
    }
}

static void reads_every_version_and_spelling(void **state)
{
    (void)state;
    static const char *const dictionaries[] = {
        plain,
        "{'shape': (2, 3), 'fortran_order': False, 'descr': '<f4'}",
        "{'fortran_order':False,'shape':(2,3),'descr':'<f4'}",
        "{\"descr\": \"<f4\", \"fortran_order\": False, \"shape\": (2, 3, ), }  ",
        "{u'descr': u'<f4', u'fortran_order': False, u'shape': (2L, 3L)}\n",
        " { 'descr' : 'f4' ,\n\t'fortran_order' : False , 'shape' : ( 2 , 3 ) } ",
    };
    for (int version = 1; version <= 3; version++) {
        for (size_t i = 0; i < LENGTH(dictionaries); i++) {
            test_describe("version %d: %s", version, dictionaries[i]);
            const cli_array *array = read_good(make_file(version, dictionaries[i], 24));
            assert_int_equal(array->view.rank, 2);
            assert_memory_equal(array->shape, ((int64_t[]){2, 3}), 2 * sizeof(int64_t));
            assert_null(array->view.strides);
            assert_data(array, false);
        }
    }
}

static void reads_the_other_spellings_of_types(void **state)
{
    (void)state;
    static const struct {
        const char *code;
        samefold_type type;
    } cases[] = {
        {"'<f'", SAMEFOLD_F32},    {"'>d'", SAMEFOLD_F64},        {"'float32'", SAMEFOLD_F32},
        {"'float'", SAMEFOLD_F64}, {"'int'", SAMEFOLD_I64},       {"'<l'", SAMEFOLD_I64},
        {"'>H'", SAMEFOLD_U16},    {"'?'", SAMEFOLD_BOOL},        {"'b'", SAMEFOLD_I8},
        {"'B'", SAMEFOLD_U8},      {"'<F'", SAMEFOLD_C64},        {"'uint8'", SAMEFOLD_U8},
        {"'e'", SAMEFOLD_F16},     {"'bfloat16'", SAMEFOLD_BF16}, {"'complex128'", SAMEFOLD_C128},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        test_describe("%s", cases[i].code);
        const size_t size = 3 * samefold_type_size(cases[i].type);
        const cli_array *array =
            read_good(make_file(1, dictionary_of(cases[i].code, "(3,)"), size));
        assert_int_equal(array->view.type, cases[i].type);
        assert_data(array, cases[i].code[1] == '>');
    }
}

static void trusts_only_the_length_field(void **state)
{
    (void)state;
    for (int padding = 0; padding <= 16; padding++)
        assert_data(read_good(make_file(1, test_format("%s%*s", plain, padding, ""), 24)), false);
    assert_data(read_good(make_file(2, test_format("%s%70000s", plain, ""), 24)), false);
}

static void reads_scalars_and_empty_arrays(void **state)
{
    (void)state;
    const cli_array *scalar = read_good(make_file(1, dictionary_of("'<f8'", "()"), 8));
    assert_int_equal(scalar->view.rank, 0);
    assert_int_equal(scalar->size, 8);
    const cli_array *empty = read_good(make_file(1, dictionary_of("'>f8'", "(3, 0)"), 0));
    assert_int_equal(empty->view.rank, 2);
    assert_int_equal(empty->size, 0);
}

static void gives_fortran_order_as_strides(void **state)
{
    (void)state;
    const cli_array *array =
        read_good(make_file(1, "{'descr': '|u1', 'fortran_order': True, 'shape': (2, 3, 4)}", 24));
    assert_memory_equal(array->view.shape, ((int64_t[]){2, 3, 4}), 3 * sizeof(int64_t));
    assert_memory_equal(array->view.strides, ((int64_t[]){1, 2, 6}), 3 * sizeof(int64_t));
}

static void refuses_every_other_length(void **state)
{
    (void)state;
    for (int version = 1; version <= 2; version++) {
        const bytes whole = make_file(version, plain, 24);
        assert_refusal((bytes){whole.data, 0}, "empty");
        for (size_t size = 1; size < whole.size; size++)
            assert_refusal((bytes){whole.data, size}, "truncated");
        assert_refusal(make_file(version, plain, 25), "more than the 24 bytes");
    }
    assert_refusal(make_file(1, dictionary_of("'>f4'", "(1000000000000,)"), 24), "truncated");
}

static void refuses_foreign_files_by_name(void **state)
{
    (void)state;
    assert_refusal((bytes){(unsigned char *)"PK\3\4 and the rest", 17}, ".npz");
    assert_refusal((bytes){(unsigned char *)"1.5, 2.5, 3.5, 4.5", 18}, "not an .npy");
    assert_refusal(make_file(4, plain, 24), "version 4.0");
    assert_refusal(make_file(1, dictionary_of("[('a', '<f4')]", "(6,)"), 24), "records");
    assert_refusal(make_file(1, dictionary_of("'|O'", "(3,)"), 24), "objects");
    assert_refusal(make_file(1, dictionary_of("'<U2'", "(3,)"), 24), "'<U2'");
    assert_refusal(make_file(1, dictionary_of("'<f16'", "(1,)"), 16), "'<f16'");
}

static void refuses_other_types_with_the_way_out(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"'<M8[ns]'", "datetimes", "view('int64')"},
        {"'datetime64[D]'", "datetimes", "view('int64')"},
        {"'<m8[s]'", "time differences", "view('int64')"},
        {"'<V1'", "fp8", "astype('float32')"},
        {"'<f1'", "fp8", "astype('float32')"},
        {"'float8_e4m3fn'", "fp8", "astype('float32')"},
        {"'<f16'", "long doubles", "astype('float64')"},
        {"'|S5'", "strings", "astype"},
        {"'<U8'", "strings", "astype"},
        {"'object'", "objects", "allow_pickle"},
        {"'f4,i4'", "records", "each field"},
        {"'<i3'", "'<i3'", "astype"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        for (int words = 1; words <= 2; words++)
            assert_refusal(make_file(1, dictionary_of(cases[i][0], "(3,)"), 24), cases[i][words]);
    }
}

static void refuses_damaged_headers(void **state)
{
    (void)state;
    static const char *const shapes[][2] = {
        {"(-1,)", "shape"},
        {"(2 3)", "shape"},
        {"(2,, 3)", "shape"},
        {"(2.0, 3)", "shape"},
        {"6", "shape"},
        {"(9223372036854775808,)", "shape"},
        {"(4294967296, 4294967296)", "overflows"},
        {"(0, 4294967296, 4294967296)", "overflows"},
        {"(1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,6)", "rank"},
        {"(6,), 'shape': (6,)", "repeated"},
        {"(6,), 'units': 'm'", "'units'"},
        {"(6,)} trailing", "padding"},
    };
    for (size_t i = 0; i < LENGTH(shapes); i++)
        assert_refusal(make_file(1, dictionary_of("'<f4'", shapes[i][0]), 24), shapes[i][1]);
    assert_refusal(make_file(1, "{'descr': '<f4', 'shape': (6,)}", 24), "'fortran_order'");
    assert_refusal(make_file(1, "{'descr': '<f4', 'fortran_order': 1, 'shape': (6,)}", 24),
                   "order");
    assert_refusal(make_file(1, "{'descr': '<f4", 24), "type");
    assert_refusal(make_file(1, "", 24), "length");
}

static void reads_back_the_headers_that_it_writes(void **state)
{
    (void)state;
    static const int64_t shape[SAMEFOLD_MAX_RANK] = {100000, 0, 1, 22, 1, 1, 1, 1,
                                                     1,      1, 1, 1,  1, 1, 1, 333};
    for (int rank = 0; rank <= SAMEFOLD_MAX_RANK; rank++) {
        const samefold_type type = SAMEFOLD_BOOL + rank % SAMEFOLD_C128;
        char text[NPY_MAX_WRITTEN_SIZE];
        const size_t size =
            npy_format(SAMEFOLD_ARRAY(.type = type, .rank = rank, .shape = shape), text);
        npy_header header;
        assert_int_equal(npy_parse(text, size, &header), DONE);
        assert_int_equal(header.size, size);
        assert_int_equal(size % 64, 0);
        assert_int_equal(header.type, type);
        assert_int_equal(header.rank, rank);
        assert_memory_equal(header.shape, shape, (size_t)rank * sizeof *shape);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_every_type_in_every_byte_order),
        cmocka_unit_test(reads_every_version_and_spelling),
        cmocka_unit_test(reads_the_other_spellings_of_types),
        cmocka_unit_test(trusts_only_the_length_field),
        cmocka_unit_test(reads_scalars_and_empty_arrays),
        cmocka_unit_test(gives_fortran_order_as_strides),
        cmocka_unit_test(refuses_every_other_length),
        cmocka_unit_test(refuses_foreign_files_by_name),
        cmocka_unit_test(refuses_other_types_with_the_way_out),
        cmocka_unit_test(refuses_damaged_headers),
        cmocka_unit_test(reads_back_the_headers_that_it_writes),
    };
    return TEST_ON_HOST(tests);
}
