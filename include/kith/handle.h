/** @file
 * Handles: the numbers that name entities, types and pairs. */
#ifndef KITH_HANDLE_H
#define KITH_HANDLE_H

#include <kith/export.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

KITH_BEGIN_DECLS

/** Entities, their types and their queries. One thread uses a world at a time. */
typedef struct kith_world kith_world;

/** A slot in the low 28 bits and its generation in the next 20, so it is exact in a double.
 * Once its entity has died, a handle is never alive again. */
typedef uint64_t kith_entity;

/** What an entity can have: `type << 48 | target`. With no target it is the plain component.
 * A pair is not exact in a double. */
typedef uint64_t kith_id;

/** No entity, and no id. */
#define KITH_NULL UINT64_C(0)
/** The entity that holds singletons. It is always alive, and neither a query nor kith_entities()
 * yields it. */
#define KITH_GLOBAL (UINT64_C(1) << 28)
/** The id of type number `n`, from 1 to 0xFEFF, for kith_type_desc::id. */
#define KITH_TYPE_ID(n) (KITH_CAST(kith_id, n) << 48)

/** Wildcard target: the plain component, or a pair with any target. */
#define KITH_ANY UINT64_C(0xFFFFFFFFFFFF)
/** Wildcard target: any entity or object. */
#define KITH_ANY_TARGET UINT64_C(0xFFFFFFFFFFFE)
/** Wildcard target: any entity, so relations only. */
#define KITH_ANY_ENTITY UINT64_C(0xFFFFFFFFFFFD)
/** Wildcard target: any object, so links only. */
#define KITH_ANY_OBJECT UINT64_C(0xFFFFFFFFFFFC)
/** Wildcard type: any type but the built-in ones. */
#define KITH_ANY_TYPE KITH_TYPE_ID(0xFFFF)
/** What kith_pair() makes of a bad argument. Every call refuses it, with KITH_ERR_ARGUMENT. */
#define KITH_BAD_PAIR KITH_TYPE_ID(0xFFFE)

/** Built-in relation from a child to its parent, with which it dies: sparse, exclusive, acyclic. */
#define KITH_CHILD_OF KITH_TYPE_ID(0xFF00)
/** Built-in tag. A query skips an entity that has it, unless one of its terms names it. */
#define KITH_DISABLED KITH_TYPE_ID(0xFF01)
/** Built-in tag for templates, which queries skip as they skip KITH_DISABLED. */
#define KITH_PREFAB KITH_TYPE_ID(0xFF02)
/** Built-in relation from an instance to its base, whose inheritable components it has where it
 * lacks its own: in tables, exclusive, acyclic. */
#define KITH_IS_A KITH_TYPE_ID(0xFF03)

/** kith_pair() as a constant expression, without its checks. */
#define KITH_PAIR(type, target) (KITH_CAST(kith_id, type) | KITH_CAST(kith_id, target))

/** The type of an id, which is the id of its plain component. */
KITH_INLINE kith_id kith_id_type(kith_id id) {
    return id & KITH_ANY_TYPE;
}

/** The target of a pair; KITH_NULL for a plain component. */
KITH_INLINE kith_entity kith_id_target(kith_id id) {
    return id & KITH_ANY;
}

/** The id of the pair (type, target); KITH_BAD_PAIR if either is null or of the wrong kind. */
KITH_INLINE kith_id kith_pair(kith_id type, kith_entity target) {
    const bool is_type = type != KITH_NULL && kith_id_target(type) == KITH_NULL;
    const bool is_target = target >= KITH_GLOBAL && target <= KITH_ANY;
    return is_type && is_target ? KITH_PAIR(type, target) : KITH_BAD_PAIR;
}

/** A small number that no other living entity has: an index for arrays of your own. */
KITH_INLINE uint32_t kith_entity_slot(kith_entity entity) {
    return entity & 0xFFFFFFFU;
}

KITH_END_DECLS

#endif
