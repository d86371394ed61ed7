/* Fuzzes the loader. An input is a save, whose size and checksum are repaired first. */
#include "fuzz/game.h"

#include "base/hash.h"
#include "state/save/format.h"
#include "state/sink.h"

#include <stdlib.h>
#include <string.h>

static Bytes repaired(const uint8_t *data, size_t size) {
    const Bytes save = {memcpy(with_room((Bytes){0}, size + !size), data, size), size};
    if (size < KITHI_HEADER_SIZE + KITHI_U64_SIZE) return save;
    const size_t summed = size - KITHI_U64_SIZE;
    kithi_write_number(save.data + KITHI_SIZE_OFFSET, size, KITHI_U64_SIZE);
    kithi_write_number(save.data + summed, kithi_hash_key(save.data, summed), KITHI_U64_SIZE);
    return save;
}

static void do_nothing(kith_iter *it) {
    (void)it;
}

/* Makes the world's save one of version 2. */
static void start_timers(kith_world *world) {
    for (int seconds = 1; seconds <= 3; seconds++)
        kith_system_new(world, &(kith_system_desc){.fn = do_nothing, .interval = (float)seconds});
    expect_success(kith_step(world, 1.5f));
}

/* Gives the world's save a section of enums, with constants that have moved, been renamed or gone.
 */
static void add_moods(kith_world *world, unsigned count) {
    const kith_id numbers = kith_find_type(world, "Numbers");
    for (unsigned mood = 0; mood < count; mood++)
        *(int8_t *)kith_ensure(world, kith_create(world), numbers) = (int8_t)mood;
}

void write_seeds(void) {
    for (unsigned seed = 0; seed < 48; seed++) {
        kith_world *world = open_game(seed % 4);
        stir(world, seed, (size_t)seed * 3, false);
        if (seed % 3 == 0) start_timers(world);
        add_moods(world, seed % 5);
        sow(save_of(world));
        close_game(world);
    }
}

/* Some mutants are made by playing on from the save, since bytes seldom grow a valid list. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    if (draw(&seed, 16) > 0) return LLVMFuzzerMutate(data, size, max_size);
    kith_world *world = open_game((unsigned)draw(&seed, 4));
    const Bytes save = repaired(data, size);
    load_into(world, save);
    free(save.data);
    stir(world, seed, 8, false);
    const size_t mutant_size = offer(save_of(world), data, max_size);
    close_game(world);
    return mutant_size ? mutant_size : size;
}

/* The other storage accepts it too, and the world can be played and rolled back. */
static void expect_playable(kith_world *world, unsigned edition, Bytes save) {
    kith_world *twin = open_game(edition ^ MIRRORED);
    expect_success(load_into(twin, save));
    const uint64_t hash = kith_world_hash(world);
    expect_eq(kith_world_hash(twin), hash);
    kith_snapshot *snapshot = kith_snapshot_new(world);
    expect_success(kith_snapshot_take(snapshot));
    stir(world, (unsigned)hash, 12, false);
    expect_success(kith_world_validate(world));
    expect_success(kith_snapshot_restore(snapshot));
    size_t differences = 0;
    expect_success(kith_world_diff(world, twin, NULL, 0, &differences));
    expect_eq(differences, 0);
    expect_success(kith_world_clear(twin));
    close_game(twin);
}

/* The older game has the narrower members, so it is the one that finds values that do not fit. */
static void load_into_older_game(Bytes save) {
    kith_world *world = open_game(OLDER);
    const kith_stream in = stream_on(&(Tape){.bytes = save});
    const kith_status status = kith_load(world, &in);
    expect(status == KITH_OK || status == KITH_ERR_FORMAT || status == KITH_ERR_TYPE);
    close_game(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const unsigned edition = size > 0 ? data[size - 1] & MIRRORED : 0;
    kith_world *world = open_game(edition);
    stir(world, 7, 16, false);
    const uint64_t before = kith_world_hash(world);
    const Bytes save = repaired(data, size);

    const kith_status status = load_into(world, save);
    expect_eq(take_reports(), status != KITH_OK);
    if (status == KITH_OK) {
        expect_sound(world);
        expect_playable(world, edition, save);
    } else {
        expect(status == KITH_ERR_FORMAT || status == KITH_ERR_TYPE);
        expect_eq(kith_world_hash(world), before);
    }
    close_game(world);
    load_into_older_game(save);
    free(save.data);
    return 0;
}
