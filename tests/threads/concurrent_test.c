/* Concurrent systems, while they share the threads. */
#include "threads/rig/fixture.h"

#include <string.h>

#define BESIDE(...) system_from(&(kith_system_desc){.concurrent = true, __VA_ARGS__})

static kith_system *system_from(const kith_system_desc *desc) {
    kith_system *system = kith_system_new(world, desc);
    expect(system != NULL);
    return system;
}

static void do_nothing(kith_iter *it) {
    (void)it;
}

static void meet_everyone(kith_iter *it) {
    expect(meet(it->ctx, THREADED ? setup->at_once : 1, A_MINUTE));
}

ThreadTest(concurrent_systems_share_every_thread_with_the_items_of_a_parallel_one, EVERY_SETUP) {
    spawn_crowd();
    atomic_size_t arrivals = 0;
    kith_system *first = BESIDE(.fn = meet_everyone, .ctx = &arrivals);
    BESIDE(.fn = meet_everyone, .ctx = &arrivals, .query.terms = {WRITES(HEAT)});
    BESIDE(.fn = meet_everyone, .ctx = &arrivals, .query.terms = {READS(NUMBER)}, .parallel = true);
    expect_eq(kith_system_group(first, NULL, 0), 3);
    expect_ok(step());
    expect_eq(dispatches, THREADED && setup->dispatch);
}

/* ---- The same on any threads ---- */

typedef struct Trade {
    kith_id written;
    size_t calm, litter; /* one in so many visits makes so many entities */
} Trade;

/* All set the same value, so the result shows the order of the queues. */
static void act(kith_world *view, const Trade *trade, kith_entity self, uint64_t luck) {
    if (luck % trade->calm != 0) return;
    kith_entity litter[100];
    const kith_value values[] = {
        {NUMBER, .data = &luck}, {HEAT, .data = &luck}, {CHARGE, .data = &luck}, {.id = TOKEN}};
    expect_ok(kith_spawn_many(view, values, 1 + luck / 64 % 4, trade->litter, litter));
    expect_ok(kith_set(view, KITH_GLOBAL, FRIEND, &litter[0]));
    if (self && luck / 256 % 2) expect_ok(kith_set_parent(view, litter[0], self));
}

static void ply_a_trade(kith_iter *it) {
    const Trade *trade = it->ctx;
    wait_for_company();
    if (!it->count) act(it->world, trade, KITH_NULL, kith_entities(it->world, NULL, 0));
    uint64_t *values = trade->written ? kith_column_mut(it, 0, trade->written) : NULL;
    for (size_t i = 0; i < it->count; i++) {
        const kith_entity self = it->entities[i];
        const uint64_t luck = mix(self, values ? values[i] : value_of(it->world, self, NUMBER));
        if (values) values[i] = luck;
        act(it->world, trade, self, luck);
    }
}

static void cull(kith_iter *it) {
    for (size_t i = 0; i < it->count; i++) {
        if (mix(it->entities[i], 1) % 9 == 0) kith_destroy(it->world, it->entities[i]);
    }
}

/* `guest` is the second of the group. */
static void found_a_town(kith_system_desc guest) {
    static Trade trades[] = {{HEAT, 30, 2}, {0, 1, 100}, {CHARGE, 20, 1}, {0, 40, 1}, {0, 150, 70}};
    spawn_crowd();
    guest.concurrent = true;
    BESIDE(.fn = ply_a_trade, .ctx = &trades[0], .query.terms = {WRITES(HEAT)}, .parallel = true);
    const kith_system *member = system_from(&guest);
    BESIDE(.fn = ply_a_trade, .ctx = &trades[1], .interval = 0.5f);
    BESIDE(.fn = ply_a_trade, .ctx = &trades[2], .query.terms = {WRITES(CHARGE)});
    BESIDE(.fn = ply_a_trade, .ctx = &trades[3], .parallel = true,
           .query = {{READS(NUMBER)}, .order_by_depth = KITH_CHILD_OF});
    BESIDE(.fn = ply_a_trade, .ctx = &trades[4],
           .query = {{READS(NUMBER)}, .order_by_depth = KITH_CHILD_OF});
    system_from(&(kith_system_desc){.fn = cull, .query.terms = {READS(NUMBER)}});
    expect_eq(kith_system_group(member, NULL, 0), 6);
}

ThreadTest(a_group_gives_the_same_handles_order_and_values_on_any_threads, EVERY_SETUP) {
    found_a_town((kith_system_desc){.fn = do_nothing});
    for (int frame = 0; frame < 6; frame++) {
        expect_ok(step());
        expect_ok(kith_world_validate(world));
    }
    expect(kith_world_stats(world).entities > CROWD);
    expect_same_in_every_setup(digest_of(world));
}

ThreadTest(what_a_restore_makes_count_as_changed_moves_no_handle_of_a_group, ONE_AND_EIGHT) {
    for (unsigned form = 0; form < 4; form++) {
        note("form %u", form);
        restart_world((kith_allocator){0});
        found_a_town(
            (kith_system_desc){.query = {{{NUMBER, .access = KITH_READ, .changed = true}},
                                         .order_by_depth = form & 1 ? KITH_CHILD_OF : KITH_NULL},
                               .fn = do_nothing,
                               .parallel = form & 2});
        for (int frame = 0; frame < 2; frame++) expect_ok(step());
        /* Now only the guest runs, and uses up the changes. */
        kith_system *systems[7];
        const size_t count = kith_systems(world, systems, COUNT_OF(systems));
        for (size_t i = 0; i < count; i++) kith_system_enable(systems[i], i == 1);
        expect_ok(step());
        for (size_t i = 0; i < count; i++) kith_system_enable(systems[i], true);

        kith_snapshot *snapshot = kith_snapshot_new(world);
        expect_ok(kith_snapshot_take(snapshot));
        expect_ok(step());
        const uint64_t digest = digest_of(world);
        expect_ok(kith_snapshot_restore(snapshot));
        expect_ok(step());
        expect_eq(digest_of(world), digest);
    }
}

static void spawn_one_for_each(kith_iter *it) {
    for (size_t i = 0; i < it->count; i++)
        expect(kith_spawn(it->world, &(kith_value){CHARGE, .data = &it->entities[i]}, 1));
}

ThreadTest(a_parallel_system_with_changed_terms_may_spawn_in_a_group, EVERY_SETUP) {
    spawn_crowd();
    expect_ok(kith_destroy_many(world, crowd, 100));
    BESIDE(.fn = spawn_one_for_each, .query.terms = {{HEAT, .access = KITH_READ, .changed = true}},
           .parallel = true);
    for (int frame = 0; frame < 2; frame++) expect_ok(step());
    expect_eq(kith_world_stats(world).entities, 2 * (CROWD - 100));
    expect_same_in_every_setup(digest_of(world));
}

/* ---- Changes ---- */

static void count_visits(kith_iter *it) {
    atomic_fetch_add_explicit((atomic_size_t *)it->ctx, it->count, memory_order_relaxed);
}

static void add_up_heat(kith_iter *it) {
    wait_for_company();
    const uint64_t *heat = kith_column(it, 0, HEAT);
    uint64_t *total = kith_single_mut(it, 1, CHARGE);
    for (size_t i = 0; i < it->count; i++) *total += heat[i];
}

static void renumber(kith_iter *it) {
    wait_for_company();
    uint64_t *numbers = kith_column_mut(it, 0, NUMBER);
    for (size_t i = 0; i < it->count; i++) numbers[i]++;
}

ThreadTest(a_group_may_write_a_single_value_and_the_next_hears_of_all_it_wrote, EVERY_SETUP) {
    spawn_crowd();
    expect_ok(kith_add(world, KITH_GLOBAL, CHARGE, VALUE(0)));
    atomic_size_t of_numbers = 0;
    atomic_size_t of_heat = 0;
    BESIDE(.fn = add_up_heat,
           .query.terms = {READS(HEAT), {CHARGE, .access = KITH_WRITE, .from = KITH_GLOBAL}});
    BESIDE(.fn = renumber, .query.terms = {WRITES(NUMBER)});
    BESIDE(.fn = count_visits, .ctx = &of_numbers,
           .query.terms = {{NUMBER, .access = KITH_FILTER, .changed = true}});
    BESIDE(.fn = count_visits, .ctx = &of_heat, .parallel = true,
           .query.terms = {{HEAT, .access = KITH_FILTER, .changed = true}});
    for (int frame = 0; frame < 3; frame++) expect_ok(step());
    expect_eq(of_numbers, 3 * CROWD);
    expect_eq(of_heat, CROWD);
    expect_eq(value_of(world, KITH_GLOBAL, CHARGE), 3 * CROWD * (CROWD - 1));
}

/* ---- What would race ---- */

static kith_query *reads_heat, *writes_numbers, *sorted_numbers;

static int by_number(const void *a, const void *b, void *ctx) {
    (void)ctx;
    return (*(const uint64_t *)a < *(const uint64_t *)b) -
           (*(const uint64_t *)a > *(const uint64_t *)b);
}

enum { WAYS_TO_RACE = 5 };

static void try_to_race(kith_iter *it) {
    const void *value = NULL;
    switch (*(const int *)it->ctx) {
    case 0: expect(!kith_get(it->world, crowd[0], HEAT)); break;
    case 1: expect_eq(kith_get_many(it->world, crowd, 1, HEAT, &value), KITH_ERR_BUSY); break;
    case 2: expect(!kith_lookup_of(it->world, HEAT).id); break;
    case 3: expect_eq(kith_query_iter(it->world, reads_heat).status, KITH_ERR_BUSY); break;
    default: expect_eq(kith_query_iter(it->world, writes_numbers).status, KITH_ERR_BUSY);
    }
}

static void expect_one_refusal(const char *words) {
    const Reports reports = take_reports();
    expect_eq(reports.count, 1);
    expect_eq(reports.statuses, 1U << KITH_ERR_BUSY);
    if (!strstr(reports.last, words)) fail_at(HERE, "%s", reports.last);
}

ThreadTest(a_race_with_a_neighbour_is_refused_by_both_names_even_while_that_is_off, EVERY_SETUP) {
    spawn_crowd();
    reads_heat = QUERY(READS(NUMBER), {HEAT, .via = KITH_UP(KITH_CHILD_OF)});
    writes_numbers = QUERY(WRITES(NUMBER));
    int way = 0;
    kith_system *stove =
        BESIDE(.name = "stove", .fn = warm_up, .query.terms = {WRITES(HEAT), READS(NUMBER)});
    BESIDE(.name = "spy", .fn = try_to_race, .ctx = &way);
    for (int is_off = 0; is_off <= 1; is_off++) {
        kith_system_enable(stove, !is_off);
        for (way = 0; way < WAYS_TO_RACE; way++) {
            expect_ok(step());
            expect_one_refusal(way < WAYS_TO_RACE - 1
                                   ? "\"spy\" would race for Heat with system \"stove\""
                                   : "\"spy\" would race for Number with system \"stove\"");
        }
    }
}

ThreadTest(systems_without_names_are_refused_by_their_terms, ONE_AND_EIGHT) {
    spawn_crowd();
    int way = 0;
    BESIDE(.fn = try_to_race, .ctx = &way, .query.terms = {READS(NUMBER)});
    BESIDE(.fn = warm_up, .query.terms = {WRITES(HEAT), READS(NUMBER)});
    expect_ok(step());
    expect_one_refusal("\"Number\" would race for Heat with system \"Heat, Number\"");
}

static void look_around(kith_iter *it) {
    wait_for_company();
    expect(kith_has(it->world, crowd[7], HEAT));
    expect_eq(value_of(it->world, crowd[7], NUMBER), 7);
    expect_eq(kith_query_count(it->world, reads_heat), CROWD);
    size_t left = CROWD;
    for (kith_iter inner = kith_query_iter(it->world, sorted_numbers); kith_next(&inner);) {
        for (size_t i = 0; i < inner.count; i++) expect_eq(inner.entities[i], crowd[--left]);
    }
    expect_eq(left, 0);
}

ThreadTest(a_group_may_read_all_that_none_of_it_writes, EVERY_SETUP) {
    spawn_crowd();
    reads_heat = QUERY(READS(HEAT));
    sorted_numbers = query_from(&(kith_query_desc){{READS(NUMBER)}, .sort.compare = by_number});
    for (int i = 0; i < 3; i++) BESIDE(.fn = look_around);
    expect_ok(step());
    expect_ok(
        kith_add(world, crowd[3], FRIEND, NULL)); /* a table that the caches have yet to file */
    expect_ok(step());
    BESIDE(.fn = warm_up, .query.terms = {WRITES(HEAT)}, .parallel = true);
    expect_ok(step());
}

/* ---- Zones ---- */

static _Thread_local int open_zones;
static atomic_size_t zones_of_systems;

static void count_zone(const char *name, bool begins, void *ctx) {
    (void)ctx;
    open_zones += begins ? 1 : -1;
    expect(open_zones >= 0);
    if (!begins && strcmp(name, "system") == 0) count_up(&zones_of_systems);
}

static void meet_in_a_zone(kith_iter *it) {
    expect(open_zones > 0);
    meet_everyone(it);
}

ThreadTest(each_thread_opens_and_closes_its_own_zones, TWO_THREADS | EIGHT_THREADS) {
    kith_world *profiled =
        kith_world_new(&(kith_world_desc){.threads = setup->threads, .on_zone = count_zone});
    atomic_size_t arrivals = 0;
    const kith_system_desc desc = {.fn = meet_in_a_zone, .ctx = &arrivals, .concurrent = true};
    for (int i = 0; i < 10; i++) expect(kith_system_new(profiled, &desc) != NULL);
    zones_of_systems = 0;
    expect_ok(kith_step(profiled, 0));
    expect_eq(zones_of_systems, 10);
    expect_eq(open_zones, 0);
    kith_world_free(profiled);
}
