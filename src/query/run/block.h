/* A block: up to a few hundred entities from a driver, and all that has been found out about them.
 *
 * That is kept in lanes: arrays with an item for each position. Whatever drops positions closes the
 * gaps in every lane, so later work is for the survivors alone. A position stands for one entity at
 * first. Once the block is cut into columns, it stands for a whole batch, by that one's first
 * entity; and when a table answers every term, it stands for a whole table from the start. */
#ifndef KITHI_QUERY_RUN_BLOCK_H
#define KITHI_QUERY_RUN_BLOCK_H

#include "query/graph/traverse.h"
#include "query/run/driver.h"

enum { KITHI_BLOCK_SIZE = 512 };

/* A table's number and a row in it, as one number: so the next row is the next location. */
typedef uint64_t kithi_location;

static inline kithi_location kithi_location_at(uint32_t table, uint32_t row) {
    return (uint64_t)table << 32 | row;
}

static inline const kithi_table *kithi_table_in(const kithi_store *store, kithi_location location) {
    return kithi_table_numbered(store, (size_t)(location >> 32));
}

typedef struct kithi_register {
    kith_entity *entities; /* KITH_NULL where there is no target */
    kithi_location *locations;
    const kithi_table *only_table; /* if all its locations are in one */
    bool lines_up;                 /* and follow one another there */
} kithi_register;

/* Where a position's wildcards have further matches, as bits. */
enum { KITHI_MORE_IN_TABLE = 1, KITHI_MORE_OF_ITS_OWN = 2 };

typedef struct kithi_block {
    struct kith_block shown; /* to the accessors: it has the lanes of the terms, and the batches */

    /* The run. The sets of terms are those of its plan that it has a use for. */
    const kithi_store *store;
    const kithi_plan *plan;
    kithi_driver driver;
    kithi_walker *walker;
    struct kithi_join *join;            /* NULL if the run has none */
    uint32_t deciding;                  /* may drop positions: the driver does not vouch for them */
    uint32_t valued, identified, owned; /* have lanes of values, of ids and of owners */
    uint32_t enumerated;
    uint64_t deciding_steps, asked_steps; /* those that serve the deciding terms, and any term */
    bool has_whole_tables;
    bool needs_entities;    /* also for positions that are tables or batches: the first of each */
    bool takes_one_segment; /* into a block, however short */

    /* The current block. */
    uint32_t count;
    const kith_entity *entities; /* the driver's or the first register's; NULL if not needed */
    bool is_one_run;             /* they are still in the driver's memory, side by side */
    bool has_batches;            /* so those are a lane */
    uint32_t followed, located;  /* sets of registers */
    uint64_t done;               /* the steps whose results it has */
    kithi_step step;             /* the latest */
    uint32_t bound;              /* the terms that have been answered */
    uint64_t *origins;           /* a lane: the rows in the driver, unless that yields tables */
    uint8_t *more;               /* a lane, if there are enumerated terms */

    /* Room for one step. */
    uint32_t *kept;
    uint64_t *breaks;

    kith_id patterns[KITH_MAX_TERMS];      /* the terms' ids, as narrowed */
    kithi_place constants[KITH_MAX_TERMS]; /* the answers of `from` terms */
    kithi_register registers[KITHI_MOST_REGISTERS];
} kithi_block;

/* The terms that a run has any use for. */
static inline uint32_t kithi_asked_terms(const kithi_block *block) {
    return block->deciding | block->valued | block->identified | block->owned;
}

static inline const kith_entity *kithi_entities_in(const kithi_block *block, uint32_t reg) {
    return reg ? block->registers[reg].entities : block->entities;
}

/* The bytes that the lanes of any run of a plan need. A gathered query with wildcards
 * gets room for two blocks, of which a driver fills only the first. */
size_t kithi_size_of_lanes(const kithi_plan *plan);

void kithi_make_lanes(kithi_block *block, char *room);

/* Fills a lane with the numbers from `first` up. */
void kithi_count_up(uint64_t *lane, size_t count, uint64_t first);

/* Leaves a block, whose positions are new, knowing only what the driver tells. */
void kithi_forget_steps(kithi_block *block);

/* Takes the next positions from the driver, and at most `most` entities unless it takes whole
 * tables. False if the driver is at its end. */
bool kithi_fill_block(kithi_block *block, uint32_t most);

/* Drops all positions but the `count` that are listed in `kept`. */
void kithi_keep_positions(kithi_block *block, uint32_t count);

/* Fills a lane of words from the positions of another that are listed in `kept`. */
void kithi_gather_lane(void *to, const void *from, const uint32_t *kept, uint32_t count);

/* Copies the variables, and what the terms have matched, from one position to another. */
void kithi_copy_position(kithi_block *block, uint32_t to, uint32_t from);

/* Cuts a block of entities into batches of columns, and keeps the first position of each. The
 * plan's `cutting_steps` have been done, but for sets that line up with the block. */
void kithi_cut_into_columns(kithi_block *block, bool has_waiting_steps);

#endif
