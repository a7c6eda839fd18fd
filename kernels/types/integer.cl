/* Integers. Every type has the functions defined here, named as in i32_add, so that an operator
 * can be written once for all of them.
 *
 * A type has two forms: sf_stored_T, as it lies in memory, and T, as arithmetic sees it.
 * sf_load_T converts from the first, and sf_store_T back. */

#define SF_INTEGER(type, least, greatest)                                                          \
    typedef type sf_stored_##type;                                                                 \
    FUNCTION type sf_load_##type(type x) { return x; }                                             \
    FUNCTION type sf_store_##type(type x) { return x; }                                            \
    FUNCTION type type##_zero(void) { return 0; }                                                  \
    FUNCTION type type##_one(void) { return 1; }                                                   \
    FUNCTION type type##_lowest(void) { return least; }                                            \
    FUNCTION type type##_highest(void) { return greatest; }                                        \
    FUNCTION bool type##_is_nan(type x) { return false; }                                          \
    FUNCTION bool type##_is_zero(type x) { return x == 0; }                                        \
    FUNCTION type type##_add(type a, type b) { return a + b; }                                     \
    FUNCTION type type##_mul(type a, type b) { return a * b; }                                     \
    FUNCTION type type##_min(type a, type b) { return b < a ? b : a; }                             \
    FUNCTION type type##_max(type a, type b) { return b > a ? b : a; }

SF_INTEGER(i8, -0x80, 0x7f)
SF_INTEGER(i16, -0x8000, 0x7fff)
SF_INTEGER(i32, -0x7fffffff - 1, 0x7fffffff)
SF_INTEGER(i64, -0x7fffffffffffffff - 1, 0x7fffffffffffffff)
SF_INTEGER(u8, 0, 0xff)
SF_INTEGER(u16, 0, 0xffff)
SF_INTEGER(u32, 0, 0xffffffff)
SF_INTEGER(u64, 0, 0xffffffffffffffff)

typedef u8 sf_stored_bool;

FUNCTION bool sf_load_bool(u8 x) { return x != 0; }

FUNCTION u8 sf_store_bool(bool x) { return x; }
