#include "world/spell.h"
#include "storage/names.h"

static const char *special_name(kith_entity entity) {
    switch (entity) {
    case KITH_NULL: return "KITH_NULL";
    case KITH_GLOBAL: return "KITH_GLOBAL";
    case KITH_ANY: return "KITH_ANY";
    case KITH_ANY_TARGET: return "KITH_ANY_TARGET";
    case KITH_ANY_ENTITY: return "KITH_ANY_ENTITY";
    case KITH_ANY_OBJECT: return "KITH_ANY_OBJECT";
    default: return NULL;
    }
}

static void spell_handle(kithi_text *text, kith_entity entity) {
    const char *special = special_name(entity);
    if (special) {
        kithi_text_string(text, special);
        return;
    }
    kithi_text_number(text, kith_entity_slot(entity), 10);
    kithi_text_char(text, 'v');
    kithi_text_number(text, kithi_generation(entity), 10);
}

static const kithi_name *name_if_any(const kithi_store *store, kith_entity entity) {
    return kithi_living_record(&store->entities, entity) ? kithi_name_of(store, entity) : NULL;
}

void kithi_spell_entity(kithi_text *text, const kithi_store *store, kith_entity entity) {
    const kithi_name *name = name_if_any(store, entity);
    if (name) {
        kithi_text_name(text, name->text);
        kithi_text_string(text, " (");
    }
    spell_handle(text, entity);
    if (name) kithi_text_char(text, ')');
}

static void spell_type(kithi_text *text, const kithi_store *store, kith_id id) {
    const kithi_type *type = kithi_is_hidden(id) ? NULL : kithi_type_of(&store->types, id);
    if (type) {
        kithi_text_name(text, type->desc.name);
    } else if (kith_id_type(id) == KITH_ANY_TYPE) {
        kithi_text_string(text, "KITH_ANY_TYPE");
    } else {
        kithi_text_string(text, "type ");
        kithi_text_number(text, kithi_type_number(id), 10);
    }
}

void kithi_spell_id(kithi_text *text, const kithi_store *store, kith_id id) {
    if (!kithi_is_pair(id)) {
        spell_type(text, store, id);
        return;
    }
    kithi_text_char(text, '(');
    spell_type(text, store, id);
    kithi_text_string(text, ", ");
    const kithi_name *name = name_if_any(store, kith_id_target(id));
    if (name) {
        kithi_text_name(text, name->text);
    } else {
        spell_handle(text, kith_id_target(id));
    }
    kithi_text_char(text, ')');
}
