/* Asks LeakSanitizer about a world whose large column is all that points to many blocks. */
#include <kith/kith.h>

#include <stdio.h>
#include <stdlib.h>

int __lsan_do_recoverable_leak_check(void);

typedef struct Mesh {
    void *vertices;
} Mesh;

static kith_world *world;

static void check(const char *when) {
    printf("%s: %s\n", when, __lsan_do_recoverable_leak_check() ? "leaks" : "none");
}

int main(void) {
    world = kith_world_new(NULL);
    const kith_id Mesh_id = KITH_COMPONENT(world, Mesh);
    for (int i = 0; i < 50000; i++) KITH_SPAWN(world, KITH_VALUE(Mesh, {malloc(16)}));
    check("in the world");
    kith_world_free(world); /* Mesh has no drop hook */
    check("after it");
    fflush(stdout);
    _Exit(EXIT_SUCCESS); /* before the sanitizer's own last check */
}
