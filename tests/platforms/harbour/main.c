/* Both forms print the hash that the harbour ends on.
 *
 *     kith-harbour play SAVE     plays it all, and writes the save half way
 *     kith-harbour resume SAVE   plays on from a save, on four threads
 */
#include "platforms/harbour/harbour.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    const bool resumes = argc == 3 && strcmp(argv[1], "resume") == 0;
    if (!resumes && (argc != 3 || strcmp(argv[1], "play") != 0)) {
        fputs("usage: kith-harbour play|resume SAVE\n", stderr);
        return 2;
    }
    kith_world *world = harbour_new(resumes ? 4 : 1);
    if (resumes) {
        kith_load_file(world, argv[2]);
    } else {
        harbour_found(world);
        harbour_play(world);
        kith_save_file(world, argv[2]);
    }
    harbour_play(world);
    printf("%016" PRIx64 "\n", kith_world_hash(world));
    kith_world_free(world);
    return 0;
}
