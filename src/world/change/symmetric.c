#include "world/change/symmetric.h"

#include "storage/access.h"
#include "world/events/observer.h"
#include "world/table_events.h"

static kithi_edits *new_edits(kith_world *world) {
    return kithi_new_edits(kithi_store_of(world), &world->scratch, &world->fault);
}

/* KITH_ON_ADD for the gains, or KITH_ON_REMOVE for the losses. */
static bool raise_for_edits(kith_world *world, kith_event event, const kithi_edits *edits) {
    const kithi_edit_kind kind = event == KITH_ON_ADD ? KITHI_GAINS : KITHI_LOSES;
    for (const kithi_edit *edit = edits->first; edit; edit = edit->next) {
        if (edit->kind == kind && !kithi_raise(world, event, edit->entity, edit->id)) return false;
    }
    return true;
}

static bool apply_edits(kith_world *world, kithi_edits *edits) {
    kithi_transition *transitions = NULL;
    if (!kithi_finish_reserving(world, kithi_reserve_edits(edits)) ||
        !kithi_foresee(world, world->core->observers.events, (kithi_change){.edits = edits},
                       &transitions) ||
        !kithi_raise_foreseen(world, KITH_ON_EXIT, transitions) ||
        !raise_for_edits(world, KITH_ON_REMOVE, edits))
        return false;
    kithi_commit_edits(edits);
    if (raise_for_edits(world, KITH_ON_ADD, edits))
        kithi_raise_foreseen(world, KITH_ON_ENTER, transitions);
    return true;
}

bool kithi_put_with_mirrors(kith_world *world, const kithi_put *put) {
    kithi_edits *edits = new_edits(world);
    return edits && kithi_list_put(edits, put) && apply_edits(world, edits);
}

bool kithi_remove_with_mirrors(kith_world *world, const kithi_run *runs, kith_id pattern) {
    kithi_edits *edits = new_edits(world);
    return edits && kithi_list_removal(edits, runs, pattern) && apply_edits(world, edits);
}

/* ---- Spawns and clones ---- */

void kithi_raise_for_mirrors(kith_world *world, const kithi_edits *mirrors) {
    if (raise_for_edits(world, KITH_ON_ADD, mirrors) && kithi_wants_transitions(world))
        world->core->observers.matcher->raise_for_mirrors(world, mirrors);
}

/* The mirrors name the new entities, so those need their handles before they are committed. */
static const kith_entity *claim_handles(kith_world *world, uint32_t count) {
    kithi_store *store = kithi_store_of(world);
    kith_entity *handles =
        kithi_take(world, &world->scratch, kithi_bytes_for(count, sizeof *handles), KITHI_ALIGN);
    if (!handles || !kithi_reserve_handles(&store->heap, &store->entities, count, &world->fault))
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        handles[i] = kithi_issue_handle(&store->entities, KITHI_CLAIMED_SLOT, 0);
    return handles;
}

static kithi_edits *reserve_mirrors_of_spawn(kith_world *world, const kithi_spawn *spawn) {
    kithi_edits *edits = new_edits(world);
    for (size_t i = 0; edits && i < spawn->value_count; i++) {
        const kithi_value *value = &spawn->values[i];
        if (kithi_has_mirror(value->type, value->id) &&
            !kithi_list_births(edits, spawn->claimed, spawn->count, value->id))
            return NULL;
    }
    return edits && kithi_reserve_edits(edits) ? edits : NULL;
}

static bool spawn_with_mirrors(kith_world *world, const kithi_spawn *given, kith_entity *out) {
    kithi_store *store = kithi_store_of(world);
    const size_t slots_before = store->entities.records.count;
    kithi_spawn spawn = *given;
    if (!spawn.claimed) spawn.claimed = claim_handles(world, spawn.count);
    if (!spawn.claimed) return false;
    const kithi_edits *mirrors = kithi_reserve_spawn(store, &spawn, &world->fault)
                                     ? reserve_mirrors_of_spawn(world, &spawn)
                                     : NULL;
    if (!kithi_finish_reserving(world, mirrors != NULL)) {
        for (uint32_t i = spawn.count; i-- > 0;) {
            kithi_retire_tables_naming(store, spawn.claimed[i]);
            if (!given->claimed)
                kithi_take_back_handle(&store->entities, spawn.claimed[i], slots_before);
        }
        return false;
    }
    kithi_commit_spawn(store, &spawn);
    kithi_commit_edits(mirrors);
    if (out) memcpy(out, spawn.claimed, spawn.count * sizeof *out);
    if (kithi_raise_for_spawn(world, &spawn, spawn.claimed))
        kithi_raise_for_mirrors(world, mirrors);
    return true;
}

/* The queue does not rewind the scratch arena after a spawn, since no other takes from it. */
bool kithi_spawn_with_mirrors(kith_world *world, const kithi_spawn *spawn, kith_entity *out) {
    const kithi_arena_mark mark = kithi_arena_position(&world->scratch);
    const bool succeeded = spawn_with_mirrors(world, spawn, out);
    kithi_arena_rewind(&world->scratch, mark);
    return succeeded;
}

kithi_edits *kithi_reserve_mirrors_of_copy(kith_world *world, kithi_tree_copy *tree) {
    kithi_edits *edits = new_edits(world);
    for (uint32_t node = 0; edits && node < tree->count; node++) {
        KITHI_EACH_PLACE (place, tree->from, tree->nodes[node].original, KITHI_EVERY_ID) {
            const kith_id id = kithi_id_at(place);
            const kith_id pair =
                kithi_has_mirror(place.column->type, id) ? kithi_copied_id(tree, id) : KITH_NULL;
            if (pair && !kithi_list_births(edits, &tree->copies[node], 1, pair)) return NULL;
        }
    }
    return edits && kithi_reserve_edits(edits) ? edits : NULL;
}
