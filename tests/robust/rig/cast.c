#include "robust/rig/cast.h"

#include <stdio.h>
#include <string.h>

Cast cast;
/* It lasts as long as the process. */
static kith_world *level(void) {
    static kith_world *made;
    if (made) return made;
    made = kith_world_new(NULL);
    const kith_entity root = kith_spawn(made, &(kith_value){.id = KITH_COMPONENT(made, Health)}, 1);
    expect_ok(kith_set_name(made, root, "visitor"));
    expect_ok(kith_set_parent(made, kith_create(made), root));
    return made;
}

static const char *name_prefix;

const char *named(const char *name) {
    const size_t size = strlen(name_prefix) + strlen(name) + 1;
    char *text = scratch(size, 1);
    snprintf(text, size, "%s%s", name_prefix, name);
    return text;
}

static void register_types(void) {
    expect_ok(kith_module_begin(world, "game")); /* so that its later loads need no memory */
    expect_ok(kith_module_end(world));
    Likes_id = TYPE(.name = named("Likes"));
    PartOf_id = TYPE(.name = named("PartOf"), .on_target_destroyed = KITH_CLEANUP_DESTROY);
    cast.spot = TYPE(.name = named("Spot"), .size = sizeof(Position),
                     KITH_MEMBERS(KITH_MEMBER(Position, x),
                                  {named("y"), KITH_I32, offsetof(Position, y), 1, KITH_NULL}));
    cast.load = OWNING_TYPE(.name = named("Load"));
    cast.tie = OWNING_TYPE(.name = named("Tie"), .exclusive = true, .acyclic = true);
    cast.look = OWNING_TYPE(.name = named("Look"), .shared = true);
    cast.spark = TYPE(.name = named("Spark"), .transient = true);
}

static kith_entity placed(kith_entity entity, kith_entity parent, const char *name) {
    expect_ok(kith_set_parent(world, entity, parent));
    expect_ok(kith_set_name(world, entity, named(name)));
    return entity;
}

/* Those that only the snapshot and the save have, so that going back needs memory. */
static void remember_the_departed(void) {
    const kith_entity departed = placed(SPAWN(1, cast.spot, Wide_id), cast.home, "departed");
    SPAWN(2, Health_id, PAIR(PartOf, departed), kith_pair(cast.tie, departed));
    cast.snapshot = kith_snapshot_new(world);
    expect_ok(kith_snapshot_take(cast.snapshot));
    cast.save = saved();
    expect_ok(kith_destroy(world, departed));
}

static void make_the_hero(void) {
    cast.hero = placed(SPAWN(3, cast.spot, cast.load, kith_pair(cast.tie, cast.home),
                             PAIR(Likes, cast.home), PAIR(Likes, cast.shed)),
                       cast.home, "hero");
    placed(SPAWN(4, cast.load, kith_pair(cast.tie, cast.hero)), cast.hero, "pack");
    SPAWN(5, Owned_id, PAIR(PartOf, cast.hero));
    SPAWN(6, cast.spot, Velocity_id, PAIR(Likes, cast.hero));
    cast.object = object_of(cast.look, 7);
    expect_ok(kith_share(world, cast.hero, cast.object));
    expect_ok(kith_link(world, cast.hero, cast.object));
}

static void quit(kith_iter *it) {
    kith_quit(it->world);
}

static void make_the_machinery(void) {
    kith_query_desc readers = {.terms = {{cast.spot, .access = KITH_READ},
                                         {PAIR(Likes, KITH_ANY), .access = KITH_READ},
                                         {cast.load, .from = cast.hero}},
                               .name = named("readers")};
    kith_query_desc writers = {
        .terms = {{.id = cast.spot}, {cast.load, .access = KITH_WRITE, .from = cast.hero}}};
    cast.readers = query_from(&readers);
    cast.writers = query_from(&writers);
    readers.gather = writers.gather = true;
    cast.gathered_readers = query_from(&readers);
    cast.gathered_writers = query_from(&writers);
    cast.ranking = query_from(&(kith_query_desc){
        {{cast.spot, .access = KITH_READ}}, cast.tie, .gather = true, .sort.member = "x"});
    cast.admirers = QUERY({PAIR(Likes, KITH_VAR(0)), .access = KITH_FILTER},
                          {cast.load, KITH_OPTIONAL, KITH_FILTER, .via = KITH_UP(KITH_CHILD_OF)});
    cast.loner = QUERY(KITH_HAS(Frozen));
    cast.spare_query = EVERYTHING();
    cast.blank = kith_snapshot_new(world);
    cast.level = level();
    cast.observer = watch(Unique_id);
    cast.system = kith_system_new(world, &(kith_system_desc){.name = named("quit"), .fn = quit});
}

void assemble_cast(const char *prefix) {
    expect_silence();
    kith_world_desc desc = world_desc();
    desc.name = *prefix ? prefix : WORLD_NAME;
    desc.on_error = hear;
    desc.allocator = heap_allocator(storage_of_type(0) == KITH_STORAGE_SPARSE);
    restart_world_as(desc);
    name_prefix = prefix;
    cast = (Cast){0};
    register_types();
    cast.home = node(KITH_NULL, named("home"));
    cast.shed = placed(SPAWN(8, cast.spot), KITH_NULL, "shed");
    placed(SPAWN(9, cast.spot, PAIR(Likes, cast.shed)), cast.shed, "rake");
    cast.extra = placed(SPAWN(10, cast.spot, Frozen_id), KITH_NULL, "extra");
    remember_the_departed();
    make_the_hero();
    cast.dead = dead_entity();
    make_the_machinery();
    expect_silence();
}

kith_world *invite_foreigners(void) {
    kith_world *abroad = kith_world_new(NULL);
    for (int i = 0; i < 100; i++) cast.foreign = kith_create(abroad);
    cast.foreign_query = kith_query_new(abroad, &(kith_query_desc){.name = named("foreign")});
    expect(cast.foreign && cast.foreign_query);
    return abroad;
}
