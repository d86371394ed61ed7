/* Puts one id on runs of entities, or removes all that a pattern matches from them. Either is all
 * or nothing, with the result of changing the entities one by one. Reserved and committed as in
 * commit.h. */
#ifndef KITHI_STORAGE_CHANGE_PUT_H
#define KITHI_STORAGE_CHANGE_PUT_H

#include "storage/change/run.h"

typedef struct kithi_put {
    kithi_run *runs;
    kithi_value *value;
    bool overwrites; /* a value that is present, and another target of an exclusive relation */
    bool has_takers; /* set by reserving: some entity will take the value */
} kithi_put;

/* Makes room for a put, whose rules have been checked: see rules.h. */
bool kithi_reserve_put(kithi_store *store, kithi_put *put, kithi_fault *fault);

/* The value must lie outside the store by now, because rows move under it. */
void kithi_commit_put(kithi_store *store, const kithi_put *put);

/* Finds the table that each run moves to, and makes room there. */
bool kithi_reserve_removal(kithi_store *store, kithi_run *runs, kith_id pattern,
                           kithi_fault *fault);
void kithi_commit_removal(kithi_store *store, const kithi_run *runs, kith_id pattern);

#endif
