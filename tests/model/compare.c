#include "model/model.h"
#include "model/player.h"
#include "support/support.h"

#include <string.h>

static Digest digest;

uint64_t listed(uint64_t handle) {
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
        expect(kith_has(world, entity, real(fact->id)) && kith_owns(world, entity, real(fact->id)));
        expect_eq(read_value(kith_get(world, entity, real(fact->id)), fact->id),
                  model_number(fact));
        if (!fact->object || kith_id_target(fact->id)) continue;
        expect_eq(kith_shared_object(world, entity, fact->id), real(fact->object));
    }
}

/* Returns how many there are. */
static size_t compare_targets(kith_entity alias, kith_id relation) {
    kith_entity targets[MAX_FACTS];
    const size_t count = kith_targets(world, real(alias), relation, targets, MAX_FACTS);
    /* A bulk call leaves the order of its mirrors open. */
    const bool keeps_order = count > 0 && relation != KITH_ANY_TYPE && relation != Knows_id &&
                             traits(relation)->storage == KITH_STORAGE_SPARSE;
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
    expect_eq(kith_target(world, real(alias), relation), count > 0 ? targets[0] : KITH_NULL);
    expect_eq(kith_has(world, real(alias), KITH_PAIR(relation, KITH_ANY_TARGET)), count > 0);
    return count;
}

/* Returns how many there are. */
static size_t compare_sources(kith_entity alias, kith_id relation) {
    /* KITH_ANY_TYPE lists a source once for each of its pairs. */
    static kith_entity sources[MAX_BIRTHS * MAX_FACTS];
    const size_t count = kith_sources(world, real(alias), relation, sources, COUNT_OF(sources));
    expect(count <= COUNT_OF(sources));
    if (relation == ChildOf_id) {
        const Listing children = children_of(real(alias));
        expect_eq(children.count, count);
        expect(memcmp(children.entities, sources, count * sizeof *sources) == 0);
        for (size_t i = 0; i <= count; i++)
            expect_eq(kith_next_child(world, real(alias), i ? sources[i - 1] : KITH_NULL),
                      i < count ? sources[i] : KITH_NULL);
    }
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

/* Gives each entity the length of its shortest way to the root, plus one; 0 if it has none. */
static size_t measure_ways(kith_entity root, kith_id relation, size_t *lengths) {
    size_t reached = 0;
    lengths[kith_entity_slot(root)] = 1;
    for (size_t length = 1; length <= reached + 1; length++) {
        EACH_ALIAS(alias) {
            size_t *own = &lengths[kith_entity_slot(alias)];
            for (size_t i = 0; !*own && i < being(alias)->fact_count; i++) {
                const kith_id id = being(alias)->facts[i].id;
                if (covers(KITH_PAIR(relation, KITH_ANY_TARGET), id) &&
                    lengths[kith_entity_slot(id)] == length)
                    *own = length + 1, reached++;
            }
        }
    }
    return reached;
}

static void compare_descendants(kith_entity root, kith_id relation) {
    size_t lengths[MAX_BIRTHS] = {0};
    kith_entity found[MAX_BIRTHS];
    const size_t count = kith_descendants(world, real(root), relation, found, MAX_BIRTHS);
    expect_eq(count, measure_ways(root, relation, lengths));
    for (size_t i = 0, least = 2; i < count; i++) {
        size_t *length = &lengths[kith_entity_slot(listed(found[i]))];
        expect(*length >= least);
        least = *length;
        *length = 0; /* so that it cannot come again */
    }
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
    compare_descendants(model.latest_target, relation);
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
        expect_eq(kith_parent(world, real(alias)), real(model_target(alias, ChildOf_id)));
    }
    kith_entity all[MAX_BIRTHS];
    uint64_t unlisted = kith_name(world, KITH_GLOBAL) ? mix(0, KITH_GLOBAL) : 0;
    expect_eq(kith_entities(world, all, MAX_BIRTHS), living);
    expect_eq(stats().entities, living);
    for (size_t i = 0; i < living; i++) {
        expect(being(alias_of(all[i]))->alive);
        expect(i == 0 || kith_entity_slot(all[i - 1]) < kith_entity_slot(all[i]));
        expect_eq(kith_entity_in_slot(world, kith_entity_slot(all[i])), all[i]);
        expect(kith_entity_slot(all[i]) < kith_slot_count(world));
        if (kith_name(world, all[i])) unlisted += mix(0, all[i]);
    }
    const size_t named = kith_named_entities(world, all, MAX_BIRTHS);
    for (size_t i = 0; i < named; i++) unlisted -= mix(0, all[i]);
    expect_eq(unlisted, 0);
}

/* Each of the model's facts of a type is in one row, of a table or of sparse storage. */
static void compare_storage(kith_id type) {
    size_t facts = 0;
    for (kith_entity alias = KITH_GLOBAL; alias < model.end; alias++) {
        for (size_t i = 0; i < being(alias)->fact_count; i++)
            facts += kith_id_type(being(alias)->facts[i].id) == type;
    }
    const kith_type_stats usage = kith_type_usage(world, real(type));
    size_t rows_in_all = usage.values.count + usage.pairs.count;
    size_t tables = 0;
    kith_rows_stats rows;
    for (uint32_t table = 0; (table = kith_next_table(world, table, &rows));) {
        kith_id ids[MAX_FACTS + 1];
        const size_t count = kith_table_ids(world, table, ids, COUNT_OF(ids));
        for (size_t i = 0; i < count && i < COUNT_OF(ids); i++) {
            rows_in_all += kith_id_type(ids[i]) == real(type) ? rows.count : 0;
            tables += ids[i] == real(type);
        }
    }
    expect_eq(rows_in_all, facts);
    expect_eq(usage.tables, tables);
}

/* Asks everyone, the dead too, for an id that few may have. */
static void compare_look_ups(kith_id id) {
    const void *values[MAX_BIRTHS];
    expect_ok(kith_get_many(world, handle_of(KITH_GLOBAL), kith_entity_slot(model.end), real(id),
                            values));
    const kith_lookup lookup = kith_lookup_of(world, real(id));
    EACH_ALIAS(alias) {
        const void *value = values[kith_entity_slot(alias)];
        const kith_entity owner = model_owner(alias, id);
        const bool has = model_find(owner, id) != NULL;
        expect_eq(kith_owns(world, real(alias), real(id)), has && owner == alias);
        expect(value == kith_get(world, real(owner), real(id)));
        if (owner != alias) expect(!kith_get_mut(world, real(alias), id));
        expect_eq(kith_has(world, real(alias), real(id)), has);
        expect_eq(value != NULL, has && traits(id)->size > 0);
        expect(value == kith_get(world, real(alias), real(id)));
        expect_eq(kith_lookup_has(&lookup, real(alias)), has);
        expect(value == kith_lookup_get(&lookup, real(alias)));
    }
}

Digest compare_with_model(void) {
    digest = (Digest){0};
    expect_ok(kith_world_validate(world));
    compare_entities();
    const kith_id type = KITH_TYPE_ID(1 + model.calls % stats().types);
    if (model.calls % 8 == 0) compare_storage(KITH_TYPE_ID(1 + model.calls / 8 % stats().types));
    compare_look_ups(type);
    compare_look_ups(KITH_PAIR(type, model.latest_target));
    if (stats().types > STANDARD_TYPES) {
        const kith_id relations[] = {Likes_id,  Owes_id,  Follows_id,   Inside_id,  Needs_id,
                                     PartOf_id, Mesh_id,  Skin_id,      ChildOf_id, Knows_id,
                                     Weds_id,   Twins_id, KITH_ANY_TYPE};
        compare_relation(IsA_id);
        compare_look_ups(Armour_id);
        compare_look_ups(model.calls % 2 ? Flying_id : Speed_id);
        for (size_t i = 0; i < COUNT_OF(relations); i++) compare_relation(relations[i]);
    }
    for (size_t query = 0; query < SCRIPT_QUERIES; query++) {
        compare_query(played_query(query), &model.queries[query]);
    }
    return digest;
}
