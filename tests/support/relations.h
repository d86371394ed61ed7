/* The relations and shared types that a RelationTest's world has, and listings of them. */
#ifndef KITH_TESTS_RELATIONS_H
#define KITH_TESTS_RELATIONS_H

#include "support/expect.h"
#include "support/fixture.h"

/* A WorldTest whose world has the types below too. */
#define RelationTest(suite, name, variants) \
    static void suite##_##name##_body(void); \
    WorldTest(suite, name, variants) { \
        register_relations(); \
        suite##_##name##_body(); \
    } \
    static void suite##_##name##_body(void)

/* The pair of a type's name and a target or a wildcard: `PAIR(Likes, bob)`. */
#define PAIR(T, target) KITH_PAIR(T##_id, target)
#define ChildOf_id KITH_CHILD_OF

extern kith_id Likes_id;   /* a tag */
extern kith_id Owes_id;    /* an Owned */
extern kith_id Follows_id; /* an int32_t, described as "number"; exclusive */
extern kith_id Inside_id;  /* an Owned; exclusive and acyclic */
extern kith_id Needs_id;   /* a tag; acyclic */
extern kith_id PartOf_id;  /* an Owned; its sources die with their target */
extern kith_id Mesh_id;    /* an Owned; shared */
extern kith_id Skin_id;    /* a value like that of Follows; shared and exclusive */

/* Symmetric tags, from register_symmetric_relations(). */
extern kith_id Knows_id;
extern kith_id Weds_id;  /* exclusive */
extern kith_id Twins_id; /* exclusive; each dies with the other */

/* TYPE(), with the layout and the hooks of Owned. */
#define OWNING_TYPE(...) register_owning((kith_type_desc){__VA_ARGS__})

/* The listing holds these entities, in any order. KITH_NULL stands for none. */
#define expect_targets(source, relation, ...) \
    expect_set_at(HERE, targets_of(source, relation), LIST_OF(kith_entity, __VA_ARGS__))
#define expect_sources(target, relation, ...) \
    expect_set_at(HERE, sources_of(target, relation), LIST_OF(kith_entity, __VA_ARGS__))

/* The listing holds these entities, in this order. */
#define expect_sequence(listing, ...) \
    expect_sequence_at(HERE, listing, LIST_OF(kith_entity, __VA_ARGS__))
#define expect_children(parent, ...) expect_sequence(children_of(parent), __VA_ARGS__)

#define expect_dead(...) expect_dead_at(HERE, LIST_OF(kith_entity, __VA_ARGS__))

typedef struct Listing {
    kith_entity *entities; /* good until the world ends */
    size_t count;
} Listing;

void register_relations(void);
void register_symmetric_relations(void);
kith_id register_owning(kith_type_desc desc);

/* Registers a tag that is sparse in every variant. */
kith_id sparse_tag(const char *name);

/* Makes an entity under `parent`, with this name. Either may be null. */
kith_entity node(kith_entity parent, const char *name);

kith_entity object_of(kith_id type, int32_t number);
kith_entity clone_of(kith_entity original);

/* Entities with no components. The handles are good until the world ends. */
kith_entity *create_crowd(size_t count);

Listing targets_of(kith_entity source, kith_id relation);
Listing sources_of(kith_entity target, kith_id relation);
Listing descendants_of(kith_entity root, kith_id relation);
Listing children_of(kith_entity parent);

void expect_set_at(const char *place, Listing listing, const kith_entity *expected);
void expect_sequence_at(const char *place, Listing listing, const kith_entity *expected);
void expect_dead_at(const char *place, const kith_entity *entities);

#endif
