#include "fixture.h"

kith_world *world;
int errors;

static void count_error(kith_status status, const char *message, void *ctx) {
    (void)status, (void)ctx;
    cr_log_info("%s", message);
    errors++;
}

void open_game(void) {
    world = kith_world_new(&(kith_world_desc){.on_error = count_error});
    game_install(world);
    game_start(world, 1, 0);
}

void close_game(void) {
    kith_world_validate(world);
    kith_world_free(world);
    if (errors) abort(); /* an assertion here would come after the verdict */
}

Match *match(void) {
    return KITH_GET_MUT(world, KITH_GLOBAL, Match);
}

const Board *board(void) {
    return KITH_GET(world, KITH_GLOBAL, Board);
}

Health *base_health(void) {
    return KITH_GET_MUT(world, base_of(world), Health);
}

kith_entity build(TowerKind kind, int column, int row) {
    cr_assert_eq(build_tower(world, kind, cell_of(column, row)), ALLOWED);
    return board()->tower[cell_of(column, row)];
}

void play(int ticks) {
    for (int i = 0; i < ticks; i++) game_tick(world);
    cr_assert_eq(errors, 0);
}
