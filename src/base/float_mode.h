/* A thread's floating-point environment: rounding, flush-to-zero, traps and exception flags. */
#ifndef KITHI_BASE_FLOAT_MODE_H
#define KITHI_BASE_FLOAT_MODE_H

#include <fenv.h>

/* mingw-w64's fesetenv() sets only the x87 unit, and not SSE's, which does the arithmetic. */
#if defined(_WIN32) && defined(__SSE__)
#define KITHI_FENV_LACKS_SSE
#include <xmmintrin.h>
#endif

typedef struct kithi_float_mode {
    fenv_t environment;
#ifdef KITHI_FENV_LACKS_SSE
    unsigned sse;
#endif
} kithi_float_mode;

static inline void kithi_get_float_mode(kithi_float_mode *mode) {
    fegetenv(&mode->environment);
#ifdef KITHI_FENV_LACKS_SSE
    mode->sse = _mm_getcsr();
#endif
}

static inline void kithi_set_float_mode(const kithi_float_mode *mode) {
    fesetenv(&mode->environment);
#ifdef KITHI_FENV_LACKS_SSE
    _mm_setcsr(mode->sse);
#endif
}

#endif
