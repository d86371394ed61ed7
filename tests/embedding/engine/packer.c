/* A tool of an engine that has its own xxHash: it calls that, and kith, which hashes with another.
 */
#include <kith/kith.h>

#include <stdlib.h>
#include <xxhash.h>

int main(void) {
    kith_world *world = kith_world_new(NULL);
    const kith_id packed = KITH_TAG(world, Packed);
    const bool kith_works = packed && kith_find_type(world, "Packed") == packed;
    kith_world_free(world);

    const bool xxhash_works = XXH3_64bits("Position", 8) == 0x48cf60f304f8b075U &&
                              XXH_versionNumber() == XXH_VERSION_NUMBER;
    return kith_works && xxhash_works ? EXIT_SUCCESS : EXIT_FAILURE;
}
