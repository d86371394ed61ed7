/* What the C++ tests share: a world that ends with its test, and a plain assertion. */
#ifndef KITH_TESTS_CPP_FIXTURE_HPP
#define KITH_TESTS_CPP_FIXTURE_HPP

/* As an engine may include a C library. */
extern "C" {
#include <kith/kith.h>
}

#include <criterion/criterion.h>

#include <memory>

/* Criterion's own macro has a C cast, of which no warning is wanted. */
// clang-format off
#define CppTest(suite, name) \
    static void suite##_##name(); \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wold-style-cast\"") \
    Test(suite, name) { suite##_##name(); } \
    _Pragma("GCC diagnostic pop") \
    static void suite##_##name()
// clang-format on

#define expect(...) expect_at(__LINE__, #__VA_ARGS__, __VA_ARGS__)

inline void expect_at(int line, const char *source, bool holds) {
    cr_assert(holds, "line %d: expected %s", line, source);
}

struct WorldCloser {
    void operator()(kith_world *world) const {
        expect(kith_take_error(world) == KITH_OK);
        expect(kith_world_validate(world) == KITH_OK);
        kith_world_free(world);
    }
};

using World = std::unique_ptr<kith_world, WorldCloser>;

/* A test claims each failure with kith_take_error(). */
inline World make_world(uint32_t threads = 1) {
    kith_world_desc desc{};
    desc.threads = threads;
    desc.on_error = [](kith_status, const char *, void *) {};
    return World(kith_world_new(&desc));
}

#endif
