#include "state/save/arrange.h"

#include "storage/tables/table_index.h"

#include <stdlib.h>
#include <string.h>

/* A node of a tree in which each entity goes one step down for each of its ids, so that those of
 * one table share a path. The root is the first. */
typedef struct prefix {
    kith_id id;
    uint32_t parent, latest_child;
    uint32_t table; /* the position of the path's part plus one; 0 until that is found */
} prefix;

typedef struct arranger {
    kithi_reader *in;
    kithi_contents *contents;
    KITHI_ARRAY(prefix) prefixes;
    uint32_t *prefix_of;      /* by slot */
    KITHI_ARRAY(kith_id) ids; /* of one path */
    /* A part for each distinct signature, which counts its entities and has no columns yet. */
    KITHI_ARRAY(kithi_part) tables;
    kithi_map by_hash;
} arranger;

static kith_id id_at(const kithi_saved_list *list, uint32_t row) {
    return KITH_PAIR(list->type->desc.id, list->part.content == KITHI_PAIRS
                                              ? kithi_part_nodes(&list->part)[row].target
                                              : KITH_NULL);
}

/* Only the latest child is looked at, since a save lists the entities of a table together. Where it
 * does not, a signature gets several paths. False if memory runs out. */
static bool step_down(arranger *all, uint32_t slot, kith_id id) {
    const uint32_t parent = all->prefix_of[slot];
    uint32_t child = all->prefixes.items[parent].latest_child;
    if (all->prefixes.items[child].id != id) {
        const size_t count = all->prefixes.count;
        if (count == UINT32_MAX ||
            !KITHI_ARRAY_EXTEND(&all->in->store->heap, &all->prefixes, count + 1))
            return false;
        child = all->prefixes.items[parent].latest_child = (uint32_t)count;
        all->prefixes.items[child] = (prefix){.id = id, .parent = parent};
    }
    all->prefix_of[slot] = child;
    return true;
}

/* Takes the entities down by the ids of the lists of one content. False if memory runs out. */
static bool follow_lists(arranger *all, kithi_content content) {
    for (const kithi_saved_list *list = all->contents->lists; list; list = list->next) {
        const bool has_objects = list->type->desc.shared && content == KITHI_PLAIN;
        if (list->part.content != content || (list->part.map && !has_objects)) continue;
        kithi_source_walk walk = {.list = list};
        for (uint32_t row = 0; row < list->part.count; row++) {
            if (!step_down(all, kithi_next_saved_source(all->contents, &walk),
                           has_objects ? KITHI_IS_OBJECT : id_at(list, row)))
                return false;
        }
    }
    return true;
}

/* Pairs part the most paths, so they come last. */
static bool grow_tree(arranger *all) {
    return KITHI_ARRAY_EXTEND(&all->in->store->heap, &all->prefixes, 1) &&
           step_down(all, kith_entity_slot(KITH_GLOBAL), KITHI_IS_GLOBAL) &&
           follow_lists(all, KITHI_PLAIN) && follow_lists(all, KITHI_PAIRS);
}

static bool are_equal(kithi_signature a, kithi_signature b) {
    return a.count == b.count && memcmp(a.ids, b.ids, a.count * sizeof *a.ids) == 0;
}

static int by_value(const void *a, const void *b) {
    return kithi_compare(*(const kith_id *)a, *(const kith_id *)b);
}

/* Leaves the signature of a path in `ids`. False if memory runs out. */
static bool spell_path(arranger *all, uint32_t end) {
    all->ids.count = 0;
    for (uint32_t at = end;; at = all->prefixes.items[at].parent) {
        if (!KITHI_ARRAY_RESERVE(&all->in->store->heap, &all->ids, all->ids.count + 1))
            return false;
        if (!at) break;
        all->ids.items[all->ids.count++] = all->prefixes.items[at].id;
    }
    qsort(all->ids.items, all->ids.count, sizeof(kith_id), by_value);
    return true;
}

/* Finds or adds the part of a path, and gives its position plus one; 0 if memory runs out. */
static uint32_t table_for(arranger *all, uint32_t end) {
    if (!spell_path(all, end)) return 0;
    kithi_signature signature = {all->ids.items, all->ids.count};
    const uint64_t hash = kithi_hash_signature(signature);
    for (const kithi_map_entry *entry = kithi_map_find(&all->by_hash, hash); entry;
         entry = kithi_map_find_next(&all->by_hash, entry)) {
        if (are_equal(all->tables.items[entry->number].signature, signature))
            return (uint32_t)entry->number + 1;
    }
    kithi_heap *heap = &all->in->store->heap;
    kith_id *ids = kithi_room_for(all->in, signature.count, sizeof *ids);
    if (!ids || !kithi_map_reserve(heap, &all->by_hash, 1) ||
        !KITHI_ARRAY_RESERVE(heap, &all->tables, all->tables.count + 1))
        return 0;
    signature.ids = memcpy(ids, signature.ids, signature.count * sizeof *ids);
    kithi_map_insert(&all->by_hash, hash)->number = all->tables.count;
    all->tables.items[all->tables.count++] = (kithi_part){
        .content = KITHI_TABLE, .column_count = 1, .signature = signature, .hash = hash};
    return (uint32_t)all->tables.count;
}

/* Whether a slot of `living` still is: the objects of a skipped type have been freed. */
static bool is_kept(const kithi_contents *contents, uint32_t slot) {
    return kithi_record_table(&contents->image.entities.records.items[slot]) != KITHI_FREE_SLOT;
}

/* Finds the tables, in the order of their first entities. It leaves the position of each entity's
 * table in the `row` of its record, for list_tables(). False if memory runs out. */
static bool sort_into_tables(arranger *all) {
    const kithi_contents *contents = all->contents;
    for (uint32_t i = 0; i < contents->living_count; i++) {
        const uint32_t slot = contents->living[i];
        if (!is_kept(contents, slot)) continue;
        prefix *end = &all->prefixes.items[all->prefix_of[slot]];
        if (!end->table) end->table = table_for(all, all->prefix_of[slot]);
        if (!end->table) return false;
        all->tables.items[end->table - 1].count++;
        contents->image.entities.records.items[slot].row = end->table - 1;
    }
    return true;
}

static bool list_tables(kithi_reader *in, kithi_contents *contents, const arranger *found) {
    kithi_image *image = &contents->image;
    kithi_column *columns = kithi_room_for(in, found->tables.count, sizeof *columns);
    kith_entity *entities =
        columns ? kithi_room_for(in, contents->living_count, sizeof *entities) : NULL;
    if (!entities) return false;
    assert(found->tables.items); /* KITH_GLOBAL's, at least */
    image->table_count = found->tables.count;
    for (size_t i = 0; i < found->tables.count; i++) {
        kithi_part *table = &image->parts[i];
        *table = found->tables.items[i];
        columns->data = (char *)entities;
        entities += table->count;
        table->columns = columns++;
        table->count = 0;
    }
    for (uint32_t i = 0; i < contents->living_count; i++) {
        const uint32_t slot = contents->living[i];
        if (!is_kept(contents, slot)) continue;
        kithi_part *table = &image->parts[image->entities.records.items[slot].row];
        ((kith_entity *)(void *)table->columns[0].data)[table->count++] =
            kithi_entity_in_slot(&image->entities, slot);
    }
    return true;
}

static int by_map(const void *a, const void *b) {
    return kithi_compare(((const kithi_part *)a)->map->number,
                         ((const kithi_part *)b)->map->number);
}

static bool list_parts(kithi_reader *in, kithi_contents *contents, const arranger *found) {
    kithi_image *image = &contents->image;
    size_t most = found->tables.count;
    for (const kithi_saved_list *list = contents->lists; list; list = list->next) most++;
    image->parts = kithi_room_for(in, most, sizeof *image->parts);
    if (!image->parts || !list_tables(in, contents, found)) return false;

    image->part_count = image->table_count;
    for (const kithi_saved_list *list = contents->lists; list; list = list->next) {
        if (list->part.map && list->part.count) image->parts[image->part_count++] = list->part;
    }
    qsort(image->parts + image->table_count, image->part_count - image->table_count,
          sizeof *image->parts, by_map);
    return true;
}

bool kithi_arrange(kithi_reader *in, kithi_contents *contents) {
    kithi_heap *heap = &in->store->heap;
    arranger all = {.in = in, .contents = contents, .prefix_of = contents->by_slot[0]};
    const bool succeeded = kithi_allocated(in->fault, grow_tree(&all) && sort_into_tables(&all)) &&
                           list_parts(in, contents, &all);
    KITHI_ARRAY_FREE(heap, &all.prefixes);
    KITHI_ARRAY_FREE(heap, &all.ids);
    KITHI_ARRAY_FREE(heap, &all.tables);
    kithi_map_free(heap, &all.by_hash);
    return succeeded;
}

/* Moves the values from `row` on to as many of these entities as are neighbours in a column too,
 * and returns how many. */
static uint32_t fill_run(const kithi_store *store, const kithi_saved_list *list, uint32_t row,
                         const uint32_t *slots, uint32_t slot_count) {
    const kithi_record *record = &store->entities.records.items[slots[0]];
    const kithi_table *table = kithi_table_of(store, record);
    const kith_entity *there = kithi_row_entities(&table->rows) + record->row;
    const size_t most = kithi_min(slot_count, table->rows.count - record->row);
    const kith_id id = id_at(list, row);
    uint32_t count = 1;
    while (count < most && slots[count] == kith_entity_slot(there[count]) &&
           id_at(list, row + count) == id)
        count++;
    kithi_move_values(list->type, kithi_cell(kithi_table_column(table, id), record->row),
                      kithi_cell(kithi_saved_values(list), row), count);
    return count;
}

void kithi_fill_tables(const kithi_store *store, const kithi_contents *contents) {
    for (const kithi_saved_list *list = contents->lists; list; list = list->next) {
        uint32_t row = 0;
        for (uint32_t i = 0; list->owned && i < list->stretch_count; i++) {
            const uint32_t *slots = contents->living + list->stretches[i].first;
            const uint32_t first_row = row;
            const uint32_t end = row + list->stretches[i].count;
            while (row < end)
                row += fill_run(store, list, row, slots + (row - first_row), end - row);
        }
    }
}
