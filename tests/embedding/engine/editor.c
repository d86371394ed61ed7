/* The least of an editor: it reads a scene, and finds what was typed there. */
#include <kith/kith.h>
#include <kith/scene.h>

#include <stdlib.h>
#include <string.h>

int main(void) {
    const char *scene = "{\"entities\": [{\"name\": \"ship\"}]}";
    kith_world *world = kith_world_new(NULL);
    kith_scene_read(world, KITH_NULL, scene, strlen(scene));
    const kith_entity ship = kith_find(world, "ship");
    kith_world_free(world);
    return ship ? EXIT_SUCCESS : EXIT_FAILURE;
}
