#include "model/model.h"
#include "model/player.h"
#include "support/support.h"

typedef struct Kin {
    kith_entity clone, original, copy, parent;
} Kin;

/* Roots wait in `pending` until they are alive, and then move to `found` with their descendants. */
static Kin pending[MAX_BIRTHS], found[MAX_BIRTHS];
static size_t pending_count, found_count;

void forget_clones(void) {
    pending_count = found_count = 0;
}

void before_clone(kith_entity original, kith_entity parent) {
    expect(pending_count < MAX_BIRTHS);
    pending[pending_count++] = (Kin){.original = original, .parent = parent};
}

void after_clone(kith_entity clone) {
    if (pending_count == 0 || pending[pending_count - 1].clone) return;
    pending[pending_count - 1].clone = clone;
    pending_count -= clone == KITH_NULL;
}

static void study_tree(kith_entity clone, kith_entity original) {
    size_t next = found_count;
    found[found_count++] = (Kin){clone, original, .copy = clone};
    for (; next < found_count; next++) {
        Listing originals = children_of(found[next].original);
        /* An instance may have been made inside its prefab. */
        if (originals.count > 0 && originals.entities[originals.count - 1] == clone)
            originals.count--;
        const Listing copies = children_of(found[next].copy);
        /* A clone without descendants may raise no event, and is then seen after later changes. */
        if (copies.count != originals.count) continue;
        expect(found_count + copies.count < MAX_BIRTHS);
        for (size_t i = 0; i < copies.count; i++) {
            found[found_count++] = (Kin){clone, originals.entities[i], .copy = copies.entities[i]};
        }
    }
}

void study_clones(kith_entity member) {
    for (size_t i = pending_count; i-- > 0;) {
        Kin root = pending[i];
        if (!root.clone) {
            for (root.clone = member;
                 root.clone && kith_parent(world, root.clone) != root.parent;) {
                root.clone = kith_parent(world, root.clone);
            }
        }
        if (!kith_alive(world, root.clone)) continue;
        study_tree(root.clone, root.original);
        pending[i] = pending[--pending_count];
    }
}

kith_entity copy_in(kith_entity clone, kith_entity original) {
    for (size_t i = 0; i < found_count; i++) {
        if (found[i].clone == clone && found[i].original == original) return found[i].copy;
    }
    fail_at(HERE, "the clone %s has no copy of %s", LABEL(clone), LABEL(original));
}
