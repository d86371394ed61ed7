/* A player and an enemy: names, components, mistakes that do no harm, and a game loop. */
#include <kith/kith.h>
#include <stdio.h>

typedef struct {
    int points;
} Health, Armour;

typedef struct {
    int per_turn;
} Poison;

static kith_id Health_id, Armour_id, Poison_id;

/* A call that fails changes nothing, and explains itself here. */
static void print_refusal(kith_status status, const char *message, void *ctx) {
    (void)ctx;
    printf("  %s: %s\n", kith_status_name(status), message);
}

static void new_unit(kith_world *world, const char *name, int health) {
    const kith_entity unit = kith_create(world);
    kith_set_name(world, unit, name);
    KITH_ADD(world, unit, Health, {health});
}

static void find_units(const kith_world *world) {
    puts("Units are found by name, and by slot:");
    const uint32_t slot = kith_entity_slot(kith_find(world, "enemy"));
    printf("  enemy is in slot %u\n", (unsigned)slot);
    printf("  the slot before holds %s\n", kith_name(world, kith_entity_in_slot(world, slot - 1)));
}

static void print_components(const kith_world *world, kith_entity unit) {
    enum { ROOM = 8 };
    kith_id ids[ROOM];
    const size_t count = kith_ids(world, unit, ids, ROOM);
    printf("  %s has:", kith_name(world, unit));
    for (size_t i = 0; i < count && i < ROOM; i++) printf(" %s", kith_type_name(world, ids[i]));
    putchar('\n');
}

static void try_on_armour(kith_world *world, kith_entity unit) {
    puts("A component is added, read and removed:");
    KITH_ADD(world, unit, Armour, {5});
    print_components(world, unit);
    printf("  health %d, armour %d\n", KITH_GET(world, unit, Health)->points,
           KITH_GET(world, unit, Armour)->points);
    kith_remove(world, unit, Armour_id);
    print_components(world, unit);
}

static void make_mistakes(kith_world *world, kith_entity unit) {
    puts("Adding a component twice keeps the first value:");
    KITH_ADD(world, unit, Health, {1});
    printf("  health %d\n", KITH_GET(world, unit, Health)->points);

    puts("A type must be registered:");
    kith_add(world, unit, KITH_TYPE_ID(99), NULL);

    puts("What is absent cannot be removed:");
    kith_remove(world, unit, Armour_id);

    puts("Reading it is only a question, so there is no message:");
    printf("  armour is %s\n", KITH_GET(world, unit, Armour) ? "there" : "a null pointer");
}

static void suffer_poison(kith_iter *it) {
    Health *health = KITH_COLUMN_MUT(it, Health, 0);
    const Poison *poison = KITH_COLUMN(it, Poison, 1);
    for (size_t i = 0; i < it->count; i++) {
        health[i].points -= poison[i].per_turn;
        printf("  %s is down to %d\n", kith_name(it->world, it->entities[i]), health[i].points);
    }
}

static void quit_when_one_falls(kith_iter *it) {
    const Health *health = KITH_COLUMN(it, Health, 0);
    for (size_t i = 0; i < it->count; i++) {
        if (health[i].points > 0) continue;
        printf("  %s falls\n", kith_name(it->world, it->entities[i]));
        kith_destroy(it->world, it->entities[i]); /* queued until this system is done */
        kith_quit(it->world);
    }
}

static kith_status play(kith_world *world) {
    kith_system_new(world, &(kith_system_desc){
                               .query.terms = {KITH_INOUT(Health), KITH_IN(Poison)},
                               .fn = suffer_poison,
                           });
    kith_system_new(world, &(kith_system_desc){
                               .query.terms = {KITH_IN(Health)},
                               .fn = quit_when_one_falls,
                               .phase = KITH_PHASE_LATE,
                           });

    puts("The enemy is poisoned, and the world plays until a system quits:");
    KITH_ADD(world, kith_find(world, "enemy"), Poison, {10});
    const kith_status status = kith_play(world, 60);
    printf("  units left: %zu\n", kith_world_stats(world).entities);
    return status;
}

int main(void) {
    kith_world *world =
        kith_world_new(&(kith_world_desc){.name = "demo", .on_error = print_refusal});
    Health_id = KITH_COMPONENT(world, Health);
    Armour_id = KITH_COMPONENT(world, Armour);
    Poison_id = KITH_COMPONENT(world, Poison);
    new_unit(world, "player", 100);
    new_unit(world, "enemy", 30);

    const kith_entity player = kith_find(world, "player");
    find_units(world);
    try_on_armour(world, player);
    make_mistakes(world, player);
    const kith_status status = play(world);

    kith_world_free(world);
    return status == KITH_OK ? 0 : 1;
}
