/* The library writes a stage's two functions here: THIS(sf_evaluate) and THIS(sf_finish), which are
 * as parts/elements/evaluate.cl and finish.cl describe. A template. */

//! needs parts/trees/state.cl parts/elements/values.cl parts/elements/table.cl
//! needs parts/elements/scalar.cl
//! needs parts/elements/checks.cl if SF_CHECKS_VALUES
//! template sf_stage
//! settings SF_CHECKS_VALUES
//! arguments origins:i64[]
