/* What a script's calls should do, in the plainest way: a list of facts for each entity, and no
 * index. Every entity here is an alias. */
#ifndef KITH_TESTS_MODEL_H
#define KITH_TESTS_MODEL_H

#include "model/kinds.h"
#include "model/script.h"

enum { MAX_BIRTHS = 1024, MAX_FACTS = 192 };

typedef struct Fact {
    kith_id id;
    kith_entity object; /* which holds the value, if the type is shared */
    int32_t number;
    uint32_t written; /* the call that last wrote it */
} Fact;

typedef struct Being {
    bool alive, released;
    bool awaited;  /* the queue holds the call that makes it */
    uint64_t omen; /* see dice.h */
    kith_id object_type;
    const char *name;
    kith_entity original, clone; /* for a descendant of a clone */
    size_t attached; /* the call that gave it its parent; a bulk call leaves the order open */
    size_t fact_count;
    Fact facts[MAX_FACTS]; /* oldest first */
} Being;

typedef struct Model {
    kith_entity end; /* the next alias */
    uint32_t calls;
    uint64_t omen;             /* of the next birth */
    uint32_t ticks_owed;       /* to the fixed phase */
    kith_entity latest_target; /* it may have died */
    kith_query_desc queries[SCRIPT_QUERIES];
    Being beings[MAX_BIRTHS];
} Model;

typedef struct Happening {
    kith_event kind;
    kith_entity entity;
    kith_id id;
    bool is_fatal;    /* the entity dies */
    int32_t number;   /* of the value that is emitted, or overwritten */
    unsigned hearers; /* for a transition: a bit for each listener whose terms it is about */
} Happening;

typedef struct Forecast {
    kith_status verdict;
    Happening *events; /* in no order; the caller frees them */
    size_t count;
} Forecast;

extern Model model;

#define EACH_ALIAS(alias) for (kith_entity alias = KITH_GLOBAL; (alias) < model.end; (alias)++)

static inline Being *being(kith_entity alias) {
    return &model.beings[kith_entity_slot(alias)];
}

static inline bool is_object(kith_entity alias) {
    return being(alias)->object_type != KITH_NULL;
}

/* Whether a call may name it. */
static inline bool is_usable(kith_entity alias) {
    return alias != KITH_NULL && (being(alias)->alive || being(alias)->awaited);
}

static inline bool has_wildcard_target(kith_id id) {
    return kith_id_target(id) >= KITH_ANY_OBJECT;
}

static inline bool names_an_entity(uint64_t id) {
    return kith_id_target(id) && !has_wildcard_target(id);
}

static inline bool cascades(kith_id id) {
    return kith_id_target(id) && traits(id)->on_target_destroyed == KITH_CLEANUP_DESTROY;
}

static inline bool has_mirror(kith_id id) {
    return names_an_entity(id) && traits(id) && traits(id)->symmetric;
}

static inline bool is_inheritable(kith_id id) {
    return !kith_id_target(id) && traits(id) && traits(id)->inheritable;
}

static inline bool hides(kith_id id) {
    return id == KITH_DISABLED || id == KITH_PREFAB;
}

static inline bool is_sorted(const kith_query_desc *query) {
    return query->sort.member || query->sort.compare;
}

/* model.c: changes. */

/* Makes a call whose arguments are good. If it returns a refusal, the model is in ruins. */
kith_status model_change(const Call *call);

/* Makes the call, unless its verdict is a refusal. */
void model_follow(const Call *call);

/* model_life.c: births, deaths and copies. */

void model_start(void);
void model_copy(Model *to, const Model *from);

/* Takes an alias, unless it is taken already, and gives it an empty being that is not yet alive. */
Being *model_conceive(kith_entity alias);

void model_bury(kith_entity alias);
void model_erase(kith_entity alias, Fact *fact);

/* Ends all that depends on the dead, and the objects that nothing holds. */
void model_settle(void);

/* model_judge.c: verdicts. */

/* The faults that are found when a call is made, even if it is queued. */
kith_status model_check(const Call *call);

/* Whether it takes an object for an entity, or the reverse. A queued call finds that at its turn.
 */
bool mistakes_a_kind(const Call *call);

/* What the world should answer and raise. The model stays as it is. */
kith_status model_judge(const Call *call);
Forecast model_foresee(const Call *call);

/* Rewrites a queued call for what has died before its turn. Returns false if it is dropped. */
bool model_adapt(Call *call);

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
Fact *fact_of(Being *holder, kith_id pattern);

/* The entity that an id is read from: this one, or the nearest base that has an inheritable one. */
kith_entity model_owner(kith_entity alias, kith_id id);

/* How many values of a type the world has. */
size_t model_values(kith_id type);

int32_t model_number(const Fact *fact);
kith_entity model_target(kith_entity source, kith_id relation);
size_t model_depth(kith_entity alias, kith_id relation);

/* Whether `goal` is `start`, or lies along its pairs of this relation. */
bool model_reaches(kith_entity start, kith_id relation, kith_entity goal);

/* The child of `parent`, or the root, that has this name; or KITH_NULL. */
kith_entity model_named(kith_entity parent, const char *name);

/* The entity whose facts a term shows in a visit of this one, or KITH_NULL. */
kith_entity holder_for(const kith_term *term, kith_entity alias);

/* A visit's mark is the product of its terms' marks, which are odd. */
uint64_t mark_of(size_t term, Sight sight);

/* The sum of the marks of a query's visits to one entity, whatever their order. 0 if none. */
uint64_t model_visits(const kith_query_desc *query, Narrowing narrowing, kith_entity alias);

/* Whether an entity's own facts match an observer's terms, which end with a zero. */
bool model_passes(const kith_term *terms, kith_entity alias, Being *holder);

/* What a query's sort goes by for one of its matches, ascending; 0 if it is not sorted. */
int32_t model_key(const kith_query_desc *query, kith_entity alias);

static inline uint64_t mix(uint64_t a, uint64_t b) {
    return (a ^ a >> 31 ^ b) * 0x9E3779B97F4A7C15U + 1;
}

#endif
