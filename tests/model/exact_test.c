/* Exact queries in a world that is churned at random. What each has seen is kept here as plain
 * records, taken from a twin without `changed`, and a run must visit just the entities whose
 * records differ. Bytes come from three numbers, so that they often change back or match a
 * neighbour's. A value with hooks gets a new number at each write. KITH_EXACT_SEEDS=100 plays a
 * hundred times as many seeds. */
#include "model/dice.h"
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

enum { POPULATION = 400, MOST_SLOTS = 2 * POPULATION, ROUNDS = 40, TERMS = 3, BANKS = 3 };

typedef struct Visit {
    kith_entity entity, var;
    kith_id ids[TERMS];
    int64_t numbers[TERMS];
} Visit;

/* All the visits of one entity, sorted. */
typedef struct Record {
    Visit visits[BANKS];
    size_t count;
    bool has_hooks;
} Record;

typedef struct Kept {
    kith_query_desc desc;
    kith_query *query, *loose, *twin; /* exact, not exact, and without `changed` */
    Record seen[MOST_SLOTS];
} Kept;

static kith_id Armor_id;
static kith_entity banks[BANKS], looks[BANKS];
static int32_t next_number;
static Record now[MOST_SLOTS];

/* ---- Changes ---- */

static kith_entity anyone(void) {
    for (;;) {
        const kith_entity entity = kith_entity_in_slot(world, 1 + 2 * BANKS + below(MOST_SLOTS));
        if (entity) return entity;
    }
}

static bool has_hooks(kith_id id) {
    return kith_id_type(id) == Owned_id || kith_id_type(id) == Mesh_id;
}

static int32_t fresh_number(kith_id id) {
    return has_hooks(id) ? ++next_number : (int32_t)below(3);
}

static kith_id any_id(void) {
    const kith_id ids[] = {Position_id, Position_id, Health_id, Armor_id, Owned_id, Frozen_id};
    if (one_in(4)) return KITH_PAIR(one_in(2) ? Likes_id : Follows_id, ONE_OF(banks));
    return one_in(12) ? KITH_DISABLED : ONE_OF(ids);
}

static void fill_up(void) {
    while (stats().entities < POPULATION) {
        const kith_entity entity = SPAWN(below(3), Position_id);
        if (one_in(4)) expect_ok(kith_add(world, entity, Health_id, NUMBER(below(3))));
        if (!one_in(3) && stats().entities > 20) {
            const kith_entity parent = one_in(2) ? ONE_OF(banks) : anyone();
            if (parent != entity) expect_ok(kith_set_parent(world, entity, parent));
        }
    }
}

static void relate(kith_entity entity, kith_id relation, kith_entity target) {
    for (kith_entity above = target; above; above = kith_target(world, above, relation)) {
        if (above == entity) return;
    }
    expect_ok(kith_set(world, entity, KITH_PAIR(relation, target), NULL));
}

static void scribble(kith_iter *it) {
    const kith_query_desc *desc = it->ctx;
    const kith_id id = desc->terms[0].id;
    const bool is_single = !desc->gather && kith_is_single(it, 0);
    for (size_t i = 0; i < it->count; i++) {
        if (!has_hooks(id) && !one_in(8)) continue;
        void *value =
            desc->gather ? kith_gathered_mut(it, 0, id)[i]
            : is_single  ? kith_single_mut(it, 0, id)
                         : (char *)kith_column_mut(it, 0, id) + i * kith_type_info(world, id)->size;
        *(int32_t *)value = fresh_number(id);
    }
}

static void write_through_pointers(void) {
    const kith_id ids[] = {Position_id, Position_id, Position_id, Health_id, Owned_id, Mesh_id};
    kith_query_desc desc = {.terms = {{.id = ONE_OF(ids), .access = KITH_WRITE}},
                            .gather = one_in(3)};
    if (one_in(4)) desc.terms[1].id = Frozen_id;
    if (one_in(6)) desc.terms[0].via = ChildOf_id;
    if (one_in(6)) desc.order_by_depth = ChildOf_id;
    kith_query *query = query_from(&desc);
    expect_ok(kith_query_run(world, query, scribble, &desc));
    kith_query_free(query);
}

static void change_in_bulk(void) {
    kith_query *query = QUERY(KITH_HAS(Health));
    const kith_id id = one_in(2) ? Frozen_id : Armor_id;
    expect_ok(one_in(2) ? kith_remove_all(world, query, id)
                        : kith_set_all(world, query, id, id == Armor_id ? NUMBER(below(3)) : NULL));
    kith_query_free(query);
}

/* Some changes are queued together, which moves their rows in runs. */
static void change_several(void) {
    const kith_id id = one_in(2) ? Frozen_id : Health_id;
    const bool removes = one_in(2);
    kith_defer_begin(world);
    for (int i = 0; i < 12; i++) {
        const kith_entity entity = anyone();
        if (!removes) expect_ok(kith_set(world, entity, id, NULL));
        if (removes && kith_has(world, entity, id)) expect_ok(kith_remove(world, entity, id));
    }
    expect_ok(kith_defer_end(world));
}

static void change_once(void) {
    const kith_entity entity = one_in(10) ? ONE_OF(banks) : anyone();
    const kith_id id = any_id();
    const bool owns = kith_owns(world, entity, id);
    const kith_entity look = ONE_OF(looks);
    switch (below(16)) {
    case 0: expect_ok(kith_destroy(world, anyone())); break;
    case 1: relate(anyone(), ChildOf_id, entity); break;
    case 2: relate(anyone(), KITH_IS_A, entity); break;
    case 3: write_through_pointers(); break;
    case 4: (one_in(4) ? change_in_bulk : change_several)(); break;
    case 5:
        if (kith_has(world, entity, Mesh_id)) expect_ok(kith_remove(world, entity, Mesh_id));
        expect_ok(kith_share(world, entity, look));
        break;
    case 6:
        *(int32_t *)kith_get_mut(world, kith_has(world, entity, Mesh_id) ? entity : look, Mesh_id) =
            fresh_number(Mesh_id);
        break;
    case 7:
    case 8:
        if (owns) expect_ok(kith_remove(world, entity, id));
        break;
    case 9:
        if (!is_tag(id) && (owns || !kith_id_target(id)))
            *(int32_t *)kith_ensure(world, entity, id) = fresh_number(id);
        break;
    default: expect_ok(kith_set(world, entity, id, is_tag(id) ? NULL : NUMBER(fresh_number(id))));
    }
}

/* ---- Records ---- */

static int by_bytes(const void *a, const void *b) {
    return memcmp(a, b, sizeof(Visit));
}

static void take_records(const Kept *kept) {
    memset(now, 0, sizeof now);
    for (kith_iter it = kith_query_iter(world, kept->twin); kith_next(&it);) {
        for (size_t i = 0; i < it.count; i++) {
            Record *record = &now[kith_entity_slot(it.entities[i])];
            expect(record->count < BANKS);
            Visit *visit = &record->visits[record->count++];
            visit->entity = it.entities[i];
            for (size_t t = 0; t < TERMS; t++) {
                const kith_term *term = &kept->desc.terms[t];
                if (term->from == KITH_VAR(0)) visit->var = kith_var(&it, 0, i);
                if (!term->changed || !(visit->ids[t] = kith_matched_at(&it, t, i))) continue;
                if (is_tag(term->id)) continue;
                visit->numbers[t] = *(const int32_t *)kith_gathered(&it, t, term->id)[i];
                record->has_hooks |= has_hooks(term->id);
            }
            qsort(record->visits, record->count, sizeof *visit, by_bytes);
        }
    }
}

static void clamp(kith_iter *it) {
    for (size_t i = 0; i < it->count; i++) {
        Position *position = kith_gathered_mut(it, 0, Position_id)[i];
        if (position->x == 2) position->x = 0;
    }
}

/* Marks the slots that a run visits. It stops after `batches`, and then returns false. */
static bool run(const Kept *kept, kith_query *query, size_t batches, bool *visited) {
    kith_iter it = kith_query_iter(world, query);
    while (kith_next(&it)) {
        if (batches-- == 0) {
            kith_iter_stop(&it);
            return false;
        }
        for (size_t i = 0; i < it.count; i++) visited[kith_entity_slot(it.entities[i])] = true;
        if (kept->desc.terms[0].access == KITH_WRITE && query == kept->query) clamp(&it);
    }
    expect_ok(it.status);
    return true;
}

static void compare(Kept *kept) {
    bool visited[MOST_SLOTS] = {0};
    bool visited_loosely[MOST_SLOTS] = {0};
    const bool writes = kept->desc.terms[0].access == KITH_WRITE;
    take_records(kept);
    if (!writes) run(kept, kept->loose, SIZE_MAX, visited_loosely);
    if (one_in(5)) run(kept, kept->query, writes ? 0 : below(3), visited);
    run(kept, kept->query, SIZE_MAX, visited);
    for (uint32_t slot = 0; slot < MOST_SLOTS; slot++) {
        const bool is_due = now[slot].count && memcmp(now[slot].visits, kept->seen[slot].visits,
                                                      sizeof now->visits) != 0;
        if (visited[slot] != is_due || (is_due && !writes && !visited_loosely[slot]))
            fail_at(HERE, "slot %u is due: %d; visited: %d, and by the loose query: %d", slot,
                    is_due, visited[slot], visited_loosely[slot]);
    }
    if (writes) take_records(kept);
    memcpy(kept->seen, now, sizeof now);
}

/* ---- The whole ---- */

#define CHANGED(...) \
    { .access = KITH_READ, .changed = true, .id = __VA_ARGS__ }

static size_t make_queries(Kept **out) {
    const kith_query_desc descs[] = {
        {.terms = {CHANGED(Position_id)}},
        {.terms = {{.id = Position_id, .access = KITH_WRITE, .changed = true}}, .gather = true},
        {.terms = {CHANGED(Position_id), CHANGED(Health_id, .match = KITH_OPTIONAL),
                   KITH_NOT(Frozen)}},
        {.terms = {{.id = Health_id, .access = KITH_FILTER, .changed = true}, CHANGED(Frozen_id)}},
        {.terms = {CHANGED(Owned_id, .match = KITH_ANY_OF), EITHER(Frozen)}},
        {.terms = {CHANGED(Position_id),
                   CHANGED(Position_id, .via = ChildOf_id, .match = KITH_OPTIONAL)},
         .order_by_depth = ChildOf_id},
        {.terms = {CHANGED(Owned_id, .via = ChildOf_id)}},
        {.terms = {CHANGED(Health_id, .via = KITH_UP(ChildOf_id))}, .order_by_depth = ChildOf_id},
        {.terms = {CHANGED(Armor_id, .via = KITH_SELF_OR_UP(ChildOf_id)), KITH_NOT(Frozen)}},
        {.terms = {CHANGED(Position_id), KITH_VIA(Health, Follows_id)}},
        {.terms = {CHANGED(Health_id, .from = banks[0]), KITH_HAS(Frozen)}},
        {.terms = {CHANGED(Armor_id)}},
        {.terms = {CHANGED(Mesh_id)}},
        {.terms = {CHANGED(Mesh_id, .via = ChildOf_id)}, .gather = true},
        {.terms = {CHANGED(PAIR(Follows, KITH_ANY_TARGET))}},
        {.terms = {CHANGED(PAIR(Likes, KITH_ANY_TARGET)), CHANGED(Position_id)}},
        {.terms = {{.id = PAIR(Likes, KITH_VAR(0))}, CHANGED(Position_id, .from = KITH_VAR(0))}},
        {.terms = {CHANGED(Health_id)}, .order_by_depth = ChildOf_id, .sort.member = "points"},
    };
    *out = scratch(COUNT_OF(descs), sizeof **out);
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        kith_query_desc desc = descs[i];
        Kept *kept = &(*out)[i];
        kept->desc = desc;
        desc.exact = true;
        kept->query = query_from(&desc);
        desc.exact = false;
        for (size_t t = 0; t < TERMS; t++) {
            if (desc.terms[t].changed) desc.terms[t].access = KITH_READ;
        }
        kept->loose = query_from(&desc);
        for (size_t t = 0; t < TERMS; t++) desc.terms[t].changed = false;
        desc.gather = true;
        kept->twin = query_from(&desc);
    }
    return COUNT_OF(descs);
}

static void play(uint64_t seed) {
    dice_start(seed, 0);
    Armor_id = TYPE(.name = "Armor", .size = sizeof(int32_t), .inheritable = true);
    describe_health();
    for (size_t i = 0; i < BANKS; i++) {
        banks[i] = SPAWN(0, Position_id, Health_id);
        looks[i] = object_of(Mesh_id, fresh_number(Mesh_id));
    }
    Kept *kept = NULL;
    const size_t count = make_queries(&kept);
    kith_snapshot *snapshot = kith_snapshot_new(world);
    for (int round = 0; round < ROUNDS; round++) {
        static const uint32_t changes[] = {1, 3, 10, 10, 30, 200};
        for (uint32_t n = ONE_OF(changes); n > 0; n--) {
            fill_up();
            change_once();
        }
        fill_up();
        if (round % 10 == 0) expect_ok(kith_snapshot_take(snapshot));
        if (one_in(15)) {
            expect_ok(kith_snapshot_restore(snapshot));
            for (size_t i = 0; i < count * MOST_SLOTS; i++) {
                Record *seen = &kept[i / MOST_SLOTS].seen[i % MOST_SLOTS];
                if (seen->has_hooks) memset(seen, 0, sizeof *seen);
            }
        }
        for (int slices = one_in(8) ? 40 : 1; slices > 0; slices--) kith_gc_step(world, 0);
        for (size_t i = 0; i < count; i++) {
            note("seed %d, round %d, query %zu", (int)seed, round, i);
            if (!one_in(4)) compare(&kept[i]);
        }
    }
}

WorldTest(exact_model, a_run_visits_just_the_entities_whose_answers_differ, EACH_STORAGE) {
    static uint64_t seed;
    const char *factor = getenv("KITH_EXACT_SEEDS");
    for (long left = 2 * (factor ? strtol(factor, NULL, 10) : 1); left > 0; left--) {
        restart_world();
        register_relations();
        play(++seed);
    }
}
