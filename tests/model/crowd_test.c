/* Tables far longer than a script's: a change to all of one ends the same, however it is made. */
#include "model/model.h"
#include "model/player.h"
#include "support/support.h"

enum { CROWD = 1500, RESIDENTS = 7 };

typedef enum Way { ONE_BY_ONE, FROM_A_LOOP, IN_BULK } Way;

static void change_one(Call call, kith_entity entity) {
    call = chore_for(call, entity);
    expect_ok(perform(world, &call, NULL));
}

static void change_batch(kith_iter *it) {
    for (size_t i = 0; i < it->count; i++) change_one(*(const Call *)it->ctx, it->entities[i]);
}

/* Makes a call on each match of the first query. `in_bulk` is the verb that does so at once. */
static void change_all(Way way, Call call, Verb in_bulk) {
    kith_query *query = played_query(0);
    if (way == FROM_A_LOOP) expect_ok(kith_query_run(world, query, change_batch, &call));
    if (way == ONE_BY_ONE) {
        const Matches matches = matches_of(query);
        for (size_t i = 0; i < matches.count; i++) change_one(call, matches.entities[i]);
    }
    call.verb = in_bulk;
    if (way == IN_BULK) expect_ok(perform(world, &call, NULL));
    expect_ok(kith_world_validate(world));
}

/* Each keeps its own Slab. A `number` of ABSENT means that none has the id. */
static void expect_crowd(const kith_entity *crowd, kith_id id, int32_t number) {
    for (int32_t i = 0; i < CROWD; i++) {
        expect_eq(read_value(kith_get(world, crowd[i], Slab_id), Slab_id), i + 1);
        expect_eq(kith_has(world, crowd[i], id), number != ABSENT);
        if (number == ABSENT) continue;
        expect_eq(read_value(kith_get(world, crowd[i], id), id), stored_number(id, number));
    }
}

static uint64_t mix_order(uint64_t digest, kith_id id) {
    const Matches matches = matches_of(QUERY({.id = id}));
    for (size_t i = 0; i < matches.count; i++) digest = mix(digest, matches.entities[i]);
    return digest;
}

static void open_crowded_world(void) {
    restart_world();
    register_kinds();
    learn_traits();
    model_start();
    model.queries[0] = (kith_query_desc){.terms = {{.id = Slab_id, .access = KITH_FILTER}}};
    for (size_t i = 1; i < SCRIPT_QUERIES; i++) model.queries[i] = model.queries[0];
    cast_start();
}

/* Returns a digest of the order of iteration along the way. */
static uint64_t lead_a_life(Way way, const kith_id *kind) {
    open_crowded_world();
    const kith_id id = *kind;
    kith_entity *crowd = scratch(CROWD, sizeof *crowd);
    Call spawn = {DO_SPAWN_MANY, .births = 20, .counts_up = true, .spawned = {Slab_id}};
    for (size_t i = 0; i < CROWD; i += spawn.births) {
        spawn.number = (int32_t)i + 1;
        expect_ok(perform(world, &spawn, crowd + i));
    }

    change_all(way, (Call){DO_ADD, .id = id, .number = 5}, DO_ADD_ALL);
    expect_crowd(crowd, id, 5);
    uint64_t digest = mix_order(0, id);
    /* These few move into a table that is lived in. */
    for (size_t i = 0; i < RESIDENTS; i++) expect_ok(kith_remove(world, crowd[3 * i], id));
    change_all(way, (Call){DO_SET, .id = id, .number = 6}, DO_SET_ALL);
    expect_crowd(crowd, id, 6);
    digest = mix_order(digest, id);
    change_all(way, (Call){DO_REMOVE, .id = id}, DO_REMOVE_ALL);
    expect_crowd(crowd, id, ABSENT);
    digest = mix_order(digest, Slab_id);
    change_all(way, (Call){.verb = DO_DESTROY}, DO_DESTROY_ALL);
    expect_eq(stats().entities, 0);
    return digest;
}

WorldTest(crowd, single_calls_a_queued_loop_and_a_bulk_call_end_the_same,
          EACH_STORAGE | EACH_ALLOCATOR) {
    static const kith_id *const kinds[] = {&Byte_id,  &Health_id, &Velocity_id, &Frozen_id,
                                           &Brick_id, &Owned_id,  &Wide_id};
    /* Each variant takes the next few. */
    static size_t turn;
    for (int i = 0; i < 2; i++) {
        const kith_id *kind = kinds[turn++ % COUNT_OF(kinds)];
        const uint64_t expected = lead_a_life(ONE_BY_ONE, kind);
        note("%s", traits(*kind)->name);
        expect_eq(lead_a_life(FROM_A_LOOP, kind), expected);
        expect_eq(lead_a_life(IN_BULK, kind), expected);
    }
}
