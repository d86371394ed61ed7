/* The calls that look up and list entities and their ids, for programs and for people. They see
 * the world as it is, without its queue. */
#include "query/changes/by_table.h"
#include "storage/access.h"
#include "world/errors/check_args.h"
#include "world/errors/report.h"

#include <kith/bulk.h>
#include <kith/entity.h>
#include <kith/lookup.h>

bool kith_alive(const kith_world *world, kith_entity entity) {
    return kithi_admits(world, __func__) && kithi_is_alive_inline(kithi_store_of(world), entity);
}

kith_entity kith_entity_in_slot(const kith_world *world, uint32_t slot) {
    return kithi_admits(world, __func__)
               ? kithi_entity_in_slot(&kithi_store_of(world)->entities, slot)
               : KITH_NULL;
}

static KITHI_NOINLINE kithi_place look_up_any(const kith_world *world, kith_entity entity,
                                              kith_id id, kithi_id_kinds kinds, const char *call) {
    return kithi_can_read_id(world, entity, id, kinds, call)
               ? kithi_find(kithi_store_of(world), entity, id)
               : (kithi_place){0};
}

static KITHI_NOINLINE void *get_any(const kith_world *world, kith_entity entity, kith_id id,
                                    const char *call) {
    return kithi_value_of(look_up_any(world, entity, id, KITHI_EXACT_IDS, call));
}

/* For a living entity, and an id that is either inheritable or not simple. */
static KITHI_NOINLINE void *get_inherited_or_any(const kith_world *world, kith_entity entity,
                                                 kith_id id, const char *call) {
    const kithi_store *store = kithi_store_of(world);
    if (kithi_is_pair(id) || !kithi_simple_type(store, id)) return get_any(world, entity, id, call);
    return kithi_value_at(kithi_find_inherited(store, entity, id));
}

static KITHI_NOINLINE void *get_despite_hint(const kithi_table *table, kith_id id, uint32_t row) {
    return kithi_value_at((kithi_place){kithi_table_column_inline(table, id), row});
}

KITHI_HOT void *get(const kith_world *world, kith_entity entity, kith_id id, bool inherits,
                    const char *call) {
    const kithi_store *store = kithi_store_of(world);
    const kithi_record *record = kithi_living_record(&store->entities, entity);
    if (KITHI_UNLIKELY(!record)) return get_any(world, entity, id, call);
    /* A hint that leads straight to the id proves that it is valid. */
    const kithi_table *table = kithi_table_of(store, record);
    const kithi_column *column = kithi_table_hint(table, id);
    if (!KITHI_UNLIKELY(column->id != id || id == KITH_NULL))
        return kithi_cell_or_null(column, record->row);
    const kithi_type *type =
        inherits ? kithi_uninherited_type(store, id) : kithi_simple_type(store, id);
    if (KITHI_UNLIKELY(!type))
        return (inherits ? get_inherited_or_any : get_any)(world, entity, id, call);
    if (type->set) return kithi_value_at(kithi_place_in_set(type->set, entity));
    return column == table->columns ? NULL : get_despite_hint(table, id, record->row);
}

static KITHI_NOINLINE bool has_despite_hint(const kithi_table *table, kith_id id) {
    return (table->type_mask & kithi_type_bit(id)) && kithi_table_column_inline(table, id);
}

static KITHI_NOINLINE bool has_any(const kith_world *world, kith_entity entity, kith_id pattern) {
    return look_up_any(world, entity, pattern, KITHI_PATTERNS, "kith_has").column != NULL;
}

static KITHI_NOINLINE bool has_inherited(const kithi_store *store, kith_entity entity, kith_id id) {
    return kithi_is_alive(store, entity) && kithi_find_inherited(store, entity, id).column;
}

/* Every call here is a last step, so there are no registers to save. */
bool kith_has(const kith_world *world, kith_entity entity, kith_id id) {
    if (KITHI_UNLIKELY(!world || world->role == KITHI_LENT_VIEW)) return has_any(world, entity, id);
    const kithi_store *store = kithi_store_of(world);
    const kithi_record *record = kithi_current_record(&store->entities, entity);
    if (KITHI_UNLIKELY(!record)) return has_any(world, entity, id);
    /* A slot without an entity is in no set, and has no table. */
    if (KITHI_UNLIKELY(!kithi_is_known_table_id(&store->types, id))) {
        const kithi_type *type = kithi_uninherited_type(store, id);
        if (KITHI_UNLIKELY(!type))
            return kithi_simple_type(store, id) ? has_inherited(store, entity, id)
                                                : has_any(world, entity, id);
        if (type->set) return kithi_slot_map_get_inline(&type->set->index, entity) != KITHI_NONE;
    }
    const kithi_table *table = kithi_table_of(store, record);
    if (KITHI_UNLIKELY(!table)) return false;
    const kithi_column *column = kithi_table_hint(table, id);
    if (column->id == id) return true;
    return KITHI_UNLIKELY(column != table->columns) && has_despite_hint(table, id);
}

bool kith_owns(const kith_world *world, kith_entity entity, kith_id id) {
    return look_up_any(world, entity, id, KITHI_PATTERNS, __func__).column != NULL;
}

static KITHI_NOINLINE const void *get_in_parallel_run(const kith_world *world, kith_entity entity,
                                                      kith_id id, const char *call) {
    return kithi_admits(world, call) && kithi_passes(world, call, kithi_check_readable(world, id))
               ? get(world, entity, id, true, call)
               : NULL;
}

const void *kith_get(const kith_world *world, kith_entity entity, kith_id id) {
    if (KITHI_UNLIKELY(!world || world->role != KITHI_OWNER_VIEW))
        return get_in_parallel_run(world, entity, id, __func__);
    return get(world, entity, id, true, __func__);
}

void *kith_get_mut(kith_world *world, kith_entity entity, kith_id id) {
    if (!kithi_admits(world, __func__)) return NULL;
    if (KITHI_UNLIKELY(world->role == KITHI_WORKER_VIEW)) {
        kithi_conclude(world, __func__, kithi_check_not_worker(world));
        return NULL;
    }
    void *value = get(world, entity, id, false, __func__);
    if (value) kithi_note_write(kithi_store_of(world), entity, id);
    return value;
}

kith_lookup kith_lookup_of(const kith_world *world, kith_id id) {
    if (!kithi_admits(world, __func__) ||
        !kithi_passes(
            world, __func__,
            kithi_check_id(kithi_store_of(world), id, KITHI_EXACT_IDS, kithi_fault_of(world)) &&
                kithi_check_readable(world, id)))
        return (kith_lookup){0};
    return kithi_lookup_of(kithi_store_of(world), id);
}

struct kith_found kith_lookup_search(const void *store, kith_entity entity, kith_id id) {
    if (!store || !kithi_is_alive(store, entity)) return (struct kith_found){0};
    const kithi_place place =
        !kithi_is_pair(id) &&
                kithi_known_type(&((const kithi_store *)store)->types, id)->desc.inheritable
            ? kithi_find_inherited(store, entity, id)
            : kithi_find(store, entity, id);
    return (struct kith_found){kithi_value_of(place), place.column != NULL};
}

static bool check_get_many(const kith_world *world, const kith_entity *entities, size_t count,
                           kith_id id, const void *out) {
    kithi_fault *fault = kithi_fault_of(world);
    if (!kithi_check_array(world, entities, count, "entities") ||
        !kithi_check_array(world, out, count, "out"))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!kithi_check_handle(entities[i], fault)) return false;
    }
    return kithi_check_id(kithi_store_of(world), id, KITHI_EXACT_IDS, fault) &&
           kithi_check_readable(world, id);
}

kith_status kith_get_many(const kith_world *world, const kith_entity *entities, size_t count,
                          kith_id id, const void **out) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    if (!check_get_many(world, entities, count, id, out)) return kithi_report(world, __func__);
    for (size_t i = 0; i < count; i++) out[i] = get(world, entities[i], id, true, __func__);
    return KITH_OK;
}

size_t kith_entities(const kith_world *world, kith_entity *out, size_t capacity) {
    kithi_listing listing;
    if (!kithi_begin_listing(&listing, world, __func__, out, capacity)) return 0;
    const kithi_entity_index *index = &kithi_store_of(world)->entities;
    for (size_t slot = 1; slot < index->records.count; slot++) {
        const kith_entity entity = kithi_entity_in_slot(index, slot);
        if (entity) kithi_list_item(&listing, entity);
    }
    return listing.count;
}

size_t kith_ids(const kith_world *world, kith_entity entity, kith_id *out, size_t capacity) {
    kithi_listing listing;
    if (!kithi_begin_listing(&listing, world, __func__, out, capacity) ||
        !kithi_can_read(world, entity, __func__))
        return 0;
    const kithi_store *store = kithi_store_of(world);
    const kithi_record *record = kithi_record_of(&store->entities, entity);
    const kithi_table *table = kithi_table_of(store, record);
    /* Without sparse ids, or a tag that hides its table, its signature is the answer. */
    if (capacity >= table->width && !(table->hidden & KITHI_HIDE_ALWAYS) &&
        !kithi_chain_first(&store->slot_maps, record, entity)) {
        kithi_table_write_signature(table, out);
        return table->width - 1;
    }
    KITHI_EACH_PLACE (place, store, entity, KITHI_EVERY_ID) {
        kithi_list_item(&listing, kithi_id_at(place));
    }
    return listing.count;
}

KITHI_COLD size_t kith_describe(const kith_world *world, kith_entity entity, char *out,
                                size_t capacity) {
    kithi_text text = kithi_text_into(out, out ? capacity : 0, SIZE_MAX);
    if (!kithi_admits(world, __func__) ||
        !kithi_passes(world, __func__, kithi_check_array(world, out, capacity, "out")) ||
        !kithi_can_read(world, entity, __func__))
        return 0;
    const kithi_store *store = kithi_store_of(world);
    kithi_spell_entity(&text, store, entity);
    kithi_text_string(&text, " [");
    const char *separator = "";
    KITHI_EACH_PLACE (place, store, entity, KITHI_EVERY_ID) {
        kithi_text_string(&text, separator);
        kithi_spell_id(&text, store, kithi_id_at(place));
        separator = ", ";
    }
    kithi_text_char(&text, ']');
    return text.length;
}
