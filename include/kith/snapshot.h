/** @file
 * Rollback: snapshots of a whole world, its hash, and the differences between two.
 *
 * A world's **state** is its entities with their generations, values, pairs, objects and names,
 * the order of children, the free slots, the time that is owed to KITH_PHASE_FIXED, and the timers
 * of systems with an interval. Types, queries, systems and observers are not state, and nor are the
 * values of a transient type. */
#ifndef KITH_SNAPSHOT_H
#define KITH_SNAPSHOT_H

#include <kith/error.h>

KITH_BEGIN_DECLS

/** A copy of a world's state, and of its order of iteration. It belongs to that world. */
typedef struct kith_snapshot kith_snapshot;

/** Makes a snapshot that holds nothing yet. NULL on failure. */
KITH_API kith_snapshot *kith_snapshot_new(kith_world *world);

/** Drops its values and frees it; the world frees those that are left. NULL is ignored. */
KITH_API void kith_snapshot_free(kith_snapshot *snapshot);

/** Copies the world into the snapshot, in place of what that held, and in the same memory if it
 * fits. On failure the snapshot keeps what it held. KITH_ERR_BUSY while changes are queued;
 * KITH_ERR_TYPE if the world has a move-only value that is not transient. */
KITH_API kith_status kith_snapshot_take(kith_snapshot *snapshot);

/** Puts the world back as it was, all or nothing, any number of times. The same calls then give
 * the same handles, order and hash, so a handle that was made since may be issued again.
 *
 * It runs hooks, raises only KITH_ON_RESET, ends every pointer into the world even if memory runs
 * out, and makes every value count as written. A handle that is alive both before and after keeps
 * its transient values, and a transient pair stays if both its ends do. KITH_ERR_BUSY while changes
 * are queued; KITH_ERR_MISSING if the snapshot was never taken. */
KITH_API kith_status kith_snapshot_restore(const kith_snapshot *snapshot);

/** A hash of the world's state; 0 on failure, and never else. It allocates nothing. A `save` hook
 * that fails is KITH_ERR_IO. Of a queue it sees only the handles that were issued.
 *
 * Types count by name, so ids, storage and the order of iteration play no part. A value is read
 * through its `save` hook if it has one, else by its members, which skips padding and what follows
 * the end of a text, else as bytes. Floats count by their bits: -0 is not 0, and processors differ
 * in the NaNs that they compute. */
KITH_API uint64_t kith_world_hash(const kith_world *world);

/** What kith_world_hash() would have given when the snapshot was taken. 0 on failure, which is
 * KITH_ERR_MISSING if it never was. */
KITH_API uint64_t kith_snapshot_hash(const kith_snapshot *snapshot);

/** One way in which two states differ. */
typedef struct kith_difference {
    /** Whom it concerns: who lives in the slot in the first state, else in the second. KITH_NULL
     * for the free slots, the clock and the timers. */
    kith_entity entity;
    /** The type's name, good as long as both worlds. NULL if the difference is not in a component
     * or a pair: in who is alive, a name, or whether an object was released. */
    const char *type;
    kith_entity target; /**< Of a pair; else KITH_NULL. */
    /** The path of the member, such as `bones[2].x`, cut to fit; "" if it is not in a member. */
    char member[64];
    /** All of that as one line, cut to fit: `bob (3v1): Position.x is 1 in the first, 2 in the
     * second`. */
    char text[256];
} kith_difference;

/** Lists what makes the hashes of two worlds differ: by slot, then by type name, then by member;
 * the free slots, the clock and the timers come last. Once a value with a `save` hook differs, all
 * its members that do are listed. It fills up to `capacity` items, and sets `*count` to how many
 * there are. A failure is reported to `first`, whose memory it uses, and sets `*count` to 0. */
KITH_API kith_status kith_world_diff(const kith_world *first, const kith_world *second,
                                     kith_difference *out, size_t capacity, size_t *count);

/** kith_world_diff() with a snapshot, of this world or another, as the second. */
KITH_API kith_status kith_snapshot_diff(const kith_world *first, const kith_snapshot *second,
                                        kith_difference *out, size_t capacity, size_t *count);

/** kith_world_diff() of two snapshots. The first's world stands in for `first`, and a NULL one only
 * fails. */
KITH_API kith_status kith_snapshots_diff(const kith_snapshot *first, const kith_snapshot *second,
                                         kith_difference *out, size_t capacity, size_t *count);

KITH_END_DECLS

#endif
