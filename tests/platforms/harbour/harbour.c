#include "platforms/harbour/harbour.h"

#include "platforms/harbour/rules.h"
#include "platforms/harbour/types.h"

#include <stdio.h>
#include <stdlib.h>

enum { FRAMES_BETWEEN_CHORES = 30 };

/* Powers of two, so that the clock is exact. Most frames leave time owed. */
static const float fixed_dt = 1.0f / 64;
static const float frame_dt = 3.0f / 256;

static void give_up(kith_status status, const char *message, void *ctx) {
    (void)status, (void)ctx;
    puts(message);
    exit(EXIT_FAILURE);
}

kith_world *harbour_new(uint32_t threads) {
    kith_world *world = kith_world_new(
        &(kith_world_desc){.on_error = give_up, .threads = threads, .fixed_dt = fixed_dt});
    register_harbour_types(world);
    add_harbour_rules(world);
    return world;
}

/* Its Offset is from its parent, or for a root from the middle of the sea. */
static kith_entity place(kith_world *world, kith_entity parent, const char *name, Place offset) {
    const kith_value values[] = {{.id = Place_id}, {.id = Offset_id, .data = &offset}};
    const kith_entity entity = kith_spawn(world, values, 2);
    kith_set_parent(world, entity, parent);
    kith_set_name(world, entity, name);
    return entity;
}

static void build_prefab(kith_world *world) {
    const kith_entity yard = kith_create(world);
    const kith_entity ship = place(world, yard, "ship", (Place){0, 0});
    const kith_entity mast = place(world, ship, "mast", (Place){-1, 2});
    place(world, mast, "flag", (Place){3, -4});
    kith_set_name(world, yard, "yard");
    KITH_ADD(world, ship, Ship, {.hull = 70, .motto = "onward", .mast = mast});
    append_to_log(kith_ensure(world, ship, Log_id), '\n');
    kith_make_prefab(world, ship);
}

void harbour_found(kith_world *world) {
    KITH_ADD(world, KITH_GLOBAL, Ledger, {.luck = 1});
    for (uint32_t i = 0; i < PORTS; i++) {
        char name[PORT_NAME_SIZE];
        const Place site = {(int32_t)i * 40 - 80, (int32_t)(i * i) * -7};
        const kith_entity nation = kith_object_new(world, Nation_id, &i);
        kith_share(world, place(world, KITH_NULL, port_name(name, i), site), nation);
        if (i % 2) kith_object_release(world, nation);
    }
    build_prefab(world);
}

static void sweep_up_crates(kith_world *world) {
    kith_query *crates = kith_query_new(world, &(kith_query_desc){.terms = {KITH_HAS(Crate)}});
    kith_destroy_all(world, crates);
    kith_query_free(crates);
    kith_gc(world);
}

static void go_astray_and_back(kith_world *world) {
    kith_snapshot *snapshot = kith_snapshot_new(world);
    kith_snapshot_take(snapshot);
    kith_step(world, 4 * frame_dt);
    kith_destroy(world, kith_find(world, "port-2"));
    kith_snapshot_restore(snapshot);
    kith_snapshot_free(snapshot);
}

void harbour_play(kith_world *world) {
    for (int frame = 1; frame <= HARBOUR_FRAMES; frame++) {
        kith_step(world, frame_dt);
        if (frame % FRAMES_BETWEEN_CHORES == 10) sweep_up_crates(world);
        if (frame % FRAMES_BETWEEN_CHORES == 20) go_astray_and_back(world);
    }
    kith_world_validate(world);
}
