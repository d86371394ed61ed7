#include "world/events/transition.h"

#include "base/hash.h"
#include "base/sort.h"
#include "storage/access.h"
#include "storage/change/mirror.h"
#include "storage/relations/sources.h"
#include "world/events/observer.h"

struct kithi_transition {
    kithi_transition *next;
    kith_entity entity;
    uint64_t serial; /* of the observer, which may be freed before its turn */
    uint64_t edits;  /* of the observers, when it was foreseen */
    kith_event event;
};

/* One entity after another, on the other side of a change. Each kind of change has its own `has`.
 */
typedef struct other_side {
    kithi_aspect aspect;
    kith_world *world;
    kithi_transition **end; /* of the list that is being made; NULL in hindsight */
    const kithi_change *change;
    const kithi_link *first_edit; /* of this entity, in the list by entity */
} other_side;

static const other_side *side_of(const kithi_aspect *aspect) {
    return (const other_side *)aspect;
}

/* ---- Judging one entity ---- */

static bool matches(const kith_observer *observer, kith_entity entity) {
    return kithi_filter_holds(&observer->filter,
                              &(kithi_aspect){&observer->callback.core->store, .entity = entity});
}

/* The event that the change is for an observer; 0 if it is none, or one that is not wanted. */
static unsigned event_for(const kith_observer *observer, const void *ctx) {
    const other_side *side = ctx;
    if (!(observer->desc.events & KITHI_TRANSITION_EVENTS) ||
        !(observer->filter.types & side->aspect.types))
        return 0;
    const bool matches_now = matches(observer, side->aspect.entity);
    const unsigned event = matches_now == (side->end != NULL) ? KITH_ON_EXIT : KITH_ON_ENTER;
    return (observer->desc.events & event) &&
                   kithi_filter_holds(&observer->filter, &side->aspect) != matches_now
               ? event
               : 0;
}

/* Lists the entity's transitions, or in hindsight raises them. */
static bool judge(other_side *side, kith_entity entity) {
    kith_world *world = side->world;
    side->aspect.entity = entity;
    if (!side->end) return kithi_raise_for_watchers(world, entity, event_for, side, false);
    for (const kith_observer *observer = world->core->observers.first_watcher; observer;
         observer = observer->next_watcher) {
        const unsigned event = event_for(observer, side);
        if (!event) continue;
        kithi_transition *found = kithi_take(world, &world->scratch, sizeof *found, KITHI_ALIGN);
        if (!found) return false;
        *found = (kithi_transition){NULL, entity, observer->callback.serial,
                                    world->core->observers.edits, (kith_event)event};
        *side->end = found;
        side->end = &found->next;
    }
    return true;
}

/* ---- Births and deaths ---- */

typedef struct life_event {
    kith_event event;
    kith_entity entity;
} life_event;

static unsigned event_of_life(const kith_observer *observer, const void *ctx) {
    const life_event *life = ctx;
    return (observer->desc.events & life->event) && matches(observer, life->entity) ? life->event
                                                                                    : 0;
}

static bool raise_for_life(kith_world *world, kith_event event, kith_entity entity) {
    return kithi_raise_for_watchers(world, entity, event_of_life, &(life_event){event, entity},
                                    event == KITH_ON_EXIT);
}

/* ---- Puts and removals ---- */

static bool has_after_change(const kithi_aspect *aspect, kith_id pattern) {
    const kithi_change *change = side_of(aspect)->change;
    const kithi_types *types = &aspect->store->types;
    if (pattern == change->gained || (pattern == change->lost && !change->gained))
        return change->gained != KITH_NULL;
    if (change->gained &&
        kithi_matches(pattern, change->gained, kithi_known_type(types, change->gained)))
        return true;
    KITHI_EACH_PLACE (place, aspect->store, aspect->entity, pattern) {
        if (!kithi_matches(change->lost, kithi_id_at(place), place.column->type)) return true;
    }
    return false;
}

static bool judge_runs(other_side *side) {
    const kithi_change *change = side->change;
    side->aspect.has = has_after_change;
    side->aspect.types = kithi_type_bits(change->gained ? change->gained : change->lost);
    for (const kithi_run *run = change->runs; run; run = run->next) {
        for (uint32_t i = 0; i < run->count; i++) {
            if (!judge(side, kithi_run_entities(run)[i])) return false;
        }
    }
    return true;
}

/* ---- Symmetric pairs ---- */

static const kithi_edit *edit_at(const kithi_link *link) {
    return KITHI_OWNER(link, kithi_edit, link);
}

/* No id is edited twice, so the entity keeps a match if it has more than the edits take away. */
static bool has_across_edits(const kithi_aspect *aspect, kith_id pattern) {
    const other_side *side = side_of(aspect);
    const kithi_edit_kind takes = side->end ? KITHI_LOSES : KITHI_GAINS;
    size_t taken = 0;
    for (const kithi_link *link = side->first_edit;
         link != &side->change->edits->by_entity && edit_at(link)->entity == aspect->entity;
         link = link->next) {
        const kithi_edit *edit = edit_at(link);
        if (edit->kind == KITHI_REPEATED || !kithi_matches(pattern, edit->id, edit->type)) continue;
        if (edit->kind != takes) return true;
        taken++;
    }
    KITHI_EACH_PLACE (place, aspect->store, aspect->entity, pattern) {
        if (taken-- == 0) return true;
    }
    return false;
}

static bool judge_edits(other_side *side) {
    side->aspect.has = has_across_edits;
    const kithi_link *link = NULL;
    KITHI_EACH_LINK (link, &side->change->edits->by_entity) {
        const kithi_edit *edit = edit_at(link);
        if (edit->entity == side->aspect.entity || edit->kind == KITHI_BORN_WITH ||
            edit->kind == KITHI_REPEATED)
            continue;
        side->first_edit = link;
        if (!judge(side, edit->entity)) return false;
    }
    return true;
}

static other_side new_side(kith_world *world, const kithi_change *change, kithi_transition **list) {
    return (other_side){{kithi_store_of(world), .types = UINT64_MAX}, world, list, change, NULL};
}

static bool raise_for_mirrors(kith_world *world, const kithi_edits *mirrors) {
    const kithi_change change = {.edits = mirrors};
    other_side side = new_side(world, &change, NULL);
    return judge_edits(&side);
}

/* ---- The survivors of a death ---- */

static bool has_after_deaths(const kithi_aspect *aspect, kith_id pattern) {
    KITHI_EACH_PLACE (place, aspect->store, aspect->entity, pattern) {
        const kith_entity object = kithi_object_at(place);
        const kith_entity other = object ? object : kith_id_target(kithi_id_at(place));
        if (!other || !kithi_is_marked(&aspect->store->marks, other)) return true;
    }
    return false;
}

/* A survivor may lose several pairs, and `judged` has it from the first on. */
static bool judge_sources(other_side *side, const kithi_slot_map *map, kith_entity target,
                          kithi_map *judged) {
    const kithi_store *store = side->aspect.store;
    for (uint32_t position = kithi_slot_map_get(map, target); position != KITHI_NONE;) {
        const kithi_span span = kithi_take_sources(store, map, target, &position, SIZE_MAX);
        for (uint32_t i = 0; i < span.count; i++) {
            const kith_entity source = kithi_span_entities(span)[i];
            if (kithi_is_marked(&store->marks, source) || kithi_map_find(judged, source)) continue;
            if (!kithi_allocated(&side->world->fault,
                                 kithi_map_reserve(side->world->heap, judged, 1)) ||
                !judge(side, source))
                return false;
            kithi_map_insert(judged, source);
        }
    }
    return true;
}

static bool judge_survivors(other_side *side, kithi_map *judged) {
    const kithi_store *store = side->aspect.store;
    side->aspect.has = has_after_deaths;
    for (size_t i = 0; i < store->marks.order.count; i++) {
        const kith_entity target = store->marks.order.items[i];
        for (const kithi_type *type = kithi_next_relation_to(store, target, KITH_NULL); type;
             type = kithi_next_relation_to(store, target, type->desc.id)) {
            if (!(kithi_events_of(&store->types, type) & KITHI_WANTS_TRANSITIONS)) continue;
            if ((type->desc.shared &&
                 !judge_sources(side, kithi_sharers_map(type), target, judged)) ||
                !judge_sources(side, kithi_targets_map(type), target, judged))
                return false;
        }
    }
    return true;
}

/* ---- Foresight ---- */

static bool foresee(kith_world *world, const kithi_change *change, kithi_transition **list) {
    other_side side = new_side(world, change, list);
    if (world->core->observers.are_muted) return true;
    if (change->edits) return judge_edits(&side);
    if (change->gained || change->lost) return judge_runs(&side);
    kithi_map judged = {0};
    const bool succeeded = judge_survivors(&side, &judged);
    kithi_map_free(world->heap, &judged);
    return succeeded;
}

/* An observer may have been replaced since, by one that the entity does not match. */
static bool raise_foreseen(kith_world *world, kith_event event, const kithi_transition *list) {
    for (; list; list = list->next) {
        if (list->event != event) continue;
        kith_observer *observer = world->core->observers.first_watcher;
        while (observer && observer->callback.serial != list->serial)
            observer = observer->next_watcher;
        if (observer &&
            (list->edits == world->core->observers.edits ||
             ((observer->desc.events & event) && matches(observer, list->entity))) &&
            !kithi_call_watcher(world, observer, event, list->entity, event == KITH_ON_EXIT))
            return false;
    }
    return true;
}

const kithi_matcher *kithi_the_matcher(void) {
    static const kithi_matcher matcher = {matches, foresee, raise_foreseen, raise_for_life,
                                          raise_for_mirrors};
    return &matcher;
}

/* ---- Additions that were muted ---- */

typedef struct before_additions {
    other_side side;
    const kith_addition *additions;
    size_t count;
    /* Two for each addition: its place in the list, above the hash of its entity with its id, and
     * with none. They are sorted by hash. NULL if memory has run out. */
    const uint64_t *keys;
} before_additions;

static uint32_t hash_of(kith_entity entity, kith_id id) {
    return kith_entity_slot(kithi_hash_both(entity, id));
}

/* The first place that lists the id for the entity, or any id if that is null; else the count. */
static size_t place_of(const before_additions *list, kith_entity entity, kith_id id) {
    const uint32_t hash = hash_of(entity, id);
    const size_t count = list->keys ? 2 * list->count : list->count;
    size_t at = 0;
    for (size_t end = list->keys ? count : 0; at < end;) {
        const size_t middle = at + (end - at) / 2;
        if (kith_entity_slot(list->keys[middle]) < hash) {
            at = middle + 1;
        } else {
            end = middle;
        }
    }
    for (; at < count && (!list->keys || kith_entity_slot(list->keys[at]) == hash); at++) {
        const size_t place = list->keys ? (size_t)(list->keys[at] >> KITHI_SLOT_BITS) : at;
        if (list->additions[place].entity == entity && (!id || list->additions[place].id == id))
            return place;
    }
    return list->count;
}

static bool had_before_additions(const kithi_aspect *aspect, kith_id pattern) {
    const before_additions *list = (const before_additions *)aspect;
    KITHI_EACH_PLACE (place, aspect->store, aspect->entity, pattern) {
        if (place_of(list, aspect->entity, kithi_id_at(place)) == list->count) return true;
    }
    return false;
}

void kithi_raise_for_additions(kith_world *world, const kith_addition *additions, size_t count) {
    const kithi_arena_mark mark = kithi_arena_position(&world->scratch);
    uint64_t *keys = kithi_arena_take(world->heap, &world->scratch,
                                      kithi_bytes_for(count, 4 * sizeof *keys), KITHI_ALIGN);
    for (size_t i = 0; keys && i < count; i++) {
        const uint64_t place = (uint64_t)i << KITHI_SLOT_BITS;
        keys[2 * i] = place | hash_of(additions[i].entity, additions[i].id);
        keys[2 * i + 1] = place | hash_of(additions[i].entity, KITH_NULL);
    }
    if (keys) kithi_sort_by_bits(keys, keys + 2 * count, 2 * count, KITHI_MAX_SLOTS - 1);

    before_additions list = {new_side(world, NULL, NULL), additions, count, keys};
    list.side.aspect.has = had_before_additions;
    for (size_t i = 0; i < count; i++) {
        const kith_entity entity = additions[i].entity;
        if (kithi_is_alive(kithi_store_of(world), entity) &&
            place_of(&list, entity, KITH_NULL) == i && !judge(&list.side, entity))
            break;
    }
    kithi_arena_rewind(&world->scratch, mark);
}
