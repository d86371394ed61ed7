/* `changed` terms on another entity: through `via`, `from` and shared types, exact or not. */
#include "support/support.h"

#define expect_visits(query, ...) expect_sequence(changes_of(query), __VA_ARGS__)

/* Health is a node's own length, and Position.x the sum from its root. */
static kith_query *propagation(kith_id via, bool is_exact) {
    return query_from(&(kith_query_desc){
        .terms = {KITH_INOUT(Position),
                  KITH_CHANGED(Health),
                  {.id = Position_id, .match = KITH_OPTIONAL, .via = via, .changed = true}},
        .order_by_depth = ChildOf_id,
        .gather = true,
        .exact = is_exact});
}

static void propagate(kith_iter *it) {
    for (size_t i = 0; i < it->count; i++) {
        Position *sum = kith_gathered_mut(it, 0, Position_id)[i];
        const Health *own = kith_gathered(it, 1, Health_id)[i];
        const Position *above = kith_gathered(it, 2, Position_id)[i];
        sum->x = own->points + (above ? above->x : 0);
    }
    *(size_t *)it->ctx += it->count;
}

static size_t visits_of_propagating(kith_query *query) {
    size_t visits = 0;
    expect_ok(kith_query_run(world, query, propagate, &visits));
    return visits;
}

/* A binary tree, in which the parent of node `i` is node `(i - 1) / 2`. */
static const kith_entity *plant(size_t count) {
    kith_entity *nodes = scratch(count, sizeof *nodes);
    for (size_t i = count; i-- > 0;) nodes[i] = SPAWN(1, Position_id, Health_id);
    for (size_t i = 1; i < count; i++)
        expect_ok(kith_set_parent(world, nodes[i], nodes[(i - 1) / 2]));
    return nodes;
}

WorldTest(remote_changed, a_moved_subtree_is_visited_in_the_same_run, EACH_STORAGE) {
    for (int is_exact = 0; is_exact < 2; is_exact++) {
        restart_world();
        const kith_entity *nodes = plant(255);
        kith_query *query = propagation(ChildOf_id, is_exact);
        expect_eq(visits_of_propagating(query), 255);
        expect_eq(visits_of_propagating(query), 0);
        expect_ok(kith_set(world, nodes[6], Health_id, NUMBER(11)));
        expect_eq(visits_of_propagating(query), 63);
        expect_eq(number_of(nodes[254], Position_id), 18);
        expect_eq(visits_of_propagating(query), 0);

        expect_ok(kith_set_parent(world, nodes[62], nodes[0]));
        expect_eq(visits_of_propagating(query), 7);
        expect_eq(number_of(nodes[254], Position_id), 4);
        expect_eq(visits_of_propagating(query), 0);
    }
}

WorldTest(remote_changed, an_exact_run_stops_where_the_result_is_the_same, EACH_STORAGE) {
    const kith_entity *nodes = plant(15);
    kith_query *query = propagation(ChildOf_id, true);
    visits_of_propagating(query);
    expect_ok(kith_set(world, nodes[0], Health_id, NUMBER(2)));
    expect_ok(kith_set(world, nodes[1], Health_id, NUMBER(0)));
    expect_eq(visits_of_propagating(query), 1 + 1 + 7);
}

WorldTest(remote_changed, a_write_passes_through_those_that_lack_the_value, EACH_STORAGE) {
    const kith_entity *nodes = plant(15);
    expect_ok(kith_remove(world, nodes[2], Position_id));
    kith_query *query = propagation(KITH_UP(ChildOf_id), true);
    visits_of_propagating(query);
    expect_ok(kith_set(world, nodes[0], Health_id, NUMBER(5)));
    expect_eq(visits_of_propagating(query), 14);
    expect_eq(number_of(nodes[14], Position_id), 7);
}

WorldTest(remote_changed, a_long_chain_is_followed_to_its_end, ONCE) {
    enum { LENGTH = 20000 };
    const kith_entity *chain = SPAWN_CROWD(LENGTH, Position_id, Health_id);
    for (size_t i = 1; i < LENGTH; i++) expect_ok(kith_set_parent(world, chain[i], chain[i - 1]));
    kith_query *query = propagation(KITH_UP(ChildOf_id), true);
    visits_of_propagating(query);
    const int32_t before = number_of(chain[LENGTH - 1], Position_id);
    expect_ok(kith_set(world, chain[0], Health_id, NUMBER(3)));
    expect_eq(visits_of_propagating(query), LENGTH);
    expect_eq(number_of(chain[LENGTH - 1], Position_id), before + 3);

    expect_ok(kith_add(world, chain[0], Velocity_id, NULL));
    kith_query *heirs = query_from(&(kith_query_desc){
        {{Velocity_id, .via = KITH_UP(ChildOf_id), .changed = true}}, ChildOf_id, .exact = true});
    expect_eq(changes_of(heirs).count, LENGTH - 1);
}

RelationTest(remote_changed, a_write_reaches_just_those_who_look_at_the_value, EACH_STORAGE) {
    const kith_entity *crowd = SPAWN_CROWD(3, Health_id);
    const kith_entity mesh = object_of(Mesh_id, 1);
    expect_ok(kith_share(world, crowd[0], mesh));
    expect_ok(kith_share(world, crowd[1], object_of(Mesh_id, 2)));
    expect_ok(kith_share(world, crowd[2], mesh));
    kith_query *sharers = SETTLED_QUERY(KITH_CHANGED(Mesh));
    kith_query *onlookers =
        SETTLED_QUERY(KITH_HAS(Health), {.id = Health_id, .from = crowd[1], .changed = true});
    expect(kith_get_mut(world, crowd[2], Mesh_id));
    expect(kith_get_mut(world, crowd[2], Health_id));
    expect_visits(sharers, crowd[0], crowd[2]);
    expect_no_changes(onlookers);
    expect(kith_get_mut(world, crowd[1], Health_id));
    expect_visits(onlookers, crowd[0], crowd[1], crowd[2]);
}

static bool attempt_propagating(size_t grants, Outage outage) {
    const kith_entity *nodes = plant(127);
    for (size_t i = 0; i < 127; i++) expect_ok(kith_add(world, nodes[i], Owned_id, NULL));
    kith_query *writer = QUERY(KITH_INOUT(Health), KITH_INOUT(Owned));
    expect_eq(visit_count(writer), 127);
    const kith_query_desc desc = {
        .terms = {KITH_INOUT(Position),
                  KITH_CHANGED(Health),
                  {.id = Position_id, .match = KITH_OPTIONAL, .via = ChildOf_id, .changed = true},
                  KITH_CHANGED(Owned)},
        .order_by_depth = ChildOf_id,
        .gather = true,
        .exact = true};

    heap_fail_after(grants, outage);
    kith_query *query = kith_query_new(world, &desc);
    kith_status status = failure_if(!query);
    for (int32_t round = 2; round < 4 && status == KITH_OK; round++) {
        expect_ok(kith_set(world, nodes[0], Health_id, NUMBER(round)));
        expect_eq(visit_count(writer), 127);
        status = kith_query_run(world, query, propagate, &(size_t){0});
    }
    const bool met_outage = heap_recover();
    if (status != KITH_OK) expect_error(status, KITH_ERR_MEMORY, "out of memory");
    if (!query) return met_outage;
    visits_of_propagating(query);
    for (size_t i = 63; i < 127; i++)
        expect_eq(number_of(nodes[i], Position_id), 6 + number_of(nodes[0], Health_id));
    expect_eq(visits_of_propagating(query), 0);
    return met_outage;
}

WorldTest(remote_changed, no_change_is_lost_when_memory_runs_out, EACH_STORAGE) {
    fail_each_allocation(attempt_propagating);
}
