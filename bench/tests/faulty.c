/* In place of the catalog's layouts: `archetype`, and copies of it with faults. */
#include "layouts/kith.h"
#include "run/catalog.h"
#include "support/memory.h"

#include <signal.h>
#include <stdlib.h>

extern const layout kith_layouts[];
static const layout *const sound = &kith_layouts[0];

static void spawn_one_short(store *world, const cohort *group, handle *out) {
    cohort fewer = *group;
    fewer.count--;
    sound->spawn(world, &fewer, out);
}

static void run_nothing(store *world, const query *matches, system_id system, void *context) {
    (void)world, (void)matches, (void)system, (void)context;
}

static uint64_t get_one_short(store *world, const handle *entities, size_t count, type_id type) {
    return sound->get(world, entities, count - 1, type);
}

static void destroy_one_short(store *world, const handle *entities, size_t count) {
    sound->destroy(world, entities, count - 1);
}

static void change_none_listed(store *world, const handle *entities, size_t count, change what) {
    (void)world, (void)entities, (void)count, (void)what;
}

static void change_no_matches(store *world, const query *matches, change what) {
    (void)world, (void)matches, (void)what;
}

static store *open_and_die(bool counted) {
    raise(SIGKILL);
    return sound->open(counted);
}

static store *open_too_large(bool counted) {
    free(reallocate(NULL, SIZE_MAX, 2));
    return sound->open(counted);
}

static store *open_and_misuse(bool counted) {
    store *world = sound->open(counted);
    kith_destroy(kith_world_of(world), KITH_NULL);
    return world;
}

static layout *copy_of_sound(layout *copy, const char *name) {
    *copy = *sound;
    copy->name = name;
    return copy;
}

const layout *layout_at(size_t index) {
    enum { SOUND, LAZY, SHORT, DYING, GREEDY, MISUSING, LAYOUTS };
    static layout all[LAYOUTS];
    copy_of_sound(&all[SOUND], sound->name);
    copy_of_sound(&all[DYING], "dying")->open = open_and_die;
    copy_of_sound(&all[GREEDY], "greedy")->open = open_too_large;
    copy_of_sound(&all[MISUSING], "misusing")->open = open_and_misuse;

    layout *lazy = copy_of_sound(&all[LAZY], "lazy");
    lazy->run = run_nothing;
    lazy->get = get_one_short;
    lazy->destroy = destroy_one_short;
    lazy->add = lazy->remove = change_none_listed;
    lazy->add_in_loop = lazy->remove_in_loop = change_no_matches;
    lazy->add_all = lazy->remove_all = change_no_matches;

    layout *one_short = copy_of_sound(&all[SHORT], "short");
    one_short->spawn = one_short->spawn_many = spawn_one_short;
    return index < LAYOUTS ? &all[index] : NULL;
}
