/* What a script's calls should do, in the plainest way: a list of facts for each entity, and no
 * index. Every entity here is an alias. */
#ifndef KITH_TESTS_MODEL_H
#define KITH_TESTS_MODEL_H

#include "support/script.h"

enum { MAX_BIRTHS = 1024, MAX_FACTS = 40 };

typedef struct Fact {
    kith_id id;
    kith_entity object; /* which holds the value, if the type is shared */
    int32_t number;
} Fact;

typedef struct Being {
    bool alive, released;
    kith_id object_type;
    const char *name;
    kith_entity original; /* of a descendant of a clone */
    size_t attached;      /* the call that gave it its parent; a bulk call leaves the order open */
    size_t fact_count;
    Fact facts[MAX_FACTS]; /* oldest first */
} Being;

typedef struct Model {
    kith_entity end; /* the next alias */
    size_t calls;
    kith_entity latest_target; /* it may have died */
    kith_query_desc queries[SCRIPT_QUERIES];
    Being beings[MAX_BIRTHS];
} Model;

extern Model model;

static inline Being *being(kith_entity alias) {
    return &model.beings[kith_entity_slot(alias)];
}

static inline bool is_object(kith_entity alias) {
    return being(alias)->object_type != KITH_NULL;
}

static inline bool has_wildcard_target(kith_id id) {
    return kith_id_target(id) >= KITH_ANY_OBJECT;
}

static inline bool hides(kith_id id) {
    return id == KITH_DISABLED || id == KITH_PREFAB;
}

/* model.c: changes. */

void model_start(void);
void model_copy(Model *to, const Model *from);

/* What the world should answer. The model stays as it is. */
kith_status model_judge(const Call *call);

/* Makes the call, unless its verdict is a refusal. */
void model_follow(const Call *call);

/* model_read.c: questions. */

/* What kith_iter_set_target() was given; no target means that it was not called. */
typedef struct Narrowing {
    size_t term;
    kith_entity target;
} Narrowing;

/* What a term shows in one visit. A filter shows only whether it is present. */
typedef struct Sight {
    kith_id matched;
    kith_entity owner;
    int32_t number;
} Sight;

/* Whether an id or a wildcard matches this id. */
bool covers(kith_id pattern, kith_id id);

/* The oldest fact that the pattern covers, or NULL. */
Fact *model_find(kith_entity alias, kith_id pattern);

int32_t model_number(const Fact *fact);
kith_entity model_target(kith_entity source, kith_id relation);
size_t model_depth(kith_entity alias, kith_id relation);

/* Whether `goal` is `start`, or lies along its pairs of this relation. */
bool model_reaches(kith_entity start, kith_id relation, kith_entity goal);

/* The child of `parent`, or the root, that has this name; or KITH_NULL. */
kith_entity model_named(kith_entity parent, const char *name);

/* A visit's mark is the product of its terms' marks, which are odd. */
uint64_t mark_of(size_t term, Sight sight);

/* The sum of the marks of a query's visits to one entity, whatever their order. 0 if none. */
uint64_t model_visits(size_t query, Narrowing narrowing, kith_entity alias);

static inline uint64_t mix(uint64_t a, uint64_t b) {
    return (a ^ a >> 31 ^ b) * 0x9E3779B97F4A7C15U + 1;
}

#endif
