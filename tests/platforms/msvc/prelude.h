/* Lets clang compile kith for MSVC's target on a machine that lacks Microsoft's headers.
 *
 * mingw-w64's stand in for them, and are read first, as gcc would read them. From there on the
 * compiler is MSVC by its macros, and what MSVC lacks is an error. */

#pragma push_macro("_MSC_VER")
#undef _MSC_VER
#define __GNUC__ 4
#define __GNUC_MINOR__ 9
#define __MINGW32__ 1
#define __MINGW64__ 1
#define __USE_MINGW_ANSI_STDIO 1
#define WIN32_LEAN_AND_MEAN

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <float.h>
#include <inttypes.h>
#include <io.h>
#include <limits.h>
#include <locale.h>
#include <malloc.h>
#include <math.h>
#include <process.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <windows.h>

#include <intrin.h>
#define __INTRIN_H /* keeps out clang's own, which would declare it all again */
#define XXH_INLINE_ALL
#include <xxhash.h>

#pragma pop_macro("_MSC_VER")
#undef __GNUC__
#undef __clang__
#undef __MINGW32__
#undef __MINGW64__
#undef __forceinline

/* Few files of kith see <windows.h>, so the others may use these as names. */
#undef near
#undef far
#undef min
#undef max

#pragma GCC poison \
    __attribute__ __typeof__ __int128 __thread _Atomic max_align_t aligned_alloc ssize_t
#pragma GCC poison __builtin_expect __builtin_prefetch __builtin_unreachable __builtin_ctz \
    __builtin_ctzll
#pragma GCC poison __builtin_clz __builtin_clzll __builtin_popcount __builtin_popcountll
#pragma GCC poison __builtin_add_overflow __builtin_mul_overflow __builtin_bswap32 __builtin_bswap64
