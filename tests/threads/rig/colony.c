#include "threads/rig/colony.h"

#include "support/expect.h"
#include "threads/rig/values.h"

typedef void Deed(kith_world *world, kith_entity self, uint64_t luck);

static void befriend(kith_world *world, kith_entity entity, kith_entity friend) {
    if (friend) kith_set(world, entity, FRIEND, &friend);
}

static void bear_a_child(kith_world *world, kith_entity self, uint64_t luck) {
    const kith_value values[] = {
        {NUMBER, .data = &luck},
        {TOKEN, .data = &luck},
        {.id = kith_pair(KITH_CHILD_OF, self)},
    };
    befriend(world, self, kith_spawn(world, values, COUNT_OF(values)));
}

static void bear_twins(kith_world *world, kith_entity self, uint64_t luck) {
    const uint64_t numbers[] = {luck, ~luck};
    const kith_value values[] = {{NUMBER, numbers, sizeof *numbers}, {FRIEND, .data = &self}};
    kith_entity twins[2];
    if (kith_spawn_many(world, values, COUNT_OF(values), 2, twins) != KITH_OK) return;
    kith_add(world, twins[0], kith_pair(LIKES, twins[1]), &luck);
}

static void build_in_steps(kith_world *world, kith_entity self, uint64_t luck) {
    const kith_entity built = kith_create(world);
    if (!built) return;
    kith_add(world, built, TOKEN, NULL);
    kith_add(world, built, NUMBER, &luck);
    befriend(world, built, self);
}

static void divide(kith_world *world, kith_entity self, uint64_t luck) {
    const kith_entity copy = kith_clone(world, self);
    if (copy) kith_set(world, copy, NUMBER, VALUE(~luck));
    befriend(world, self, copy);
}

static void paint(kith_world *world, kith_entity self, uint64_t luck) {
    const kith_entity object = kith_object_new(world, PAINT, &luck);
    if (!object) return;
    const bool has_a_coat = kith_has(world, self, PAINT);
    (has_a_coat ? kith_link : kith_share)(world, self, object);
    kith_object_release(world, object);
}

static void toggle_charge(kith_world *world, kith_entity self, uint64_t luck) {
    if (kith_has(world, self, CHARGE)) {
        kith_remove(world, self, CHARGE);
    } else {
        kith_set(world, self, CHARGE, &luck);
    }
}

/* Many set the same value, so the result shows the order of the queues. */
static void shout(kith_world *world, kith_entity self, uint64_t luck) {
    kith_set(world, KITH_GLOBAL, TOKEN, VALUE(self ^ luck));
}

static void borrow(kith_world *world, kith_entity self, uint64_t luck) {
    const kith_entity *lender = kith_get(world, self, FRIEND);
    if (!lender || !kith_alive(world, *lender)) return;
    kith_set(world, self, kith_pair(OWES, *lender), &luck);
    kith_set(world, *lender, kith_pair(LIKES, self), &luck);
}

static void die(kith_world *world, kith_entity self, uint64_t luck) {
    (void)luck;
    kith_destroy(world, self);
}

static void live(kith_iter *it) {
    static Deed *const deeds[] = {bear_a_child,  bear_twins, build_in_steps,
                                  divide,        paint,      shout,
                                  toggle_charge, borrow,     die,
                                  die,           die,        die};
    const Colony *colony = it->ctx;
    if (colony->before_batch) colony->before_batch();
    uint64_t *numbers = kith_column_mut(it, 0, NUMBER);
    for (size_t i = 0; i < it->count; i++) {
        const uint64_t luck = numbers[i] = mix(numbers[i], it->entities[i]);
        if (luck % colony->calm != 0) continue;
        deeds[luck / colony->calm % COUNT_OF(deeds)](it->world, it->entities[i], luck);
    }
}

void found_colony(kith_world *world, Colony *colony) {
    spawn_numbered(world, colony->founders, NULL);
    const kith_system_desc desc = {
        .query.terms = {{.id = NUMBER}},
        .fn = live,
        .ctx = colony,
        .parallel = true,
    };
    expect(kith_system_new(world, &desc) != NULL);
}
