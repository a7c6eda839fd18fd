/* sum. An operator's file is instantiated once for each fold that uses it, and can use:
 *
 * - `value`, the type of its elements. A sum's integers arrive unsigned, so that they wrap.
 * - `real`, the floating type that it works in, and `ordinal`, the type of positions and counts.
 * - VALUE(name) and REAL(name), those types' functions, such as zero, add, min and is_nan.
 *   types/integer.cl has the set that every type has, and types/real.cl and math/ have more.
 * - SF_VARIANT and SF_SCALES, from its row of the table of operators, and SF_DDOF.
 * - SF_RESULT_TYPE, which its result counts as, and SF_NARROWS, if the output has less precision.
 * - SF_HALVES, SF_SHORT and SF_INTEGER_BITS, which tell some forms that their elements are f16,
 *   few, or integers of that width.
 * - SF_SKIP_NAN. NaNs then never reach lift(), and finish() may get a count of 0.
 *
 * Any function or type of its own must be named as THIS(helper), since instances share one scope.
 */

typedef value state;
typedef value result;

/* Not neutral beside -0, but only the sign of a zero total could tell, and finish() clears it. */
FUNCTION state identity(void) { return VALUE(zero)(); }

FUNCTION state lift(value x, ordinal position) { return x; }

FUNCTION state combine(state left, state right) { return VALUE(add)(left, right); }

FUNCTION result finish(state total, ordinal count) { return VALUE(add)(total, VALUE(zero)()); }
