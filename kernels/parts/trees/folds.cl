/* One fold: an operator, and then parts/trees/fold.cl. A template. The operator is the file
 * SF_OPERATOR or else the caller's own text, and operators/sum.cl explains the names that it sees.
 */

//! needs parts/elements/source.cl parts/trees/joins.cl
//! template sf_fold
//! names state result identity lift absorb combine rebase finish
//! parameters SF_OPERATOR:file value:type real:type ordinal:type SF_VARIANT SF_SCALES SF_DDOF
//! parameters SF_FLOATING SF_SKIP_NAN SF_NEUTRAL SF_TALLIED SF_TYPED SF_BUILT_IN SF_REBASES
//! parameters SF_HAS_ABSORB SF_STATE_SIZE SF_RESULT_TYPE:type SF_NARROWS SF_HALVES SF_SHORT
//! parameters SF_HAS_RUN SF_INTEGER_BITS
//! includes parts/trees/fold.cl
