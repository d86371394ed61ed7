#include "state/save/arrange.h"

#include "storage/tables/table_index.h"

#include <stdlib.h>
#include <string.h>

/* The signatures of all the slots, one after another, and where each slot's ends. */
typedef struct signatures {
    kith_id *ids;
    size_t *ends;
} signatures;

/* A part for each distinct signature, which counts its entities and has no columns yet. */
typedef struct found_tables {
    KITHI_ARRAY(kithi_part) tables;
    kithi_map by_hash;
} found_tables;

static kith_id id_at(const kithi_saved_list *list, uint32_t row) {
    return KITH_PAIR(list->type->desc.id, list->part.content == KITHI_PAIRS
                                              ? kithi_part_nodes(&list->part)[row].target
                                              : KITH_NULL);
}

static void note_id(const signatures *all, uint32_t slot, kith_id id) {
    const size_t position = all->ends[slot]++;
    if (all->ids) all->ids[position] = id;
}

/* Lists each slot's ids. Without room for the ids, it only counts them. */
static void note_ids(const signatures *all, const kithi_contents *contents) {
    note_id(all, kith_entity_slot(KITH_GLOBAL), KITHI_IS_GLOBAL);
    for (const kithi_saved_list *list = contents->lists; list; list = list->next) {
        const bool has_objects = list->type->desc.shared && list->part.content == KITHI_PLAIN;
        for (uint32_t row = 0; (has_objects || !list->part.map) && row < list->part.count; row++)
            note_id(all, kithi_saved_slot(list, KITHI_SOURCE, row),
                    has_objects ? KITHI_IS_OBJECT : id_at(list, row));
    }
}

static bool gather_signatures(kithi_reader *in, const kithi_contents *contents, signatures *all) {
    const size_t slots = contents->image.entities.records.count;
    all->ends = kithi_scratch_for(in, slots, sizeof *all->ends);
    if (!all->ends) return false;
    note_ids(all, contents);
    size_t total = 0;
    for (size_t slot = 0; slot < slots; slot++) {
        const size_t count = all->ends[slot];
        all->ends[slot] = total;
        total += count;
    }
    all->ids = kithi_scratch_for(in, total, sizeof *all->ids);
    if (all->ids) note_ids(all, contents);
    return all->ids != NULL;
}

/* An entity's ids, not yet sorted. */
static kithi_signature ids_of(const signatures *all, uint32_t slot) {
    const size_t first = slot ? all->ends[slot - 1] : 0;
    return (kithi_signature){all->ids + first, all->ends[slot] - first};
}

static bool are_equal(kithi_signature a, kithi_signature b) {
    return a.count == b.count && memcmp(a.ids, b.ids, a.count * sizeof *a.ids) == 0;
}

static int by_value(const void *a, const void *b) {
    return kithi_compare(*(const kith_id *)a, *(const kith_id *)b);
}

/* Finds or adds the part of a signature, whose ids it sorts. NULL if memory runs out. */
static kithi_part *table_for(kithi_heap *heap, found_tables *found, kithi_signature signature) {
    qsort(kithi_unconst(signature.ids), signature.count, sizeof(kith_id), by_value);
    const uint64_t hash = kithi_hash_signature(signature);
    for (const kithi_map_entry *entry = kithi_map_find(&found->by_hash, hash); entry;
         entry = kithi_map_find_next(&found->by_hash, entry)) {
        if (are_equal(found->tables.items[entry->number].signature, signature))
            return &found->tables.items[entry->number];
    }
    if (!kithi_map_reserve(heap, &found->by_hash, 1) ||
        !KITHI_ARRAY_RESERVE(heap, &found->tables, found->tables.count + 1))
        return NULL;
    kithi_map_insert(&found->by_hash, hash)->number = found->tables.count;
    kithi_part *table = &found->tables.items[found->tables.count++];
    *table = (kithi_part){
        .content = KITHI_TABLE, .column_count = 1, .signature = signature, .hash = hash};
    return table;
}

/* Finds the tables, in the order of their first entities. It leaves the position of each entity's
 * table in the `row` of its record, for list_tables(). */
static bool sort_into_tables(kithi_heap *heap, const kithi_contents *contents,
                             const signatures *all, found_tables *found) {
    for (uint32_t first = 0, end = 0; first < contents->living_count; first = end) {
        const kithi_signature ids = ids_of(all, contents->living[first]);
        for (end = first + 1;
             end < contents->living_count && are_equal(ids, ids_of(all, contents->living[end]));)
            end++;
        kithi_part *table = table_for(heap, found, ids);
        if (!table) return false;
        table->count += end - first;
        for (uint32_t i = first; i < end; i++)
            contents->image.entities.records.items[contents->living[i]].row =
                (uint32_t)(table - found->tables.items);
    }
    return true;
}

static bool list_tables(kithi_reader *in, kithi_contents *contents, const found_tables *found) {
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
        /* The signature has to outlast the scratch. */
        kith_id *ids = kithi_room_for(in, table->signature.count, sizeof *ids);
        if (!ids) return false;
        table->signature.ids =
            memcpy(ids, table->signature.ids, table->signature.count * sizeof *ids);
        columns->data = (char *)entities;
        entities += table->count;
        table->columns = columns++;
        table->count = 0;
    }
    for (uint32_t i = 0; i < contents->living_count; i++) {
        const uint32_t slot = contents->living[i];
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

static bool list_parts(kithi_reader *in, kithi_contents *contents, const found_tables *found) {
    kithi_image *image = &contents->image;
    size_t most = found->tables.count;
    for (const kithi_saved_list *list = contents->lists; list; list = list->next) most++;
    image->parts = kithi_room_for(in, most, sizeof *image->parts);
    if (!image->parts || !list_tables(in, contents, found)) return false;

    image->part_count = image->table_count;
    for (const kithi_saved_list *list = contents->lists; list; list = list->next) {
        if (list->part.map) image->parts[image->part_count++] = list->part;
    }
    qsort(image->parts + image->table_count, image->part_count - image->table_count,
          sizeof *image->parts, by_map);
    return true;
}

bool kithi_arrange(kithi_reader *in, kithi_contents *contents) {
    kithi_heap *heap = &in->store->heap;
    signatures all = {0};
    found_tables found = {0};
    const bool succeeded =
        gather_signatures(in, contents, &all) &&
        kithi_allocated(in->fault, sort_into_tables(heap, contents, &all, &found)) &&
        list_parts(in, contents, &found);
    KITHI_ARRAY_FREE(heap, &found.tables);
    kithi_map_free(heap, &found.by_hash);
    return succeeded;
}

/* Values that are neighbours both in the list and in a column are moved together. */
static void fill_from(const kithi_store *store, const kithi_saved_list *list) {
    for (uint32_t first = 0, count = 0; first < list->owned; first += count) {
        const kithi_record *record = &store->entities.records.items[list->slots[first]];
        const kithi_table *table = kithi_table_of(store, record);
        const kith_entity *there = kithi_row_entities(&table->rows) + record->row;
        const size_t most = kithi_min(list->owned - first, table->rows.count - record->row);
        for (count = 1; count < most &&
                        list->slots[first + count] == kith_entity_slot(there[count]) &&
                        id_at(list, first + count) == id_at(list, first);)
            count++;
        kithi_move_values(list->type,
                          kithi_cell(kithi_table_column(table, id_at(list, first)), record->row),
                          kithi_cell(kithi_saved_values(list), first), count);
    }
}

void kithi_fill_tables(const kithi_store *store, const kithi_contents *contents) {
    for (const kithi_saved_list *list = contents->lists; list; list = list->next) {
        if (!list->part.map) fill_from(store, list);
    }
}
