/* The least of an engine in C++. */
#include <kith/kith.h>

#include <cstdlib>

static_assert(__cplusplus >= 201703L, "kith::kith asks for C++17");

int main() {
    kith_world *world = kith_world_new(nullptr);
    const bool is_alive = kith_alive(world, kith_create(world));
    kith_world_free(world);
    return is_alive ? EXIT_SUCCESS : EXIT_FAILURE;
}
