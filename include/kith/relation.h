/** @file
 * Relations: pairs (type, target), and the hierarchy that is built on them.
 *
 * Any type can be a relation. Every call that takes an id takes a kith_pair(), whose value has
 * the relation's type. An entity has at most one of each pair, beside the type's plain component.
 *
 * - A target must be alive, and may be the source itself unless the type is acyclic. On an
 *   acyclic type, the call that would close a cycle is KITH_ERR_CYCLE.
 * - On an exclusive type, kith_add() of a second target is KITH_ERR_EXISTS; kith_set() replaces it.
 * - On a symmetric type, every call that gives a (R, b) or takes it away does the same with (R, a)
 *   on b, all or nothing, and observers hear of both. The rules hold at both ends. So if it is
 *   exclusive too, kith_set() frees both former partners; any other call that would give an entity
 *   a second one is KITH_ERR_EXISTS, and so is a bulk call that gives the pair to several.
 * - No pair ever points at a dead entity. When a target dies, its sources lose the pair or die
 *   too, as kith_type_desc::on_target_destroyed says, and the tables that named it are freed.
 *   KITH_GLOBAL cannot be the source of a pair that would destroy it: KITH_ERR_ARGUMENT.
 * - A queued pair whose target has died by its turn is skipped. Under KITH_CLEANUP_DESTROY its
 *   source is destroyed, or never spawned. */
#ifndef KITH_RELATION_H
#define KITH_RELATION_H

#include <kith/error.h>

KITH_BEGIN_DECLS

/** The first of kith_targets(), which is the only one of an exclusive relation; or KITH_NULL. */
KITH_API kith_entity kith_target(const kith_world *world, kith_entity source, kith_id relation);

/** Lists the targets of a source, one for each pair. `relation` is a plain id, or KITH_ANY_TYPE.
 * A sparse type's come in the order in which they were added. It fills up to `capacity` items and
 * returns how many there are. */
KITH_API size_t kith_targets(const kith_world *world, kith_entity source, kith_id relation,
                             kith_entity *out, size_t capacity);

/** Lists the sources of a target, as kith_targets() does the reverse, through an index. Of an
 * object it lists the links, not the shares. */
KITH_API size_t kith_sources(const kith_world *world, kith_entity target, kith_id relation,
                             kith_entity *out, size_t capacity);

/** Lists all that reach `root` through one or more pairs of a relation, or of any that is not built
 * in for KITH_ANY_TYPE. Each comes once and `root` never, whatever diamonds and cycles there are.
 * They come breadth first, so nearer ones before farther ones, by the order of kith_sources(). It
 * fills up to `capacity` items and returns how many there are; 0, with KITH_ERR_MEMORY, if there is
 * no memory for the search. */
KITH_API size_t kith_descendants(const kith_world *world, kith_entity root, kith_id relation,
                                 kith_entity *out, size_t capacity);

/** Makes `child` the last child of `parent`, or a root if that is KITH_NULL; it sets the pair
 * (KITH_CHILD_OF, parent). Under the same parent it keeps its place. KITH_ERR_EXISTS if its name
 * is taken there; KITH_ERR_CYCLE if `parent` is `child` or below it. */
KITH_API kith_status kith_set_parent(kith_world *world, kith_entity child, kith_entity parent);

/** The parent, or KITH_NULL. */
KITH_API kith_entity kith_parent(const kith_world *world, kith_entity child);

/** Lists the children in the order in which they were attached. It fills up to `capacity` items
 * and returns how many there are. */
KITH_API size_t kith_children(const kith_world *world, kith_entity parent, kith_entity *out,
                              size_t capacity);

/** Takes KITH_DISABLED off an entity and its descendants, or puts it on them. */
KITH_API kith_status kith_enable(kith_world *world, kith_entity root, bool enabled);

/** Puts KITH_PREFAB on an entity and its descendants, which makes them a template to clone or
 * to instantiate. */
KITH_API kith_status kith_make_prefab(kith_world *world, kith_entity root);

/** Copies an entity with its descendants, all or nothing, and returns the copy; KITH_NULL on
 * failure. The copy has the same parent and no name; its descendants keep their names and their
 * order, and none has KITH_PREFAB. Pairs, KITH_ENTITY members and the handles of a `remap` hook
 * that pointed into the tree point into the copy. Objects are shared, not copied. A move-only value
 * is KITH_ERR_TYPE. The target of a symmetric pair that leaves the tree gains a pair with the copy,
 * which for an exclusive type is KITH_ERR_EXISTS. */
KITH_API kith_entity kith_clone(kith_world *world, kith_entity original);

/** kith_clone() under `parent`, which may be KITH_NULL, where each copy is an instance: it has
 * (KITH_IS_A, its original) in place of the original's inheritable components and base. Those
 * values are not copied, so they may be move-only, and their handles still point into the prefab.
 * `prefab` may be any entity that can be cloned, such as another instance. If a queued call finds
 * it or `parent` dead at its turn, the instance is never made. */
KITH_API kith_entity kith_instantiate(kith_world *world, kith_entity prefab, kith_entity parent);

KITH_END_DECLS

#endif
