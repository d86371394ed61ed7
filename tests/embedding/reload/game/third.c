/* The game after an edit that no world can take in place: Position has another layout. */
#include "label.h"

typedef struct {
    int64_t altitude, x;
} Position;

static kith_id Position_id;

static void climb(kith_iter *it) {
    Position *position = KITH_COLUMN_MUT(it, Position, 0);
    for (size_t i = 0; i < it->count; i++) {
        note(it->ctx, "x", (int)position[i].x);
        note(it->ctx, "altitude", (int)++position[i].altitude);
    }
}

void module_load(kith_world *world, Journal *journal) {
    Position_id = KITH_COMPONENT_WITH(
        world, Position, KITH_MEMBERS(KITH_MEMBER(Position, altitude), KITH_MEMBER(Position, x)));
    register_label(world, journal, 3);
    /* A save does not load without the types that are in use in it. */
    kith_register(world, &(kith_type_desc){.name = "Shield", .size = sizeof(int32_t)});
    kith_register(world, &(kith_type_desc){.name = "Fuel", .size = sizeof(int32_t)});
    kith_system_new(world, &(kith_system_desc){.name = "climb",
                                               .query.terms = {KITH_INOUT(Position)},
                                               .fn = climb,
                                               .ctx = journal});
}
