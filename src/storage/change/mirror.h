/* The rule of symmetric relations: (R, b) on a and its mirror, (R, a) on b, come and go together.
 *
 * Both pairs are stored, so nothing that reads has to know. A change that touches one is first
 * listed as edits, each of one id on one entity, and listing a pair lists its mirror. The list is
 * then reserved and committed as a whole, as in commit.h, and each entity moves once at most. */
#ifndef KITHI_STORAGE_CHANGE_MIRROR_H
#define KITHI_STORAGE_CHANGE_MIRROR_H

#include "base/arena.h"
#include "storage/change/put.h"
#include "storage/change/spawn.h"

typedef enum kithi_edit_kind {
    KITHI_GAINS,
    KITHI_LOSES,
    KITHI_BORN_WITH, /* a spawn or a clone commits it, but its row counts towards the room */
    KITHI_REPEATED   /* set by reserving: both ends of the pair have listed it */
} kithi_edit_kind;

typedef struct kithi_edit {
    struct kithi_edit *next; /* in the order of listing */
    kithi_link link;
    kith_entity entity;
    kith_id id;
    kithi_type *type;
    kithi_edit_kind kind;
} kithi_edit;

typedef struct kithi_edits {
    kithi_store *store;
    kithi_arena *arena;
    kithi_fault *fault;
    kithi_edit *first, **end;
    kithi_link by_entity; /* the same edits, which reserving sorts by entity and id */
    kithi_run *moves;     /* set by reserving */
} kithi_edits;

static inline bool kithi_has_mirror(const kithi_type *type, kith_id id) {
    return KITHI_UNLIKELY(type->desc.symmetric) && kithi_is_pair(id);
}

/* Whether a pattern matches a symmetric pair of one of the entities. */
bool kithi_removal_has_mirrors(const kithi_store *store, const kithi_run *runs, kith_id pattern);

bool kithi_spawn_has_mirrors(const kithi_spawn *spawn);

/* An empty list, in the arena. NULL, with the fault, if memory runs out. */
kithi_edits *kithi_new_edits(kithi_store *store, kithi_arena *arena, kithi_fault *fault);

/* The functions that list are false, with the fault, if memory runs out or an entity would get a
 * second target of an exclusive relation. The other rules of rules.h have been checked. */

/* The put is of a symmetric pair. */
bool kithi_list_put(kithi_edits *edits, const kithi_put *put);

/* Lists all that the pattern matches, symmetric or not. It cannot match KITH_CHILD_OF. */
bool kithi_list_removal(kithi_edits *edits, const kithi_run *runs, kith_id pattern);

/* Claimed entities are to be born with a symmetric pair. A target that is claimed too is born with
 * the mirror. */
bool kithi_list_births(kithi_edits *edits, const kith_entity *newborns, size_t count, kith_id pair);

bool kithi_reserve_edits(kithi_edits *edits);

/* The newborns are alive by now. */
void kithi_commit_edits(const kithi_edits *edits);

#endif
