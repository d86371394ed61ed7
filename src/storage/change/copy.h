/* Copies of whole trees: planned, reserved, and then committed as in commit.h.
 *
 * The plan lists the tree's nodes level by level, with siblings in order, and the copies get their
 * handles and their rows in that order. Nodes that lie side by side in a table form a batch, which
 * is copied a column at a time, and siblings join their parent together. The originals are only
 * read.
 *
 * An instance is a copy that has KITH_IS_A to its original, in place of the inheritable components
 * and of the original's own base. So each has a table, and a batch, of its own.
 *
 * A copy from another world (import.h) has several roots, after the objects that they hold. Its ids
 * are translated, and may change their storage. */
#ifndef KITHI_STORAGE_CHANGE_COPY_H
#define KITHI_STORAGE_CHANGE_COPY_H

#include "base/arena.h"
#include "storage/access.h"
#include "storage/relations/names.h"

typedef struct kithi_copy_node {
    kith_entity original;
    uint32_t parent; /* its place among the nodes; KITHI_NONE for a root or an object */
} kithi_copy_node;

/* An id that a node's copy gets other than by a column of its original's table: in a sparse set or
 * a pair pool, or else in its table, from one of those. */
typedef struct kithi_sparse_id {
    struct kithi_sparse_id *next;
    kithi_place from;
    kith_id id;
    kithi_sparse to;
    uint32_t node;
    uint32_t row;   /* set by committing */
    bool is_hashed; /* it comes late in a long list of pairs */
} kithi_sparse_id;

enum { KITHI_RECENT_TABLES = 64 };

typedef struct kithi_tree_copy {
    /* Set by the caller, which zeroes the rest. */
    const kithi_store *from;
    kithi_store *to;
    kithi_arena *arena; /* for the plan */
    kith_entity parent; /* of the roots' copies; may be KITH_NULL */
    bool makes_instances;

    /* Only from another world. */
    kithi_type **types;                /* the twins, by kithi_type_place(); NULL for one left out */
    kithi_name *names;                 /* by node, made in `to` */
    const struct kithi_batch **recent; /* by the low bits of their originals' table numbers */
    kith_remap_fn *outside;
    void *outside_ctx;
    uint32_t object_count;
    bool has_sparse_twins; /* of types that are in tables in `from` */
    bool has_handles;      /* in the copied values, which are then still the originals' */

    kithi_copy_node *nodes;
    kith_entity *copies; /* one for each node */
    uint32_t count;
    uint32_t top_count; /* of the objects and the roots */
    uint32_t name_count;
    struct kithi_batch *batches;
    struct kithi_sparse_id *sparse_ids; /* in the order of their nodes, without the hierarchy */
    uint64_t *by_slot;                  /* see kithi_copy_of() */
    bool is_sorted;
} kithi_tree_copy;

/* Lists the trees under living entities, none of which lies under another. */
bool kithi_list_copy(kithi_tree_copy *tree, const kith_entity *tops, size_t count,
                     kithi_fault *fault);

/* Claims a handle for each copy, because pairs inside the tree name them. `root_copy` is one that
 * has been claimed for the first, or KITH_NULL. A failure claims none. */
bool kithi_claim_copies(kithi_tree_copy *tree, kith_entity root_copy, kithi_fault *fault);

/* Finds the copies' tables, checks that every value can be copied, and makes room. After a failure
 * the handles are the caller's to take back. */
bool kithi_reserve_copy(kithi_tree_copy *tree, kithi_fault *fault);

void kithi_commit_copy(kithi_tree_copy *tree);

/* An entity's place among the nodes; KITHI_NONE if it is not copied. */
uint32_t kithi_place_among_nodes(kithi_tree_copy *tree, kith_entity original);

/* A kith_remap_fn for a tree that has its handles: a node's copy, and any other handle as it is, or
 * as `outside` maps it. */
kith_entity kithi_copy_of(kith_entity original, void *tree);

kith_id kithi_translate_id(kithi_tree_copy *tree, kith_id id);

/* The id that a copy has where its original has this one; KITH_NULL if an import leaves it out. */
static inline kith_id kithi_copied_id(kithi_tree_copy *tree, kith_id id) {
    return kithi_is_pair(id) || tree->types ? kithi_translate_id(tree, id) : id;
}

/* The kith_event bits that some observer may want of the ids of a reserved tree. */
unsigned kithi_events_of_copy(const kithi_tree_copy *tree);

#endif
