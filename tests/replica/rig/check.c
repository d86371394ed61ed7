#include "replica/rig/check.h"

#include <stdio.h>
#include <string.h>

static uint64_t digest_of(uint64_t digest, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) digest = (digest + 1) * 1000003 + ((const uint8_t *)bytes)[i];
    return digest;
}

static void describe_value(Fact *fact, const void *value) {
    const Sheet *sheet = value;
    const Bag *bag = value;
    if (fact->kind == SHEET) {
        fact->handle = sheet->aim;
        fact->digest = digest_of(digest_of(sheet->is_ready, sheet->cells, sizeof sheet->cells),
                                 sheet->label, strnlen(sheet->label, sizeof sheet->label));
    } else if (fact->kind == BAG) {
        fact->handle = bag->owner;
        fact->digest = digest_of(0, bag->bytes, bag->size);
    } else {
        fact->handle = fact->kind == PAINT ? ((const Paint *)value)->maker : KITH_NULL;
        fact->digest = digest_of(0, value, fact->kind == PLACE ? sizeof(Place) : sizeof(int32_t));
    }
}

static void portray(const Realm *realm, kith_entity entity, Portrait *portrait) {
    kith_id ids[MOST_FACTS];
    const size_t count = kith_ids(realm->world, entity, ids, COUNT_OF(ids));
    const char *name = kith_name(realm->world, entity);
    expect(count <= COUNT_OF(ids));
    portrait->fact_count = 0;
    snprintf(portrait->name, sizeof portrait->name, "%s", name ? name : "");
    for (size_t i = 0; i < count; i++) {
        Fact fact = {.target = kith_id_target(ids[i])};
        while (realm->ids[fact.kind] != kith_id_type(ids[i])) fact.kind++;
        if (fact.kind == SECRET) continue;
        if (fact.kind == PAINT && !fact.target) {
            const kith_entity object = kith_shared_object(realm->world, entity, ids[i]);
            fact.is_share = object && object != entity;
            fact.target = fact.is_share ? object : KITH_NULL;
        }
        const void *value = kith_get(realm->world, entity, ids[i]);
        if (value && !(fact.kind == PAINT && fact.target)) describe_value(&fact, value);
        portrait->facts[portrait->fact_count++] = fact;
    }
    portrait->entity = portrait->fact_count ? entity : KITH_NULL;
}

void take_census(Census *census) {
    expect(kith_entity_in_slot(origin.world, REALM_SLOTS) == KITH_NULL);
    for (uint32_t slot = 0; slot < REALM_SLOTS; slot++) {
        const kith_entity entity = kith_entity_in_slot(origin.world, slot);
        portray(&origin, entity, &census->slots[slot]);
        census->slots[slot].is_near =
            entity == KITH_GLOBAL || (kith_has(origin.world, entity, origin.ids[NEAR]) &&
                                      !kith_has(origin.world, entity, KITH_DISABLED));
    }
    for (const Portrait *holder = census->slots; holder < census->slots + REALM_SLOTS; holder++)
        for (const Fact *fact = holder->facts; fact < holder->facts + holder->fact_count; fact++)
            if (fact->kind == PAINT && fact->target && holder->is_near)
                census->slots[kith_entity_slot(fact->target)].is_near = true;
}

static const Fact *find_fact(const Portrait *portrait, const Fact *like, kith_entity target) {
    for (const Fact *fact = portrait->facts; fact < portrait->facts + portrait->fact_count; fact++)
        if (fact->kind == like->kind && fact->is_share == like->is_share && fact->target == target)
            return fact;
    return NULL;
}

/* After a restore, a handle may be an object on one side and an entity on the other. */
static bool is_unfit_target(const Line *line, const Fact *fact, kith_entity target) {
    Portrait other;
    portray(&line->realm, target, &other);
    return (find_fact(&other, &(Fact){.kind = PAINT}, KITH_NULL) != NULL) != (fact->kind == PAINT);
}

void expect_likeness(const Line *line, const Portrait *portrait, bool is_settled) {
    const kith_entity local = local_of(line, portrait->entity);
    Portrait copy;
    portray(&line->realm, local, &copy);
    size_t found = 0;
    bool is_orphan = false;
    for (const Fact *fact = portrait->facts; fact < portrait->facts + portrait->fact_count;
         fact++) {
        const kith_entity target = local_of(line, fact->target);
        is_orphan |= fact->kind == CHILD_OF && fact->target && !target;
        if (fact->target && !target) continue;
        const Fact *copied = find_fact(&copy, fact, target);
        const bool can_wait = fact->kind >= NEEDS && fact->kind <= IS_A;
        if (!copied && !is_settled && target && (can_wait || is_unfit_target(line, fact, target)))
            continue;
        if (!copied) fail_at(HERE, "%s lacks kind %d", LABEL(portrait->entity), fact->kind);
        expect_eq(copied->digest, fact->digest);
        expect_eq(copied->handle, local_of(line, fact->handle));
        found++;
    }
    expect_eq(copy.fact_count, found);
    const bool is_taken = portrait->name[0] && kith_find(line->realm.world, portrait->name);
    if (copy.name[0] || (is_settled && !(is_orphan && is_taken)))
        expect_text(copy.name, portrait->name);
}

void expect_converged(const Line *line) {
    static Census census;
    take_census(&census);
    size_t expected = 1; /* open_line() has made one */
    for (const Portrait *portrait = census.slots; portrait < census.slots + REALM_SLOTS;
         portrait++) {
        if (!portrait->entity || (line->interest && !portrait->is_near)) continue;
        expect(local_of(line, portrait->entity) != KITH_NULL);
        expect_likeness(line, portrait, true);
        expected += portrait->entity != KITH_GLOBAL;
    }
    expect_eq(kith_entities(line->realm.world, NULL, 0), expected);
    if (!census.slots[0].entity) expect_eq(kith_ids(line->realm.world, KITH_GLOBAL, NULL, 0), 0);
}
