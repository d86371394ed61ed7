/* The look-ups on entities. They see the world as it is, without its queue. */
#include "storage/access.h"
#include "storage/vet.h"
#include "world/listing.h"
#include "world/report.h"
#include "world/spell.h"

#include <kith/bulk.h>

bool kith_alive(const kith_world *world, kith_entity entity) {
    return world && kithi_living_record(&kithi_store_of(world)->entities, entity);
}

kith_entity kith_entity_in_slot(const kith_world *world, uint32_t slot) {
    return world ? kithi_entity_in_slot(&kithi_store_of(world)->entities, slot) : KITH_NULL;
}

/* A dead entity is no mistake; a malformed argument or an unregistered type is. */
static KITHI_COLD void report_any_mistake(const kith_world *world, kith_entity entity, kith_id id,
                                          const char *call) {
    kithi_fault *fault = kithi_fault_of(world);
    kithi_conclude(world, call,
                   kithi_vet_handle(entity, fault) &&
                       kithi_vet_id(kithi_store_of(world), id, fault));
}

KITHI_HOT kithi_place look_up(const kith_world *world, kith_entity entity, kith_id id,
                              const char *call) {
    const kithi_store *store = kithi_store_of(world);
    const kithi_record *record = kithi_living_record(&store->entities, entity);
    const kithi_type *type = kithi_plain_type(store, id);
    if (record && type) return kithi_locate(store, record, entity, type, id);
    if (!type || !kithi_is_handle(entity)) report_any_mistake(world, entity, id, call);
    return (kithi_place){0};
}

static KITHI_NOINLINE void *look_up_value(const kith_world *world, kith_entity entity, kith_id id,
                                          const char *call) {
    return kithi_value_at(look_up(world, entity, id, call));
}

KITHI_HOT void *get(const kith_world *world, kith_entity entity, kith_id id, const char *call) {
    if (!world) return NULL;
    const kithi_store *store = kithi_store_of(world);
    const kithi_record *record = kithi_living_record(&store->entities, entity);
    void *value = record ? kithi_peek(store, record, id) : NULL;
    return value ? value : look_up_value(world, entity, id, call);
}

bool kith_has(const kith_world *world, kith_entity entity, kith_id id) {
    return world && look_up(world, entity, id, __func__).column;
}

const void *kith_get(const kith_world *world, kith_entity entity, kith_id id) {
    return get(world, entity, id, __func__);
}

void *kith_get_mut(kith_world *world, kith_entity entity, kith_id id) {
    return get(world, entity, id, __func__);
}

static bool vet_get_many(const kith_world *world, const kith_entity *entities, size_t count,
                         kith_id id, const void *out) {
    kithi_fault *fault = kithi_fault_of(world);
    if (!kithi_check_array(world, entities, count, "entities") ||
        !kithi_check_array(world, out, count, "out"))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!kithi_vet_handle(entities[i], fault)) return false;
    }
    return kithi_vet_id(kithi_store_of(world), id, fault) != NULL;
}

kith_status kith_get_many(const kith_world *world, const kith_entity *entities, size_t count,
                          kith_id id, const void **out) {
    if (!world) return KITH_ERR_ARGUMENT;
    if (!vet_get_many(world, entities, count, id, out)) return kithi_report(world, __func__);
    const kithi_store *store = kithi_store_of(world);
    const kithi_type *type = kithi_type_of(&store->types, id);
    for (size_t i = 0; i < count; i++) {
        const kithi_record *record = kithi_living_record(&store->entities, entities[i]);
        out[i] = record ? kithi_value_at(kithi_locate(store, record, entities[i], type, id)) : NULL;
    }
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

/* Whether it is alive. Only a number that is no entity at all is reported. */
static bool is_listable(const kith_world *world, kith_entity entity, const char *call) {
    return kithi_conclude(world, call, kithi_vet_handle(entity, kithi_fault_of(world))) ==
               KITH_OK &&
           kith_alive(world, entity);
}

size_t kith_ids(const kith_world *world, kith_entity entity, kith_id *out, size_t capacity) {
    kithi_listing listing;
    if (!kithi_begin_listing(&listing, world, __func__, out, capacity) ||
        !is_listable(world, entity, __func__))
        return 0;
    for (kith_id id = KITH_NULL; (id = kithi_next_id(kithi_store_of(world), entity, id));)
        kithi_list_item(&listing, id);
    return listing.count;
}

size_t kith_describe(const kith_world *world, kith_entity entity, char *out, size_t capacity) {
    kithi_text text = kithi_text_into(out, out ? capacity : 0, SIZE_MAX);
    if (!world ||
        kithi_conclude(world, __func__, kithi_check_array(world, out, capacity, "out")) !=
            KITH_OK ||
        !is_listable(world, entity, __func__))
        return 0;
    const kithi_store *store = kithi_store_of(world);
    kithi_spell_entity(&text, entity);
    kithi_text_string(&text, " [");
    const char *separator = "";
    for (kith_id id = KITH_NULL; (id = kithi_next_id(store, entity, id)); separator = ", ") {
        kithi_text_string(&text, separator);
        kithi_spell_id(&text, store, id);
    }
    kithi_text_char(&text, ']');
    return text.length;
}
