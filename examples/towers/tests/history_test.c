#include "fixture.h"

#include "game/autoplayer.h"
#include "game/history.h"

#include <stdio.h>

TestSuite(history, .init = open_game, .fini = close_game);

static History history;

static void play_recorded(int ticks) {
    for (int i = 0; i < ticks; i++) {
        history_record(&history, world);
        cr_assert_eq(autoplay(world, 1), KITH_OK);
    }
}

static int rewind_all(void) {
    int ticks = 0;
    while (history_rewind(&history)) ticks++;
    return ticks;
}

Test(history, a_rewind_goes_back_ten_seconds_and_the_game_then_ends_the_same) {
    autoplay(world, FIRST_BREAK);
    play_recorded(2 * SECOND);
    const uint64_t early = kith_world_hash(world);
    play_recorded(10 * SECOND);
    const uint64_t late = kith_world_hash(world);
    cr_assert_gt(match()->kills, 0);

    cr_expect_eq(rewind_all(), 10 * SECOND);
    cr_expect_eq(kith_world_hash(world), early);
    play_recorded(10 * SECOND);
    cr_expect_eq(kith_world_hash(world), late);
}

Test(history, a_rewind_undoes_a_restart_and_a_defeat) {
    base_health()->now = 1;
    spawn_enemy(world, RUNNER, cell_of(14, 13), 10);
    const uint64_t before = kith_world_hash(world);
    play_recorded(SECOND);
    cr_assert(game_is_lost(world));
    history_record(&history, world);
    game_start(world, 2, 0);
    play_recorded(5);

    rewind_all();
    cr_expect_eq(kith_world_hash(world), before);
}

Test(history, a_large_game_is_remembered_for_less_time) {
    enum { TICKS = 8, BALLAST = HISTORY_BYTES / 5 };
    const kith_id ballast = kith_register(
        world,
        &(kith_type_desc){.name = "Ballast", .size = BALLAST, .storage = KITH_STORAGE_SPARSE});
    kith_add(world, base_of(world), ballast, NULL);
    play_recorded(TICKS);
    cr_expect_leq(kith_world_stats(world).bytes_reserved, HISTORY_BYTES);
    const int ticks = rewind_all();
    cr_expect(ticks > 0 && ticks < TICKS);
    cr_expect_eq(match()->tick, TICKS - ticks);
}

static void expect_no_load(const char *path, kith_status status) {
    const uint64_t before = kith_world_hash(world);
    cr_expect_eq(game_load(world, path), status);
    cr_expect_eq(kith_world_hash(world), before);
    cr_expect_eq(errors--, 1);
}

Test(history, a_load_replaces_the_game_or_else_loses_nothing) {
    const char *path = "towers-history-test.kith";
    autoplay(world, FIRST_BREAK + 8 * SECOND);
    kith_save_file(world, path);
    autoplay(world, 300);
    const uint64_t late = kith_world_hash(world);
    game_start(world, 2, 0);
    cr_expect_eq(game_load(world, path), KITH_OK);
    autoplay(world, 300);
    cr_expect_eq(kith_world_hash(world), late);

    kith_world *empty = kith_world_new(NULL);
    kith_save_file(empty, path);
    kith_world_free(empty);
    expect_no_load(path, KITH_ERR_TYPE);
    kith_replace_file(world, path, "not a save", 10);
    expect_no_load(path, KITH_ERR_FORMAT);
    remove(path);
    expect_no_load(path, KITH_ERR_IO);
    play(1);
}
