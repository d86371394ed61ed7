/* What a copy from another world adds to copy.h: it chooses the trees and their objects, matches
 * the types by name, makes the names anew, and finds what stands for each target that is left
 * behind. All that comes before any handle is claimed, so a user's function can still use the
 * world. */
#ifndef KITHI_STORAGE_CHANGE_IMPORT_H
#define KITHI_STORAGE_CHANGE_IMPORT_H

#include "storage/change/copy.h"

typedef KITHI_ARRAY(kith_entity) kithi_handles;

typedef struct kithi_import {
    /* Set by the caller, which zeroes the rest: `from`, `to`, `arena` and `parent` of the tree, and
     * the user's function, if any. */
    kithi_tree_copy tree;
    kith_remap_fn *outside;
    void *ctx;

    kithi_fault *fault;
    kithi_handles roots;
    kithi_handles tops;  /* the objects, and in the end the roots too */
    kithi_map objects;   /* as a set */
    kithi_map stand_ins; /* from a handle that is not copied to what `outside` gave */
    kithi_map taken;     /* the hashes of the roots' names, and of the pairs with stand-ins */
    bool needs_queue;    /* the plan is void: `outside` has given a target whose spawn is queued */
    bool is_restarted;   /* such a target now counts as dead */
} kithi_import;

/* Lists the nodes under living, ordinary roots, or with NULL, all of the world. */
bool kithi_plan_import(kithi_import *import, const kith_entity *roots, size_t count,
                       kithi_fault *fault);

/* Maps the handles in the values of the copies, once those are committed. */
void kithi_remap_imported(kithi_import *import);

/* The copy of the root that was given at this place. Most are there among the nodes too, which
 * spares sorting those. */
static inline kith_entity kithi_copy_of_root(kithi_import *import, kith_entity root, size_t place) {
    kithi_tree_copy *tree = &import->tree;
    const size_t node = tree->object_count + place;
    return node < tree->count && tree->nodes[node].original == root ? tree->copies[node]
                                                                    : kithi_copy_of(root, tree);
}

/* Frees what is not in the arena, whether or not the copy was made. */
void kithi_end_import(kithi_import *import);

/* Forgets the plan, but for what `outside` has answered. */
void kithi_restart_import(kithi_import *import);

#endif
