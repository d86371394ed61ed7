#include "replica/rig/realm.h"

#include <stdlib.h>
#include <string.h>

static void copy_bags(void *dst, const void *src, size_t count, void *ctx) {
    (void)ctx;
    const Bag *from = src;
    for (Bag *bag = dst; count > 0; count--, bag++, from++) {
        *bag = (Bag){malloc(from->size + 1U), from->size, from->owner};
        if (from->size) memcpy(bag->bytes, from->bytes, from->size);
    }
}

static void drop_bags(void *values, size_t count, void *ctx) {
    (void)ctx;
    for (size_t i = 0; i < count; i++) free(((Bag *)values)[i].bytes);
}

static bool save_bag(const void *value, const kith_stream *out, void *ctx) {
    (void)ctx;
    const Bag *bag = value;
    return out->write(&bag->owner, 8, out->ctx) == 8 && out->write(&bag->size, 2, out->ctx) == 2 &&
           (!bag->size || out->write(bag->bytes, bag->size, out->ctx) == bag->size);
}

static bool load_bag(void *dst, const kith_stream *in, void *ctx) {
    (void)ctx;
    Bag *bag = dst;
    if (in->read(&bag->owner, 8, in->ctx) != 8 || in->read(&bag->size, 2, in->ctx) != 2)
        return false;
    bag->bytes = malloc(bag->size + 1U);
    if (in->read(bag->bytes, bag->size, in->ctx) == bag->size) return true;
    free(bag->bytes);
    return false;
}

static void remap_bags(void *values, size_t count, kith_remap_fn *map, void *map_ctx, void *ctx) {
    (void)ctx;
    for (Bag *bag = values; count > 0; count--, bag++) bag->owner = map(bag->owner, map_ctx);
}

uint32_t roll(uint64_t *dice, size_t bound) {
    *dice = *dice * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*dice >> 33) % bound);
}

Realm realm_new(const kith_world_desc *desc, uint64_t variant) {
    kith_type_desc types[KINDS] = {
        [PLACE] = {"Place", sizeof(Place), KITH_MEMBERS(KITH_FIELDS(Place, x, y))},
        [SHEET] = {"Sheet", sizeof(Sheet),
                   KITH_MEMBERS(KITH_FIELDS(Sheet, is_ready, label, cells),
                                KITH_MEMBER_AS(Sheet, aim, KITH_ENTITY))},
        [BAG] = {"Bag", sizeof(Bag),
                 .hooks = {.copy = copy_bags,
                           .drop = drop_bags,
                           .save = save_bag,
                           .load = load_bag,
                           .remap = remap_bags}},
        [PAINT] = {"Paint", sizeof(Paint), .shared = true,
                   KITH_MEMBERS(KITH_MEMBER(Paint, colour),
                                KITH_MEMBER_AS(Paint, maker, KITH_ENTITY))},
        [RAW] = {.name = "Raw", .size = 4},
        [OWES] = {.name = "Owes", .size = 4},
        [ARMOR] = {.name = "Armor", .size = 4, .inheritable = true},
        [NEAR] = {.name = "Near"},
        [FOLLOWS] = {.name = "Follows", .exclusive = true},
        [NEEDS] = {.name = "Needs", .acyclic = true, .on_target_destroyed = KITH_CLEANUP_DESTROY},
        [WED] = {.name = "Wed", .symmetric = true, .exclusive = true},
        [SECRET] = {.name = "Secret", .size = 4},
    };
    Realm realm = {kith_world_new(desc),
                   {[CHILD_OF] = KITH_CHILD_OF, [IS_A] = KITH_IS_A, [DISABLED] = KITH_DISABLED}};
    const size_t first = roll(&variant, KINDS);
    for (size_t i = 0; i < KINDS; i++) {
        kith_type_desc *type = &types[(first + i) % KINDS];
        type->storage = roll(&variant, 3) ? KITH_STORAGE_TABLE : KITH_STORAGE_SPARSE;
        if (type->name) realm.ids[type - types] = kith_register(realm.world, type);
        expect(realm.ids[type - types] != KITH_NULL);
    }
    return realm;
}

kith_replica_desc replica_desc(const Realm *realm, size_t packet_size) {
    return (kith_replica_desc){
        .types = realm->ids, .type_count = SECRET, .packet_size = packet_size};
}

/* Mostly a living one, which may be KITH_GLOBAL or an object. */
static kith_entity anyone(const Realm *realm, uint64_t *dice) {
    kith_entity entity = KITH_NULL;
    for (int tries = 0; tries < 8 && !entity; tries++)
        entity = kith_entity_in_slot(realm->world, roll(dice, REALM_SLOTS / 2));
    return entity;
}

/* Values come from small ranges, so that they often change back. */
static void stir_value(const Realm *realm, uint64_t *dice, kith_entity entity) {
    kith_world *world = realm->world;
    const Kind kind = (Kind)roll(dice, ARMOR + 1);
    const int32_t number = (int32_t)roll(dice, 3);
    const kith_entity other = anyone(realm, dice);
    const kith_id id = realm->ids[kind] | (kind == OWES ? other : 0);
    if (kind == BAG) {
        uint8_t bytes[700];
        memset(bytes, number, sizeof bytes);
        kith_set(world, entity, id, &(Bag){bytes, (uint16_t)(roll(dice, 3) * 350), other});
        return;
    }
    void *value = (kind == PAINT ? kith_get_mut : kith_ensure)(world, entity, id);
    if (!value) return;
    Sheet *sheet = value;
    if (kind == PAINT) {
        *(Paint *)value = (Paint){number, other};
    } else if (kind != SHEET) {
        ((int32_t *)value)[kind == PLACE && roll(dice, 2)] = number;
    } else if (roll(dice, 2)) {
        sheet->cells[roll(dice, COUNT_OF(sheet->cells))] = (uint16_t)number;
    } else {
        memcpy(sheet->label, &"ten letters\0and a few more"[roll(dice, 14)], sizeof sheet->label);
        sheet->is_ready = number == 1;
        sheet->aim = other;
    }
}

static void stir_object(const Realm *realm, uint64_t *dice, kith_entity entity) {
    kith_world *world = realm->world;
    const bool is_new = roll(dice, 2) && kith_entities(world, NULL, 0) < REALM_SLOTS / 2;
    const kith_entity object =
        is_new ? kith_object_new(world, realm->ids[PAINT], NULL)
               : kith_shared_object(world, anyone(realm, dice), realm->ids[PAINT]);
    const bool shares = roll(dice, 2);
    if (shares && object) kith_remove(world, entity, realm->ids[PAINT]);
    (shares ? kith_share : kith_link)(world, entity, object);
    if (is_new) kith_object_release(world, object);
}

static void spawn(const Realm *realm, uint64_t *dice) {
    const kith_value values[] = {{.id = realm->ids[PLACE]}, {.id = realm->ids[NEAR]}};
    if (kith_entities(realm->world, NULL, 0) < REALM_SLOTS / 2)
        kith_spawn(realm->world, values, roll(dice, 4) ? 2 : roll(dice, 2));
}

void stir_realm(const Realm *realm, uint64_t *dice) {
    static const char *const names[] = {"ann", "bob", "eve", NULL};
    kith_world *world = realm->world;
    const kith_entity entity = anyone(realm, dice);
    const kith_id kind = realm->ids[roll(dice, KINDS)];
    const kith_id relation = realm->ids[FOLLOWS + roll(dice, IS_A - FOLLOWS + 1)];
    const kith_id tag = realm->ids[roll(dice, 4) ? NEAR : DISABLED];
    switch (roll(dice, 20)) {
    case 0: kith_destroy(world, entity); break;
    case 1:
    case 2:
    case 3: spawn(realm, dice); break;
    case 4:
    case 5: kith_remove(world, entity, kind | KITH_ANY); break;
    case 6: kith_set_parent(world, entity, roll(dice, 4) ? anyone(realm, dice) : KITH_NULL); break;
    case 7:
    case 8:
    case 9: kith_set(world, entity, relation | anyone(realm, dice), NULL); break;
    case 10:
    case 11: kith_set_name(world, entity, names[roll(dice, COUNT_OF(names))]); break;
    case 12: stir_object(realm, dice, entity); break;
    case 13:
        if (kith_add(world, entity, tag, NULL) != KITH_OK) kith_remove(world, entity, tag);
        break;
    default: stir_value(realm, dice, entity);
    }
}
