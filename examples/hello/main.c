#include <kith/kith.h>
#include <stdio.h>

typedef struct {
    float x, y;
} Position, Velocity;

int main(void) {
    kith_world *world = kith_world_new(NULL);
    const kith_id Position_id = KITH_COMPONENT(world, Position);
    const kith_id Velocity_id = KITH_COMPONENT(world, Velocity);

    kith_entity ships[3];
    for (int i = 0; i < 3; i++) {
        ships[i] = KITH_SPAWN(world, KITH_VALUE(Position, {0, 0}));
        if (i > 0) KITH_ADD(world, ships[i], Velocity, {(float)i, 0.5f});
    }

    kith_query *moving = KITH_QUERY(world, KITH_INOUT(Position), KITH_IN(Velocity));
    for (int frame = 0; frame < 60; frame++) {
        for (kith_iter it = kith_query_iter(world, moving); kith_next(&it);) {
            Position *position = KITH_COLUMN_MUT(&it, Position, 0);
            const Velocity *velocity = KITH_COLUMN(&it, Velocity, 1);
            for (size_t i = 0; i < it.count; i++) {
                position[i].x += velocity[i].x;
                position[i].y += velocity[i].y;
            }
        }
    }

    for (int i = 0; i < 3; i++) {
        const Position *at = KITH_GET(world, ships[i], Position);
        printf("ship %d is at (%g, %g)\n", i, (double)at->x, (double)at->y);
    }
    kith_world_free(world);
}
