/* The world that inputs are read into: it has a type of every kind, and changes at random. */
#ifndef KITH_TESTS_FUZZ_GAME_H
#define KITH_TESTS_FUZZ_GAME_H

#include "fuzz/target.h"

/* How a game registers its types, as bits. */
enum {
    MIRRORED = 1, /* each type has the other storage */
    OLDER = 2,    /* as an earlier version of the game had them */
};

kith_world *open_game(unsigned edition);

/* Expects a valid world. After the last one, every byte is back and every value dropped. */
void close_game(kith_world *world);

/* Makes calls at random, of which many fail. With `is_plain`, they add only what a scene holds. */
void stir(kith_world *world, unsigned seed, size_t calls, bool is_plain);

/* How many failures the games have reported since this was last asked. */
size_t take_reports(void);

/* Expects success; otherwise shows the latest report. */
#define expect_success(call) expect_success_at(HERE, call)
void expect_success_at(const char *place, kith_status status);

Bytes save_of(const kith_world *world);
kith_status load_into(kith_world *world, Bytes save);

/* The world validates, and a save of it loads into another to the same hash. */
void expect_sound(const kith_world *world);

#endif
