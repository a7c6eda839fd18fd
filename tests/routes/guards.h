/* Guard bytes for the memory that the library allocates itself, since no sanitizer sees a kernel's
 * writes. Programs that use this are linked with --wrap for calloc() and free(). */
#ifndef TEST_GUARDS_H
#define TEST_GUARDS_H

/* From now until test_check_guards(), or the test's end, guards surround the host memory that this
 * thread gets from calloc(), which includes partials, and follow test_context()'s device buffers.
 */
void test_start_guards(void);

/* Frees the context's cached plans, and fails if anything freed so far had a guard overwritten. */
void test_check_guards(void);

#endif
