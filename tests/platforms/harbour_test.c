/* The harbour's hashes, pinned. They change only with the harbour, or with what kith promises to
 * keep: the handles that it issues, its order of iteration, and how it hashes. */
#include "platforms/harbour/harbour.h"
#include "platforms/harbour/types.h"
#include "platforms/rig.h"

static const uint64_t half_way = 0xCA7C1F193AC4C5D0U;
static const uint64_t the_end = 0x450AA4A456C4189CU;

static void play_half(uint32_t threads) {
    world = harbour_new(threads);
    harbour_found(world);
    harbour_play(world);
    expect_eq(kith_world_hash(world), half_way);
}

static void play_the_rest(void) {
    harbour_play(world);
    expect_eq(kith_world_hash(world), the_end);
    kith_world_free(world);
}

PlainTest(the_harbour_ends_on_its_hash_on_any_number_of_threads) {
    for (uint32_t threads = 1; threads <= 7; threads += 3) {
        note("%u threads", (unsigned)threads);
        play_half(threads);
        play_the_rest();
    }
}

PlainTest(the_harbour_ends_on_its_hash_after_a_load) {
    enter_new_folder();
    play_half(1);
    expect_ok(kith_save_file(world, "harbour"));
    kith_world_free(world);
    world = harbour_new(2);
    expect_ok(kith_load_file(world, "harbour"));
    play_the_rest();
    leave_folder_with("harbour");
}

PlainTest(the_harbour_is_busy) {
    play_half(1);
    const Ledger *ledger = KITH_GET(world, KITH_GLOBAL, Ledger);
    expect(ledger->lost > 100 && ledger->launched > ledger->lost + 100);
    expect(ledger->fires > 100 && ledger->dues < INT32_MIN);
    const kith_id in_the_save[] = {Crate_id, Burning_id, KITH_DISABLED,
                                   kith_pair(Owes_id, KITH_ANY), kith_pair(Tow_id, KITH_ANY)};
    for (size_t i = 0; i < COUNT_OF(in_the_save); i++) {
        note("id %d", (int)i);
        const kith_query_desc desc = {.terms = {{.id = in_the_save[i]}}};
        expect(kith_query_count(world, kith_query_new(world, &desc)) > 10);
    }
    kith_world_free(world);
}
