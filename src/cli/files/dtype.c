#include "dtype.h"

#include <stdio.h>
#include <string.h>

enum { MAX_SPELLINGS = 10 };

/* The first is the one that NumPy writes. It has none for bf16, which its extensions save as two
 * opaque bytes. */
static const char *const spellings[][MAX_SPELLINGS] = {
    [SAMEFOLD_BOOL] = {"b1", "?", "bool", "bool_", "bool8"},
    [SAMEFOLD_I8] = {"i1", "b", "int8", "byte"},
    [SAMEFOLD_I16] = {"i2", "h", "int16", "short"},
    [SAMEFOLD_I32] = {"i4", "i", "int32", "intc"},
    [SAMEFOLD_I64] = {"i8", "l", "q", "p", "int64", "int", "int_", "intp", "long", "longlong"},
    [SAMEFOLD_U8] = {"u1", "B", "uint8", "ubyte"},
    [SAMEFOLD_U16] = {"u2", "H", "uint16", "ushort"},
    [SAMEFOLD_U32] = {"u4", "I", "uint32", "uintc"},
    [SAMEFOLD_U64] = {"u8", "L", "Q", "P", "uint64", "uint", "uintp", "ulong", "ulonglong"},
    [SAMEFOLD_F16] = {"f2", "e", "float16", "half"},
    [SAMEFOLD_BF16] = {"V2", "bfloat16"},
    [SAMEFOLD_F32] = {"f4", "f", "float32", "single"},
    [SAMEFOLD_F64] = {"f8", "d", "float64", "float", "float_", "double"},
    [SAMEFOLD_C64] = {"c8", "F", "complex64", "csingle"},
    [SAMEFOLD_C128] = {"c16", "D", "complex128", "complex", "complex_", "cdouble"},
};

/* Types with no counterpart here, by how they start. The first that matches counts. */
static const struct {
    const char *starts[MAX_SPELLINGS];
    const char *contents;
    const char *way_out;
} unsupported[] = {
    {{"M", "datetime"}, "datetimes", "save array.view('int64') instead"},
    {{"m", "timedelta"}, "time differences", "save array.view('int64') instead"},
    {{"O", "object"},
     "Python objects, not numbers",
     "load it with allow_pickle=True, and save array.astype('float64') instead"},
    {{"U", "S", "a", "str", "bytes", "unicode"},
     "strings, not numbers",
     "if they spell numbers, save array.astype('float64') instead"},
    {{"f12", "f16", "c24", "c32", "g", "G", "float96", "float128", "longdouble", "clongdouble"},
     "long doubles",
     "save array.astype('float64') or array.astype('complex128') instead"},
    {{"f1", "float8", "float6", "float4"},
     "fp8 numbers or narrower ones",
     "save array.astype('float32') instead"},
    {{"V", "void"},
     "opaque bytes, which is how NumPy saves fp8 and other added types",
     "view it as its real type, and save array.astype('float32') instead"},
};

static char native_order(void)
{
    const uint16_t one = 1;
    return *(const char *)&one ? '<' : '>';
}

static const char *skip_order(const char *text)
{
    return text[0] && strchr("<>|=", text[0]) ? text + 1 : text;
}

samefold_type dtype_find(const char *text, bool *swapped)
{
    const bool other_order = (text[0] == '<' || text[0] == '>') && text[0] != native_order();
    for (samefold_type type = SAMEFOLD_BOOL; type < LENGTH(spellings); type++) {
        *swapped = other_order && samefold_type_size(type) > 1;
        for (int i = 0; i < MAX_SPELLINGS && spellings[type][i]; i++) {
            if (strcmp(skip_order(text), spellings[type][i]) == 0)
                return type;
        }
    }
    return SAMEFOLD_NO_TYPE;
}

outcome dtype_refuse(const char *text)
{
    for (size_t row = 0; row < LENGTH(unsupported); row++) {
        const char *const *starts = unsupported[row].starts;
        for (int i = 0; i < MAX_SPELLINGS && starts[i]; i++) {
            if (strncmp(skip_order(text), starts[i], strlen(starts[i])) == 0)
                return REFUSE("holds %s (type '%s'); %s", unsupported[row].contents, text,
                              unsupported[row].way_out);
        }
    }
    return REFUSE("holds the unsupported type '%s'; save array.astype('float64') instead", text);
}

dtype_text dtype_format(samefold_type type)
{
    dtype_text result;
    snprintf(result.text, sizeof result.text, "%c%s",
             samefold_type_size(type) == 1 ? '|' : native_order(), spellings[type][0]);
    return result;
}
