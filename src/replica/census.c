#include "replica/census.h"

#include <kith/entity.h>
#include <kith/iter.h>
#include <kith/name.h>
#include <kith/object.h>

#include <stdlib.h>

/* A changed replica is seldom in the cache, so it is fetched some turns before its own. */
#define AHEAD ((size_t)3)
enum { USUAL_LINES = 4 };

/* Columns are for values that lie side by side. */
static bool is_gathered(const kithi_listed_type *type) {
    return type->desc->storage == KITH_STORAGE_SPARSE || type->desc->inheritable || type->is_blob;
}

static kith_query *query_for(kith_world *world, const kithi_schema *schema,
                             const kithi_listed_type *type) {
    kith_query_desc desc = {.terms = {{.id = type->desc->id, .access = KITH_READ}},
                            .gather = is_gathered(type)};
    if (kithi_type_has_form(type, KITHI_FORM_PAIR)) desc.terms[0].id |= KITH_ANY;
    kith_term *term = &desc.terms[1];
    const kith_id hiding[] = {KITH_DISABLED, KITH_PREFAB};
    for (size_t i = 0; i < KITHI_COUNT_OF(hiding); i++)
        if (hiding[i] != type->desc->id && kithi_schema_find(schema, hiding[i]))
            *term++ = (kith_term){.id = hiding[i], .match = KITH_OPTIONAL, .access = KITH_FILTER};
    return kith_query_new(world, &desc);
}

bool kithi_census_init(kithi_host *host, kithi_census *census, const kith_replica_desc *desc) {
    const kithi_schema *schema = &census->schema;
    if (!kithi_schema_init(host, &census->schema, desc) ||
        !kithi_buffer_cover(host, &census->queries, schema->count, sizeof(kith_query *)))
        return false;
    kith_query **queries = census->queries.data;
    for (uint32_t i = 0; i < schema->count; i++) {
        queries[i] = query_for(host->world, schema, &schema->types[i]);
        if (!queries[i]) return kithi_host_check(host, kith_last_error(host->world));
    }
    return true;
}

void kithi_census_free(kithi_host *host, kithi_census *census) {
    kith_query **queries = census->queries.data;
    for (size_t i = 0; i < census->queries.size / sizeof *queries; i++) kith_query_free(queries[i]);
    for (uint32_t i = 0; i < census->slots.size / sizeof(kithi_census_slot); i++)
        kithi_replica_free(host, kithi_census_entry(census, i)->replica);
    kithi_buffer *buffers[] = {&census->queries, &census->slots,   &census->groups,
                               &census->sums,    &census->swept,   &census->listing,
                               &census->packed,  &census->records, &census->suspects};
    for (size_t i = 0; i < KITHI_COUNT_OF(buffers); i++) kithi_buffer_free(host, buffers[i]);
    kithi_sketch_free(host, &census->sketch);
    kithi_schema_free(host, &census->schema);
}

/* ---- The sweep ---- */

/* An entity's place in `swept`; NULL on failure. */
static uint64_t *swept_of(kithi_host *host, kithi_census *census, kith_entity entity) {
    const size_t slot = kith_entity_slot(entity);
    const size_t covered = (slot | (KITHI_GROUP_SLOTS - 1)) + 1;
    if (slot >= census->swept.size / sizeof(uint64_t) &&
        !kithi_buffer_cover(host, &census->swept, covered, sizeof(uint64_t)))
        return NULL;
    return (uint64_t *)census->swept.data + slot;
}

/* Takes in sixteen bytes with one multiplication, where the machine gives the whole product. These
 * digests never leave the server, so they may differ between platforms. */
KITHI_HOT uint64_t mix(uint64_t digest, const uint8_t *bytes, size_t size) {
    uint64_t first = 0;
    uint64_t second = 0;
    if (size > 0) memcpy(&first, bytes, size < 8 ? size : 8);
    if (size > 8) memcpy(&second, bytes + 8, size - 8);
#ifdef __SIZEOF_INT128__
    __extension__ typedef unsigned __int128 wide;
    /* A factor of zero would hide the other, so no fixed word may make one. */
    first ^= digest;
    second ^= size > 8 ? digest << 29 | digest >> 35 : 0x9E3779B97F4A7C15U;
    return first * second ^ (uint64_t)((wide)first * second >> 64);
#else
    return kithi_digest_word(kithi_digest_word(digest, first), second);
#endif
}

KITHI_HOT uint64_t digest_of(uint64_t salt, kith_entity entity, const uint8_t *value, size_t size) {
    /* The multiplication keeps a change of handle and one of the first word from cancelling out. */
    uint64_t digest = entity * 0xD6E8FEB86659FD93U + salt;
    for (; size > 16; size -= 16, value += 16) digest += mix(digest, value, 16);
    return mix(digest, value, size);
}

/* Stops at the first entity that `swept` has no place for, and returns how many it has summed. */
KITHI_HOT size_t sum_values(const kithi_buffer *swept, const kith_entity *entities, size_t count,
                            uint64_t salt, const uint8_t *values, size_t size) {
    uint64_t *sums = swept->data;
    const size_t slots = swept->size / sizeof *sums;
    size_t i = 0;
    for (; i < count && kith_entity_slot(entities[i]) < slots; i++) {
        sums[kith_entity_slot(entities[i])] += digest_of(salt, entities[i], values, size);
        if (size) values += size;
    }
    return i;
}

/* Adds to the sums of entities that have one id, with values side by side. */
static bool sum_run(kithi_host *host, kithi_census *census, const kith_entity *entities,
                    size_t count, kith_id id, const uint8_t *values, size_t size) {
    const uint64_t salt = kithi_digest_word(size, id);
    const kithi_buffer *swept = &census->swept;
    for (;;) {
        size_t done;
        switch (size) { /* a loop for a known size has no branches */
        case 0: done = sum_values(swept, entities, count, salt, values, 0); break;
        case 4: done = sum_values(swept, entities, count, salt, values, 4); break;
        case 8: done = sum_values(swept, entities, count, salt, values, 8); break;
        case 12: done = sum_values(swept, entities, count, salt, values, 12); break;
        case 16: done = sum_values(swept, entities, count, salt, values, 16); break;
        default: done = sum_values(swept, entities, count, salt, values, size);
        }
        if (done == count) return true;
        entities += done;
        count -= done;
        if (size) values += done * size;
        if (!swept_of(host, census, *entities)) return false;
    }
}

static bool sum_value(kithi_host *host, kithi_census *census, const kithi_listed_type *type,
                      kith_entity entity, kith_id id, const void *value) {
    if (!type->is_blob) return sum_run(host, census, &entity, 1, id, value, type->desc->size);
    census->packed.size = 0;
    if (kithi_pack_value(host, type, value, &census->packed))
        return sum_run(host, census, &entity, 1, id, census->packed.data, census->packed.size);
    /* The update will meet the failure again. */
    return sum_run(host, census, &entity, 1, ~id, NULL, 0);
}

/* No query yields an object, so its first holder sums it. */
static bool sum_object(kithi_host *host, kithi_census *census, const kithi_listed_type *type,
                       kith_entity object) {
    const uint64_t *sum = swept_of(host, census, object);
    const kith_id id = type->desc->id;
    return sum &&
           (*sum || sum_value(host, census, type, object, id, kith_get(host->world, object, id)));
}

/* The object that an entity holds by an id of a shared type. */
static kith_entity object_of(const kith_world *world, kith_entity holder, kith_id id) {
    return kith_id_target(id) ? kith_id_target(id) : kith_shared_object(world, holder, id);
}

static bool sum_batch(kithi_host *host, kithi_census *census, const kithi_listed_type *type,
                      const kith_iter *it) {
    const kith_type_desc *desc = type->desc;
    if (!is_gathered(type))
        return sum_run(host, census, it->entities, it->count, kith_matched(it, 0),
                       kith_column(it, 0, desc->id), desc->size);
    const void *const *values = kith_gathered(it, 0, desc->id);
    bool ok = values != NULL || kithi_host_check(host, kith_last_error(host->world));
    for (size_t i = 0; values && ok && i < it->count; i++) {
        const kith_entity *entity = &it->entities[i];
        const kith_id id = kith_matched_at(it, 0, i);
        if (desc->shared) {
            const kith_entity object = object_of(host->world, *entity, id);
            ok = sum_object(host, census, type, object) &&
                 sum_run(host, census, entity, 1, id, (const uint8_t *)&object, sizeof object);
        } else {
            ok = sum_value(host, census, type, *entity, id, values[i]);
        }
    }
    return ok;
}

static bool sum_type(kithi_host *host, kithi_census *census, uint32_t place) {
    kith_iter it = kith_query_iter(host->world, ((kith_query **)census->queries.data)[place]);
    bool ok = true;
    while (ok && kith_next(&it)) ok = sum_batch(host, census, &census->schema.types[place], &it);
    kith_iter_stop(&it);
    return ok && kithi_host_check(host, it.status);
}

/* No query yields KITH_GLOBAL either. Its sum is the tick, so that it is always packed. */
static bool sum_global(kithi_host *host, kithi_census *census) {
    size_t count;
    uint64_t *sum = swept_of(host, census, KITH_GLOBAL);
    if (!sum || !KITHI_LIST_INTO(host, &census->listing, count, kith_ids, host->world, KITH_GLOBAL))
        return false;
    *sum = (uint64_t)census->tick + 1;
    const kith_id *ids = census->listing.data;
    for (size_t i = 0; i < count; i++) {
        const kithi_listed_type *type = kithi_schema_find(&census->schema, ids[i]);
        if (type && type->desc->shared &&
            !sum_object(host, census, type, object_of(host->world, KITH_GLOBAL, ids[i])))
            return false;
    }
    return true;
}

/* It comes last, since a name alone does not replicate an entity. */
static bool sum_names(kithi_host *host, kithi_census *census) {
    size_t count;
    if (!KITHI_LIST_INTO(host, &census->listing, count, kith_named_entities, host->world))
        return false;
    const kith_entity *named = census->listing.data;
    uint64_t *sums = census->swept.data;
    for (size_t i = 0; i < count; i++) {
        const size_t slot = kith_entity_slot(named[i]);
        if (slot >= census->swept.size / sizeof *sums || !sums[slot]) continue;
        const char *name = kith_name(host->world, named[i]);
        sums[slot] = kithi_digest_bytes(sums[slot], name, strlen(name));
    }
    return true;
}

bool kithi_census_sweep(kithi_host *host, kithi_census *census) {
    if (census->tick == UINT32_MAX) return KITHI_HOST_FAIL(host, LIMIT, "there are no more ticks");
    if (!kithi_schema_is_current(host, &census->schema)) return false;
    if (census->swept.size) memset(census->swept.data, 0, census->swept.size);
    for (uint32_t i = 0; i < census->schema.count; i++)
        if (!sum_type(host, census, i)) return false;
    if (!sum_global(host, census) || !sum_names(host, census)) return false;
    const size_t slots = census->swept.size / sizeof(uint64_t);
    return kithi_buffer_cover(host, &census->sums, slots, sizeof(uint64_t)) &&
           kithi_buffer_cover(host, &census->slots, slots, sizeof(kithi_census_slot)) &&
           kithi_buffer_reserve(host, &census->suspects, slots * sizeof(kith_entity)) &&
           kithi_buffer_cover(host, &census->groups, slots / KITHI_GROUP_SLOTS,
                              sizeof(kithi_slot_group));
}

/* ---- Packing an entity ---- */

static bool sketch_id(kithi_host *host, kithi_census *census, kith_entity entity, kith_id id) {
    const kithi_schema *schema = &census->schema;
    const kithi_listed_type *type = kithi_schema_find(schema, id);
    if (!type) return true;
    kith_entity target = kith_id_target(id);
    kithi_form form = target ? KITHI_FORM_PAIR : KITHI_FORM_PLAIN;
    if (type->desc->shared && !target) {
        target = kith_shared_object(host->world, entity, id);
        if (target == entity) target = KITH_NULL;
        form = target ? KITHI_FORM_SHARE : KITHI_FORM_OBJECT;
    }
    return !kithi_type_has_form(type, form) ||
           kithi_sketch_add(host, schema, &census->sketch, kithi_part_code(schema, type, form),
                            target);
}

static void sort_parts(kithi_part *parts, size_t count) {
    enum { FEW = 16 };
    if (count > FEW) {
        qsort(parts, count, sizeof *parts, kithi_compare_parts);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        const kithi_part part = parts[i];
        size_t at = i;
        for (; at && kithi_compare_parts(&part, &parts[at - 1]) < 0; at--)
            parts[at] = parts[at - 1];
        parts[at] = part;
    }
}

static bool sketch_value(kithi_host *host, kithi_census *census, kithi_part *part,
                         const char *name) {
    kithi_sketch *sketch = &census->sketch;
    const kithi_listed_type *type = kithi_type_of_part(&census->schema, part);
    const kith_entity entity = sketch->replica.entity;
    if (name && !type->desc->id) {
        char *copy = kithi_buffer_add(host, &sketch->bytes, strlen(name) + 1);
        if (!copy) return false;
        memcpy(copy, name, strlen(name) + 1);
    } else if (part->field_count) {
        const void *value = kith_get(host->world, entity, type->desc->id | part->target);
        if (!kithi_pack_value(host, type, value, &sketch->bytes)) return false;
    }
    kithi_sketch_end_value(&census->schema, sketch, part);
    if (sketch->replica.weight <= KITH_REPLICA_MAX_ENTITY) return true;
    char label[120];
    kith_describe(host->world, entity, label, sizeof label);
    return KITHI_HOST_FAIL(host, LIMIT, "%s is larger than KITH_REPLICA_MAX_ENTITY", label);
}

/* An entity that is not replicated gets no parts. */
static bool sketch_entity(kithi_host *host, kithi_census *census, kith_entity entity) {
    kithi_sketch *sketch = &census->sketch;
    size_t count;
    kithi_sketch_begin(sketch, entity);
    if (!KITHI_LIST_INTO(host, &census->listing, count, kith_ids, host->world, entity))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!sketch_id(host, census, entity, ((const kith_id *)census->listing.data)[i]))
            return false;
    if (!sketch->replica.part_count) return true;
    sort_parts(sketch->replica.parts, sketch->replica.part_count);

    const char *name = kith_name(host->world, entity);
    if (name && !kithi_sketch_add(host, &census->schema, sketch, census->schema.count << 2, 0))
        return false;
    for (uint32_t i = 0; i < sketch->replica.part_count; i++)
        if (!sketch_value(host, census, &sketch->replica.parts[i], name)) return false;
    return true;
}

/* ---- Stamps ---- */

static bool has_same_parts(const kithi_replica *a, const kithi_replica *b) {
    return kithi_is_same_entity(a, b) && a->part_count == b->part_count &&
           !memcmp(a->parts, b->parts, a->part_count * sizeof *a->parts);
}

/* Without a call for the usual size of a member. */
static bool are_equal(const uint8_t *a, const uint8_t *b, size_t size) {
    return size == 4 ? !memcmp(a, b, 4) : !size || !memcmp(a, b, size);
}

/* Stamps the fields of `fresh` that differ from `old`, and gives the others their stamps there. The
 * two may share their stamps. `old` is NULL for a new entity. */
static void stamp(const kithi_census *census, kithi_replica *fresh, const kithi_replica *old) {
    const kithi_part *was = old ? old->parts : NULL;
    const uint32_t *old_stamps = old ? old->extra : NULL;
    uint32_t *stamps = fresh->extra;
    uint32_t old_count = old ? old->part_count : 0;
    bool is_reshaped = fresh->part_count != old_count;
    for (const kithi_part *part = fresh->parts; part < fresh->parts + fresh->part_count; part++) {
        for (; old_count && kithi_compare_parts(was, part) < 0; old_count--)
            old_stamps += was++->field_count;
        const bool was_there = old_count && kithi_compare_parts(was, part) == 0;
        const bool is_comparable = was_there && was->size == part->size;
        const kithi_field *fields = kithi_type_of_part(&census->schema, part)->fields.data;
        for (uint32_t i = 0; i < part->field_count; i++) {
            const size_t size = fields[i].kind == KITHI_FIELD_BLOB ? part->size : fields[i].size;
            const bool is_same =
                is_comparable && are_equal(fresh->bytes + part->at + fields[i].at,
                                           old->bytes + was->at + fields[i].at, size);
            *stamps++ = is_same ? old_stamps[i] : census->tick;
        }
        is_reshaped |= !was_there;
    }
    fresh->shaped_at = is_reshaped || !old ? census->tick : old->shaped_at;
}

static bool holds_objects(const kithi_schema *schema, const kithi_replica *replica) {
    for (uint32_t i = 0; replica && i < replica->part_count; i++)
        if (replica->parts[i].target &&
            kithi_type_of_part(schema, &replica->parts[i])->desc->shared)
            return true;
    return false;
}

static void set_bit(uint64_t *mask, uint64_t bit, bool is_set) {
    *mask = is_set ? *mask | bit : *mask & ~bit;
}

static void note_change(const kithi_census *census, kithi_census_slot *entry) {
    *entry = (kithi_census_slot){entry->replica, census->tick, .changed_before = entry->changed_at};
}

/* Makes the sketch the replica of its slot. */
static bool adopt_sketch(kithi_host *host, kithi_census *census, uint32_t slot) {
    kithi_slot_group *group = (kithi_slot_group *)census->groups.data + slot / KITHI_GROUP_SLOTS;
    const uint64_t bit = UINT64_C(1) << slot % KITHI_GROUP_SLOTS;
    kithi_census_slot *entry = kithi_census_entry(census, slot);
    kithi_replica *old = entry->replica;
    kithi_replica *sketched = &census->sketch.replica;
    if (sketched->part_count && has_same_parts(sketched, old)) {
        if (are_equal(old->bytes, sketched->bytes, old->byte_count)) return true;
        sketched->extra = old->extra;
        stamp(census, sketched, old);
        memcpy(old->bytes, sketched->bytes, old->byte_count);
        note_change(census, entry);
        group->changed |= bit;
        return true;
    }
    kithi_replica *fresh = NULL;
    if (sketched->part_count) {
        fresh = kithi_replica_keep(host, &census->sketch, sketched->field_count * sizeof(uint32_t));
        if (!fresh) return false;
        const bool is_same = kithi_is_same_entity(fresh, old);
        stamp(census, fresh, is_same ? old : NULL);
        *(is_same ? &group->changed : &group->born) |= bit;
    }
    kithi_replica_free(host, old);
    entry->replica = fresh;
    note_change(census, entry);
    set_bit(&group->present, bit, fresh != NULL);
    set_bit(&group->holders, bit, holds_objects(&census->schema, fresh));
    return true;
}

/* An entity that fails keeps its replica and its sum, and so is tried again in the next tick. */
static void update_slot(kithi_host *host, kithi_census *census, uint32_t slot, kith_entity entity) {
    uint64_t *sum = (uint64_t *)census->sums.data + slot;
    const kithi_replica *old = kithi_census_entry(census, slot)->replica;
    if (sketch_entity(host, census, entity) && adopt_sketch(host, census, slot)) {
        *sum = ((const uint64_t *)census->swept.data)[slot];
    } else if (old && old->entity != entity) { /* that one is dead all the same */
        kithi_sketch_begin(&census->sketch, entity);
        adopt_sketch(host, census, slot);
        *sum = 0;
    }
}

/* Lists the entities whose sums differ. A slot that now has none gives only its number, which is no
 * living handle. */
static size_t list_suspects(const kithi_host *host, kithi_census *census) {
    const uint64_t *sums = census->sums.data;
    const uint64_t *swept = census->swept.data;
    const size_t slots = census->swept.size / sizeof *swept;
    kith_entity *suspects = census->suspects.data;
    size_t count = 0;
    for (size_t slot = 0; slot < slots; slot++) {
        suspects[count] = slot;
        count += sums[slot] != swept[slot];
    }
    for (size_t i = 0; i < count; i++)
        if (swept[suspects[i]])
            suspects[i] = kith_entity_in_slot(host->world, (uint32_t)suspects[i]);
    return count;
}

void kithi_census_update(kithi_host *host, kithi_census *census) {
    kithi_slot_group *groups = census->groups.data;
    for (size_t i = 0; i < kithi_census_group_count(census); i++)
        groups[i].changed = groups[i].born = 0;
    census->tick++;
    census->records.size = 0;
    const kith_entity *suspects = census->suspects.data;
    const size_t count = list_suspects(host, census);
    for (size_t i = 0; i < count; i++) {
        if (i + 2 * AHEAD < count) {
            KITHI_PREFETCH(kithi_census_entry(census, kith_entity_slot(suspects[i + 2 * AHEAD])));
            const uint32_t coming = kith_entity_slot(suspects[i + AHEAD]);
            kithi_prefetch_lines(kithi_census_entry(census, coming)->replica, USUAL_LINES);
        }
        const uint32_t slot = kith_entity_slot(suspects[i]);
        update_slot(host, census, slot, suspects[i]);
    }
}

bool kithi_census_write(kithi_host *host, kithi_census *census, uint32_t slot, bool is_visible,
                        uint32_t acked, kithi_wire_out *out) {
    kithi_census_slot *entry = kithi_census_entry(census, slot);
    const bool lacks_only_this_tick =
        is_visible && entry->changed_at == census->tick && acked && acked >= entry->changed_before;
    if (lacks_only_this_tick && entry->record_size) {
        kithi_put_bytes(out, (char *)census->records.data + entry->record_at, entry->record_size);
        return true;
    }
    const size_t start = out->size;
    kithi_record_write(&census->schema, slot, is_visible ? entry->replica : NULL, acked, out);
    const size_t at = census->records.size;
    if (!lacks_only_this_tick || out->size > out->capacity || at > INT32_MAX) return true;
    void *copy = kithi_buffer_add(host, &census->records, out->size - start);
    if (!copy) return false;
    entry->record_at = (uint32_t)at;
    entry->record_size = (uint32_t)(out->size - start);
    memcpy(copy, out->data + start, entry->record_size);
    return true;
}
