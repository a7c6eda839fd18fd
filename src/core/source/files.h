/* The files under kernels/, embedded at build time. */
#ifndef SF_FILES_H
#define SF_FILES_H

/* The text of a file named from kernels/, such as "operators/sum.cl"; NULL if there is none. */
const char *sf_kernel_file(const char *name);

#endif
