/* The resolver: it takes a block of entities from a driver, and carries out a plan's steps on all
 * of them, one step at a time. Each step is a tight loop whose loads do not wait for one another.
 *
 * All that is known of the block is in lanes: arrays with an item for each position. A step that
 * drops positions closes the gaps in every lane, so later steps see only the survivors. When a
 * table answers every term, a position stands for a whole table instead, by its first entity. */
#ifndef KITHI_QUERY_RUN_RESOLVER_H
#define KITHI_QUERY_RUN_RESOLVER_H

#include "query/run/driver.h"

enum { KITHI_BLOCK_SIZE = 256 };

typedef struct kithi_location {
    uint32_t table, row;
} kithi_location;

typedef struct kithi_register {
    kith_entity *entities; /* KITH_NULL where there is no target */
    kithi_location *locations;
    const kithi_table *only_table; /* if all its locations are in one */
} kithi_register;

/* Where a position's wildcards have further matches, as bits. */
enum { KITHI_MORE_IN_TABLE = 1, KITHI_MORE_OF_ITS_OWN = 2 };

typedef struct kithi_block {
    struct kith_block shown; /* to the accessors; its bindings have the terms' lanes */

    /* The run. The sets of terms are those of its plan that it has a use for. */
    const kithi_store *store;
    const kithi_plan *plan;
    kithi_driver driver;
    uint32_t deciding; /* may drop positions, as the driver does not vouch for them */
    uint32_t valued, identified, owned; /* have lanes of values, of ids and of owners */
    uint32_t enumerated;
    bool has_whole_tables;
    bool takes_one_segment; /* into a block, however short */
    uint32_t capacity;

    /* The current block. */
    uint32_t count;
    const kith_entity *entities; /* in the driver's memory or the first register; NULL for tables */
    bool is_one_run;             /* they are still in the driver's memory, side by side */
    uint32_t followed, located;  /* sets of registers */
    uint32_t bound;              /* the terms that have been answered */
    uint32_t *origins;           /* a lane: the rows in the driver, unless that yields tables */
    uint8_t *more;               /* a lane, if there are enumerated terms */
    struct kith_batch *batches;  /* a lane, for whole tables */

    /* Room for one step. */
    uint32_t *kept;
    void **unwanted_values;
    kith_id *unwanted_ids;

    kith_id patterns[KITH_MAX_TERMS];      /* the terms' ids, as narrowed */
    kithi_place constants[KITH_MAX_TERMS]; /* the answers of `from` terms */
    kithi_register registers[KITHI_MOST_REGISTERS];
} kithi_block;

/* The bytes that the lanes of any run of a plan need. */
size_t kithi_size_of_lanes(const kithi_plan *plan);

/* Lays out the lanes for a run in such room, and sets `capacity`. A gathered query with wildcards
 * gets twice as many positions, of which the resolver fills only the first half. */
void kithi_make_lanes(kithi_block *block, char *room);

/* Takes up to `most` positions from the driver, and resolves them; none need survive. False if the
 * driver is at its end. */
bool kithi_resolve(kithi_block *block, uint32_t most);

/* Turns the wildcards of a position like an odometer. False when all are back at their first. */
bool kithi_next_combination(kithi_block *block, uint32_t at, kith_entity entity);

/* Copies what the terms have matched from one position to another. */
void kithi_copy_position(kithi_block *block, uint32_t to, uint32_t from);

static inline const kithi_table *kithi_table_in(const kithi_block *block, kithi_location location) {
    return kithi_table_numbered(block->store, location.table);
}

#endif
