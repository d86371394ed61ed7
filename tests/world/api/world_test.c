/* Making, counting, clearing and freeing a world. */
#include "support/support.h"

#include <string.h>

Test(world, a_null_descriptor_makes_an_empty_world_named_world) {
    kith_world *plain = kith_world_new(NULL);
    expect_text(kith_world_name(plain), "world");
    expect_ok(kith_world_validate(plain));
    const kith_stats counts = kith_world_stats(plain);
    expect_eq(counts.entities + counts.types + counts.queries, 0);
    expect_eq(counts.empty_tables + counts.edges, 0);
    kith_world_free(plain);
}

Test(world, its_name_is_copied) {
    char name[] = "moon";
    kith_world *moon = kith_world_new(&(kith_world_desc){.name = name});
    name[0] = 'n';
    expect_text(kith_world_name(moon), "moon");
    kith_world_free(moon);
}

WorldTest(world, half_an_allocator_is_refused, ONCE) {
    const kith_allocator whole = heap_allocator(true);
    const kith_allocator halves[] = {
        {.alloc = whole.alloc}, {.free = whole.free}, {.resize = whole.resize}};
    for (size_t i = 0; i < COUNT_OF(halves); i++) {
        kith_world_desc desc = world_desc();
        desc.allocator = halves[i];
        expect(kith_world_new(&desc) == NULL);
        expect_report(KITH_ERR_ARGUMENT, "kith_world_new");
    }
}

WorldTest(world, two_worlds_share_nothing, EACH_ALLOCATOR) {
    const kith_entity entity = SPAWN(1, Position_id);
    const kith_world_desc desc = world_desc();
    kith_world *other = kith_world_new(&desc);
    expect(!kith_alive(other, entity));
    expect_eq(kith_find_type(other, "Position"), KITH_NULL);

    kith_defer_begin(other);
    expect_eq(kith_destroy(other, entity), KITH_ERR_DEAD);
    expect_report(KITH_ERR_DEAD, "kith_destroy");
    expect_ok(kith_last_error(world));
    expect(kith_alive(world, kith_create(world)));
    kith_world_free(other);
    expect_eq(number_of(entity, Position_id), 1);
}

WorldTest(world, its_statistics_follow_what_it_holds, ONCE) {
    const kith_stats before = stats();
    const kith_entity entity = SPAWN(1, Position_id);
    expect_ok(kith_add(world, entity, Velocity_id, NULL));
    kith_query *query = EVERYTHING();

    expect_eq(stats().entities, 1);
    expect_eq(stats().types, STANDARD_TYPES);
    expect_eq(stats().tables, before.tables + 2);
    expect_eq(stats().empty_tables, 1);
    expect_eq(stats().edges, 1);
    expect_eq(stats().queries, 1);
    expect(stats().bytes_used > before.bytes_used);
    kith_query_free(query);
    expect_eq(stats().queries, 0);
}

WorldTest(world, after_a_reset_it_goes_on_as_a_new_one_would, EACH_STORAGE) {
    const uint64_t empty = kith_world_hash(world);
    const kith_entity first = SPAWN_CROWD(10, Position_id)[0];
    const uint64_t small = kith_world_hash(world);
    expect_ok(kith_destroy(world, first));
    SPAWN_CROWD(10000, Owned_id);
    expect_ok(kith_world_clear(world));
    const size_t cleared = stats().bytes_reserved;

    expect_ok(kith_world_reset(world));
    expect(stats().bytes_reserved < cleared - 100000);
    expect_eq(kith_world_hash(world), empty);
    expect_eq(SPAWN_CROWD(10, Position_id)[0], first);
    expect_eq(kith_world_hash(world), small);
}

static kith_entity heir;

static void leave_an_heir(kith_entity entity) {
    (void)entity;
    heir = kith_create(world);
}

WorldTest(world, what_an_observer_makes_during_a_reset_keeps_its_handle, EACH_STORAGE) {
    const kith_entity first = SPAWN(1, Health_id);
    const kith_entity second = kith_create(world);
    react(KITH_ON_REMOVE, Health_id, leave_an_heir);
    expect_ok(kith_world_reset(world));
    expect(kith_alive(world, heir));
    expect_eq(kith_create(world), first);
    expect_eq(kith_create(world), second);
    expect_eq(kith_create(world), heir + 1);
}

WorldTest(world, a_snapshot_from_before_a_reset_can_be_restored, EACH_STORAGE) {
    const kith_entity last = SPAWN_CROWD(1000, Owned_id)[999];
    kith_snapshot *snapshot = kith_snapshot_new(world);
    expect_ok(kith_snapshot_take(snapshot));
    expect_ok(kith_world_reset(world));
    expect(!kith_alive(world, last));
    expect_ok(kith_snapshot_restore(snapshot));
    expect_eq(number_of(last, Owned_id), 999);
}

WorldTest(world, clearing_destroys_every_entity_and_empties_the_global_one, EACH_STORAGE) {
    const kith_entity entities[] = {kith_create(world), SPAWN(1, Position_id, Owned_id),
                                    SPAWN(2, Wide_id, KITH_DISABLED), SPAWN(3, KITH_PREFAB)};
    expect_ok(kith_add(world, KITH_GLOBAL, Owned_id, NULL));
    expect_ok(kith_world_clear(world));

    expect_eq(stats().entities, 0);
    expect_eq(ledger.live, 0);
    expect(kith_alive(world, KITH_GLOBAL));
    expect_eq(kith_ids(world, KITH_GLOBAL, NULL, 0), 0);
    SPAWN_CROWD(10, Position_id);
    for (size_t i = 0; i < COUNT_OF(entities); i++) expect(!kith_alive(world, entities[i]));
}

static void trace_drops(void *values, size_t count, void *ctx) {
    (void)ctx;
    for (size_t i = 0; i < count; i++) trace((char)((const int32_t *)values)[i]);
}

static kith_id traced_type(const char *name, bool is_shared) {
    return TYPE(.name = name, .size = sizeof(int32_t), .shared = is_shared,
                .storage = storage_of_type(0), .hooks.drop = trace_drops);
}

static kith_entity bearer(kith_entity entity, kith_id id, int32_t mark) {
    expect_ok(kith_add_move(world, entity, id, &mark));
    return entity;
}

static kith_entity object_marked(kith_id type, int32_t mark) {
    const kith_entity object = kith_object_new(world, type, NULL);
    *(int32_t *)kith_get_mut(world, object, type) = mark;
    return object;
}

WorldTest(world, its_end_drops_children_then_parents_then_objects_then_singletons, EACH_STORAGE) {
    for (int clears = 0; clears < 2; clears++) {
        kith_world *const fixture = world;
        const kith_world_desc desc = world_desc();
        world = kith_world_new(&desc);
        const kith_id body = traced_type("Body", false);
        const kith_id mesh = traced_type("Mesh", true);
        bearer(KITH_GLOBAL, body, 's');
        const kith_entity early = bearer(kith_create(world), body, '1');
        const kith_entity root = bearer(kith_create(world), kith_pair(body, early), '3');
        const kith_entity object = object_marked(mesh, 'o');
        const kith_entity late = bearer(node(root, NULL), body, '2');
        expect_ok(kith_set_parent(world, early, late));
        expect_ok(kith_share(world, early, object));
        expect_ok(kith_object_release(world, object));

        heap_fail_after(0, FAIL_FOR_GOOD);
        if (clears) {
            expect_ok(kith_world_clear(world));
            expect_trace("123os");
            expect(!heap_recover());
            bearer(kith_create(world), body, 'n');
        }
        kith_world_free(world);
        expect(!heap_recover());
        expect_trace(clears ? "n" : "123os");
        world = fixture;
    }
}

WorldTest(world, a_holder_that_is_destroyed_drops_its_values_before_its_object, EACH_STORAGE) {
    const kith_id body = traced_type("Body", false);
    const kith_id mesh = traced_type("Mesh", true);
    for (int in_bulk = 0; in_bulk < 2; in_bulk++) {
        const kith_entity holder = bearer(SPAWN(1, Position_id), body, 'h');
        const kith_entity object = object_marked(mesh, 'o');
        expect_ok(kith_share(world, holder, object));
        expect_ok(kith_object_release(world, object));
        expect_ok(in_bulk ? kith_destroy_all(world, QUERY(KITH_HAS(Position)))
                          : kith_destroy(world, holder));
        expect_trace("ho");
    }
}

WorldTest(world, clearing_keeps_types_and_queries, EACH_STORAGE) {
    kith_query *query = QUERY(KITH_IN(Position));
    SPAWN(1, Position_id);
    expect_ok(kith_world_clear(world));
    expect_no_matches(query);
    expect_matches(query, SPAWN(2, Position_id));
}

/* The fixture does the freeing, and checks that every byte and value came back. */
WorldTest(world, freeing_takes_queries_open_loops_and_queued_values_with_it, EACH_STORAGE) {
    const kith_entity entity = SPAWN(1, Position_id, Owned_id);
    expect_ok(kith_add(world, KITH_GLOBAL, Wide_id, NULL));
    kith_query *freed = EVERYTHING();
    kith_iter it;
    start_loop(&it, QUERY(KITH_IN(Position), FROM(Wide, KITH_GLOBAL)));

    SPAWN(2, Owned_id, Wide_id);
    expect_ok(kith_add(world, entity, Wide_id, NUMBER(3)));
    expect_ok(kith_set_all(world, freed, Owned_id, NUMBER(4)));
    expect_ok(kith_spawn_many(world, &(kith_value){Owned_id, NUMBER(5), 0}, 1, 10, NULL));
    expect(kith_ensure(world, entity, Unique_id) != NULL);
    kith_query_free(freed);
    expect(ledger.live > 2);
}

WorldTest(world, validation_notices_a_stray_write, ONCE) {
    SPAWN_CROWD(2, Position_id);
    kith_iter it;
    start_loop(&it, QUERY(KITH_IN(Position)));
    kith_entity *rows;
    memcpy(&rows, &it.entities, sizeof rows); /* to be rid of the const */
    kith_iter_stop(&it);

    const kith_entity first = rows[0];
    rows[0] = rows[1];
    expect_error(kith_world_validate(world), KITH_ERR_FORMAT, "kith_world_validate");
    rows[0] = first;
}

WorldTest(world, it_keeps_a_context_for_its_maker, ONCE) {
    static int engine;
    expect(kith_world_ctx(world) == NULL);
    kith_world_desc desc = world_desc();
    desc.ctx = &engine;
    restart_world_as(desc);
    expect(kith_world_ctx(world) == &engine);
}
