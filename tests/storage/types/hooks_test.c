/* Values with hooks: their moves, their alignment, hot reload, and move-only types. */
#include "support/support.h"

WorldTest(hooks, losing_the_middle_row_drops_one_value_and_moves_another,
          EACH_STORAGE | EACH_TIMING) {
    const kith_entity *crowd = SPAWN_CROWD(3, Owned_id);
    apply(kith_remove(world, crowd[1], Owned_id));
    expect_eq(ledger.drops, 1);
    expect_eq(number_of(crowd[0], Owned_id), 0);
    expect_eq(number_of(crowd[2], Owned_id), 2);
}

WorldTest(hooks, growing_and_changing_tables_neither_copies_nor_drops,
          EACH_STORAGE | EACH_TIMING | EACH_ALLOCATOR) {
    const kith_entity *crowd = SPAWN_CROWD(500, Owned_id);
    for (size_t i = 0; i < 500; i++) apply(kith_add(world, crowd[i], Position_id, NULL));
    expect_numbered(crowd, 500, Owned_id);
    expect_eq(ledger.copies, 500);
    expect_eq(ledger.inits + ledger.drops, 0);
}

WorldTest(hooks, a_queued_value_is_copied_once, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = kith_create(world);
    apply(kith_add(world, entity, Owned_id, NUMBER(1)));
    expect_eq(ledger.copies, 1);
    expect_eq(ledger.inits + ledger.drops, 0);
}

/* number_of() and the ledger's hooks check the alignment of every pointer that they see. */
WorldTest(hooks, a_wide_value_stays_aligned_wherever_it_goes,
          EACH_STORAGE | EACH_TIMING | EACH_ALLOCATOR) {
    enum { COUNT = 600, KEPT = 20 };
    begin_changes();
    const kith_entity *crowd = SPAWN_CROWD(COUNT, Health_id, Wide_id);
    for (size_t i = 0; i < COUNT; i++) {
        expect_ok(kith_add(world, crowd[i], Velocity_id, NULL));
        expect_ok(kith_set(world, crowd[i], Wide_id, NUMBER(i)));
    }
    expect_ok(end_changes());
    expect_numbered(crowd, COUNT, Wide_id);

    apply(kith_destroy_many(world, crowd + KEPT, COUNT - KEPT));
    expect_ok(kith_gc(world));
    expect_numbered(crowd, KEPT, Wide_id);
}

WorldTest(hooks, the_largest_alignment_is_kept_too, EACH_STORAGE | EACH_TIMING | EACH_ALLOCATOR) {
    static size_t size = KITH_MAX_ALIGN;
    const kith_id page =
        TYPE(.name = "Page", .size = size, .align = size, .hooks = ledger_hooks(&size));
    const kith_entity *crowd = SPAWN_CROWD(40, Health_id);
    begin_changes();
    for (int32_t i = 0; i < 40; i++) ((Owned *)kith_ensure(world, crowd[i], page))->number = i;
    expect_ok(end_changes());
    expect_numbered(crowd, 40, page);
}

static void count_values(void *values, size_t count, void *ctx) {
    (void)values;
    *(size_t *)ctx += count;
}

static kith_id reload(kith_id id, kith_hooks hooks) {
    kith_type_desc desc = *kith_type_info(world, id);
    desc.hooks = hooks;
    return kith_register(world, &desc);
}

WorldTest(hooks, registering_again_with_one_hook_replaces_them_all, EACH_STORAGE) {
    size_t inits = 0;
    size_t drops = 0;
    const kith_id id = TYPE(.name = "Script", .size = 4, .hooks = {count_values, .ctx = &inits});
    const kith_entity entity = kith_spawn(world, &(kith_value){.id = id}, 1);
    expect_eq(reload(id, (kith_hooks){.drop = count_values, .ctx = &drops}), id);

    expect_ok(kith_set(world, entity, id, NULL));
    expect_eq(number_of(entity, id), 0);
    expect_ok(kith_destroy(world, entity));
    expect_eq(inits, 1);
    expect_eq(drops, 2);
}

WorldTest(hooks, registering_again_without_hooks_keeps_them, EACH_STORAGE) {
    expect_eq(reload(Owned_id, (kith_hooks){0}), Owned_id);
    SPAWN(1, Owned_id);
    expect_eq(ledger.copies, 1);
}

WorldTest(hooks, hooks_that_come_late_reach_tables_and_moves_made_before, EACH_STORAGE) {
    static size_t size = sizeof(Owned);
    const kith_id id = TYPE(.name = "Late", .size = size);
    const kith_entity pioneer = SPAWN(1, id);
    expect_ok(kith_add(world, pioneer, Position_id, NULL));
    expect_ok(kith_destroy(world, pioneer));
    expect_eq(reload(id, ledger_hooks(&size)), id);

    const kith_entity *crowd = SPAWN_CROWD(20, id);
    for (size_t i = 0; i < 20; i++) expect_ok(kith_add(world, crowd[i], Position_id, NULL));
    expect_numbered(crowd, 20, id);
}

WorldTest(hooks, set_move_takes_a_value_over_without_a_copy, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = kith_create(world);
    for (int32_t number = 1; number <= 2; number++) {
        Owned value;
        owned_make(&value, number);
        apply(kith_set_move(world, entity, Unique_id, &value));
        expect_eq(number_of(entity, Unique_id), number);
        expect_eq(ledger.live, 1);
    }
    expect_eq(ledger.copies + ledger.inits, 0);
}

WorldTest(hooks, add_move_takes_a_value_over_without_a_copy, EACH_STORAGE | EACH_TIMING) {
    const kith_entity *crowd = SPAWN_CROWD(20, Position_id);
    const kith_id pair = kith_pair(Unique_id, crowd[0]);
    for (int32_t i = 0; i < 20; i++) {
        Owned value;
        owned_make(&value, i);
        apply(kith_add_move(world, crowd[i], Unique_id, &value));
        owned_make(&value, i);
        apply(kith_add_move(world, crowd[i], pair, &value));
    }
    expect_numbered(crowd, 20, Unique_id);
    expect_numbered(crowd, 20, pair);
    expect_eq(ledger.live, 40);
    expect_eq(ledger.copies + ledger.inits, 0);
}

WorldTest(hooks, add_move_keeps_a_value_that_is_present, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = kith_create(world);
    expect_ok(kith_add(world, entity, Unique_id, NULL));
    Owned value;
    owned_make(&value, 1);
    begin_changes();
    const kith_status status = kith_add_move(world, entity, Unique_id, &value);
    expect_eq(number_in(kith_ensure(world, entity, Unique_id), Unique_id), INITIAL_NUMBER);
    expect_error(end_changes_after(status), KITH_ERR_EXISTS, "kith_add_move", "already has");
    if (status != KITH_OK) owned_drop(&value);
    expect_eq(number_of(entity, Unique_id), INITIAL_NUMBER);
    expect_eq(ledger.live, 1);
}

WorldTest(hooks, a_set_move_that_fails_leaves_the_value_with_the_caller,
          EACH_STORAGE | EACH_TIMING) {
    const kith_entity dead = dead_entity();
    Owned value;
    owned_make(&value, 1);
    expect_error(APPLIED(kith_set_move(world, dead, Unique_id, &value)), KITH_ERR_DEAD, "");
    heap_fail_after(0, FAIL_FOR_GOOD);
    expect_error(APPLIED(kith_set_move(world, KITH_GLOBAL, Unique_id, &value)), KITH_ERR_MEMORY,
                 "");
    owned_drop(&value);
}

WorldTest(hooks, no_call_copies_a_move_only_value, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = kith_create(world);
    kith_query *query = EVERYTHING();
    const void *value = NUMBER(1);
    const kith_value values[] = {{.id = Unique_id, .data = value}};
    expect_error(APPLIED(kith_add(world, entity, Unique_id, value)), KITH_ERR_TYPE, "kith_add",
                 "Unique", "kith_set_move");
    expect_error(APPLIED(kith_set(world, entity, Unique_id, value)), KITH_ERR_TYPE, "Unique");
    expect_error(APPLIED(failure_if(!kith_spawn(world, values, 1))), KITH_ERR_TYPE, "Unique");
    expect_error(APPLIED(kith_spawn_many(world, values, 1, 2, NULL)), KITH_ERR_TYPE, "Unique");
    expect_error(APPLIED(kith_add_all(world, query, Unique_id, value)), KITH_ERR_TYPE, "Unique");
    expect_error(APPLIED(kith_set_all(world, query, Unique_id, value)), KITH_ERR_TYPE, "Unique");
    expect_no_matches(QUERY(KITH_HAS(Unique)));
}

WorldTest(hooks, a_move_only_type_may_take_its_initial_value, EACH_STORAGE | EACH_TIMING) {
    const kith_entity entity = kith_create(world);
    apply(kith_add(world, entity, Unique_id, NULL));
    apply(kith_set_move(world, entity, Unique_id, NULL));
    apply(kith_spawn_many(world, &(kith_value){.id = Unique_id}, 1, 9, NULL));
    apply(kith_set_all(world, EVERYTHING(), Unique_id, NULL));
    apply(kith_add(world, entity, Position_id, NULL));
    expect_eq(number_of(entity, Unique_id), INITIAL_NUMBER);
    expect_eq(ledger.live, 10);
}
