/* Queries with `changed` terms. Each of these runs its query to the end. */
#ifndef KITH_TESTS_CHANGES_H
#define KITH_TESTS_CHANGES_H

#include "support/relations.h"

/* Makes a query that has already seen all there is. */
#define SETTLED_QUERY(...) settled(QUERY(__VA_ARGS__))

/* The query visits these entities, and perhaps their neighbours; a second run visits nothing. */
#define expect_changes(query, ...) expect_changes_at(HERE, query, LIST_OF(kith_entity, __VA_ARGS__))
#define expect_no_changes(query) expect_eq(changes_of(query).count, 0)

/* The entities that the query visits, in order. */
Listing changes_of(kith_query *query);

kith_query *settled(kith_query *query);

bool is_listed(Listing listing, kith_entity entity);

void expect_changes_at(const char *place, kith_query *query, const kith_entity *expected);

#endif
