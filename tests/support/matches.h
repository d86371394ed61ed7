/* Queries, and what they match. */
#ifndef KITH_TESTS_MATCHES_H
#define KITH_TESTS_MATCHES_H

#include "support/expect.h"

#include <kith/kith.h>

/* Makes a query, which the world frees: `QUERY(KITH_IN(Position), KITH_NOT(Frozen))`. */
#define QUERY(...) query_from(&(kith_query_desc){.terms = {__VA_ARGS__}})
#define EVERYTHING() QUERY({0})

// clang-format off
#define MAYBE(T) {.id = T##_id, .match = KITH_OPTIONAL}
#define EITHER(T) {.id = T##_id, .match = KITH_ANY_OF}
#define FROM(T, entity) {.id = T##_id, .from = (entity)}
// clang-format on

/* The query visits these entities once each, in any order, and counts as many. */
#define expect_matches(query, ...) expect_matches_at(HERE, query, LIST_OF(kith_entity, __VA_ARGS__))
#define expect_no_matches(query) expect_matches(query, KITH_NULL)

typedef struct Matches {
    kith_entity *entities; /* in the order of iteration; good until the world ends */
    size_t count;
    size_t batches;
} Matches;

kith_query *query_from(const kith_query_desc *desc);

/* The same query, made from the text that its terms are printed as. */
kith_query *query_through_text(const kith_query_desc *desc);

Matches matches_of(kith_query *query);

/* How many visits a run makes, which may be more or fewer than the entities that match. */
size_t visit_count(kith_query *query);

/* An iteration that stands on its first batch. The caller ends it. */
void start_loop(kith_iter *it, kith_query *query);

/* The number that a term's column holds for one row: 0 for a tag, ABSENT for an absent term. */
int32_t number_at(const kith_iter *it, size_t term, kith_id id, size_t row);

void expect_matches_at(const char *place, kith_query *query, const kith_entity *expected);

#endif
