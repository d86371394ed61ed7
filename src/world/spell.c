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
    return kithi_is_alive(store, entity) ? kithi_name_of(store, entity) : NULL;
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

void kithi_spell_pair(kithi_text *text, const kithi_store *store, const char *type_name,
                      kith_entity target) {
    if (target) kithi_text_char(text, '(');
    kithi_text_name(text, type_name);
    if (!target) return;
    kithi_text_string(text, ", ");
    const kithi_name *name = name_if_any(store, target);
    if (name) {
        kithi_text_name(text, name->text);
    } else {
        spell_handle(text, target);
    }
    kithi_text_char(text, ')');
}

void kithi_spell_id(kithi_text *text, const kithi_store *store, kith_id id) {
    const kithi_type *type = kithi_is_hidden(id) ? NULL : kithi_type_of(&store->types, id);
    char unknown[sizeof "KITH_ANY_TYPE"] = "KITH_ANY_TYPE";
    if (!type && kith_id_type(id) != KITH_ANY_TYPE) {
        kithi_text numbered = kithi_text_into(unknown, sizeof unknown, 0);
        kithi_text_string(&numbered, "type ");
        kithi_text_number(&numbered, kithi_type_number(id), 10);
    }
    kithi_spell_pair(text, store, type ? type->desc.name : unknown, kith_id_target(id));
}
