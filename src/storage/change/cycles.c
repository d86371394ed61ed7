#include "storage/change/cycles.h"

#include "base/arithmetic.h"
#include "base/sort.h"
#include "storage/access.h"

enum { FIRST_STEPS = 8, LONG_SEARCH = 32, GROWTH = 4 };

/* New levels start in the middle, and lie far enough apart for many to be moved between them. */
static const uint64_t middle_level = (uint64_t)1 << 63;
static const uint64_t level_gap = (uint64_t)1 << 32;

typedef struct entity_level {
    kith_entity entity; /* the level is void for a later one in the same slot */
    uint64_t level;
} entity_level;

/* The levels of one relation, in the store's list. */
typedef struct kithi_levels {
    struct kithi_levels *next;
    const kithi_type *relation;
    KITHI_ARRAY(entity_level) by_slot; /* empty while plain searches serve */
    KITHI_ARRAY(kithi_keyed) room;     /* for a stack, or a sort */
    bool was_used;
} kithi_levels;

typedef enum verdict { UNSETTLED, NO_CYCLE, CYCLE, NO_MEMORY } verdict;

/* ---- The levels ---- */

static kithi_levels *levels_of(const kithi_store *store, const kithi_type *relation) {
    kithi_levels *levels = store->levels;
    while (levels && levels->relation != relation) levels = levels->next;
    return levels;
}

/* NULL if the entity has none. */
static uint64_t *level_of(const kithi_levels *levels, kith_entity entity) {
    if (kith_entity_slot(entity) >= levels->by_slot.count) return NULL;
    entity_level *known = &levels->by_slot.items[kith_entity_slot(entity)];
    return known->entity == entity ? &known->level : NULL;
}

bool kithi_has_level(const kithi_store *store, const kithi_type *relation, kith_entity entity) {
    const kithi_levels *levels = levels_of(store, relation);
    return levels && level_of(levels, entity);
}

static bool push(kithi_heap *heap, kithi_levels *levels, kith_entity entity) {
    if (!KITHI_ARRAY_RESERVE(heap, &levels->room, levels->room.count + 1)) return false;
    levels->room.items[levels->room.count++].value = entity;
    return true;
}

/* Gives a level to an entity and to all above it that lack one, targets first. False if memory runs
 * out. */
static bool give_levels(kithi_store *store, kithi_levels *levels, kith_entity start) {
    const kith_id pairs = KITH_PAIR(levels->relation->desc.id, KITH_ANY_TARGET);
    levels->room.count = 0;
    if (!push(&store->heap, levels, start)) return false;
    while (levels->room.count) {
        const size_t height = levels->room.count;
        const kith_entity entity = levels->room.items[height - 1].value;
        if (level_of(levels, entity)) {
            levels->room.count--;
            continue;
        }
        uint64_t highest = 0;
        KITHI_EACH_PLACE (place, store, entity, pairs) {
            const kith_entity target = kith_id_target(kithi_id_at(place));
            const uint64_t *level = level_of(levels, target);
            if (!level && !push(&store->heap, levels, target)) return false;
            if (level && *level > highest) highest = *level;
        }
        if (levels->room.count > height) continue;
        const size_t slot = kith_entity_slot(entity);
        if (!KITHI_ARRAY_EXTEND(&store->heap, &levels->by_slot, slot + 1)) return false;
        levels->by_slot.items[slot] =
            (entity_level){entity, highest ? highest + level_gap : middle_level};
    }
    return true;
}

static bool exceeds_its_targets(const kithi_store *store, const kithi_levels *levels,
                                entity_level source) {
    const kith_id pairs = KITH_PAIR(levels->relation->desc.id, KITH_ANY_TARGET);
    KITHI_EACH_PLACE (place, store, source.entity, pairs) {
        const uint64_t *level = level_of(levels, kith_id_target(kithi_id_at(place)));
        if (!level || *level >= source.level) return false;
    }
    return true;
}

bool kithi_levels_are_in_order(const kithi_store *store) {
    for (const kithi_levels *levels = store->levels; levels; levels = levels->next) {
        for (size_t slot = 0; slot < levels->by_slot.count; slot++) {
            const entity_level known = levels->by_slot.items[slot];
            if (kithi_is_alive(store, known.entity) && !exceeds_its_targets(store, levels, known))
                return false;
        }
    }
    return true;
}

void kithi_forget_levels(kithi_store *store) {
    for (kithi_levels *levels = store->levels; levels; levels = levels->next)
        levels->by_slot.count = 0;
    store->long_search_steps = 0;
}

void kithi_trim_levels(kithi_store *store, bool now) {
    for (kithi_levels **link = &store->levels, *levels; (levels = *link);) {
        if (levels->was_used && !now) {
            levels->was_used = false;
            link = &levels->next;
            continue;
        }
        *link = levels->next;
        KITHI_ARRAY_FREE(&store->heap, &levels->by_slot);
        KITHI_ARRAY_FREE(&store->heap, &levels->room);
        kithi_free(&store->heap, levels, sizeof *levels, KITHI_ALIGN);
        store->long_search_steps = 0;
    }
}

/* ---- Searches ---- */

/* A search through a relation that gives up after some steps. It leaves what it found marked. */
typedef struct search {
    kithi_store *store;
    const kithi_type *relation;
    size_t steps_left;
    bool ran_out_of_memory;

    /* If it has levels, it enters only the entities with one up to `bound`, and notes the `nearest`
     * beyond. A search of targets sees every level with its bits flipped, so both ways ascend. */
    kithi_levels *levels;
    uint64_t flip, bound, nearest;
} search;

static bool is_in_bounds(search *along, kith_entity entity) {
    if (!along->levels) return true;
    const uint64_t *level = level_of(along->levels, entity);
    if (!level) return false;
    const uint64_t seen = *level ^ along->flip;
    if (seen > along->bound && seen < along->nearest) along->nearest = seen;
    return seen <= along->bound;
}

/* Marks entities that the search has reached. False if the search must end. */
static bool reach(search *along, const kith_entity *entities, size_t count) {
    if (count >= along->steps_left) return false;
    along->steps_left -= kithi_max(count, 1);
    for (size_t i = 0; i < count && !along->ran_out_of_memory; i++) {
        along->ran_out_of_memory =
            is_in_bounds(along, entities[i]) &&
            !kithi_mark(&along->store->heap, &along->store->marks, &entities[i], 1);
    }
    return !along->ran_out_of_memory;
}

/* Each of the two searches returns whether it found all there is. */

static bool search_targets(search *along, kith_entity start) {
    const kithi_store *store = along->store;
    const kith_id pairs = KITH_PAIR(along->relation->desc.id, KITH_ANY_TARGET);
    if (!reach(along, &start, 1)) return false;
    for (size_t i = 0; i < store->marks.list.count; i++) {
        const kith_entity source = store->marks.list.items[i];
        KITHI_EACH_PLACE (place, store, source, pairs) {
            const kith_entity target = kith_id_target(kithi_id_at(place));
            if (!reach(along, &target, 1)) return false;
        }
    }
    return true;
}

static bool search_sources(search *along, const kithi_run *starts) {
    const kithi_store *store = along->store;
    const kithi_slot_map *map = kithi_targets_map(along->relation);
    for (const kithi_run *run = starts; run; run = run->next) {
        if (!reach(along, kithi_run_entities(run), run->count)) return false;
    }
    for (size_t i = 0; i < store->marks.list.count; i++) {
        const kith_entity target = store->marks.list.items[i];
        for (uint32_t position = kithi_slot_map_get(map, target); position != KITHI_NONE;) {
            const kithi_span span =
                kithi_take_sources(store, map, target, &position, along->steps_left);
            if (!reach(along, kithi_span_entities(span), span.count)) return false;
        }
    }
    return true;
}

/* ---- The check without levels ---- */

static kith_entity first_marked(const kithi_store *store, const kithi_run *runs) {
    kithi_walk entities = {runs, 0};
    kith_entity entity = kithi_walk_on(&entities);
    while (entity && !kithi_is_marked(&store->marks, entity)) entity = kithi_walk_on(&entities);
    return entity;
}

/* Both ends are searched by turns, with more steps each time. */
static verdict check_by_search(kithi_store *store, const kithi_put *put, kith_entity *closer) {
    const kith_entity target = kith_id_target(put->value->id);
    verdict found = UNSETTLED;
    for (size_t steps = FIRST_STEPS; !found; steps = kithi_bytes_for(steps, GROWTH)) {
        search down = {.store = store, .relation = put->value->type, .steps_left = steps};
        search up = down;
        if (search_sources(&down, put->runs) && !kithi_is_marked(&store->marks, target))
            found = NO_CYCLE;
        kithi_clear_marks(&store->marks);
        if (!found && search_targets(&up, target)) {
            *closer = first_marked(store, put->runs);
            found = *closer ? CYCLE : NO_CYCLE;
        }
        kithi_clear_marks(&store->marks);
        if (down.ran_out_of_memory || up.ran_out_of_memory) return NO_MEMORY;
        if (!found && steps >= LONG_SEARCH) store->long_search_steps += steps;
    }
    return found;
}

/* ---- The check by levels ---- */

/* Moves what a search has found past the level `base`, in its order, and spreads it over the room
 * that is there. No level goes back, because of the neighbours that the search did not enter. False
 * if memory runs out. */
static bool move_past(const search *done, uint64_t base) {
    const kithi_marks *marks = &done->store->marks;
    kithi_levels *levels = done->levels;
    const size_t count = marks->list.count;
    if (!KITHI_ARRAY_RESERVE(&done->store->heap, &levels->room, 2 * count)) return false;
    kithi_keyed *found = levels->room.items;
    for (size_t i = 0; i < count; i++) {
        const kith_entity entity = marks->list.items[i];
        found[i] = (kithi_keyed){*level_of(levels, entity) ^ done->flip, entity};
    }
    kithi_sort_keyed(found, found + count, count, UINT64_MAX, 0);
    const uint64_t share = (done->nearest - base) / (count + 1);
    for (size_t i = 0; i < count; i++) {
        const uint64_t level = base + (i + 1) * (share < level_gap ? share : level_gap);
        if (level > found[i].key) *level_of(levels, found[i].value) = level ^ done->flip;
    }
    return true;
}

/* Tries to make the levels agree with a new pair, by moving the source with what lies below it, or
 * else the target with what lies above. The search goes a little past the other end, and further
 * with more steps, so there is always room for what it finds. */
static verdict try_moving(kithi_store *store, kithi_levels *levels, const kith_entity ends[2],
                          kithi_side side, size_t steps) {
    const kith_entity other_end = ends[side == KITHI_SOURCE ? KITHI_TARGET : KITHI_SOURCE];
    const uint64_t flip = side == KITHI_SOURCE ? 0 : UINT64_MAX;
    const uint64_t base = *level_of(levels, other_end) ^ flip;
    const uint64_t most_found = kithi_min(steps, KITHI_MAX_SLOTS);
    search along = {.store = store,
                    .relation = levels->relation,
                    .steps_left = steps,
                    .levels = levels,
                    .flip = flip,
                    .bound = base + most_found * most_found,
                    .nearest = UINT64_MAX};
    const bool found_all =
        side == KITHI_SOURCE
            ? search_sources(&along, &(kithi_run){.entities = &ends[side], .count = 1})
            : search_targets(&along, ends[side]);
    verdict found = along.ran_out_of_memory ? NO_MEMORY : UNSETTLED;
    if (kithi_is_marked(&store->marks, other_end)) {
        found = CYCLE;
    } else if (found_all) {
        found = move_past(&along, base) ? NO_CYCLE : NO_MEMORY;
    }
    kithi_clear_marks(&store->marks);
    return found;
}

/* Levels drift as a graph grows at one end and dies at the other. One check moves them by less than
 * half of what this leaves spare. */
static bool has_drifted(const uint64_t *level) {
    return level && (*level < middle_level / 2 || *level > middle_level + middle_level / 2);
}

/* UNSETTLED if the levels have drifted too far. */
static verdict check_by_levels(kithi_store *store, kithi_levels *levels, kith_entity source,
                               kith_entity target) {
    if (!give_levels(store, levels, target)) return NO_MEMORY;
    const uint64_t *of_source = level_of(levels, source);
    const uint64_t *of_target = level_of(levels, target);
    if (has_drifted(of_source) || has_drifted(of_target)) return UNSETTLED;
    if (!of_source || *of_source > *of_target) return NO_CYCLE;

    const kith_entity ends[2] = {[KITHI_SOURCE] = source, [KITHI_TARGET] = target};
    verdict found = UNSETTLED;
    for (size_t steps = FIRST_STEPS; !found; steps = kithi_bytes_for(steps, GROWTH)) {
        found = try_moving(store, levels, ends, KITHI_SOURCE, steps);
        if (!found) found = try_moving(store, levels, ends, KITHI_TARGET, steps);
    }
    return found;
}

/* ---- Choosing between the two ---- */

static bool only_adds_leaves(const kithi_store *store, const kithi_put *put) {
    kithi_walk sources = {put->runs, 0};
    for (kith_entity source; (source = kithi_walk_on(&sources));) {
        if (!kithi_adds_a_leaf(store, put->value->type, source, kith_id_target(put->value->id)))
            return false;
    }
    return true;
}

/* Gives a relation its entry in the store's list. NULL if memory runs out. */
static kithi_levels *add_levels(kithi_store *store, const kithi_type *relation) {
    kithi_levels *levels = kithi_alloc(&store->heap, sizeof *levels, KITHI_ALIGN);
    if (!levels) return NULL;
    *levels = (kithi_levels){.next = store->levels, .relation = relation};
    return store->levels = levels;
}

static verdict check_each_by_levels(kithi_store *store, kithi_levels *levels, const kithi_put *put,
                                    kith_entity *closer) {
    verdict found = NO_CYCLE;
    kithi_walk sources = {put->runs, 0};
    levels->was_used = true;
    while (found == NO_CYCLE && (*closer = kithi_walk_on(&sources)))
        found = check_by_levels(store, levels, *closer, kith_id_target(put->value->id));
    if (!found) kithi_forget_levels(store);
    return found;
}

bool kithi_check_acyclic(kithi_store *store, const kithi_put *put, kithi_fault *fault) {
    if (only_adds_leaves(store, put)) return true;
    kithi_levels *levels = levels_of(store, put->value->type);
    kith_entity closer = KITH_NULL;
    verdict found = UNSETTLED;
    if (levels && levels->by_slot.count) {
        found = check_each_by_levels(store, levels, put, &closer);
    } else if (store->long_search_steps > store->entities.records.count) {
        /* Searches have cost about as much as an array of levels will. */
        store->long_search_steps = 0;
        if (!levels) levels = add_levels(store, put->value->type);
        found = levels ? check_each_by_levels(store, levels, put, &closer) : NO_MEMORY;
    }
    if (!found) found = check_by_search(store, put, &closer);
    if (found == CYCLE)
        return KITHI_FAIL(fault, KITHI_FAULT_CYCLE, .entity = closer, .id = put->value->id);
    return kithi_allocated(fault, found == NO_CYCLE);
}
