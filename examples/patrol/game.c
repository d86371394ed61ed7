#include "game.h"

static const kith_id types[] = {Spot_id, Pilot_id};
const kith_replica_desc replicated = {.types = types, .type_count = sizeof types / sizeof *types};

kith_world *open_world(const char *name) {
    kith_world *world = kith_world_new(&(kith_world_desc){.name = name});
    KITH_COMPONENT_WITH(world, Spot, .id = Spot_id, KITH_MEMBERS(KITH_FIELDS(Spot, x, y)));
    KITH_COMPONENT_WITH(world, Pilot, .id = Pilot_id,
                        KITH_MEMBERS(KITH_FIELDS(Pilot, player, moves_done)));
    return world;
}

Spot moved(Spot from, Move move) {
    return (Spot){from.x + (move == EAST) - (move == WEST),
                  from.y + (move == NORTH) - (move == SOUTH)};
}
