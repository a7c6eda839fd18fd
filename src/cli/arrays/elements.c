#include "elements.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "types.h"

/* One integer or real. Its first bytes are the element as an array holds it. */
typedef union number {
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
} number;

static uint64_t bits_of(number value, size_t size)
{
    switch (size) {
    case 1:
        return value.u8;
    case 2:
        return value.u16;
    case 4:
        return value.u32;
    default:
        return value.u64;
    }
}

static number number_of(uint64_t bits, size_t size)
{
    switch (size) {
    case 1:
        return (number){.u8 = (uint8_t)bits};
    case 2:
        return (number){.u16 = (uint16_t)bits};
    case 4:
        return (number){.u32 = (uint32_t)bits};
    default:
        return (number){.u64 = bits};
    }
}

/* ---- Parsing --------------------------------------------------------------------------------- */

static bool parse_bool(const char *text, void *element)
{
    const bool value = strcasecmp(text, "true") == 0 || strcmp(text, "1") == 0;
    *(uint8_t *)element = value;
    return value || strcasecmp(text, "false") == 0 || strcmp(text, "0") == 0;
}

static bool parse_integer(const char *text, samefold_type type, void *element)
{
    const size_t size = samefold_type_size(type);
    const bool negative = text[0] == '-';
    const char *digits = negative || text[0] == '+' ? text + 1 : text;
    if (!digits[0] || digits[strspn(digits, "0123456789")])
        return false;
    errno = 0;
    const uint64_t magnitude = strtoull(digits, NULL, 10);
    const number value = number_of(negative ? -magnitude : magnitude, size);
    memcpy(element, &value, size);

    uint64_t limit = UINT64_MAX >> (64 - 8 * size);
    if (kind_of(type) == KIND_SIGNED)
        limit = limit / 2 + negative;
    else if (negative)
        limit = 0;
    return errno == 0 && magnitude <= limit;
}

/* To the nearest f16 or bf16. */
static float round_to_16_bits(double value, samefold_type type)
{
    const int max_exponent = type == SAMEFOLD_F16 ? 16 : FLT_MAX_EXP;
    const int min_exponent = 3 - max_exponent;
    int exponent = 0;
    frexp(value, &exponent);
    const int spacing = (exponent > min_exponent ? exponent : min_exponent) - precision_of(type);
    const double rounded = ldexp(rint(ldexp(value, -spacing)), spacing);
    return (float)(fabs(rounded) >= ldexp(1, max_exponent) ? rounded * INFINITY : rounded);
}

/* Returns the end of the number that starts `text`. */
static const char *parse_real(const char *text, samefold_type type, void *element)
{
    char *end;
    if (type == SAMEFOLD_F64)
        *(double *)element = strtod(text, &end);
    else if (type == SAMEFOLD_F32)
        *(float *)element = strtof(text, &end);
    else
        *(float *)element = round_to_16_bits(strtod(text, &end), type);
    return end;
}

/* "1", "2j" or "1+2j", into an element that holds zeros. */
static bool parse_complex(const char *text, samefold_type part, char *element)
{
    char *imaginary = element + samefold_type_size(part);
    const char *end = parse_real(text, part, imaginary);
    if (end != text && strcmp(end, "j") == 0)
        return true;
    memset(imaginary, 0, samefold_type_size(part));
    const char *middle = parse_real(text, part, element);
    if (middle == text || (middle[0] != '+' && middle[0] != '-'))
        return middle != text && !middle[0];
    return strcmp(parse_real(middle, part, imaginary), "j") == 0;
}

static bool parse_element(const char *text, samefold_type type, void *element)
{
    switch (kind_of(type)) {
    case KIND_BOOL:
        return parse_bool(text, element);
    case KIND_REAL:
        return text[0] && !*parse_real(text, type, element);
    case KIND_COMPLEX:
        return parse_complex(text, part_type(type), element);
    default:
        return parse_integer(text, type, element);
    }
}

outcome array_parse_scalar(cli_array *self, samefold_type type, const char *text)
{
    const bool widened = type == SAMEFOLD_F16 || type == SAMEFOLD_BF16;
    TRY(array_describe(self, widened ? SAMEFOLD_F32 : type, 0, NULL));
    TRY(array_allocate(self));
    if (!parse_element(text, type, self->view.data))
        return REFUSE("'%s' is not a value of type %s", text, samefold_type_name(type));
    return DONE;
}

/* ---- Printing -------------------------------------------------------------------------------- */

static double f16_value(uint16_t bits)
{
    const int exponent = bits >> 10 & 0x1f;
    const int fraction = bits & 0x3ff;
    double magnitude = fraction ? NAN : INFINITY;
    if (exponent == 0)
        magnitude = ldexp(fraction, -24);
    else if (exponent < 0x1f)
        magnitude = ldexp(fraction + 0x400, exponent - 25);
    return bits >> 15 ? -magnitude : magnitude;
}

static double real_value(number value, samefold_type type)
{
    switch (type) {
    case SAMEFOLD_F16:
        return f16_value(value.u16);
    case SAMEFOLD_BF16:
        return (number){.u32 = (uint32_t)value.u16 << 16}.f32;
    case SAMEFOLD_F32:
        return value.f32;
    default:
        return value.f64;
    }
}

/* With the fewest digits that read back as the same f64, or for a narrower type the same f32.
 * Whole numbers are written out in full, as far as an f64 holds them all. */
static void print_real(FILE *file, double value, samefold_type type, bool with_sign)
{
    if (fabs(value) < 0x1p53 && value == rint(value)) {
        fprintf(file, with_sign ? "%+.0f" : "%.0f", value);
        return;
    }
    const bool wide = type == SAMEFOLD_F64;
    char text[32];
    for (int digits = wide ? DBL_DIG : FLT_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, with_sign ? "%+.*g" : "%.*g", digits, value);
        if (isnan(value) || (wide ? strtod(text, NULL) : strtof(text, NULL)) == value)
            break;
    }
    fputs(text, file);
}

static number load(const char *bytes, samefold_type type)
{
    number value = {.u64 = 0};
    memcpy(&value, bytes, samefold_type_size(type));
    return value;
}

static void print_element(FILE *file, const char *element, samefold_type type)
{
    const samefold_type part = part_type(type);
    const size_t size = samefold_type_size(part);
    const number first = load(element, part);
    const uint64_t bits = bits_of(first, size);
    const uint64_t sign = UINT64_C(1) << (8 * size - 1);
    switch (kind_of(type)) {
    case KIND_SIGNED:
        fprintf(file, "%" PRId64, (int64_t)((bits ^ sign) - sign));
        break;
    case KIND_REAL:
        print_real(file, real_value(first, part), part, false);
        break;
    case KIND_COMPLEX:
        print_real(file, real_value(first, part), part, false);
        print_real(file, real_value(load(element + size, part), part), part, true);
        putc('j', file);
        break;
    default:
        fprintf(file, "%" PRIu64, bits);
    }
}

void array_print(const cli_array *self, FILE *file)
{
    const samefold_array *view = &self->view;
    const uint64_t row_length = view->rank > 0 ? (uint64_t)view->shape[view->rank - 1] : 1;
    const size_t size = samefold_type_size(view->type);
    for (uint64_t i = 0; i < array_length(self) && !ferror(file); i++) {
        print_element(file, (const char *)view->data + i * size, view->type);
        putc((i + 1) % row_length == 0 ? '\n' : ' ', file);
    }
}
