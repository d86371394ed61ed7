/* A watcher finds the entities for which one term's answer may have changed: the suspects.
 *
 * The journal tells it who has gained or lost an id, and writers tell it whose value they could
 * have written. From each such holder it goes back along what the term follows (shares, bases,
 * `via`) to the entities that look at it. So its work follows what was written.
 *
 * A loop that is handed a whole column only flags that. The watcher then compares the column with
 * its shadow, a copy in the same order. Invariant: a row of a shadow has the bytes that the entity
 * in that row had when it was last a suspect. It holds when rows move, because the journal has
 * every entity that changes its row while its type has shadows. */
#ifndef KITHI_QUERY_CHANGES_WATCHER_H
#define KITHI_QUERY_CHANGES_WATCHER_H

#include "base/bitset.h"
#include "query/query.h"

/* What makes a term's value count as changed. */
typedef enum kithi_change_test {
    KITHI_NO_TEST,    /* nothing: the term only decides who matches */
    KITHI_ANY_WRITE,  /* being a suspect, in a query that is not exact */
    KITHI_BY_VERSION, /* a write, for values with hooks */
    KITHI_BY_BYTES
} kithi_change_test;

typedef struct kithi_watcher {
    struct kithi_watcher *next; /* of its type */
    const kithi_plan *plan;
    const kithi_term *term; /* NULL while the watcher is not in use */
    kithi_change_test test;
    bool has_shadows;
    /* It compares the entity's own bytes, which its query writes. Then the tracker tells it of
     * those writes, in place of the loop, and so can tell others' writes from them. */
    bool has_own_writes;
    kithi_journal_reader reader;
    kithi_bitset written;         /* the slots of holders */
    kithi_bitset written_columns; /* the numbers of tables; 0 is the type's sparse set */
    KITHI_ARRAY(struct kithi_shadow) shadows; /* by those numbers */
    kithi_paged versions;                     /* of the holders' values, with KITHI_BY_VERSION */
} kithi_watcher;

/* What the watchers of one query find. */
typedef struct kithi_suspects {
    kithi_bitset slots;
    bool are_all; /* every entity is one */
    /* Room for the holders of one term, and for those that lead to them. */
    KITHI_ARRAY(kith_entity) reached;
    kithi_bitset is_reached;
} kithi_suspects;

/* How many entries a `changed` query wants the journal to hold. With more to read, looking at every
 * entity costs about as much. */
static inline size_t kithi_entries_wanted(const kithi_store *store) {
    return store->entities.records.count / 2;
}

/* Counts a reader in or out of the journal's readers of the types that some terms look at. That
 * includes the relation of a `via` only if the term is remote. */
void kithi_subscribe_to_terms(kithi_store *store, kithi_journal_reader *reader,
                              const kithi_plan *plan, uint32_t terms, bool is_joining);

/* Starts a watcher that is all zero. */
void kithi_watch_term(kithi_store *store, kithi_watcher *watcher, const kithi_plan *plan,
                      uint32_t index);

/* Whether its type has gained or lost hooks since it was started, so it needs another test. */
bool kithi_is_watcher_outdated(const kithi_watcher *watcher);

/* Ends a watcher, and frees its memory. Harmless if it is not in use. */
void kithi_end_watcher(kithi_store *store, kithi_watcher *watcher);

/* Frees the shadows that have not been compared since the last trim; with `now`, all. */
void kithi_trim_watcher(kithi_heap *heap, kithi_watcher *watcher, bool now);

/* Values of one id that may have been written. */
typedef struct kithi_writes {
    const kithi_type *type;
    kith_id id;
    const kith_entity *holders; /* of a shared value: its object, or who shares that */
    size_t count;
    const kithi_plan *writer; /* the loop's, or NULL */
    uint32_t term;            /* of the writer */
    uint32_t column; /* as in `written_columns`, if the loop goes through it all; or KITHI_NONE */
} kithi_writes;

/* Work items may call it at once. It needs no memory: a slot past a watcher's bound is newer than
 * the last collection, so the journal tells of it. */
void kithi_tell_watchers(const kithi_store *store, const kithi_writes *writes);

/* Adds what has happened since the last call to the suspects, whose sets cover every slot. False if
 * memory runs out, and then some suspects may be lost. */
bool kithi_collect_suspects(kithi_store *store, kithi_watcher *watcher, kithi_suspects *suspects);

#endif
