/* The names of entities, and the index that finds one among its siblings.
 *
 * A name is the value of a hidden sparse type, whose drop hook takes it out of the index. So
 * nothing that destroys entities needs to know of names. */
#ifndef KITHI_STORAGE_RELATIONS_NAMES_H
#define KITHI_STORAGE_RELATIONS_NAMES_H

#include "storage/store.h"

#include <string.h>

typedef struct kithi_name {
    const char *text; /* counts its references, so that clones and snapshots share it */
    uint64_t text_hash;
    kith_entity owner;
    kith_entity parent; /* as it is filed in the index; KITH_NULL for a root */
} kithi_name;

kith_type_desc kithi_name_type(kithi_store *store);

/* A living entity's name, or NULL. */
kithi_name *kithi_name_of(const kithi_store *store, kith_entity entity);

/* All the names, side by side. */
const kithi_name *kithi_all_names(const kithi_store *store, size_t *count);

/* The child of `parent`, or the root, whose name is these `length` bytes; or KITH_NULL. */
kith_entity kithi_child_named(const kithi_store *store, kith_entity parent, const char *text,
                              size_t length);

/* Enters a name in reserved room of the index. */
void kithi_file_name(kithi_store *store, const kithi_name *name);

/* Files an entity's name, if it has one, under another parent. */
void kithi_refile_name(kithi_store *store, kith_entity entity, kith_entity parent);

/* Whether these `length` bytes, which hold no NUL, can be a name. */
static inline bool kithi_is_a_name(const char *text, size_t length) {
    return length && !memchr(text, '/', length);
}

/* A name with a copy of these bytes, not yet filed. Its text is NULL if memory runs out. */
kithi_name kithi_make_name(kithi_heap *heap, const char *text, size_t length, kith_entity owner,
                           kith_entity parent);

/* Retains the texts of names that have been copied as bytes; releases them when the copies end. */
void kithi_retain_names(const kithi_name *names, size_t count);
void kithi_release_names(kithi_heap *heap, const kithi_name *names, size_t count);

/* Names a living entity; NULL clears its name. It makes no table. */
bool kithi_rename(kithi_store *store, kith_entity entity, const char *text, kithi_fault *fault);

#endif
