/* The game after an edit. Its types come in another order, with Score between them. Shield has lost
 * its hooks; Fuel, two systems and an observer are gone; the rest behaves differently. */
#include "label.h"

typedef struct {
    int32_t x;
} Position;

typedef struct {
    int32_t level;
} Shield, Score;

static kith_id Position_id;
static kith_query *shielded;

static void populate(kith_iter *it) {
    note(it->ctx, "populate", 2);
}

static void move(kith_iter *it) {
    Position *position = KITH_COLUMN_MUT(it, Position, 0);
    for (size_t i = 0; i < it->count; i++) note(it->ctx, "move", position[i].x += 10);
    note(it->ctx, "shielded", (int)kith_query_count(it->world, shielded));
}

static void greet(kith_world *world, kith_event event, kith_entity entity, kith_id id, void *ctx) {
    (void)world, (void)event, (void)entity, (void)id;
    note(ctx, "greet", 2);
}

void module_load(kith_world *world, Journal *journal) {
    const kith_id Shield_id = KITH_COMPONENT(world, Shield);
    KITH_COMPONENT(world, Score);
    register_label(world, journal, 2);

    Position_id = KITH_COMPONENT_WITH(world, Position, KITH_MEMBERS(KITH_MEMBER(Position, x)));
    shielded = kith_query_new(world, &(kith_query_desc){.terms = {KITH_HAS(Shield)}});
    kith_system_new(world, &(kith_system_desc){.name = "move",
                                               .query.terms = {KITH_INOUT(Position)},
                                               .fn = move,
                                               .ctx = journal});

    kith_system_new(
        world, &(kith_system_desc){
                   .name = "populate", .fn = populate, .ctx = journal, .phase = KITH_PHASE_START});
    kith_observer_new(
        world, &(kith_observer_desc){"greet", Position_id, KITH_ON_ADD, greet, .ctx = journal});
}
