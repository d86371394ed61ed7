/* Assertions. They are functions, so they are cheap to compile and to run in a loop, and a failure
 * says which variant of the test was running. Each one ends the test when it fails. */
#ifndef KITH_TESTS_EXPECT_H
#define KITH_TESTS_EXPECT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
/* Its arguments as an array that ends with a zero. */
#define LIST_OF(type, ...) ((type const[]){__VA_ARGS__, 0})

#define SPELLING_OF(token) #token
#define TEXT_OF(macro) SPELLING_OF(macro)
#define HERE __FILE__ ":" TEXT_OF(__LINE__)

#define expect(condition) expect_at(HERE, #condition, condition)
#define expect_eq(actual, expected) \
    expect_eq_at(HERE, #actual, (int64_t)(actual), (int64_t)(expected))
#define expect_text(actual, expected) expect_text_at(HERE, #actual, actual, expected)

/* Says where a loop stands, should it fail: `note("seed %d", seed)`. */
__attribute__((format(printf, 1, 2))) void note(const char *format, ...);
void note_variant(const char *storage, const char *timing, const char *allocator);

__attribute__((format(printf, 2, 3))) _Noreturn void fail_at(const char *place, const char *format,
                                                             ...);

void expect_eq_at(const char *place, const char *source, int64_t actual, int64_t expected);
void expect_text_at(const char *place, const char *source, const char *actual,
                    const char *expected);

/* Inline, so that static analysis knows that the condition holds afterwards. */
static inline void expect_at(const char *place, const char *source, bool holds) {
    if (!holds) fail_at(place, "expected %s", source);
}

static inline bool is_aligned(const void *pointer, size_t align) {
    return (uintptr_t)pointer % align == 0;
}

#endif
