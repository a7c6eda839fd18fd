/* prod of integers, which wraps. */

typedef value state;
typedef value result;

FUNCTION state identity(void) { return VALUE(one)(); }

FUNCTION state lift(value x, ordinal position) { return x; }

FUNCTION state combine(state left, state right) { return VALUE(mul)(left, right); }

#if SF_HAS_RUN
FUNCTION state THIS(hold)(value x) { return x; }

/* NVIDIA's compiler would widen the factors, and then everything that leads to them. */
FUNCTION value THIS(wide_product)(i32 a, i32 b)
{
#if SF_PTX
    i64 product;
    asm("mul.wide.s32 %0, %1, %2;" : "=l"(product) : "r"(a), "r"(b));
    return (value)product;
#else
    return (value)((i64)a * b);
#endif
}

/* Factors that fit an i32 need one multiplication, where those of 64 bits need three. */
FUNCTION state THIS(fold_run)(state *held, int length)
{
    const int narrow = 16 / SF_INTEGER_BITS; /* The product of this many elements fits. */
    i32 factors[8];
    UNROLL
    for (int i = 0; i < 8; i++)
        factors[i] = (i32)held[i];
    SF_FOR_EACH_JOIN (left, right, 8) {
        if (right - left < narrow)
            factors[left] *= factors[right];
        else if (right - left == narrow)
            held[left] = THIS(wide_product)(factors[left], factors[right]);
        else
            held[left] *= held[right];
    }
    return held[0];
}
#endif

FUNCTION result finish(state total, ordinal count) { return total; }
