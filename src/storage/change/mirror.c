#include "storage/change/mirror.h"

#include "storage/change/commit.h"
#include "storage/tables/table_index.h"

bool kithi_removal_has_mirrors(const kithi_store *store, const kithi_run *runs, kith_id pattern) {
    kithi_walk entities = {runs, 0};
    for (kith_entity entity; (entity = kithi_walk_on(&entities));) {
        KITHI_EACH_PLACE (place, store, entity, pattern) {
            if (kithi_has_mirror(place.column->type, kithi_id_at(place))) return true;
        }
    }
    return false;
}

bool kithi_spawn_has_mirrors(const kithi_spawn *spawn) {
    for (size_t i = 0; i < spawn->value_count; i++) {
        if (kithi_has_mirror(spawn->values[i].type, spawn->values[i].id)) return true;
    }
    return false;
}

/* ---- Listing ---- */

static void *take(const kithi_edits *edits, size_t size) {
    void *piece = kithi_arena_take(&edits->store->heap, edits->arena, size, KITHI_ALIGN);
    return kithi_allocated(edits->fault, piece != NULL) ? piece : NULL;
}

kithi_edits *kithi_new_edits(kithi_store *store, kithi_arena *arena, kithi_fault *fault) {
    const kithi_edits empty = {.store = store, .arena = arena, .fault = fault};
    kithi_edits *edits = take(&empty, sizeof *edits);
    if (!edits) return NULL;
    *edits = empty;
    edits->end = &edits->first;
    kithi_list_init(&edits->by_entity);
    return edits;
}

static bool list_edit(kithi_edits *edits, kithi_edit_kind kind, kith_entity entity, kith_id id) {
    kithi_edit *edit = *edits->end = take(edits, sizeof *edit);
    if (!edit) return false;
    *edit = (kithi_edit){.entity = entity,
                         .id = id,
                         .type = kithi_known_type(&edits->store->types, id),
                         .kind = kind};
    edits->end = &edit->next;
    kithi_list_append(&edits->by_entity, &edit->link);
    return true;
}

static bool list_loss(kithi_edits *edits, kith_entity entity, kith_id id) {
    return list_edit(edits, KITHI_LOSES, entity, id) &&
           (!kithi_has_mirror(kithi_known_type(&edits->store->types, id), id) ||
            list_edit(edits, KITHI_LOSES, kith_id_target(id), KITH_PAIR(kith_id_type(id), entity)));
}

/* One half of a pair, for a living entity that lacks it. */
static bool list_gain(kithi_edits *edits, kith_entity entity, const kithi_type *type,
                      kith_entity partner, bool replaces) {
    const kith_entity rival =
        type->desc.exclusive ? kithi_target_of(edits->store, entity, type) : KITH_NULL;
    const kith_id replaced = KITH_PAIR(type->desc.id, rival);
    if (rival && !replaces)
        return KITHI_FAIL(edits->fault, KITHI_FAULT_EXCLUSIVE, .entity = entity, .id = replaced);
    return (!rival || list_loss(edits, entity, replaced)) &&
           list_edit(edits, KITHI_GAINS, entity, KITH_PAIR(type->desc.id, partner));
}

static bool fail_for_many_sources(const kithi_edits *edits, kith_id pair) {
    return KITHI_FAIL(edits->fault, KITHI_FAULT_TWO_SOURCES, .id = pair);
}

bool kithi_list_put(kithi_edits *edits, const kithi_put *put) {
    const kithi_type *type = put->value->type;
    const kith_id pair = put->value->id;
    const kith_entity target = kith_id_target(pair);
    if (type->desc.exclusive && put->runs && (put->runs->next || put->runs->count > 1))
        return fail_for_many_sources(edits, pair);
    kithi_walk sources = {put->runs, 0};
    for (kith_entity source; (source = kithi_walk_on(&sources));) {
        if (!kithi_find(edits->store, source, pair).column &&
            !(list_gain(edits, source, type, target, put->overwrites) &&
              list_gain(edits, target, type, source, put->overwrites)))
            return false;
    }
    return true;
}

bool kithi_list_removal(kithi_edits *edits, const kithi_run *runs, kith_id pattern) {
    kithi_walk entities = {runs, 0};
    for (kith_entity entity; (entity = kithi_walk_on(&entities));) {
        KITHI_EACH_PLACE (place, edits->store, entity, pattern) {
            if (!list_loss(edits, entity, kithi_id_at(place))) return false;
        }
    }
    return true;
}

bool kithi_list_births(kithi_edits *edits, const kith_entity *newborns, size_t count,
                       kith_id pair) {
    const kithi_type *type = kithi_known_type(&edits->store->types, pair);
    const kith_entity target = kith_id_target(pair);
    if (type->desc.exclusive && count > 1) return fail_for_many_sources(edits, pair);
    for (size_t i = 0; i < count; i++) {
        if (!list_edit(edits, KITHI_BORN_WITH, newborns[i], pair) ||
            (kithi_is_alive(edits->store, target) &&
             !list_gain(edits, target, type, newborns[i], false)))
            return false;
    }
    return true;
}

/* ---- Reserving ---- */

static kithi_edit *edit_at(const kithi_link *link) {
    return KITHI_OWNER(link, kithi_edit, link);
}

static bool comes_before(const kithi_link *a, const kithi_link *b) {
    const kithi_edit *first = edit_at(a);
    const kithi_edit *second = edit_at(b);
    return first->entity != second->entity ? first->entity < second->entity
                                           : first->id < second->id;
}

static kithi_sparse pool_for(const kithi_edit *edit) {
    return kithi_sparse_pairs(edit->type->pairs, kith_id_target(edit->id));
}

/* Each edit adds its row to the pool's `incoming`, and asks for room for the sum. Any but an
 * entity's first may come late in a long list. */
static bool reserve_in_pool(const kithi_edits *edits, const kithi_edit *edit, bool is_first) {
    kithi_heap *heap = &edits->store->heap;
    const kithi_sparse pool = pool_for(edit);
    const uint32_t needed = ++pool.rows->incoming;
    const bool may_hash = !is_first || kithi_sparse_would_hash(pool, edit->entity);
    const bool has_room =
        kithi_sparse_reserve(heap, pool, needed, may_hash ? needed : 0, KITHI_NO_PINS) &&
        kithi_slot_map_reserve(heap, pool.index, edit->entity);
    return kithi_allocated(edits->fault, has_room);
}

/* The table that an entity's edits lead to. They are `count` sorted ones, from `edit` on. */
static kithi_table *table_after(const kithi_edits *edits, const kithi_table *from,
                                const kithi_edit *edit, size_t count) {
    kithi_store *store = edits->store;
    if (!kithi_allocated(edits->fault,
                         KITHI_ARRAY_RESERVE(&store->heap, &store->signature, from->width + count)))
        return NULL;
    /* The old ids lie far enough along for the merge not to overtake them. */
    kith_id *const ids = store->signature.items;
    const kith_id *old = ids + count;
    const kith_id *const end = old + from->width - 1;
    kithi_table_write_signature(from, ids + count);
    size_t length = 0;
    for (; count; count--, edit = edit_at(edit->link.next)) {
        if (edit->type->set) continue;
        while (old != end && *old < edit->id) ids[length++] = *old++;
        if (edit->kind == KITHI_GAINS) ids[length++] = edit->id;
        if (edit->kind == KITHI_LOSES) old++;
    }
    while (old != end) ids[length++] = *old++;
    return kithi_obtain_table(store, (kithi_signature){ids, length}, edits->fault);
}

static kithi_run *new_move(const kithi_edits *edits, const kithi_edit *first, size_t count) {
    const kithi_store *store = edits->store;
    kithi_table *from = kithi_table_of(store, kithi_record_of(&store->entities, first->entity));
    kithi_table *to = table_after(edits, from, first, count);
    kithi_run *move = to ? take(edits, sizeof *move) : NULL;
    if (move) *move = (kithi_run){.table = from, .entities = &first->entity, .count = 1, .to = to};
    return move;
}

/* Goes through the sorted edits, an entity at a time. */
static bool reserve_for_entities(kithi_edits *edits) {
    kithi_run **end = &edits->moves;
    for (const kithi_link *link = edits->by_entity.next; link != &edits->by_entity;) {
        const kithi_edit *first = edit_at(link);
        size_t count = 0;
        bool moves = false;
        for (; link != &edits->by_entity && edit_at(link)->entity == first->entity;
             link = link->next, count++) {
            kithi_edit *edit = edit_at(link);
            if (count && edit_at(link->prev)->id == edit->id) {
                edit->kind = KITHI_REPEATED;
            } else if (!edit->type->set) {
                moves = edit->kind != KITHI_BORN_WITH;
            } else if (edit->kind != KITHI_LOSES && !reserve_in_pool(edits, edit, count == 0)) {
                return false;
            }
        }
        if (!moves) continue;
        *end = new_move(edits, first, count);
        if (!*end) return false;
        end = &(*end)->next;
    }
    return true;
}

bool kithi_reserve_edits(kithi_edits *edits) {
    kithi_list_sort(&edits->by_entity, comes_before);
    const bool has_room = reserve_for_entities(edits);
    for (const kithi_edit *edit = edits->first; edit; edit = edit->next) {
        if (edit->type->pairs) edit->type->pairs->rows.incoming = 0;
    }
    /* No newborn goes to a table that a mirror leads to: a spawn's names no newborn, and a clone's
     * no original. So the two can be reserved apart. */
    return has_room &&
           kithi_allocated(edits->fault,
                           kithi_reserve_moves(&edits->store->heap, edits->moves, KITHI_NO_PINS));
}

/* ---- Committing ---- */

void kithi_commit_edits(const kithi_edits *edits) {
    kithi_store *store = edits->store;
    for (const kithi_edit *edit = edits->first; edit; edit = edit->next) {
        if (!edit->type->set) continue;
        if (edit->kind == KITHI_GAINS) kithi_sparse_insert(store, pool_for(edit), edit->entity);
        if (edit->kind == KITHI_LOSES)
            kithi_commit_remove_at(store, edit->entity, kithi_find(store, edit->entity, edit->id));
    }
    for (const kithi_run *move = edits->moves; move; move = move->next) kithi_move_run(store, move);
}
