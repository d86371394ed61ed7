/* Streams, and the hooks that write and read values. */
#include "state/rig/rig.h"

RelationTest(save, a_load_makes_each_value_once_and_drops_the_old_ones, EACH_STORAGE) {
    build_town();
    const size_t held = ledger.live;
    const Bytes save = saved();
    expect_eq(ledger.live, held);
    shake_town();
    const Ledger before = ledger;
    expect_ok(load(save));
    expect_eq(ledger.loads - before.loads, held);
    expect_eq(ledger.drops - before.drops, before.live);
    expect_eq(ledger.live, held);
}

WorldTest(save, a_move_only_value_is_saved_and_loaded_by_its_hooks, EACH_STORAGE) {
    const kith_entity entity = kith_create(world);
    expect_ok(kith_add(world, entity, Unique_id, NULL));
    expect_ok(kith_add(world, entity, PAIR(Unique, entity), NULL));
    expect_ok(load(saved_before_restart()));
    expect_eq(number_of(entity, Unique_id), INITIAL_NUMBER);
    expect_eq(number_of(entity, PAIR(Unique, entity)), INITIAL_NUMBER);
}

WorldTest(save, a_fresh_world_grows_to_hold_a_large_save, EACH_STORAGE) {
    enum { CROWD = 5000 };
    const kith_entity first = SPAWN_CROWD(CROWD, Position_id, Health_id)[0];
    expect_ok(load(saved_before_restart()));
    for (size_t i = 0; i < CROWD; i++) expect_eq(number_of(first + i, Health_id), i);
}

RelationTest(save, snapshots_outlive_a_load, EACH_STORAGE) {
    const Bytes empty = saved();
    build_town();
    const Portrait town = portrait();
    const kith_snapshot *snapshot = taken();
    expect_ok(load(empty));
    expect_ok(kith_snapshot_restore(snapshot));
    expect_portrait(town);
}

RelationTest(save, the_collector_and_unused_types_leave_the_bytes_alone, EACH_STORAGE) {
    build_town();
    shake_town();
    const Bytes save = saved();
    expect_ok(kith_gc(world));
    register_tags(3);
    expect(same_bytes(saved(), save));
}

RelationTest(save, saves_can_follow_one_another_in_a_stream, ONCE) {
    Tape tape = {0};
    build_town();
    const Portrait town = portrait();
    expect_ok(save_to(&tape));
    const size_t first_size = tape.bytes.size;
    shake_town();
    const Portrait shaken = portrait();
    expect_ok(save_to(&tape));

    expect_ok(load_from(&tape));
    expect_eq(tape.read, first_size);
    expect_portrait(town);
    expect_ok(load_from(&tape));
    expect_portrait(shaken);
}

RelationTest(save, a_stream_that_takes_too_little_is_an_io_error, ONCE) {
    build_town();
    const size_t size = saved().size;
    const size_t limits[] = {1, size / 2, size - 1};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        expect_error(save_to(&(Tape){.limit = limits[i]}), KITH_ERR_IO, "kith_save");
    }
    expect_ok(save_to(&(Tape){.limit = size}));
}

/* Registers Owned again, with other hooks for files. */
static void rehook(bool (*save)(const void *, const kith_stream *, void *),
                   bool (*load_value)(void *, const kith_stream *, void *)) {
    kith_type_desc desc = *kith_type_info(world, Owned_id);
    desc.hooks.save = save;
    desc.hooks.load = load_value;
    expect_eq(kith_register(world, &desc), Owned_id);
}

static kith_hooks usual(void) {
    static size_t size = sizeof(Owned);
    return ledger_hooks(&size);
}

WorldTest(save, a_value_with_drop_and_no_save_is_refused_but_its_type_is_not, EACH_STORAGE) {
    rehook(NULL, NULL);
    const kith_entity entity = SPAWN(1, Owned_id);
    Tape tape = {0};
    expect_error(save_to(&tape), KITH_ERR_TYPE, "kith_save", "Owned");
    expect_eq(tape.bytes.size, 0);
    expect_ok(kith_remove(world, entity, Owned_id));
    expect_ok(load(saved()));
}

enum { UNLUCKY = 13 };

static bool save_unless_unlucky(const void *value, const kith_stream *out, void *ctx) {
    return usual().save(value, out, ctx) && ((const Owned *)value)->number != UNLUCKY;
}

WorldTest(save, a_save_hook_that_fails_leaves_nothing_written, EACH_STORAGE) {
    rehook(save_unless_unlucky, usual().load);
    SPAWN_CROWD(20, Owned_id);
    Tape tape = {0};
    expect_error(save_to(&tape), KITH_ERR_IO, "kith_save", "Owned");
    expect_eq(tape.bytes.size, 0);
}

static bool load_unless_unlucky(void *dst, const kith_stream *in, void *ctx) {
    expect(usual().load(dst, in, ctx));
    if (((Owned *)dst)->number != UNLUCKY) return true;
    owned_drop(dst);
    return false;
}

static bool load_too_little(void *dst, const kith_stream *in, void *ctx) {
    (void)ctx;
    char byte;
    owned_make(dst, 0);
    return in->read(&byte, 1, in->ctx) == 1;
}

static bool load_too_much(void *dst, const kith_stream *in, void *ctx) {
    (void)dst, (void)ctx;
    char bytes[5];
    expect(in->read(bytes, sizeof bytes, in->ctx) < sizeof bytes);
    return false;
}

WorldTest(save, a_load_hook_that_fails_or_misreads_leaves_the_world_as_it_was, EACH_STORAGE) {
    bool (*const hooks[])(void *, const kith_stream *, void *) = {load_unless_unlucky,
                                                                  load_too_little, load_too_much};
    const kith_entity *crowd = SPAWN_CROWD(20, Owned_id, Wide_id);
    const Bytes save = saved();
    expect_ok(kith_destroy_many(world, crowd, 5));
    const Portrait before = portrait();
    for (size_t i = 0; i < COUNT_OF(hooks); i++) {
        rehook(usual().save, hooks[i]);
        expect_error(load(save), KITH_ERR_FORMAT, "kith_load", "Owned");
        expect_portrait(before);
        expect_eq(ledger.live, 30);
    }
}

WorldTest(save, a_value_that_a_hook_wrote_needs_a_hook_to_read_it, EACH_STORAGE) {
    SPAWN(1, Owned_id);
    const Bytes save = saved();
    rehook(usual().save, NULL);
    expect_error(load(save), KITH_ERR_TYPE, "kith_load", "Owned");
}

WorldTest(save, a_value_that_no_hook_could_read_is_not_written, EACH_STORAGE) {
    rehook(usual().save, NULL);
    SPAWN(1, Owned_id);
    expect_error(save_to(&(Tape){0}), KITH_ERR_TYPE, "kith_save", "Owned", "no load hook");
}

static size_t take_nothing_in(const void *bytes, size_t size, void *ctx) {
    (void)bytes, (void)ctx;
    return size;
}

WorldTest(save, a_large_save_is_not_held_in_memory, EACH_STORAGE) {
    SPAWN_CROWD(50000, Position_id, Health_id);
    heap.peak_bytes = heap.live_bytes;
    expect_ok(kith_save(world, &(kith_stream){.write = take_nothing_in}));
    expect(heap.peak_bytes - heap.live_bytes < (size_t)64 * 1024);
}

WorldTest(save, a_large_save_runs_its_hooks_before_it_writes_and_stops_with_its_stream, ONCE) {
    const kith_entity last = SPAWN_CROWD(20000, Position_id, Owned_id)[19999];
    const Bytes save = saved();
    expect_error(save_to(&(Tape){.limit = 100001}), KITH_ERR_IO, "kith_save", "100001");
    expect_ok(load(save));
    expect_eq(number_of(last, Owned_id), 19999);

    rehook(save_unless_unlucky, usual().load);
    Tape tape = {0};
    expect_error(save_to(&tape), KITH_ERR_IO, "kith_save", "Owned");
    expect_eq(tape.bytes.size, 0);
}

WorldTest(save, a_load_peaks_at_little_more_than_twice_the_world, EACH_STORAGE) {
    SPAWN_CROWD(300000, Position_id, Health_id);
    const Bytes save = saved_before_restart();
    heap.peak_bytes = heap.live_bytes;
    expect_ok(load(save));
    expect(heap.peak_bytes < heap.live_bytes * 3);
}

/* The most memory that a new world has during a load of this one, in tenths of what it then keeps.
 */
static size_t peak_of_load(size_t tag_count) {
    const Bytes save = saved_before_restart();
    register_tags(tag_count);
    heap.peak_bytes = heap.live_bytes;
    expect_ok(load(save));
    return 10 * heap.peak_bytes / heap.live_bytes;
}

WorldTest(save, a_load_of_plain_components_peaks_at_about_twice_the_world, ONCE) {
    SPAWN_CROWD(50000, Position_id, Velocity_id, Health_id);
    expect(peak_of_load(0) < 23);
}

WorldTest(save, a_load_of_many_tags_peaks_at_under_three_times_the_world, ONCE) {
    enum { TAGS = 8 };
    const kith_id *tags = register_tags(TAGS);
    kith_value values[TAGS];
    for (size_t i = 0; i < TAGS; i++) values[i] = (kith_value){.id = tags[i]};
    expect_ok(kith_spawn_many(world, values, TAGS, 50000, NULL));
    expect(peak_of_load(TAGS) < 30);
}

WorldTest(save, a_buffer_holds_what_a_stream_gets_keeps_its_room_and_outlives_a_failure,
          EACH_ALLOCATOR) {
    kith_buffer buffer = {0};
    expect_ok(kith_save_memory(world, &buffer));
    const kith_entity *crowd = SPAWN_CROWD(100, Position_id);
    expect_ok(kith_save_memory(world, &buffer));
    const void *room = buffer.bytes;
    expect_ok(kith_remove(world, crowd[0], Position_id));
    expect_ok(kith_save_memory(world, &buffer));
    Tape tape = {0};
    expect_ok(save_to(&tape));
    expect(buffer.bytes == room && buffer.size < buffer.capacity);

    kith_defer_begin(world);
    expect_error(kith_save_memory(world, &buffer), KITH_ERR_BUSY, "kith_save_memory");
    expect_ok(kith_defer_end(world));
    expect(same_bytes((Bytes){buffer.bytes, buffer.size}, tape.bytes));

    expect_ok(kith_world_clear(world));
    expect_ok(kith_load_memory(world, buffer.bytes, buffer.capacity, NULL));
    expect_eq(stats().entities, 100);
    expect_error(kith_load_memory(world, NULL, 0, NULL), KITH_ERR_FORMAT, "empty");
    kith_buffer_free(&buffer);
    expect(!buffer.bytes && !buffer.size && !buffer.capacity);
    kith_buffer_free(&buffer);
}
