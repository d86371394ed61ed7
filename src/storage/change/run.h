/* Runs: the entities that one change is made to, grouped by their tables. */
#ifndef KITHI_STORAGE_CHANGE_RUN_H
#define KITHI_STORAGE_CHANGE_RUN_H

#include "storage/rows/capacity.h"
#include "storage/store.h"
#include "storage/tables/table.h"

/* Entities of one table, in a list of such runs in which no entity comes twice. */
typedef struct kithi_run {
    struct kithi_run *next;
    kithi_table *table;
    const kith_entity *entities; /* NULL: the whole table, in its order */
    uint32_t count;

    /* Set by reserving. */
    bool swaps_blocks;
    kithi_table *to; /* NULL if they stay */
} kithi_run;

static inline const kith_entity *kithi_run_entities(const kithi_run *run) {
    return run->entities ? run->entities : kithi_row_entities(&run->table->rows);
}

/* Goes through the entities of a list of runs: `kithi_walk entities = {runs, 0};` */
typedef struct kithi_walk {
    const kithi_run *run;
    uint32_t at;
} kithi_walk;

/* The next entity of a walk; KITH_NULL at the end. */
kith_entity kithi_walk_on(kithi_walk *entities);

/* Makes room for each run in the table that it goes to. False if memory runs out. */
bool kithi_reserve_moves(kithi_heap *heap, kithi_run *runs, kithi_pins pins);

void kithi_move_run(kithi_store *store, const kithi_run *run);

#endif
