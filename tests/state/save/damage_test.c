/* The sample save, damaged in every place. */
#include "state/rig/forge.h"
#include "state/rig/rig.h"
#include "state/rig/sample.h"

static Portrait town;
static size_t town_values;

static Bytes sample_for_a_town(void) {
    register_sample();
    build_town();
    expect_ok(kith_add(world, KITH_GLOBAL, Glow_id, NULL));
    town = portrait();
    town_values = ledger.live;
    return contents_of(SAMPLE_PATH);
}

static void expect_refused(Bytes save, const char *cause) {
    expect_error(load_frugally(save), KITH_ERR_FORMAT, "kith_load", cause);
    expect_eq(hash(), town.hash);
    expect_eq(ledger.live, town_values);
}

RelationTest(damage, every_truncation_is_refused, ONCE) {
    const Bytes save = sample_for_a_town();
    for (size_t size = 0; size < save.size; size++) {
        note("%zu bytes", size);
        expect_refused((Bytes){save.data, size}, size ? "cut short" : "empty");
    }
    expect_portrait(town);
}

RelationTest(damage, every_flipped_byte_and_bit_is_refused, ONCE) {
    const Bytes save = sample_for_a_town();
    for (size_t at = 0; at < save.size; at++) {
        for (unsigned bit = 0; bit <= 8; bit++) {
            const uint8_t flips = (uint8_t)(bit < 8 ? 1U << bit : 0xFF);
            note("byte %zu, flipping %#x", at, flips);
            save.data[at] ^= flips;
            expect_refused(save, at < HEADER_SIZE ? "" : "checksum");
            save.data[at] ^= flips;
        }
    }
    expect_portrait(town);
}

RelationTest(damage, a_header_that_is_not_todays_is_refused_with_the_cause, ONCE) {
    const Bytes sample = sample_for_a_town();
    const struct {
        size_t at, size;
        uint64_t number;
        const char *cause;
    } edits[] = {
        {0, 1, '{', "begin"},
        {VERSION_AT, 4, KITH_SAVE_VERSION + 1, "later version"},
        {VERSION_AT, 4, 0, "header"},
        {SIZE_AT, 8, HEADER_SIZE, "header"},
        {SIZE_AT, 8, sample.size + ((uint64_t)1 << 32), "cut short"},
        {SIZE_AT, 8, UINT64_MAX, "cut short"},
    };
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        const Bytes save = copy_of(sample);
        poke(save, edits[i].at, edits[i].number, edits[i].size);
        repair_checksum(save);
        expect_refused(save, edits[i].cause);
    }
}

RelationTest(damage, every_truncation_is_refused_with_its_size_and_checksum_repaired, ONCE) {
    const Bytes sample = sample_for_a_town();
    for (size_t size = HEADER_SIZE + CHECKSUM_SIZE; size < sample.size; size++) {
        note("%zu bytes", size);
        const Bytes save = copy_of((Bytes){sample.data, size});
        poke(save, SIZE_AT, size, 8);
        repair_checksum(save);
        expect_refused(save, "not a valid save");
    }
    expect_portrait(town);
}

/* It is valid, survives a save, runs, and can be taken apart. */
static void expect_sound_world(void) {
    expect_ok(kith_world_validate(world));
    const uint64_t loaded = hash();
    expect_ok(load(saved()));
    expect_eq(hash(), loaded);
    expect_ok(kith_step(world, 0));
    expect(kith_create(world) != KITH_NULL);
    expect_ok(kith_world_clear(world));
    expect_ok(kith_world_validate(world));
}

/* Returns whether it loaded. */
static bool try_mutant(Bytes save) {
    repair_checksum(save);
    const uint64_t before = hash();
    const size_t values = ledger.live;
    const kith_status status = load_frugally(save);
    if (status == KITH_OK) {
        expect_sound_world();
        return true;
    }
    expect_error(status, status == KITH_ERR_TYPE ? status : KITH_ERR_FORMAT, "kith_load");
    expect_eq(hash(), before);
    expect_eq(ledger.live, values);
    return false;
}

WorldTest(damage, with_its_checksum_repaired_a_mutant_is_refused_or_sound, EACH_STORAGE) {
    register_sample();
    const Bytes save = contents_of(SAMPLE_PATH);
    size_t loaded = 0;
    for (size_t at = 0; at < save.size - CHECKSUM_SIZE; at++) {
        const uint8_t original = save.data[at];
        const int mutants[] = {original + 1, original - 1, original ^ 0x80, original ? 0 : '\n'};
        /* The sample has two variants of storage, not four, so those that are alike share these. */
        for (size_t i = storage_of_type(1); i < COUNT_OF(mutants); i += 2) {
            save.data[at] = (uint8_t)mutants[i];
            note("byte %zu is %d", at, save.data[at]);
            if (!try_mutant(save)) continue;
            loaded++;
            SPAWN(1, Owned_id, Purse_id);
        }
        save.data[at] = original;
    }
    expect(loaded > 0 && loaded < 2 * save.size);
}
