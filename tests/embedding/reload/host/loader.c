#define _GNU_SOURCE /* MAP_FIXED_NOREPLACE */

#include "loader.h"

#include "rig.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { MOST_MAPPINGS = 16 };

typedef struct {
    char *start, *end;
} Mapping;

kith_status load(kith_world *world, Module *module, Journal *journal) {
    if (!module->library) module->library = dlopen(module->path, RTLD_NOW | RTLD_LOCAL);
    if (!module->library) fail(dlerror());

    module_load_fn *entry = NULL;
    *(void **)&entry = dlsym(module->library, "module_load");
    if (!entry) fail(dlerror());

    kith_module_begin(world, module->name);
    entry(world, journal);
    return kith_module_end(world);
}

static size_t mappings_of(const Module *module, Mapping out[MOST_MAPPINGS]) {
    FILE *maps = fopen("/proc/self/maps", "r");
    if (!maps) fail("cannot read /proc/self/maps");
    size_t count = 0;
    for (char line[4096]; count < MOST_MAPPINGS && fgets(line, sizeof line, maps);) {
        void *start = NULL;
        void *end = NULL;
        if (strstr(line, strrchr(module->path, '/')) && sscanf(line, "%p-%p", &start, &end) == 2)
            out[count++] = (Mapping){start, end};
    }
    fclose(maps);
    return count;
}

void unload(Module *module) {
    Mapping mappings[MOST_MAPPINGS];
    const size_t count = mappings_of(module, mappings);
    CHECK(count > 0);
    CHECK(dlclose(module->library) == 0);
    module->library = NULL;

    for (const Mapping *old = mappings; old < mappings + count; old++) {
        const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE;
        if (mmap(old->start, (size_t)(old->end - old->start), PROT_NONE, flags, -1, 0) !=
            old->start)
            fail("the module is still mapped");
    }
}
