/* What every kernel starts with, after its definitions and its dialect. */

//! settings SF_INDEX_BITS SF_ORDINAL_BITS

#define SF_PASTE(a, b) a##b
#define SF_JOIN(a, b) SF_PASTE(a, b)

/* Templates are files that the library writes once for each type, operand or fold, with these
 * naming the instance's own functions. */
#define THIS(name) SF_JOIN(SF_THIS, _##name)
#define REAL(name) SF_JOIN(real, _##name)
#define COMPLEX(name) SF_JOIN(complex_type, _##name)
#define VALUE(name) SF_JOIN(value, _##name)

/* sf_index counts outputs, positions and elements. It has 32 bits where the problem allows. */
#if SF_INDEX_BITS == 32
typedef i32 sf_index;
typedef u32 sf_unsigned;
#else
typedef i64 sf_index;
typedef u64 sf_unsigned;
#endif

/* Positions and counts inside an operator's state. */
typedef SF_JOIN(i, SF_ORDINAL_BITS) sf_ordinal;

/* A divisor, prepared so that a multiplication does the dividing. */
typedef struct {
    sf_index size;
    sf_unsigned reciprocal;
    sf_index shift;
} sf_divisor;

/* `index` must not be negative. */
FUNCTION sf_index sf_divide(sf_index index, sf_divisor divisor)
{
    const sf_unsigned doubled = (sf_unsigned)index << 1;
    return SF_JOIN(sf_multiply_high, SF_INDEX_BITS)(doubled, divisor.reciprocal) >> divisor.shift;
}

FUNCTION sf_index sf_min(sf_index a, sf_index b) { return a < b ? a : b; }

FUNCTION sf_index sf_max(sf_index a, sf_index b) { return a > b ? a : b; }

/* Skips an entry after every 32, so that lanes a power of two apart use different banks. The
 * planner's twin is sf_spread(). */
#define SF_SPREAD(entry) ((entry) + ((entry) >> 5))
