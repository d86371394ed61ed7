/* The calls that compare two states. Each state is listed as sorted facts, and the lists are
 * merged. */
#include "schedule/timer.h"
#include "state/diff/compare.h"
#include "state/element.h"
#include "state/hash.h"
#include "state/snapshot/snapshot.h"
#include "world/errors/check_args.h"
#include "world/errors/report.h"

#include <stdlib.h>

typedef KITHI_ARRAY(kithi_fact) facts;

static int by_slot_and_topic(const void *a, const void *b) {
    const kithi_fact *first = a;
    const kithi_fact *second = b;
    int order = kithi_compare(kith_entity_slot(first->entity), kith_entity_slot(second->entity));
    if (!order)
        order = kithi_compare_topics(first->type, first->content, second->type, second->content);
    return order ? order : kithi_compare(first->target, second->target);
}

static kithi_fact fact_at(const kithi_strip *strip, uint32_t row) {
    const kith_entity end = kithi_strip_target(strip, row);
    const bool is_share = strip->content == KITHI_SHARES;
    return (kithi_fact){.entity = strip->entities[row],
                        .type = strip->values->type,
                        .content = strip->content,
                        .target = is_share ? KITH_NULL : end,
                        .other = is_share ? end : kithi_strip_sibling(strip, row),
                        .value = kithi_cell_or_null(strip->values, row)};
}

/* Lists the facts of an image. False if memory runs out. */
static bool list_facts(kithi_heap *heap, const kithi_image *image, facts *list) {
    kithi_part part;
    for (size_t position = 0; kithi_next_part(image, &position, &part);) {
        kithi_strip strip;
        for (uint32_t column = 0; kithi_next_strip(&part, &column, &strip);) {
            if (!KITHI_ARRAY_RESERVE(heap, list, list->count + strip.count)) return false;
            for (uint32_t row = 0; row < strip.count; row++)
                list->items[list->count++] = fact_at(&strip, row);
        }
    }
    if (list->items) qsort(list->items, list->count, sizeof *list->items, by_slot_and_topic);
    return true;
}

static const kithi_fact *next_in_slot(const facts *list, size_t position, size_t slot) {
    return list->items && position < list->count &&
                   kith_entity_slot(list->items[position].entity) == slot
               ? &list->items[position]
               : NULL;
}

/* Moves past the facts of one slot, and compares them if the same entity lives there in both. */
static void merge_slot(kithi_differences *found, const facts lists[2], size_t positions[2],
                       size_t slot, bool is_same_entity) {
    for (;;) {
        const kithi_fact *first = next_in_slot(&lists[0], positions[0], slot);
        const kithi_fact *second = next_in_slot(&lists[1], positions[1], slot);
        if (!first && !second) return;
        const int order =
            first && second ? by_slot_and_topic(first, second) : (first == NULL) - (second == NULL);
        positions[0] += order <= 0;
        positions[1] += order >= 0;
        if (is_same_entity && order == 0) kithi_compare_facts(found, first, second);
        if (is_same_entity && order != 0)
            kithi_differ_by_fact(found, order < 0 ? first : second, order > 0);
    }
}

static void merge(kithi_differences *found, const kithi_image *first, const kithi_image *second,
                  const facts lists[2]) {
    size_t positions[2] = {0};
    for (size_t slot = 0;
         slot < kithi_max(first->entities.records.count, second->entities.records.count); slot++) {
        const kith_entity in_first = kithi_entity_in_slot(&first->entities, slot);
        const kith_entity in_second = kithi_entity_in_slot(&second->entities, slot);
        if (in_first != in_second) kithi_differ_in_life(found, in_first, in_second);
        merge_slot(found, lists, positions, slot, in_first == in_second);
    }
    if (kithi_hash_free_slots(&first->entities) != kithi_hash_free_slots(&second->entities))
        kithi_differ_as_a_whole(found, "the free slots differ, so the next handles will");
    if (kithi_load_bits(&first->time_owed, sizeof(double)) !=
        kithi_load_bits(&second->time_owed, sizeof(double)))
        kithi_differ_as_a_whole(found, "the time that is owed to KITH_PHASE_FIXED differs");
}

static void merge_timers(kithi_differences *found, const kithi_core *core, const kithi_image *first,
                         const kithi_image *second) {
    for (size_t i = 0, k = 0;;) {
        const kithi_timer *one = i < first->timer_count ? &first->timers[i] : NULL;
        const kithi_timer *other = k < second->timer_count ? &second->timers[k] : NULL;
        if (!one && !other) return;
        const uint64_t key = !other || (one && one->key < other->key) ? one->key : other->key;
        i += one && one->key == key;
        k += other && other->key == key;
        if (one && other && kithi_hash_timer(one) == kithi_hash_timer(other)) continue;
        const kith_system *system = kithi_system_with_timer(core, key);
        kithi_differ_in_timer(found, system ? system->callback.name : NULL);
    }
}

static bool diff(const kith_world *world, const kithi_image *first, const kithi_image *second,
                 kith_difference *out, size_t capacity, size_t *count) {
    kithi_heap *heap = world->heap;
    kithi_differences found = {
        .stores = {first->store, second->store}, .out = out, .capacity = capacity};
    facts lists[2] = {0};
    kithi_fault *fault = kithi_fault_of(world);
    bool succeeded = kithi_allocated(fault, list_facts(heap, first, &lists[0]) &&
                                                list_facts(heap, second, &lists[1]));
    if (succeeded) {
        merge(&found, first, second, lists);
        merge_timers(&found, world->core, first, second);
    }
    if (found.unreadable) {
        const kithi_type *type =
            kithi_type_named(&first->store->types, found.unreadable->type->desc.name);
        succeeded = KITHI_FAIL(fault, KITHI_FAULT_SAVE_HOOK, .entity = found.unreadable->entity,
                               .id = type->desc.id);
    }
    KITHI_ARRAY_FREE(heap, &lists[0]);
    KITHI_ARRAY_FREE(heap, &lists[1]);
    *count = succeeded ? found.count : 0;
    return succeeded;
}

/* `second` is the view that has the second state, or NULL. */
static bool check_diff(const kith_world *first, const kith_world *second,
                       const kith_difference *out, size_t capacity, const size_t *count) {
    if (!second || !count) {
        kithi_fail_null(first, second ? "count" : "the second");
        return false;
    }
    return kithi_check_array(first, out, capacity, "out") && kithi_check_not_worker(first) &&
           (second->role == KITHI_OWNER_VIEW ||
            KITHI_FAIL(kithi_fault_of(first), KITHI_FAULT_IN_WORK_ITEM));
}

kith_status kith_world_diff(const kith_world *first, const kith_world *second, kith_difference *out,
                            size_t capacity, size_t *count) {
    if (count) *count = 0;
    if (!kithi_admits(first, __func__)) return kithi_refusal(first);
    if (!check_diff(first, second, out, capacity, count)) return kithi_report(first, __func__);
    const kithi_image images[] = {kithi_live_image(first->core), kithi_live_image(second->core)};
    return kithi_conclude(first, __func__,
                          diff(first, &images[0], &images[1], out, capacity, count));
}

/* Compares with `first`, or with the world if that is NULL. */
static kith_status diff_snapshot(const kith_world *world, const kith_snapshot *first,
                                 const kith_snapshot *second, kith_difference *out, size_t capacity,
                                 size_t *count, const char *call) {
    if (count) *count = 0;
    if (!kithi_admits(world, call)) return kithi_refusal(world);
    kithi_fault *fault = kithi_fault_of(world);
    if (!check_diff(world, second ? &second->core->view : NULL, out, capacity, count) ||
        (first && !kithi_check_taken(first, fault)) || !kithi_check_taken(second, fault))
        return kithi_report(world, call);
    const kithi_image image = first ? first->capture.image : kithi_live_image(world->core);
    return kithi_conclude(world, call,
                          diff(world, &image, &second->capture.image, out, capacity, count));
}

kith_status kith_snapshot_diff(const kith_world *first, const kith_snapshot *second,
                               kith_difference *out, size_t capacity, size_t *count) {
    return diff_snapshot(first, NULL, second, out, capacity, count, __func__);
}

kith_status kith_snapshots_diff(const kith_snapshot *first, const kith_snapshot *second,
                                kith_difference *out, size_t capacity, size_t *count) {
    return diff_snapshot(first ? &first->core->view : NULL, first, second, out, capacity, count,
                         __func__);
}
