#include "query/graph/walker.h"

#include "base/sort.h"
#include "storage/relations/sources.h"
#include "storage/tables/table_lists.h"

void *kithi_walker_take(kithi_walker *walker, kithi_arena *arena, size_t size) {
    void *piece = kithi_arena_take(walker->heap, arena, size, KITHI_ALIGN);
    walker->has_failed |= !piece;
    return piece;
}

/* ---- The memo ---- */

static void file_page(kithi_walker *walker, kithi_memo_page *page) {
    kithi_memo_page **bucket = &walker->buckets[kithi_spread(page->key, walker->bucket_bits)];
    page->next = *bucket;
    *bucket = page;
}

static bool grow_buckets(kithi_walker *walker) {
    enum { FIRST_BITS = 4 };
    kithi_memo_page **old = walker->buckets;
    const size_t old_count = walker->page_count ? (size_t)1 << walker->bucket_bits : 0;
    const unsigned bits = old_count ? walker->bucket_bits + 2 : FIRST_BITS;
    if (!old_count) kithi_arena_rewind(&walker->memo, walker->memo.start);
    kithi_memo_page **buckets = kithi_walker_take(walker, &walker->memo, sizeof *old << bits);
    if (!buckets) return false;
    walker->buckets = memset(buckets, 0, sizeof *old << bits);
    walker->bucket_bits = bits;
    for (size_t i = 0; i < old_count; i++) {
        for (kithi_memo_page *page = old[i], *next; page; page = next) {
            next = page->next;
            file_page(walker, page);
        }
    }
    return true;
}

static KITHI_COLD kithi_memo_page *add_page(kithi_walker *walker, uint64_t key) {
    const bool has_room = walker->page_count && !(walker->page_count * 2 >> walker->bucket_bits);
    kithi_memo_page *page = has_room || grow_buckets(walker)
                                ? kithi_walker_take(walker, &walker->memo, sizeof *page)
                                : NULL;
    if (!page) return NULL;
    *page = (kithi_memo_page){.key = key};
    file_page(walker, page);
    walker->page_count++;
    return page;
}

kithi_memo_cell *kithi_memo_cell_of(kithi_walker *walker, uint64_t key, kith_entity entity) {
    const uint32_t slot = kith_entity_slot(entity);
    key = key << 24 | slot / KITHI_MEMO_PAGE;
    kithi_memo_page *page =
        walker->page_count ? walker->buckets[kithi_spread(key, walker->bucket_bits)] : NULL;
    while (page && page->key != key) page = page->next;
    if (KITHI_UNLIKELY(!page)) page = add_page(walker, key);
    return page ? &page->cells[slot % KITHI_MEMO_PAGE] : NULL;
}

/* ---- Lists ---- */

static KITHI_COLD bool grow(kithi_walker *walker, kithi_found *list, size_t needed) {
    const size_t capacity = kithi_max(2 * list->capacity, needed + 8);
    kith_entity *items =
        kithi_walker_take(walker, &walker->arena, kithi_bytes_for(capacity, sizeof *items));
    if (!items) return false;
    if (list->count) memcpy(items, list->items, list->count * sizeof *items);
    *list = (kithi_found){items, list->count, capacity};
    return true;
}

static bool append(kithi_walker *walker, kithi_found *list, const kith_entity *entities,
                   size_t count) {
    const size_t needed = list->count + count;
    if (count > walker->budget || !kithi_spend_effort(walker, count) ||
        (needed > list->capacity && !grow(walker, list, needed)))
        return false;
    walker->budget -= count;
    for (size_t i = 0; i < count; i++) list->items[needed - count + i] = entities[i];
    list->count = needed;
    return true;
}

bool kithi_extend_list(kithi_walker *walker, kithi_found *list, const kith_entity *entities,
                       size_t count) {
    return append(walker, list, entities, count);
}

bool kithi_start_list(kithi_walker *walker, kithi_found *list, const kith_entity *entities,
                      size_t count) {
    list->count = 0;
    return append(walker, list, entities, count);
}

static void begin_walk(kithi_walker *walker) {
    kithi_bound_memo(walker);
    walker->walks++;
}

/* Drops the entities from `first` on that this walk has met before. */
static bool drop_repeats(kithi_walker *walker, kithi_found *list, size_t first) {
    size_t kept = first;
    for (size_t i = first; i < list->count; i++) {
        kithi_memo_cell *cell = kithi_memo_cell_of(walker, 0, list->items[i]);
        if (!cell) return false;
        list->items[kept] = list->items[i];
        kept += cell->walk != walker->walks;
        cell->walk = walker->walks;
    }
    list->count = kept;
    return true;
}

/* ---- Holders ---- */

static bool append_rows(kithi_walker *walker, kithi_found *list, const kithi_rows *rows) {
    return !rows->count || append(walker, list, kithi_row_entities(rows), rows->count);
}

static bool append_tables(kithi_walker *walker, kithi_found *list, kith_id key) {
    for (const kithi_table *table = kithi_first_table_with(walker->store, key); table;
         table = kithi_next_table_with(walker->store, table, key)) {
        if (!append_rows(walker, list, &table->rows)) return false;
    }
    return true;
}

static bool append_holders(kithi_walker *walker, kithi_found *list, const kithi_type *type,
                           bool of_pairs) {
    if (!type->set)
        return append_tables(walker, list,
                             KITH_PAIR(type->desc.id, of_pairs ? KITH_ANY_TARGET : KITH_NULL));
    if (of_pairs) return append_rows(walker, list, &type->pairs->rows);
    return append_rows(walker, list, &type->set->rows) &&
           (!type->shares || append_rows(walker, list, &type->shares->rows));
}

static bool append_everything(kithi_walker *walker, kithi_found *list) {
    const kithi_entity_index *index = &walker->store->entities;
    for (size_t slot = 0; slot < index->records.count; slot++) {
        const kith_entity entity = kithi_entity_in_slot(index, slot);
        if (entity && !append(walker, list, &entity, 1)) return false;
    }
    return true;
}

bool kithi_list_holders(kithi_walker *walker, kithi_found *list, kith_id pattern) {
    const kithi_type *type = kithi_type_of(&walker->store->types, pattern);
    const kith_entity target = kith_id_target(pattern);
    list->count = 0;
    if (!type) return append_everything(walker, list);
    if (((!target || target == KITH_ANY) && !append_holders(walker, list, type, false)) ||
        (target && !append_holders(walker, list, type, true)))
        return false;

    /* The order of a type's tables depends on the collector. */
    if (!type->set && list->count > 1) {
        if (2 * list->count > list->capacity && !grow(walker, list, 2 * list->count)) return false;
        kithi_sort_by_bits(list->items, list->items + list->count, list->count,
                           KITHI_MAX_SLOTS - 1);
    }
    const bool may_repeat = target == KITH_ANY || (target && type->set && !type->desc.exclusive);
    begin_walk(walker);
    return !may_repeat || drop_repeats(walker, list, 0);
}

/* ---- Walks ---- */

static bool append_targets(kithi_walker *walker, kithi_found *list, kith_id relation,
                           kith_entity source) {
    const kith_id pairs = KITH_PAIR(relation, KITH_ANY_TARGET);
    KITHI_EACH_PLACE (place, walker->store, source, pairs) {
        const kith_entity target = kith_id_target(kithi_id_at(place));
        if (!append(walker, list, &target, 1)) return false;
    }
    return true;
}

static bool append_sources(kithi_walker *walker, kithi_found *list, const kithi_type *relation,
                           kith_entity target) {
    const kithi_slot_map *map = kithi_targets_map(relation);
    for (uint32_t position = kithi_slot_map_get(map, target); position != KITHI_NONE;) {
        const kithi_span span = kithi_take_sources(walker->store, map, target, &position,
                                                   kithi_min(walker->budget, UINT32_MAX - 1) + 1);
        if (!append(walker, list, kithi_span_entities(span), span.count)) return false;
    }
    return true;
}

static bool append_any_sources(kithi_walker *walker, kithi_found *list, kith_entity target) {
    for (const kithi_type *type = kithi_next_relation_to(walker->store, target, KITH_NULL);
         type && kithi_covers_type(KITH_ANY_TYPE, type->desc.id);
         type = kithi_next_relation_to(walker->store, target, type->desc.id)) {
        if (!append_sources(walker, list, type, target)) return false;
    }
    return true;
}

/* Whether a walk from `count` entities could come to one twice. */
static bool may_repeat(const kithi_type *type, size_t count, kithi_direction direction,
                       kithi_reach reach) {
    if (!type) return true;
    if (reach != KITHI_ONE_HOP) return count > 1 || !type->desc.exclusive || !type->desc.acyclic;
    return count > 1 && (direction == KITHI_TO_TARGETS || !type->desc.exclusive);
}

/* The list is its own queue, so a walk of any depth needs no stack. */
bool kithi_walk_relation(kithi_walker *walker, kithi_found *list, kith_id relation,
                         kithi_direction direction, kithi_reach reach) {
    const kithi_type *type = kithi_type_of(&walker->store->types, relation);
    const size_t starts = list->count;
    const bool has_repeats = may_repeat(type, starts, direction, reach);
    if (has_repeats) begin_walk(walker);
    if (has_repeats && reach == KITHI_ANY_HOPS && !drop_repeats(walker, list, 0)) return false;
    for (size_t i = 0; i < (reach == KITHI_ONE_HOP ? starts : list->count); i++) {
        const kith_entity entity = list->items[i];
        const size_t first = list->count;
        bool is_whole = false;
        if (direction == KITHI_TO_TARGETS) {
            is_whole = append_targets(walker, list, relation, entity);
        } else if (type) {
            is_whole = append_sources(walker, list, type, entity);
        } else {
            is_whole = append_any_sources(walker, list, entity);
        }
        if (!is_whole ||
            (has_repeats && first != list->count && !drop_repeats(walker, list, first)))
            return false;
    }
    if (reach == KITHI_ANY_HOPS) return true;
    list->count -= starts;
    for (size_t i = 0; i < list->count; i++) list->items[i] = list->items[starts + i];
    return true;
}

/* ---- Walks by tables ---- */

/* Finds the sources that are targets in their turn, from which a walk goes on. */
typedef struct branch_finder {
    const kithi_type *relation;
    size_t looked_at;     /* entities */
    uint8_t *has_targets; /* by table number; NULL until that is worth finding out */
} branch_finder;

static bool note_tables_of_targets(kithi_walker *walker, branch_finder *finder) {
    const kithi_store *store = walker->store;
    const kithi_slot_map *map = finder->relation->tables_by_target;
    const size_t size = store->tables.numbers.tables.count;
    uint8_t *has_targets = finder->has_targets = kithi_walker_take(walker, &walker->arena, size);
    if (!has_targets) return false;
    memset(has_targets, 0, size);
    for (size_t i = 0; i < map->pages.count; i++) {
        const kithi_slot_page *page = &map->pages.items[i];
        const kithi_record *records = store->entities.records.items + i * KITHI_PAGE_SLOTS;
        for (const kithi_slot_cell *cell = page->cells;
             page->used && cell <= page->cells + page->mask; cell++) {
            if (cell->row != KITHI_NONE)
                has_targets[kithi_record_table(&records[kithi_cell_tenant(cell)])] = 1;
        }
    }
    return true;
}

/* Most tables hold only leaves. Unless a walk is short, it is quicker to go through all the targets
 * once, and then to pass by the tables that have none. */
static bool append_branches(kithi_walker *walker, kithi_found *branches, branch_finder *finder,
                            const kithi_table *table) {
    const kithi_type *relation = finder->relation;
    finder->looked_at += table->rows.count;
    if (!finder->has_targets &&
        finder->looked_at > relation->tables[KITHI_WITH_ANY_PAIR].count / 4 &&
        !note_tables_of_targets(walker, finder))
        return false;
    if (finder->has_targets && !finder->has_targets[table->number]) return true;
    const kith_entity *entities = kithi_row_entities(&table->rows);
    for (size_t i = 0; i < table->rows.count; i++) {
        if (kithi_slot_map_get(relation->tables_by_target, entities[i]) == KITHI_NONE) continue;
        walker->budget += walker->budget != SIZE_MAX; /* for nothing: its tables may all be empty */
        if (!append(walker, branches, &entities[i], 1)) return false;
    }
    return true;
}

bool kithi_walk_to_tables(kithi_walker *walker, kithi_found *list, const kithi_type *relation,
                          kithi_reach reach) {
    const kithi_store *store = walker->store;
    const bool has_repeats = may_repeat(relation, list->count, KITHI_TO_SOURCES, reach);
    branch_finder finder = {.relation = relation};
    kithi_found targets = *list;
    *list = (kithi_found){0};
    begin_walk(walker);
    for (size_t i = 0; i < targets.count; i++) {
        const kith_id pair = KITH_PAIR(relation->desc.id, targets.items[i]);
        for (const kithi_table *table = kithi_first_table_with(store, pair); table;
             table = kithi_next_table_with(store, table, pair)) {
            const size_t first = list->count;
            if (!table->rows.count) continue;
            if (!append(walker, list, &(kith_entity){table->number}, 1) ||
                (has_repeats && !drop_repeats(walker, list, first)) ||
                (reach != KITHI_ONE_HOP && list->count != first &&
                 !append_branches(walker, &targets, &finder, table)))
                return false;
        }
    }
    return true;
}

void kithi_reset_walker(kithi_walker *walker, const kithi_store *store) {
    kithi_forget_lists(walker);
    walker->store = store;
    walker->page_count = 0;
    walker->effort = UINT64_MAX;
    walker->has_failed = walker->is_spent = false;
}
