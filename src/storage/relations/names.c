#include "storage/relations/names.h"

#include "base/hash.h"
#include "storage/access.h"

typedef struct shared_text {
    size_t references;
    char text[];
} shared_text;

kithi_name kithi_make_name(kithi_heap *heap, const char *text, size_t length, kith_entity owner,
                           kith_entity parent) {
    shared_text *shared = kithi_alloc(heap, sizeof *shared + length + 1, KITHI_ALIGN);
    if (!shared) return (kithi_name){0};
    shared->references = 1;
    shared->text[length] = '\0';
    return (kithi_name){memcpy(shared->text, text, length), kithi_hash_key(text, length), owner,
                        parent};
}

void kithi_retain_names(const kithi_name *names, size_t count) {
    for (size_t i = 0; i < count; i++) KITHI_OWNER(names[i].text, shared_text, text)->references++;
}

void kithi_release_names(kithi_heap *heap, const kithi_name *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        shared_text *shared = KITHI_OWNER(names[i].text, shared_text, text);
        if (--shared->references == 0)
            kithi_free(heap, shared, sizeof *shared + strlen(shared->text) + 1, KITHI_ALIGN);
    }
}

static void unfile(kithi_store *store, const kithi_name *name) {
    kithi_map_entry *entry =
        kithi_map_find(&store->names, kithi_hash_both(name->parent, name->text_hash));
    while (entry && entry->number != name->owner) entry = kithi_map_find_next(&store->names, entry);
    if (entry) kithi_map_remove(&store->names, entry);
}

void kithi_file_name(kithi_store *store, const kithi_name *name) {
    kithi_map_insert(&store->names, kithi_hash_both(name->parent, name->text_hash))->number =
        name->owner;
}

static void drop_names(void *values, size_t count, void *ctx) {
    kithi_store *store = ctx;
    const kithi_name *names = values;
    for (size_t i = 0; i < count; i++) unfile(store, &names[i]);
    kithi_release_names(&store->heap, names, count);
}

kith_type_desc kithi_name_type(kithi_store *store) {
    return (kith_type_desc){.name = "(name)",
                            .id = KITHI_NAME,
                            .size = sizeof(kithi_name),
                            .align = KITHI_ALIGN,
                            .storage = KITH_STORAGE_SPARSE,
                            .hooks = {.drop = drop_names, .ctx = store}};
}

static kithi_sparse storage_of_names(const kithi_store *store) {
    return kithi_sparse_plain(kithi_known_type(&store->types, KITHI_NAME));
}

kithi_name *kithi_name_of(const kithi_store *store, kith_entity entity) {
    const kithi_sparse names = storage_of_names(store);
    const uint32_t row = kithi_sparse_find(names, entity, false);
    return row == KITHI_NONE ? NULL : (void *)kithi_cell(names.values, row);
}

const kithi_name *kithi_all_names(const kithi_store *store, size_t *count) {
    const kithi_sparse names = storage_of_names(store);
    *count = names.rows->count;
    return (const void *)names.values->data;
}

kith_entity kithi_child_named(const kithi_store *store, kith_entity parent, const char *text,
                              size_t length) {
    const kithi_map_entry *entry =
        kithi_map_find(&store->names, kithi_hash_both(parent, kithi_hash_key(text, length)));
    for (; entry; entry = kithi_map_find_next(&store->names, entry)) {
        const kithi_name *name = kithi_name_of(store, entry->number);
        if (name->parent == parent && strncmp(name->text, text, length) == 0 && !name->text[length])
            return name->owner;
    }
    return KITH_NULL;
}

void kithi_refile_name(kithi_store *store, kith_entity entity, kith_entity parent) {
    kithi_name *name = store->names.count ? kithi_name_of(store, entity) : NULL;
    if (!name) return;
    unfile(store, name);
    name->parent = parent;
    kithi_file_name(store, name);
}

static bool reserve_name(kithi_store *store, kithi_sparse names, kith_entity entity) {
    return kithi_map_reserve(&store->heap, &store->names, 1) &&
           kithi_slot_map_reserve(&store->heap, names.index, entity) &&
           kithi_sparse_reserve(&store->heap, names, 1, 0, KITHI_NO_PINS);
}

bool kithi_rename(kithi_store *store, kith_entity entity, const char *text, kithi_fault *fault) {
    const kithi_sparse names = storage_of_names(store);
    uint32_t row = kithi_sparse_find(names, entity, false);
    const bool has_name = row != KITHI_NONE;
    if (!text && has_name) kithi_set_remove_fully(store, names.index->type->set, entity, row);
    if (!text) return true;

    const kith_entity parent = kithi_parent_of(store, entity);
    const kith_entity namesake = kithi_child_named(store, parent, text, strlen(text));
    if (namesake)
        return namesake == entity ||
               KITHI_FAIL(fault, KITHI_FAULT_NAME_TAKEN, .entity = entity, .other = namesake);
    if (!kithi_allocated(fault, has_name || reserve_name(store, names, entity))) return false;
    const kithi_name name = kithi_make_name(&store->heap, text, strlen(text), entity, parent);
    if (!kithi_allocated(fault, name.text != NULL)) return false;

    if (!has_name) row = kithi_sparse_insert(store, names, entity);
    kithi_name *place = (void *)kithi_cell(names.values, row);
    if (has_name) drop_names(place, 1, store);
    *place = name;
    kithi_file_name(store, place);
    return true;
}
