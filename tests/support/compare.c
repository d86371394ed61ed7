#include "support/model.h"
#include "support/player.h"
#include "support/support.h"

#include <inttypes.h>

static Digest digest;

/* Reads an entity or an id whose place in a listing the model may leave open. */
static uint64_t listed(uint64_t handle) {
    const uint64_t alias = alias_of(handle);
    digest.order = mix(digest.order, alias);
    return alias;
}

static void compare_facts(kith_entity alias) {
    const kith_entity entity = real(alias);
    kith_id ids[MAX_FACTS];
    const size_t count = kith_ids(world, entity, ids, MAX_FACTS);
    expect_eq(count, being(alias)->fact_count);
    for (size_t i = 0; i < count; i++) {
        expect(model_find(alias, listed(ids[i])) != NULL);
        expect(i == 0 || kith_id_type(ids[i - 1]) < ids[i]);

        const Fact *fact = &being(alias)->facts[i];
        expect_eq(number_of(entity, real(fact->id)), model_number(fact));
        if (!fact->object || kith_id_target(fact->id)) continue;
        expect_eq(kith_shared_object(world, entity, fact->id), real(fact->object));
    }
}

/* Returns how many there are. */
static size_t compare_targets(kith_entity alias, kith_id relation) {
    kith_entity targets[MAX_FACTS];
    const size_t count = kith_targets(world, real(alias), relation, targets, MAX_FACTS);
    const bool keeps_order = count > 0 && relation != KITH_ANY_TYPE &&
                             kith_type_info(world, relation)->storage == KITH_STORAGE_SPARSE;
    size_t expected = 0;
    for (size_t i = 0; i < being(alias)->fact_count; i++) {
        const kith_id id = being(alias)->facts[i].id;
        if (!covers(KITH_PAIR(relation, KITH_ANY_TARGET), id)) continue;
        expect(expected < count);
        const kith_entity target = listed(targets[expected++]);
        expect(model_find(alias, KITH_PAIR(relation, target)) != NULL);
        if (keeps_order) expect_eq(target, kith_id_target(id));
    }
    expect_eq(count, expected);
    expect_eq(kith_has(world, real(alias), KITH_PAIR(relation, KITH_ANY_TARGET)), count > 0);
    return count;
}

/* Returns how many there are. */
static size_t compare_sources(kith_entity alias, kith_id relation) {
    static kith_entity sources[MAX_BIRTHS];
    const size_t count = kith_sources(world, real(alias), relation, sources, MAX_BIRTHS);
    expect(count <= MAX_BIRTHS);
    size_t attached = 0;
    for (size_t i = 0; i < count; i++) {
        const kith_entity source = listed(sources[i]);
        expect(model_find(source, KITH_PAIR(relation, alias)) != NULL);
        if (relation != ChildOf_id) continue;
        expect(being(source)->attached >= attached);
        attached = being(source)->attached;
    }
    return count;
}

static void compare_relation(kith_id relation) {
    size_t targets = 0;
    size_t sources = 0;
    for (kith_entity alias = KITH_GLOBAL; alias < model.end; alias++) {
        if (!being(alias)->alive) continue;
        targets += compare_targets(alias, relation);
        sources += compare_sources(alias, relation);
    }
    expect_eq(sources, targets);
}

static void compare_name(kith_entity alias) {
    const char *name = being(alias)->name;
    if (!name) {
        expect(kith_name(world, real(alias)) == NULL);
        return;
    }
    expect_text(kith_name(world, real(alias)), name);
    const kith_entity parent = real(model_target(alias, ChildOf_id));
    expect_eq(parent ? kith_find_in(world, parent, name) : kith_find(world, name), real(alias));
    expect_eq(kith_find_in(world, real(alias), name), real(model_named(alias, name)));
}

static void compare_entities(void) {
    size_t living = 0;
    for (kith_entity alias = KITH_GLOBAL; alias < model.end; alias++) {
        digest.handles = mix(digest.handles, real(alias));
        expect_eq(kith_alive(world, real(alias)), being(alias)->alive);
        living += being(alias)->alive && alias != KITH_GLOBAL;
        compare_facts(alias);
        compare_name(alias);
    }
    expect_eq(kith_entities(world, NULL, 0), living);
}

static Sight sight_at(const kith_iter *it, const kith_term *terms, size_t term, size_t row) {
    const kith_id id = kith_matched(it, term);
    if (!id) return (Sight){0};
    if (terms[term].access == KITH_FILTER) return (Sight){.matched = terms[term].id};

    Sight sight = {listed(id), alias_of(kith_owner(it, term)), 0};
    if (!sight.owner) {
        sight.number = number_at(it, term, id, row);
    } else if (!is_tag(id)) {
        sight.number = number_in(kith_single(it, term, id), id);
    }
    return sight;
}

static _Noreturn void fail_visits(const kith_query_desc *desc, Narrowing narrowing,
                                  kith_entity alias) {
    for (const kith_term *term = desc->terms; term->id; term++) {
        cr_log_error("term %016" PRIx64 ", match %d, access %d, via %016" PRIx64 ", from %s",
                     real(term->id), (int)term->match, (int)term->access, term->via,
                     LABEL(real(term->from)));
    }
    char text[512];
    kith_describe(world, real(alias), text, sizeof text);
    fail_at(HERE, "wrong visits of %s, with term %zu narrowed to %s", text, narrowing.term,
            LABEL(real(narrowing.target)));
}

/* Returns how many entities it visited. */
static size_t compare_visits(size_t query, Narrowing narrowing) {
    const kith_query_desc *desc = &model.queries[query];
    uint64_t visits[MAX_BIRTHS] = {0};
    size_t depth = 0;
    kith_iter it = kith_query_iter(world, played_query(query));
    if (narrowing.target) {
        expect_ok(kith_iter_set_target(&it, narrowing.term, real(narrowing.target)));
    }
    while (kith_next(&it)) {
        expect(it.count > 0);
        for (size_t row = 0; row < it.count; row++) {
            const kith_entity alias = listed(it.entities[row]);
            uint64_t mark = 1;
            for (size_t term = 0; desc->terms[term].id; term++) {
                mark *= mark_of(term, sight_at(&it, desc->terms, term, row));
            }
            visits[kith_entity_slot(alias)] += mark;
            if (!desc->order_by_depth) continue;
            expect(model_depth(alias, desc->order_by_depth) >= depth);
            depth = model_depth(alias, desc->order_by_depth);
        }
    }
    expect_ok(it.status);

    size_t visited = 0;
    for (kith_entity alias = KITH_GLOBAL; alias < model.end; alias++) {
        const uint64_t expected = model_visits(query, narrowing, alias);
        if (visits[kith_entity_slot(alias)] != expected) fail_visits(desc, narrowing, alias);
        visited += visits[kith_entity_slot(alias)] != 0;
    }
    return visited;
}

static void compare_query(size_t query) {
    expect_eq(compare_visits(query, (Narrowing){0}), kith_query_count(world, played_query(query)));
    const kith_term *terms = model.queries[query].terms;
    for (size_t term = 0; terms[term].id; term++) {
        if (!has_wildcard_target(terms[term].id) || terms[term].match == KITH_WITHOUT) continue;
        compare_visits(query, (Narrowing){term, model.latest_target});
    }
}

Digest compare_with_model(void) {
    digest = (Digest){0};
    expect_ok(kith_world_validate(world));
    compare_entities();
    if (stats().types > STANDARD_TYPES) {
        const kith_id relations[] = {Likes_id,  Owes_id, Follows_id, Inside_id,  Needs_id,
                                     PartOf_id, Mesh_id, Skin_id,    ChildOf_id, KITH_ANY_TYPE};
        for (size_t i = 0; i < COUNT_OF(relations); i++) compare_relation(relations[i]);
    }
    for (size_t query = 0; query < SCRIPT_QUERIES; query++) compare_query(query);
    return digest;
}
