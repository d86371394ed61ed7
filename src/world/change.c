#include "world/change.h"

bool kithi_overwrite_owning(kith_world *world, kithi_value *value, void *present) {
    const kithi_arena_mark mark = world->scratch.at;
    /* The caller's value may borrow from the old one, so it is copied before that is dropped. */
    if (value->data && !value->is_owned) {
        void *room =
            kithi_take(world, &world->scratch, value->type->desc.size, value->type->desc.align);
        if (!room) return false;
        kithi_stage_value(value, room);
    }
    kithi_commit_overwrite(value, present, 1);
    kithi_arena_rewind(&world->scratch, mark);
    return true;
}
