/* For the ready-made chains of samefold.h, whose text serves either precision. Programs hold that
 * text, so these names stay. */

//! needs types/floating.cl

#if SF_FP64
#define SF_IN_PRECISION(function, x) (sizeof(x) == 8 ? f64_##function(x) : f32_##function(x))
#else
#define SF_IN_PRECISION(function, x) f32_##function(x)
#endif

#define sf_decay(x) SF_IN_PRECISION(decay, x)
#define sf_log(x) SF_IN_PRECISION(log, x)
