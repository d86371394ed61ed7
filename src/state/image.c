#include "state/image.h"

#include "base/sort.h"
#include "storage/tables/table_index.h"

kithi_image kithi_live_image(const kithi_core *core) {
    return (kithi_image){.store = &core->store,
                         .is_live = true,
                         .entities = core->store.entities,
                         .time_owed = core->schedule.time_owed,
                         .timers = core->schedule.timers.items,
                         .timer_count = core->schedule.timers.count};
}

static kithi_part part_of_rows(kithi_content content, const kithi_rows *rows, uint32_t width) {
    return (kithi_part){.content = content,
                        .count = rows->count,
                        .columns = rows->columns,
                        .column_count = rows->column_count,
                        .width = width};
}

static kithi_part part_of_table(const kithi_table *table) {
    kithi_part part = part_of_rows(KITHI_TABLE, &table->rows, table->width);
    part.number = table->number;
    part.hash = table->hash;
    return part;
}

static kithi_content content_of(kithi_sparse sparse) {
    const kithi_type *type = sparse.index->type;
    if (sparse.is_pool) return sparse.pool == type->shares ? KITHI_SHARES : KITHI_PAIRS;
    if (type->desc.id == KITHI_NAME) return KITHI_NAMES;
    return type->desc.id == KITHI_UNRELEASED ? KITHI_UNRELEASED_OBJECTS : KITHI_PLAIN;
}

kithi_part kithi_part_behind(kithi_slot_map *map) {
    const kithi_sparse sparse = kithi_sparse_behind(map);
    const uint32_t width = (uint32_t)(sparse.values - sparse.rows->columns) + 1;
    kithi_part part = part_of_rows(content_of(sparse), sparse.rows, width);
    part.hashed_pairs = sparse.is_pool ? sparse.pool->by_pair.count : 0;
    part.map = map;
    return part;
}

/* The next table that is not empty; NULL at the end. */
static const kithi_table *next_table(const kithi_image *live, size_t *position) {
    if (live->order) {
        return *position < live->table_count
                   ? kithi_table_numbered(live->store, (uint32_t)live->order[(*position)++])
                   : NULL;
    }
    const kithi_table *table = NULL;
    do table = kithi_table_after(live->store, position);
    while (table && !table->rows.count);
    return table;
}

/* Positions below `first_map` are for the tables. The rest are the numbers of the slot maps, which
 * start at 1. */
static bool next_live_part(const kithi_image *live, size_t *position, kithi_part *part) {
    const kithi_store *store = live->store;
    const size_t first_map = store->tables.numbers.tables.count;
    if (*position < first_map) {
        const kithi_table *table = next_table(live, position);
        if (table) {
            *part = part_of_table(table);
            return true;
        }
        *position = first_map;
    }
    for (size_t number = *position - first_map + 1; number < store->slot_maps.all.count; number++) {
        kithi_slot_map *map = store->slot_maps.all.items[number];
        if (!kithi_has_rows_behind(map) || map->type->desc.transient) continue;
        *position = first_map + number;
        *part = kithi_part_behind(map);
        return true;
    }
    return false;
}

bool kithi_next_part(const kithi_image *image, size_t *position, kithi_part *part) {
    if (image->is_live) return next_live_part(image, position, part);
    if (*position == image->part_count) return false;
    *part = image->parts[(*position)++];
    return true;
}

/* The sort takes a key of 32 bits, in the high half of an item. So it runs twice: by the low half
 * of `filled_at`, and then by the high one. */
void kithi_order_tables(kithi_image *live, uint64_t *order) {
    const kithi_store *store = live->store;
    size_t count = 0;
    for (size_t number = 0; next_table(live, &number);) order[count++] = number;
    for (unsigned shift = 0; shift < 64; shift += 32) {
        for (size_t i = 0; i < count; i++) {
            const kithi_table *table = kithi_table_numbered(store, (uint32_t)order[i]);
            order[i] = table->filled_at >> shift << 32 | table->number;
        }
        kithi_sort_by_bits(order, order + count, count, (uint64_t)UINT32_MAX << 32);
    }
    live->order = order;
    live->table_count = count;
}

bool kithi_next_strip(const kithi_part *part, uint32_t *column, kithi_strip *strip) {
    *strip = (kithi_strip){
        .content = part->content, .count = part->count, .entities = kithi_part_entities(part)};
    if (kithi_has_nodes(part->content)) {
        strip->nodes = kithi_part_nodes(part);
        if (*column == 0) *column = 1; /* the nodes are no strip */
    }
    if (++*column >= part->width) return false;
    strip->values = &part->columns[*column];
    if (part->content != KITHI_TABLE) return true;
    strip->content = kithi_is_pair(strip->values->id) ? KITHI_PAIRS : KITHI_PLAIN;
    /* A hidden tag sorts last, and follows from the rest. */
    return !kithi_is_hidden(strip->values->id);
}

int kithi_compare_topics(const kithi_type *a, kithi_content of_a, const kithi_type *b,
                         kithi_content of_b) {
    const bool are_named = of_a <= KITHI_SHARES && of_b <= KITHI_SHARES;
    const int order = are_named && a != b ? strcmp(a->desc.name, b->desc.name) : 0;
    return order ? order : kithi_compare(of_a, of_b);
}
