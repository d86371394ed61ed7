/* Finds the tables that a plan admits, with no cache. It walks the list of the rarest required id
 * if that is short, and otherwise reads through the masks of all the tables, which lie side by
 * side. */
#ifndef KITHI_QUERY_MATCH_SEARCH_H
#define KITHI_QUERY_MATCH_SEARCH_H

#include "base/arena.h"
#include "query/query.h"

typedef struct kithi_search {
    const kithi_store *store;
    const kithi_plan *plan;
    kith_id key;       /* of the list that it walks; KITH_NULL if it reads the masks */
    kithi_table *next; /* in that list */
    size_t number;     /* of the next mask */
} kithi_search;

/* Of the keys that all the plan's tables are listed under (see table_lists.h), the one with the
 * fewest tables. For a term with KITH_ANY, which has no list, it is the term's id; KITH_NULL if the
 * plan requires nothing of a table. `*count` is that key's tables, or SIZE_MAX. */
kith_id kithi_rarest_key(const kithi_store *store, const kithi_plan *plan, size_t *count);

kithi_search kithi_begin_search(const kithi_store *store, const kithi_plan *plan);

/* The next table, which may be empty, in an order that no caller may see. NULL ends them. */
kithi_table *kithi_search_on(kithi_search *search);

/* Makes `list` the tables that have entities, in the order in which they were last filled, with its
 * items in the arena. False if memory runs out. */
bool kithi_list_tables(const kithi_store *store, const kithi_plan *plan, kithi_heap *heap,
                       kithi_arena *arena, kithi_link *list);

#endif
