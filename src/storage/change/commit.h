/* The steps that changes to one entity are made of. put.h changes many.
 *
 * A change comes in two parts. Reserving may fail, and changes nothing that a caller can see,
 * though it may leave new, empty tables. Committing, which is all that is here, cannot fail. */
#ifndef KITHI_STORAGE_CHANGE_COMMIT_H
#define KITHI_STORAGE_CHANGE_COMMIT_H

#include "storage/access.h"
#include "storage/tables/edges.h"
#include "storage/tables/move.h"

/* Replaces `count` adjacent values. The new one is not among them, nor owned by one of them. */
static inline void kithi_commit_overwrite(kithi_value *value, void *present, size_t count) {
    kithi_drop_values(value->type, present, count);
    kithi_place_values(value, present, count);
}

/* The functions below need no memory. */

/* Removes the id at a place of a sparse type. An object that loses its last reference dies. */
void kithi_commit_remove_at(kithi_store *store, kith_entity entity, kithi_place place);

/* Gives up the reference that an object's maker has. False if that has been done before. */
bool kithi_commit_release(kithi_store *store, kith_entity object);

/* Destroys an entity that no table names. Its sources just lose their pairs: see cascade.h. */
void kithi_commit_destroy(kithi_store *store, kith_entity entity);

/* As kithi_commit_destroy() on each entity in turn; none comes twice. An object may have died by
 * then, with its last reference. */
void kithi_commit_destroy_each(kithi_store *store, const kith_entity *entities, size_t count);

/* As kithi_commit_destroy() on each of a table's entities, in order. */
void kithi_commit_destroy_table(kithi_store *store, kithi_table *table);

/* Drops the values of all the user's types: children's before their parents', then the objects',
 * and KITH_GLOBAL's last. Their rows stay, so it suspends the hooks, for the store to be emptied or
 * freed. */
void kithi_drop_everything(kithi_store *store);

/* Destroys every entity, and empties KITH_GLOBAL. It frees the tables with pairs, which no query
 * knows any more. */
void kithi_commit_clear(kithi_store *store);

#endif
