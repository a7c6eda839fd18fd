/* The library writes the struct sf_arguments here. It starts with each buffer's byte offset and two
 * words for each scalar, which a run fills in. Then it has a field for each argument that the
 * planner has passed. */

//! needs parts/frame/prelude.cl
//! settings SF_BUFFER_COUNT
//! arguments offsets:i64[] scalars:u64[] padding
