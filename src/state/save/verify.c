#include "state/save/verify.h"

#include "base/hash.h"
#include "state/save/format.h"
#include "storage/relations/names.h"

#include <string.h>

/* While it is checked, the `row` of an object's record is the number of its type, with this bit
 * once something references the object. */
enum { IS_REFERENCED = 1 << 16 };

/* One list, while it is checked. */
typedef struct inspection {
    kithi_reader *in;
    kithi_contents *contents;
    kithi_saved_list *list;
} inspection;

/* A rule that binds every type, beside those of format.h that a type can choose. */
enum { ALWAYS = 0 };

/* A rule that no save records, so that one which breaks it is taken for that of another type. */
enum { UNSAVED = KITHI_EVERY_RULE + 1 };

/* Passes on whether a list obeys a rule. If the type has gained that rule since the save, then the
 * type has changed, and the save is not corrupt. */
static bool obeys(const inspection *of, unsigned rule, bool holds, const char *or_else) {
    if (holds) return true;
    return KITHI_FAIL(of->in->fault,
                      (of->list->rules & rule) == rule ? KITHI_FAULT_BAD_SAVED_TYPE
                                                       : KITHI_FAULT_TYPE_CHANGED,
                      .id = of->list->type->desc.id, .text = or_else);
}

static uint32_t slot_at(const inspection *of, kithi_side side, uint32_t row) {
    return kithi_saved_slot(of->list, side, row);
}

static kithi_record *record_at(const inspection *of, kithi_side side, uint32_t row) {
    return &of->contents->image.entities.records.items[slot_at(of, side, row)];
}

static bool is_object(const kithi_record *record) {
    return kithi_record_table(record) == KITHI_OBJECT_TABLE;
}

static void erase_notes(const inspection *of, kithi_side side, uint32_t *by_slot) {
    for (uint32_t row = 0; row < of->list->part.count; row++) by_slot[slot_at(of, side, row)] = 0;
}

static bool lists_objects(const kithi_saved_list *list) {
    return list->part.content == KITHI_PLAIN && list->type->desc.shared;
}

static bool mark_objects(const inspection *of) {
    for (uint32_t row = 0; row < of->list->part.count; row++) {
        kithi_record *record = record_at(of, KITHI_SOURCE, row);
        if (!obeys(of, ALWAYS,
                   !is_object(record) &&
                       slot_at(of, KITHI_SOURCE, row) != kith_entity_slot(KITH_GLOBAL),
                   "has an object that is something else too"))
            return false;
        kithi_record_place(record, KITHI_OBJECT_TABLE, kithi_type_number(of->list->type->desc.id));
    }
    return true;
}

static bool verify_set(const inspection *of) {
    uint32_t *is_listed = of->contents->by_slot[0];
    const bool is_of_objects = of->list->part.content == KITHI_UNRELEASED_OBJECTS;
    kithi_source_walk walk = {.list = of->list};
    for (uint32_t row = 0; row < of->list->part.count; row++) {
        const uint32_t slot = kithi_next_saved_source(of->contents, &walk);
        kithi_record *record = &of->contents->image.entities.records.items[slot];
        if (!kithi_require(of->in, is_object(record) == is_of_objects,
                           "an object is taken for an entity, or the reverse") ||
            !kithi_require(of->in, !is_listed[slot]++, "an entity has a component or a name twice"))
            return false;
        if (is_of_objects) record->row |= IS_REFERENCED;
    }
    walk = (kithi_source_walk){.list = of->list};
    for (uint32_t row = 0; row < of->list->part.count; row++)
        is_listed[kithi_next_saved_source(of->contents, &walk)] = 0;
    return true;
}

static bool verify_ends(const inspection *of, uint32_t row) {
    const kith_type_desc *desc = &of->list->type->desc;
    kithi_record *target = record_at(of, KITHI_TARGET, row);
    const bool is_right_kind =
        is_object(target) == desc->shared &&
        (!desc->shared || (uint16_t)target->row == kithi_type_number(desc->id));
    const bool cascades =
        desc->on_target_destroyed == KITH_CLEANUP_DESTROY && of->list->part.content == KITHI_PAIRS;
    if (desc->shared) target->row |= IS_REFERENCED;
    return obeys(of, ALWAYS, is_right_kind && !is_object(record_at(of, KITHI_SOURCE, row)),
                 "has a pair with an end of the wrong kind") &&
           obeys(of, KITHI_CASCADES,
                 !cascades || slot_at(of, KITHI_SOURCE, row) != kith_entity_slot(KITH_GLOBAL),
                 "has a pair that would destroy KITH_GLOBAL");
}

/* Checks the pairs of one source. */
static bool verify_targets(const inspection *of, uint32_t first) {
    const kithi_pair_node *nodes = kithi_part_nodes(&of->list->part);
    uint32_t *last_seen_from = of->contents->by_slot[0];
    uint32_t length = 0;
    for (uint32_t row = first; row != KITHI_NONE; row = nodes[row].links[KITHI_SOURCE].next) {
        uint32_t *noted = &last_seen_from[slot_at(of, KITHI_TARGET, row)];
        if (!verify_ends(of, row) || !obeys(of, ALWAYS, *noted != first + 1, "has a pair twice"))
            return false;
        *noted = first + 1;
        of->list->part.hashed_pairs += ++length > KITHI_SHORT_LIST;
    }
    return obeys(of, ALWAYS, length == 1 || of->list->part.content != KITHI_SHARES,
                 "is shared twice by one entity") &&
           obeys(of, KITHI_IS_EXCLUSIVE, length == 1 || !of->list->type->desc.exclusive,
                 "has two targets for one source, but is exclusive");
}

/* Looks for a cycle. It takes away the pairs of every source that is no target, until none is left
 * or a cycle is. */
static bool verify_acyclic(const inspection *of) {
    if (!kithi_reserve_notes(of->in, of->contents, 1)) return false;
    const kithi_pair_node *nodes = kithi_part_nodes(&of->list->part);
    const uint32_t count = of->list->part.count;
    uint32_t *incoming = of->contents->by_slot[0];
    uint32_t *first_row_of = of->contents->by_slot[1];
    uint32_t *ready = kithi_scratch_for(of->in, count, sizeof *ready);
    if (!ready) return false;

    uint32_t ready_count = 0;
    for (uint32_t row = 0; row < count; row++) incoming[slot_at(of, KITHI_TARGET, row)]++;
    for (uint32_t row = 0; row < count; row++) {
        if (!kithi_begins_list(nodes, KITHI_SOURCE, row)) continue;
        first_row_of[slot_at(of, KITHI_SOURCE, row)] = row + 1;
        if (!incoming[slot_at(of, KITHI_SOURCE, row)]) ready[ready_count++] = row;
    }
    uint32_t left = count;
    while (ready_count) {
        for (uint32_t row = ready[--ready_count]; row != KITHI_NONE;
             row = nodes[row].links[KITHI_SOURCE].next, left--) {
            const uint32_t target = slot_at(of, KITHI_TARGET, row);
            if (--incoming[target] == 0 && first_row_of[target])
                ready[ready_count++] = first_row_of[target] - 1;
        }
    }
    erase_notes(of, KITHI_SOURCE, first_row_of);
    return obeys(of, KITHI_IS_ACYCLIC, left == 0, "has a cycle, but is acyclic");
}

/* Checks that each entity has all its sources among its targets. */
static bool verify_symmetric(const inspection *of) {
    if (!kithi_reserve_notes(of->in, of->contents, 1)) return false;
    const kithi_pair_node *nodes = kithi_part_nodes(&of->list->part);
    const uint32_t count = of->list->part.count;
    uint32_t *last_seen_from = of->contents->by_slot[0];
    uint32_t *first_row_to = of->contents->by_slot[1];
    for (uint32_t row = 0; row < count; row++) {
        if (kithi_begins_list(nodes, KITHI_TARGET, row))
            first_row_to[slot_at(of, KITHI_TARGET, row)] = row + 1;
    }
    uint32_t mirrored = 0;
    for (uint32_t first = 0; first < count; first++) {
        if (!kithi_begins_list(nodes, KITHI_SOURCE, first)) continue;
        for (uint32_t row = first; row != KITHI_NONE; row = nodes[row].links[KITHI_SOURCE].next)
            last_seen_from[slot_at(of, KITHI_TARGET, row)] = first + 1;
        for (uint32_t row = first_row_to[slot_at(of, KITHI_SOURCE, first)] - 1; row != KITHI_NONE;
             row = nodes[row].links[KITHI_TARGET].next)
            mirrored += last_seen_from[slot_at(of, KITHI_SOURCE, row)] == first + 1;
    }
    erase_notes(of, KITHI_TARGET, last_seen_from);
    erase_notes(of, KITHI_TARGET, first_row_to);
    return obeys(of, UNSAVED, mirrored == count, "has a one-sided pair, but is symmetric");
}

static bool verify_pool(const inspection *of) {
    for (uint32_t row = 0; row < of->list->part.count; row++) {
        if (kithi_begins_list(kithi_part_nodes(&of->list->part), KITHI_SOURCE, row) &&
            !verify_targets(of, row))
            return false;
    }
    erase_notes(of, KITHI_TARGET, of->contents->by_slot[0]);
    const kith_type_desc *desc = &of->list->type->desc;
    return (!desc->acyclic || verify_acyclic(of)) && (!desc->symmetric || verify_symmetric(of));
}

static bool has_namesake(const kithi_map *filed, uint64_t key, const kithi_name *name) {
    for (const kithi_map_entry *entry = kithi_map_find(filed, key); entry;
         entry = kithi_map_find_next(filed, entry)) {
        const kithi_name *other = entry->pointer;
        if (other->parent == name->parent && strcmp(other->text, name->text) == 0) return true;
    }
    return false;
}

/* Gives each name its parent, and finds siblings of one name. `children` may have no list. */
static bool verify_names(const inspection *named, const inspection *children) {
    uint32_t *row_of = named->contents->by_slot[0];
    for (uint32_t row = 0; children->list && row < children->list->part.count; row++)
        row_of[slot_at(children, KITHI_SOURCE, row)] = row + 1;

    kithi_heap *heap = &named->in->store->heap;
    kithi_name *names = (void *)kithi_saved_values(named->list)->data;
    kithi_map filed = {0};
    bool is_sound =
        kithi_allocated(named->in->fault, kithi_map_reserve(heap, &filed, named->list->part.count));
    for (kithi_name *name = names; is_sound && name != names + named->list->part.count; name++) {
        const uint32_t noted = row_of[kith_entity_slot(name->owner)];
        if (children->list && noted)
            name->parent = kithi_part_nodes(&children->list->part)[noted - 1].target;
        const uint64_t key = kithi_hash_both(name->parent, name->text_hash);
        is_sound = kithi_require(named->in, !has_namesake(&filed, key, name),
                                 "two siblings have the same name");
        kithi_map_insert(&filed, key)->pointer = name;
    }
    kithi_map_free(heap, &filed);
    if (children->list) erase_notes(children, KITHI_SOURCE, row_of);
    return is_sound;
}

static bool verify_all_referenced(const inspection *of) {
    uint32_t row = 0;
    while (row < of->list->part.count && (record_at(of, KITHI_SOURCE, row)->row & IS_REFERENCED))
        row++;
    return obeys(of, ALWAYS, row == of->list->part.count, "has an object that nothing holds");
}

bool kithi_verify_contents(kithi_reader *in, kithi_contents *contents) {
    if (!kithi_reserve_notes(in, contents, 0)) return false;
    inspection of = {in, contents, NULL};
    inspection named = of;
    inspection children = of;
    for (of.list = contents->lists; of.list; of.list = of.list->next) {
        if (lists_objects(of.list) && !mark_objects(&of)) return false;
    }
    for (of.list = contents->lists; of.list; of.list = of.list->next) {
        const kithi_content content = of.list->part.content;
        if (!lists_objects(of.list) && !(kithi_has_nodes(content) ? verify_pool : verify_set)(&of))
            return false;
        if (content == KITHI_NAMES) named = of;
        if (content == KITHI_PAIRS && of.list->type->desc.id == KITH_CHILD_OF) children = of;
    }
    for (of.list = contents->lists; of.list; of.list = of.list->next) {
        if (lists_objects(of.list) && !verify_all_referenced(&of)) return false;
    }
    return !named.list || verify_names(&named, &children);
}
