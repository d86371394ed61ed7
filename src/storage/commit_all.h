/* One change to many entities, all or nothing. Reserved and committed as in commit.h, and with
 * the result of the single changes in order. */
#ifndef KITHI_STORAGE_COMMIT_ALL_H
#define KITHI_STORAGE_COMMIT_ALL_H

#include "storage/store.h"

/* Entities of one table, in a list of such runs in which no entity comes twice. */
typedef struct kithi_run {
    struct kithi_run *next;
    kithi_table *table;
    const kith_entity *entities; /* NULL: the whole table, in its order */
    uint32_t count;

    /* Set by reserving, in table storage. */
    bool swaps_blocks;
    kithi_table *to; /* NULL if they stay */
} kithi_run;

/* Adds the value where it is absent. With `overwrite` it also replaces those that are present. */
typedef struct kithi_put_all {
    kithi_run *runs;
    kithi_value *value;
    bool overwrite;
    bool has_takers; /* set by reserving: some entity will take the value */
} kithi_put_all;

bool kithi_reserve_put_all(kithi_store *store, kithi_put_all *put, kithi_fault *fault);

/* The value must lie outside the store by now, because rows move under it. */
void kithi_commit_put_all(kithi_store *store, const kithi_put_all *put);

bool kithi_reserve_remove_all(kithi_store *store, kithi_run *runs, const kithi_value *value,
                              kithi_fault *fault);
void kithi_commit_remove_all(kithi_store *store, const kithi_run *runs, const kithi_value *value);

void kithi_commit_destroy_all(kithi_store *store, const kithi_run *runs);

#endif
