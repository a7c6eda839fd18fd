/* One element of each array, as it is stored. SF_READ(X) applies X to the arrays that are read for
 * each element, SF_EVALUATED(X) to the outputs that sf_evaluate() gives values for, and
 * SF_FINISHED(X) to those that sf_finish() does. The library writes those two functions around the
 * caller's expressions. */

#define SF_DECLARE_STORED(array) array##_stored array;

typedef struct {
    SF_READ(SF_DECLARE_STORED)
    u8 nothing;
} sf_inputs;

typedef struct {
    SF_EVALUATED(SF_DECLARE_STORED)
    SF_FINISHED(SF_DECLARE_STORED)
    u8 nothing;
} sf_outputs;

/* A scalar's stored value, from the two words of the plan that hold its bytes. */
#define SF_DEFINE_SCALAR(type, number)                                                             \
    FUNCTION sf_stored_##type sf_scalar##number(const sf_call *call)                               \
    {                                                                                              \
        union {                                                                                    \
            u64 words[2];                                                                          \
            sf_stored_##type stored;                                                               \
        } scalar = {{call->plan.scalars[2 * number], call->plan.scalars[2 * number + 1]}};         \
        return scalar.stored;                                                                      \
    }
SF_SCALARS(SF_DEFINE_SCALAR)
