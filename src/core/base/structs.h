/* Public structs grow at the end, so a caller's may be shorter or longer than the library's. */
#ifndef SF_STRUCTS_H
#define SF_STRUCTS_H

#include "samefold.h"

/* A struct's size in the first release that had it: up to the end of what was its last field. */
#define SF_SIZE_THROUGH(type, field)                                                               \
    (offsetof(type, field) + sizeof(__typeof__(((type *)0)->field)))

/* Copies the caller's struct into `ours`. Fields that it lacks become zero; fields that this
 * library does not know must be zero. `what` names the argument in messages. */
samefold_status sf_struct_read(void *ours, size_t size, size_t first_size, const void *theirs,
                               const char *what);

/* Copies as much of `ours` as the caller's struct has room for, and keeps its `struct_size`. */
samefold_status sf_struct_write(void *theirs, const void *ours, size_t size, size_t first_size,
                                const char *what);

#endif
