/* The library writes the caller's source here. Then, for each distinct fold, it writes the operator
 * and parts/trees/fold.cl, with names that start sf_fold0_, sf_fold1_ and so on. An operator is a
 * file of operators/, or the caller's own text. */

//! writes parts/trees/fold.cl
