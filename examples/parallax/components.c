#include "components.h"

kith_id Position_id, Velocity_id, Width_id, Look_id, InFrontOf_id;

void register_components(kith_world *world) {
    Position_id = KITH_COMPONENT(world, Position);
    Velocity_id = KITH_COMPONENT(world, Velocity);
    Width_id = KITH_COMPONENT(world, Width);
    Look_id = KITH_COMPONENT(world, Look);
    InFrontOf_id = kith_register(
        world, &(kith_type_desc){.name = "InFrontOf", .exclusive = true, .acyclic = true});
}
