/* Answers a join by trying every entity for every variable. It knows the world only by the ids that
 * each entity lists, and restates what terms mean with no index, plan or memo. */
#ifndef KITH_TESTS_BRUTE_FORCE_H
#define KITH_TESTS_BRUTE_FORCE_H

#include <kith/kith.h>

enum { MOST_SLOTS_IN_A_GRAPH = 1024, MOST_ROWS = 20000 };

/* What one term gives in one visit. */
typedef struct Given {
    kith_id id;
    kith_entity owner;
    const void *value;
} Given;

typedef struct Row {
    kith_entity entity;
    kith_entity vars[KITH_MAX_VARS]; /* KITH_NULL for those that the query lacks */
    uint64_t digest;                 /* of what the terms give, in any order */
} Row;

typedef struct Rows {
    Row items[MOST_ROWS];
    size_t count;
} Rows;

/* Reads the world's entities and their ids, for the calls below. */
void survey_world(void);

size_t count_terms(const kith_query_desc *desc);

/* The variables that a query has, a bit for each. */
unsigned vars_of(const kith_query_desc *desc);

bool binds_its_vars(const kith_query_desc *desc);

/* Whether a loop can ask a term for values. */
bool gives_values(const kith_term *term);

uint64_t digest_of_given(Given given);

/* Lists the visits, in no order. False if there are too many, or too many to try. */
bool solve(const kith_query_desc *desc, Rows *rows);

#endif
