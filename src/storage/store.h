/* The store: all the entities, types and values of a world. It knows nothing of queries.
 *
 * It never calls up. Instead it lists the tables that are created or dirty (just filled or
 * emptied), and the world passes those on. */
#ifndef KITHI_STORAGE_STORE_H
#define KITHI_STORAGE_STORE_H

#include "storage/journal.h"
#include "storage/rows/rows.h"
#include "storage/slot_map.h"
#include "storage/types/type.h"

/* See relations/sources.h. */
typedef struct kithi_marks {
    KITHI_ARRAY(kith_entity) list;
    KITHI_ARRAY(kith_entity) order; /* the same in another order, for who needs two */
    KITHI_ARRAY(uint64_t) bits;     /* by slot */
    size_t peak;                    /* of the list, since the last trim */
} kithi_marks;

/* See tables/table_index.h. */
typedef struct kithi_number_link {
    uint32_t prev, next;
} kithi_number_link;

typedef struct kithi_table_numbers {
    KITHI_ARRAY(struct kithi_table *) tables; /* NULL where there is none */
    KITHI_ARRAY(kithi_number_link) links;     /* of the free ones; number 0 is the list's head */
    KITHI_ARRAY(uint64_t) type_masks; /* a copy of each table's, to search through; else 0 */
    size_t used_count, free_count;
} kithi_table_numbers;

/* The first few thousand tables share one map, and the others go to a shard by their hash. So a
 * small world has no shards, and no map of a large one takes long to grow or shrink. */
enum { KITHI_UNSHARDED_TABLES = 3072, KITHI_SHARDS = 64 };

typedef struct kithi_table kithi_table;

typedef struct kithi_tables {
    kithi_table_numbers numbers;
    kithi_map by_hash[1 + KITHI_SHARDS];
    uint32_t made_lately; /* since the collector's last slice */
    uint32_t next_shard;  /* for the collector to look at */
    size_t edge_count;
    size_t with_pairs; /* how many tables have one */

    kithi_link created;
    kithi_link dirty; /* those that are not empty are in the order of `filled_at` */
    uint64_t fill_clock;
} kithi_tables;

/* See change/spawn.c. */
enum { KITHI_SPAWN_GUESS_BITS = 6, KITHI_SPAWN_GUESS_WAYS = 4 };

typedef struct kithi_spawn_guess {
    uint32_t sum, table;
} kithi_spawn_guess;

typedef struct kithi_store {
    kithi_entity_index entities;
    kithi_types types;
    kithi_tables tables;
    kithi_slot_maps slot_maps;
    kithi_journal journal;
    kithi_table *root;        /* the empty signature */
    kithi_table *global_root; /* where KITH_GLOBAL lives when it has nothing */
    kithi_table *last_left;   /* never NULL: see kithi_table_to_leave() */
    kithi_map names;          /* the hash of a parent and a name, to the entity */
    uint64_t clock; /* for stamping tables; only the runs of `changed` queries move it on */
    uint64_t restores, resets; /* how often an image was installed, and the generations forgotten */
    struct kithi_levels *levels; /* a list: see change/cycles.h */
    size_t long_search_steps;    /* spent on cycles without levels */
    kithi_watchlist watched_tables;
    kithi_watchlist watched_sets; /* the rows of sparse sets and pair pools */
    kithi_marks marks;
    KITHI_ARRAY(kith_id) signature; /* room to build one in */
    kithi_heap heap;
    kithi_spawn_guess spawned_in[1 << KITHI_SPAWN_GUESS_BITS][KITHI_SPAWN_GUESS_WAYS];
} kithi_store;

/* NULL if the slot is free or claimed. */
KITHI_HOT kithi_table *kithi_table_of(const kithi_store *store, const kithi_record *record) {
    return store->tables.numbers.tables.items[kithi_record_table(record)];
}

bool kithi_is_alive(const kithi_store *store, kith_entity entity);

KITHI_HOT bool kithi_is_alive_inline(const kithi_store *store, kith_entity entity) {
    return kithi_living_record(&store->entities, entity) != NULL;
}

/* For a living entity. */
static inline bool kithi_is_object(const kithi_store *store, kith_entity entity) {
    return kithi_record_table(kithi_record_of(&store->entities, entity)) == KITHI_OBJECT_TABLE;
}

/* NULL for 0. */
static inline kithi_table *kithi_table_numbered(const kithi_store *store, size_t number) {
    return store->tables.numbers.tables.items[number];
}

#endif
