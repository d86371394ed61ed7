/** @file
 * The library's version, and the marks that its declarations carry. */
#ifndef KITH_EXPORT_H
#define KITH_EXPORT_H

#define KITH_VERSION_MAJOR 0 /**< The version of these headers: its first number. */
#define KITH_VERSION_MINOR 2 /**< Its second number. */
#define KITH_VERSION_PATCH 0 /**< Its third number. */

/** Marks what the library exports. A program that links it statically on Windows defines
 * `KITH_STATIC`; the meson dependency and the pkg-config file do so. */
#if defined(_WIN32) && defined(KITH_STATIC)
#define KITH_API
#elif defined(_WIN32) && defined(KITH_BUILDING)
#define KITH_API __declspec(dllexport)
#elif defined(_WIN32)
#define KITH_API __declspec(dllimport)
#elif defined(__GNUC__)
#define KITH_API __attribute__((visibility("default")))
#else
#define KITH_API
#endif

/** Marks a function that is defined in its header. The library exports it too, for bindings. */
#ifdef KITH_EXPORT_INLINES
#define KITH_INLINE KITH_API extern inline
#elif defined(KITH_BUILDING) && !defined(_WIN32)
#define KITH_INLINE KITH_API inline
#else
#define KITH_INLINE static inline
#endif

/** @cond PRIVATE */
#if defined(__GNUC__)
#define KITH_LIKELY(condition) (__builtin_expect(condition, 1) != 0)
#define KITH_ALWAYS __attribute__((always_inline))
#define KITH_PURE __attribute__((pure))
#define KITH_MAY_ALIAS __attribute__((may_alias))
#else
#define KITH_LIKELY(condition) (condition)
#define KITH_ALWAYS
#define KITH_PURE
#define KITH_MAY_ALIAS
#endif
/** @endcond */

#ifdef __cplusplus
#define KITH_BEGIN_DECLS extern "C" {
#define KITH_END_DECLS }
#define KITH_CAST(T, value) (static_cast<T>(value))
#define KITH_NULL_POINTER nullptr
#else
#define KITH_BEGIN_DECLS                 /**< Opens C linkage, for C++. */
#define KITH_END_DECLS                   /**< Closes it. */
#define KITH_CAST(T, value) ((T)(value)) /**< A cast that neither language warns of. */
#define KITH_NULL_POINTER NULL           /**< The same for a null pointer. */
#endif

#endif
