/* The store: all the entities, types and values of a world. It knows nothing of queries.
 *
 * It never calls up. Instead it lists the tables that are fresh (just made) or stirred (just
 * filled or emptied), and the world passes those on. */
#ifndef KITHI_STORAGE_STORE_H
#define KITHI_STORAGE_STORE_H

#include "storage/marks.h"
#include "storage/slot_map.h"
#include "storage/table.h"
#include "storage/table_numbers.h"

/* The first few thousand tables share one map, and the others go to a shard by their hash. So a
 * small world has no shards, and no map of a large one takes long to grow or shrink. */
enum { KITHI_UNSHARDED_TABLES = 3072, KITHI_SHARDS = 64 };

typedef struct kithi_tables {
    kithi_table_numbers numbers;
    kithi_map by_hash[1 + KITHI_SHARDS];
    uint32_t made_lately; /* since the collector's last slice */
    uint32_t next_shard;  /* for the collector to look at */
    size_t edge_count;
    size_t with_pairs; /* how many tables have one */

    kithi_link fresh;
    kithi_link stirred; /* those that are not empty are in the order of `filled_at` */
    uint64_t fill_clock;
} kithi_tables;

enum { KITHI_SPAWN_GUESS_BITS = 6 };

typedef struct kithi_store {
    kithi_entity_index entities;
    kithi_types types;
    kithi_tables tables;
    kithi_slot_maps slot_maps;
    kithi_table *root;        /* the empty signature */
    kithi_table *global_root; /* where KITH_GLOBAL lives when it has nothing */
    kithi_map names;          /* the hash of a parent and a name, to the entity */
    uint64_t version;         /* changes whenever an entity or one of its ids comes or goes */
    kithi_watchlist watched_tables;
    kithi_watchlist watched_sets; /* the rows of sparse sets and pair pools */
    kithi_marks marks;
    KITHI_ARRAY(kith_id) signature;                   /* room to build one in */
    uint32_t spawned_in[1 << KITHI_SPAWN_GUESS_BITS]; /* see quick_spawn.h */
    kithi_heap heap;
} kithi_store;

/* The store is all zero but for its heap, and must not move afterwards. Free it on failure too. */
bool kithi_store_init(kithi_store *store, kithi_fault *fault);

/* Drops every value. */
void kithi_store_free(kithi_store *store);

/* For a living entity. */
KITHI_HOT kithi_table *kithi_table_of(const kithi_store *store, const kithi_record *record) {
    return store->tables.numbers.tables.items[kithi_record_table(record)];
}

static inline bool kithi_is_alive(const kithi_store *store, kith_entity entity) {
    return kithi_living_record(&store->entities, entity) != NULL;
}

/* For a living entity. */
static inline bool kithi_is_object(const kithi_store *store, kith_entity entity) {
    return kithi_record_table(kithi_record_of(&store->entities, entity)) == KITHI_OBJECT_TABLE;
}

/* An entity has gained or lost a sparse id of this type, and so may have come to match a query. */
KITHI_HOT void kithi_note_sparse_change(kithi_store *store, const kithi_type *type,
                                        kith_entity entity) {
    store->version++;
    if (!KITHI_UNLIKELY(type->arrival_trackers)) return;
    kithi_table *table = kithi_table_of(store, kithi_record_of(&store->entities, entity));
    if (table) table->gained_at = store->version; /* a clear frees tables before their entities */
}

/* NULL for 0. */
static inline kithi_table *kithi_table_numbered(const kithi_store *store, size_t number) {
    return store->tables.numbers.tables.items[number];
}

#endif
