/* Copies of whole trees: planned, reserved, and then committed as in commit.h.
 *
 * The plan lists the tree's nodes level by level, with siblings in order, and the copies get their
 * handles and their rows in that order. Nodes that lie side by side in a table form a batch, which
 * is copied a column at a time, and siblings join their parent together. The originals are only
 * read.
 *
 * An instance is a copy that has KITH_IS_A to its original, in place of the inheritable components
 * and of the original's own base. So each has a table, and a batch, of its own. */
#ifndef KITHI_STORAGE_CHANGE_COPY_H
#define KITHI_STORAGE_CHANGE_COPY_H

#include "base/arena.h"
#include "storage/store.h"

typedef struct kithi_copy_node {
    kith_entity original;
    uint32_t parent; /* its place among the nodes; KITHI_NONE for the root */
} kithi_copy_node;

typedef struct kithi_tree_copy {
    /* Set by the caller, which zeroes the rest. */
    const kithi_store *from;
    kithi_store *to;
    kithi_arena *arena; /* for the plan */
    kith_entity parent; /* of the root's copy; may be KITH_NULL */
    bool makes_instances;

    kithi_copy_node *nodes;
    kith_entity *copies; /* one for each node */
    uint32_t count;
    uint32_t name_count;
    struct kithi_batch *batches;
    struct kithi_sparse_id *sparse_ids; /* in the order of their nodes, without the hierarchy */
    uint64_t *by_slot;                  /* see kithi_copy_of() */
    bool is_sorted;
} kithi_tree_copy;

/* Lists the tree under a living entity, and claims a handle for each copy, because pairs inside the
 * tree name them. `root_copy` is one that has been claimed for the root, or KITH_NULL. A failure
 * claims none. */
bool kithi_plan_copy(kithi_tree_copy *tree, kith_entity root, kith_entity root_copy,
                     kithi_fault *fault);

/* Finds the copies' tables, checks that every value can be copied, and makes room. After a failure
 * the handles are the caller's to take back. */
bool kithi_reserve_copy(kithi_tree_copy *tree, kithi_fault *fault);

void kithi_commit_copy(kithi_tree_copy *tree);

/* A kith_remap_fn for a planned tree: a node's copy, and any other handle as it is. */
kith_entity kithi_copy_of(kith_entity original, void *tree);

/* The id that a copy has where its original has this one. */
static inline kith_id kithi_copied_id(kithi_tree_copy *tree, kith_id id) {
    return kithi_is_pair(id) ? KITH_PAIR(kith_id_type(id), kithi_copy_of(kith_id_target(id), tree))
                             : id;
}

/* The kith_event bits that some observer may want of the ids of a reserved tree. */
unsigned kithi_events_of_copy(const kithi_tree_copy *tree);

#endif
