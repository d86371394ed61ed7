/* A host that keeps one world while its game is unloaded, rebuilt and loaded again. */
#include "loader.h"
#include "rig.h"

static Journal journal;
static Module game = {.name = "game", .path = "build/libgame.so"};
static Module radar = {.name = "radar", .path = "build/libradar.so"};
static Module crew = {.name = "crew", .path = "build/libcrew.so"};
static Module fleet = {.name = "fleet", .path = "build/libfleet.so"};

static kith_world *world;
static kith_entity ship;
static kith_snapshot *early;

static void step_and_expect(const char *notes) {
    CHECK(kith_step(world, 1) == KITH_OK);
    expect_notes(&journal, notes);
}

static kith_status reload_as(const char *edition) {
    unload(&game);
    rebuild(edition);
    return load(world, &game, &journal);
}

static void tick(kith_iter *it) {
    note(it->ctx, "host", 0);
}

static void the_first_edition_runs(void) {
    world = kith_world_new(NULL);
    kith_system_new(world,
                    &(kith_system_desc){.fn = tick, .ctx = &journal, .phase = KITH_PHASE_LATE});
    CHECK(load(world, &game, &journal) == KITH_OK);
    CHECK(load(world, &radar, &journal) == KITH_OK);
    step_and_expect("greet:1 copy:1 move:1 leak:1 leak:1 host:0 Ada:1");

    ship = kith_find(world, "ship");
    early = kith_snapshot_new(world);
    CHECK(kith_snapshot_take(early) == KITH_OK);
    step_and_expect("copy:1 move:2 leak:1 leak:1 host:0 Ada:1");
}

static void a_reload_keeps_the_state_and_the_ids(void) {
    enum { TYPES = 4 };
    const char *names[TYPES] = {"Position", "Label", "Shield", "Fuel"};
    kith_id ids[TYPES];
    CHECK(kith_types(world, ids, TYPES) == TYPES);
    const uint64_t hash = kith_world_hash(world);

    CHECK(reload_as("second") == KITH_OK);
    expect_notes(&journal, "");
    CHECK(ship && kith_find(world, "ship") == ship);
    CHECK(hash && kith_world_hash(world) == hash);
    for (size_t i = 0; i < TYPES; i++) CHECK(kith_find_type(world, names[i]) == ids[i]);
    CHECK(kith_find_type(world, "Score") > ids[TYPES - 1]);
}

static void new_systems_take_over_and_only_the_games_old_ones_go(void) {
    step_and_expect("move:12 shielded:1 host:0 Ada:1");
}

static void new_observers_take_over_and_the_old_ones_go(void) {
    const kith_entity probe = kith_create(world);
    kith_add(world, probe, kith_find_type(world, "Position"), NULL);
    kith_destroy(world, probe);
    expect_notes(&journal, "greet:2");
}

static void a_type_without_hooks_now_keeps_its_values_as_bytes(const char *name, int32_t level) {
    const kith_id id = kith_find_type(world, name);
    const int32_t *value = kith_get(world, ship, id);
    CHECK(value && *value == level);
    CHECK(kith_set(world, ship, id, NULL) == KITH_OK && *value == 0);
    expect_notes(&journal, "");
}

static void new_hooks_serve_an_older_snapshot(void) {
    CHECK(kith_world_clear(world) == KITH_OK && kith_snapshot_restore(early) == KITH_OK);
    step_and_expect("drop:2 copy:2 move:11 shielded:1 host:0 Ada:1");
    kith_snapshot_free(early);
    expect_notes(&journal, "drop:2");
}

static void reloads_leave_no_query_behind(void) {
    const size_t queries = kith_world_stats(world).queries;
    CHECK(queries == 3); /* of move and scan, and `shielded` */
    CHECK(reload_as("second") == KITH_OK);
    CHECK(kith_world_stats(world).queries == queries);
    CHECK(kith_world_validate(world) == KITH_OK && kith_last_error(world) == KITH_OK);
}

static void a_changed_layout_goes_through_a_save(void) {
    kith_save_file(world, "reload.kith");
    if (reload_as("third") == KITH_ERR_TYPE) {
        kith_world_free(world);
        world = kith_world_new(NULL);
        load(world, &game, &journal);
        kith_load_file(world, "reload.kith");
    }
    CHECK(kith_last_error(world) == KITH_OK && kith_find(world, "ship") == ship);
    CHECK(load(world, &radar, &journal) == KITH_OK);
    step_and_expect("drop:3 copy:3 x:11 altitude:1 Ada:1");
}

static void a_load_of_nothing_removes_a_module(void) {
    kith_module_begin(world, radar.name);
    kith_module_end(world);
    unload(&radar);
    step_and_expect("x:11 altitude:2");
}

static void a_class_outlives_a_reload_of_its_module(void) {
    CHECK(load(world, &crew, &journal) == KITH_OK);
    unload(&crew);
    CHECK(load(world, &crew, &journal) == KITH_OK);
    expect_notes(&journal, "roster:36 roster:37");
}

static void captures_go_before_their_module_and_its_classes_come_back(void) {
    CHECK(load(world, &fleet, &journal) == KITH_OK);
    step_and_expect("x:11 altitude:3 log:1");
    kith_module_release(world, fleet.name);
    unload(&fleet);
    CHECK(load(world, &fleet, &journal) == KITH_OK);
    CHECK(kith_clone(world, kith_find(world, "ark")));
    step_and_expect("x:11 altitude:4 log:2 log:2");
}

int main(void) {
    the_first_edition_runs();
    a_reload_keeps_the_state_and_the_ids();
    new_systems_take_over_and_only_the_games_old_ones_go();
    new_observers_take_over_and_the_old_ones_go();
    a_type_without_hooks_now_keeps_its_values_as_bytes("Shield", 7);
    a_type_without_hooks_now_keeps_its_values_as_bytes("Fuel", 9);
    new_hooks_serve_an_older_snapshot();
    reloads_leave_no_query_behind();
    a_changed_layout_goes_through_a_save();
    a_load_of_nothing_removes_a_module();
    a_class_outlives_a_reload_of_its_module();
    captures_go_before_their_module_and_its_classes_come_back();

    kith_world_free(world);
    unload(&game);
    unload(&crew);
    unload(&fleet);
    CHECK(journal.texts == 0);
}
