/* The calls that list a world's entities and an entity's ids, for programs and for people. */
#include "world/listing.h"

#include "storage/access.h"
#include "world/read.h"
#include "world/spell.h"
#include "world/vet.h"

#include <kith/entity.h>

bool kithi_begin_listing(kithi_listing *listing, const kith_world *world, const char *call,
                         uint64_t *out, size_t capacity) {
    listing->out = out;
    listing->capacity = capacity;
    listing->count = 0;
    return kithi_admits(world, call) &&
           kithi_passes(world, call, kithi_vet_array(world, out, capacity, "out"));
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
    KITHI_EACH_PLACE (place, store, entity, KITHI_EVERY_ID) {
        kithi_list_item(&listing, kithi_id_at(place));
    }
    return listing.count;
}

size_t kith_describe(const kith_world *world, kith_entity entity, char *out, size_t capacity) {
    kithi_text text = kithi_text_into(out, out ? capacity : 0, SIZE_MAX);
    if (!kithi_admits(world, __func__) ||
        !kithi_passes(world, __func__, kithi_vet_array(world, out, capacity, "out")) ||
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
