/* Hints to the compiler. None changes what the code means.
 *
 * A KITHI_HOT function is copied into every caller, however seldom that runs. So one that has many
 * callers is an ordinary function, and has a twin named `_inline` for the few where a call shows.
 */
#ifndef KITHI_BASE_COMPILER_H
#define KITHI_BASE_COMPILER_H

#if defined(__GNUC__) || defined(__clang__)
#define KITHI_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define KITHI_HOT static inline __attribute__((always_inline))
#define KITHI_COLD __attribute__((cold, noinline))
#define KITHI_NOINLINE __attribute__((noinline))
#define KITHI_PREFETCH(address) __builtin_prefetch(address)
#define KITHI_IS_KNOWN_ZERO(value) (__builtin_constant_p(!(value)) && !(value))
#else
#define KITHI_UNLIKELY(condition) (condition)
#define KITHI_COLD KITHI_NOINLINE
#define KITHI_PREFETCH(address) ((void)(address))
#define KITHI_IS_KNOWN_ZERO(value) 0
#ifdef _MSC_VER
#define KITHI_HOT static __forceinline
#define KITHI_NOINLINE __declspec(noinline)
#else
#define KITHI_HOT static inline
#define KITHI_NOINLINE
#endif
#endif

/* For the loop that follows, whose body is no longer than the counting of it. */
#if (defined(__GNUC__) && __GNUC__ >= 8) || (defined(__clang__) && __clang_major__ >= 13)
#define KITHI_UNROLL _Pragma("GCC unroll 4")
#else
#define KITHI_UNROLL
#endif

#endif
