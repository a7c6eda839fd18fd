#include "core/host/floats.h"

#ifdef __x86_64__
#include <stdbool.h>
#include <xmmintrin.h>

/* fegetenv() and fesetenv() take 0.2 us here, around each call of a driver, and nearly all of that
 * is for the x87 unit. So while that unit is as it started, only the vector unit's word is swapped.
 */
enum { DEFAULT_VECTOR_WORD = 0x1f80, DEFAULT_X87_CONTROL = 0x37f, X87_FLAGS = 0x3f };

static bool x87_is_untouched(void)
{
    unsigned short control, status;
    __asm__ volatile("fnstcw %0\n\tfnstsw %1" : "=m"(control), "=m"(status));
    return control == DEFAULT_X87_CONTROL && !(status & X87_FLAGS);
}
#endif

sf_floats sf_floats_reset(void)
{
    sf_floats callers = {0};
#ifdef __x86_64__
    callers.vector_word = x87_is_untouched() ? _mm_getcsr() : 0;
    if (callers.vector_word) {
        _mm_setcsr(DEFAULT_VECTOR_WORD);
        return callers;
    }
#endif
    fegetenv(&callers.whole);
    fesetenv(FE_DFL_ENV);
    return callers;
}

void sf_floats_restore(const sf_floats *callers)
{
#ifdef __x86_64__
    if (callers->vector_word) {
        if (!x87_is_untouched())
            fesetenv(FE_DFL_ENV);
        _mm_setcsr(callers->vector_word);
        return;
    }
#endif
    fesetenv(&callers->whole);
}
