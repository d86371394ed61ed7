/** @file
 * Copies between worlds: a level that was built in a scratch world, on any thread, goes into the
 * live one, and a chunk of that goes out again. */
#ifndef KITH_COPY_H
#define KITH_COPY_H

#include <kith/error.h>
#include <kith/type.h>

KITH_BEGIN_DECLS

/** How to copy. A zero field means the default. */
typedef struct kith_copy_desc {
    kith_entity parent; /**< Of the roots' copies, which become its last children. */
    /** Gives the entity of `to` that stands for a handle of `from` that is not copied, in a pair or
     * a value. Default: KITH_NULL, which also leaves out such a pair. KITH_GLOBAL stands for
     * itself.
     *
     * It is asked once for each handle, unless memory is short. It may read both worlds, and must
     * return. It may make the entity that it gives: what it changes in `to` is queued, and is
     * applied even if the copy fails. */
    kith_remap_fn *outside;
    void *ctx; /**< Passed to `outside`. */
} kith_copy_desc;

/** Copies trees into another world, all or nothing, and writes each root's copy to `out`. `desc`
 * and `out` may be NULL, and `out` may be `roots`. If `roots` is NULL, it copies every entity and
 * object, but no singleton. A root that comes twice, or lies under another, is copied once, in its
 * tree.
 *
 * The copies keep their names, their order, KITH_PREFAB and KITH_DISABLED. The objects that they
 * hold are copied too, and released unless the whole world is copied. Pairs, KITH_ENTITY members
 * and the handles of a `remap` hook that pointed among the originals point among the copies.
 * Observers of `to` hear of them when all are whole, as after kith_clone().
 *
 * Types are matched by name, and may differ in id and storage. Errors are reported to `to`:
 * - KITH_ERR_TYPE: `to` lacks a type in use, or has it with another layout or other rules; a value
 *   is move-only, unless it is transient, which is then left out; a root is an object.
 * - KITH_ERR_EXISTS: a root's name is taken; `outside` gives an entity one pair twice, or a target
 *   that already has a partner in an exclusive, symmetric relation.
 * - KITH_ERR_DEAD: a root, the parent or a target from `outside` is not alive.
 * - KITH_ERR_BUSY: changes are queued in `to`, or either world is a work item's.
 *
 * `from` is only read, so several threads may copy from one world while nothing changes it. */
KITH_API kith_status kith_copy(kith_world *to, const kith_world *from, const kith_entity *roots,
                               size_t count, const kith_copy_desc *desc, kith_entity *out);

KITH_END_DECLS

#endif
