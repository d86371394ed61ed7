/* The key of a sorted query: a 64-bit number that stands for a value. For a member it orders as the
 * member does. For a user's function it is the value's address, good until the structure changes.
 */
#ifndef KITHI_QUERY_COMPILE_SORT_KEY_H
#define KITHI_QUERY_COMPILE_SORT_KEY_H

#include "storage/store.h"

#include <kith/query.h>

typedef struct kithi_sort_key {
    uint32_t term; /* as a set of one; empty if the query is not sorted */
    kith_kind kind;
    size_t offset;
    int (*compare)(const void *a, const void *b, void *ctx); /* in place of a kind and an offset */
    void *ctx;
    bool descending;
} kithi_sort_key;

/* Finds the member that `sort` names in the type of its term. False, with the fault, if there is no
 * such number. */
bool kithi_compile_sort_key(const kithi_store *store, const kith_sort *sort, const kithi_type *type,
                            kithi_sort_key *key, kithi_fault *fault);

void kithi_read_keys(const kithi_sort_key *key, void *const *values, size_t count, uint64_t *out);

/* Negative if `a` comes before `b`, and 0 for a tie. `key` is a kithi_sort_key with a function. */
int kithi_compare_by_function(const void *key, uint64_t a, uint64_t b);

#endif
