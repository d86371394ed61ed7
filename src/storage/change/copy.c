#include "storage/change/copy.h"

#include "base/arithmetic.h"
#include "base/sort.h"
#include "storage/check_ids.h"
#include "storage/tables/edges.h"
#include "storage/tables/move.h"
#include "storage/tables/table_index.h"
#include "storage/tables/table_lists.h"
#include "storage/types/members.h"

/* Consecutive nodes whose originals have consecutive rows of one table. */
typedef struct kithi_batch {
    struct kithi_batch *next;
    kithi_table *from, *to;
    uint32_t first_row, count;
    /* Only from another world. */
    kithi_sparse_id *strays;    /* for `to`, of its only node */
    const kithi_column **twins; /* in `to`, by the columns of `from`; NULL where there is none */
} kithi_batch;

KITHI_HOT void *take(const kithi_tree_copy *tree, size_t size) {
    return kithi_arena_take_inline(&tree->to->heap, tree->arena, size, KITHI_ALIGN);
}

static kithi_pair_pool *hierarchy_of(const kithi_store *store) {
    return kithi_known_type(&store->types, KITH_CHILD_OF)->pairs;
}

/* ---- From an original to its copy ---- */

/* Most trees never point into themselves, so their nodes are sorted by slot only when the first
 * handle is looked up. Each key is a slot above the place of its node. */
static void sort_by_slot(kithi_tree_copy *tree) {
    for (uint32_t i = 0; i < tree->count; i++)
        tree->by_slot[i] = (uint64_t)kith_entity_slot(tree->nodes[i].original) << 32 | i;
    kithi_sort_by_bits(tree->by_slot, tree->by_slot + tree->count, tree->count,
                       (uint64_t)UINT32_MAX << 32);
    tree->is_sorted = true;
}

uint32_t kithi_place_among_nodes(kithi_tree_copy *tree, kith_entity original) {
    if (!tree->is_sorted) sort_by_slot(tree);
    const uint64_t *key = tree->by_slot;
    for (size_t left = tree->count; left > 1; left -= left / 2)
        key += key[left / 2] >> 32 <= kith_entity_slot(original) ? left / 2 : 0;
    return tree->nodes[(uint32_t)*key].original == original ? (uint32_t)*key : KITHI_NONE;
}

kith_entity kithi_copy_of(kith_entity original, void *tree) {
    kithi_tree_copy *planned = tree;
    const uint32_t node = original ? kithi_place_among_nodes(planned, original) : KITHI_NONE;
    if (node != KITHI_NONE) return planned->copies[node];
    return planned->outside ? planned->outside(original, planned->outside_ctx) : original;
}

kith_id kithi_translate_id(kithi_tree_copy *tree, kith_id id) {
    kith_id type = kith_id_type(id);
    if (tree->types) {
        const kithi_type *twin = tree->types[kithi_type_place(id)];
        type = twin ? twin->desc.id : KITH_NULL;
    }
    if (!type || !kithi_is_pair(id)) return type;
    const kith_entity target = kithi_copy_of(kith_id_target(id), tree);
    return target ? KITH_PAIR(type, target) : KITH_NULL;
}

static kith_entity parent_of_copy(const kithi_tree_copy *tree, uint32_t node) {
    const uint32_t parent = tree->nodes[node].parent;
    return parent == KITHI_NONE ? tree->parent : tree->copies[parent];
}

/* Whether the copies inherit this id of their originals. */
KITHI_HOT bool is_inherited(const kithi_tree_copy *tree, const kithi_type *type, kith_id id) {
    return KITHI_UNLIKELY(type->desc.inheritable) && tree->makes_instances && !kithi_is_pair(id);
}

/* Whether the copies in one world do without it, for any reason. */
KITHI_HOT bool is_left_out(const kithi_tree_copy *tree, const kithi_type *type, kith_id id) {
    if (id < KITH_PREFAB) return is_inherited(tree, type, id);
    return id == KITH_PREFAB || (tree->makes_instances && kithi_is_pair(id)); /* of KITH_IS_A */
}

/* ---- Planning ---- */

/* Gives the nodes room for `capacity`, in a new piece of the arena. NULL if memory runs out. */
static kithi_copy_node *regrow(const kithi_tree_copy *tree, const kithi_copy_node *nodes,
                               size_t count, size_t capacity) {
    kithi_copy_node *grown = kithi_arena_take(
        &tree->to->heap, tree->arena, kithi_bytes_for(capacity, sizeof *nodes), KITHI_ALIGN);
    return grown ? memcpy(grown, nodes, count * sizeof *nodes) : NULL;
}

static bool list_nodes(kithi_tree_copy *tree, const kith_entity *tops, uint32_t count) {
    const kithi_pair_pool *hierarchy = hierarchy_of(tree->from);
    uint32_t capacity = count + 63;
    kithi_copy_node *nodes = take(tree, kithi_bytes_for(capacity, sizeof *nodes));
    if (!nodes) return false;
    for (uint32_t i = 0; i < count; i++) nodes[i] = (kithi_copy_node){tops[i], KITHI_NONE};
    tree->top_count = count;
    tree->is_sorted = false;
    for (uint32_t parent = 0; parent < count; parent++) {
        for (uint32_t row = kithi_pool_first(hierarchy, KITHI_TARGET, nodes[parent].original);
             row != KITHI_NONE; row = kithi_pool_next(hierarchy, KITHI_TARGET, row)) {
            if (count == capacity) {
                capacity *= 2;
                nodes = regrow(tree, nodes, count, capacity);
                if (!nodes) return false;
            }
            nodes[count++] =
                (kithi_copy_node){kithi_pool_end(hierarchy, KITHI_SOURCE, row), parent};
        }
    }
    tree->nodes = nodes;
    tree->count = count;
    tree->copies =
        take(tree, kithi_bytes_for(count, sizeof *tree->copies + 2 * sizeof *tree->by_slot));
    if (tree->copies) tree->by_slot = tree->copies + count;
    return tree->copies != NULL;
}

bool kithi_list_copy(kithi_tree_copy *tree, const kith_entity *tops, size_t count,
                     kithi_fault *fault) {
    return kithi_allocated(fault, list_nodes(tree, tops, (uint32_t)count));
}

bool kithi_claim_copies(kithi_tree_copy *tree, kith_entity root_copy, kithi_fault *fault) {
    kithi_store *to = tree->to;
    const uint32_t claimed = root_copy != KITH_NULL;
    if (!kithi_reserve_handles(&to->heap, &to->entities, tree->count - claimed, fault))
        return false;
    kithi_entity_index index = to->entities; /* a copy, which can stay in registers */
    kith_entity *const copies = tree->copies;
    if (claimed) copies[0] = root_copy;
    for (uint32_t i = claimed, count = tree->count; i < count; i++)
        copies[i] = kithi_issue_handle(&index, KITHI_CLAIMED_SLOT, 0);
    to->entities = index;
    return true;
}

/* ---- Reserving ---- */

/* The lists that a node's ids go to. */
typedef struct listing {
    kithi_sparse_id **end;   /* of the tree's `sparse_ids` */
    kithi_sparse_id *strays; /* the node's */
    uint32_t node;
} listing;

/* Here a bool is false if memory runs out. */
KITHI_HOT bool list_id(kithi_tree_copy *tree, listing *list, kithi_sparse_id found, bool is_share) {
    if (!found.id) return true;
    const kithi_value value = {
        .id = found.id, .type = kithi_known_type(&tree->to->types, found.id), .is_share = is_share};
    kithi_sparse_id *listed = take(tree, sizeof *listed);
    if (!listed) return false;
    *listed = found;
    listed->node = list->node;
    if (value.type->set) {
        listed->to = kithi_sparse_for(&value);
        *list->end = listed;
        list->end = &listed->next;
    } else {
        listed->next = list->strays;
        list->strays = listed;
    }
    return true;
}

/* Lists the ids that a node has in one set or pool. */
static KITHI_NOINLINE bool list_sparse_ids(kithi_tree_copy *tree, listing *list,
                                           const kithi_slot_map *map) {
    const kithi_copy_node node = tree->nodes[list->node];
    const kithi_sparse from = kithi_sparse_behind(map);
    if (from.values->id == KITHI_NAME) {
        if (node.parent == KITHI_NONE && !tree->names) return true; /* it would be a namesake */
        tree->name_count++;
    }
    if (!from.is_pool && is_inherited(tree, map->type, from.values->id)) return true;
    uint32_t row = kithi_slot_map_get_inline(map, node.original);
    for (uint32_t position = 0; row != KITHI_NONE; position++) {
        const kithi_sparse_id found = {
            .from = {from.values, row},
            .id = kithi_copied_id(tree, KITH_PAIR(from.values->id, kithi_sparse_target(from, row))),
            .is_hashed = position >= KITHI_SHORT_LIST};
        if (!list_id(tree, list, found, from.is_pool && from.pool == map->type->shares))
            return false;
        row = from.is_pool ? kithi_pool_next(from.pool, KITHI_SOURCE, row) : KITHI_NONE;
    }
    return true;
}

/* Lists the ids of a node's table that are sparse in the other world. */
static KITHI_NOINLINE bool list_columns(kithi_tree_copy *tree, listing *list,
                                        const kithi_table *table, uint32_t row) {
    for (const kithi_column *column = table->columns + 1; column != table->columns + table->width;
         column++) {
        const kithi_type *twin = tree->types[kithi_type_place(column->id)];
        if (twin && twin->set &&
            !list_id(tree, list,
                     (kithi_sparse_id){.from = {column, row},
                                       .id = kithi_translate_id(tree, column->id),
                                       .is_hashed = table->width > KITHI_SHORT_LIST},
                     false))
            return false;
    }
    return true;
}

/* Cuts the nodes into batches, and lists what they have outside their tables. */
static bool list_contents(kithi_tree_copy *tree) {
    const kithi_store *from = tree->from;
    const kithi_slot_map *parents = &hierarchy_of(from)->firsts[KITHI_SOURCE];
    listing list = {.end = &tree->sparse_ids};
    kithi_batch *batch = NULL;
    for (uint32_t node = 0; node < tree->count; node++) {
        const kith_entity original = tree->nodes[node].original;
        const kithi_record *record = kithi_record_of(&from->entities, original);
        kithi_table *table = kithi_table_of(from, record);
        list.node = node;
        list.strays = NULL;
        for (const kithi_slot_map *map = kithi_chain_first(&from->slot_maps, record, original); map;
             map = kithi_chain_next(&from->slot_maps, map, original)) {
            if (map != parents && !kithi_maps_targets(map) && !list_sparse_ids(tree, &list, map))
                return false;
        }
        if (tree->has_sparse_twins && !list_columns(tree, &list, table, record->row)) return false;
        if (!batch || batch->from != table || batch->first_row + batch->count != record->row ||
            tree->makes_instances || list.strays || batch->strays) {
            kithi_batch **batch_end = batch ? &batch->next : &tree->batches;
            batch = *batch_end = take(tree, sizeof *batch);
            if (!batch) return false;
            *batch = (kithi_batch){.from = table, .first_row = record->row, .strays = list.strays};
        }
        batch->count++;
    }
    return true;
}

/* The KITH_IS_A pair of the instance that a batch makes. */
static kith_id pair_to_original(const kithi_batch *batch) {
    return KITH_PAIR(KITH_IS_A, kithi_row_entities(&batch->from->rows)[batch->first_row]);
}

static KITHI_NOINLINE kithi_table *
table_with_copied_ids(kithi_tree_copy *tree, const kithi_batch *batch, kithi_fault *fault) {
    const kithi_table *from = batch->from;
    size_t most = from->width;
    for (const kithi_sparse_id *stray = batch->strays; stray; stray = stray->next) most++;
    kith_id *ids = kithi_arena_take(&tree->to->heap, tree->arena,
                                    kithi_bytes_for(most, 2 * sizeof *ids), KITHI_ALIGN);
    if (!ids) {
        kithi_note_no_memory(fault);
        return NULL;
    }
    size_t count = 0;
    for (const kithi_column *column = from->columns + 1; column != from->columns + from->width;
         column++) {
        const kith_id id = tree->types || !is_left_out(tree, column->type, column->id)
                               ? kithi_copied_id(tree, column->id)
                               : KITH_NULL;
        if (id && !kithi_known_type(&tree->to->types, id)->set) ids[count++] = id;
    }
    for (const kithi_sparse_id *stray = batch->strays; stray; stray = stray->next)
        ids[count++] = stray->id;
    if (tree->makes_instances) ids[count++] = pair_to_original(batch);
    kithi_sort_by_bits(ids, ids + most, count, UINT64_MAX);
    return kithi_obtain_table(tree->to, (kithi_signature){ids, count}, fault);
}

/* In another world, every table has to be found by its signature, and every column by its id. */
static kithi_table *table_for_import(kithi_tree_copy *tree, kithi_batch *batch,
                                     kithi_fault *fault) {
    const kithi_rows *from = &batch->from->rows;
    const kithi_batch **recent = &tree->recent[batch->from->number % KITHI_RECENT_TABLES];
    if (!batch->strays) {
        if (*recent && (*recent)->from == batch->from) {
            batch->twins = (*recent)->twins;
            return (*recent)->to;
        }
        *recent = batch;
    }
    batch->twins = kithi_arena_take(&tree->to->heap, tree->arena,
                                    from->column_count * sizeof *batch->twins, KITHI_ALIGN);
    kithi_table *to = kithi_allocated(fault, batch->twins != NULL)
                          ? table_with_copied_ids(tree, batch, fault)
                          : NULL;
    for (uint32_t i = 1; to && i < from->column_count; i++) {
        const kith_id id = kithi_translate_id(tree, from->columns[i].id);
        batch->twins[i] = id ? kithi_table_column(to, id) : NULL;
    }
    return to;
}

/* Whether a table of instances has the other ids of an instance of an entity in `from`. */
KITHI_HOT bool suits_instance(kithi_tree_copy *tree, const kithi_table *from,
                              const kithi_table *to) {
    const kithi_column *twin = to->columns + 1;
    const kithi_column *const last = to->columns + to->width - 1;
    for (const kithi_column *column = from->columns + 1; column != from->columns + from->width;
         column++) {
        if (is_left_out(tree, column->type, column->id)) continue;
        if (twin == last || twin->id != kithi_copied_id(tree, column->id)) return false;
        twin++;
    }
    return twin == last;
}

/* An earlier instance of the original is likely to have left its table near the front of the list
 * of their pair, which saves building and hashing a signature. */
static kithi_table *table_for_instance(kithi_tree_copy *tree, const kithi_batch *batch,
                                       kithi_fault *fault) {
    enum { MOST_GUESSES = 4 };
    const kith_id pair = pair_to_original(batch);
    const uint32_t first = kithi_slot_map_get_inline(
        kithi_known_type(&tree->to->types, KITH_IS_A)->tables_by_target, kith_id_target(pair));
    kithi_table *guess = first == KITHI_NONE ? NULL : kithi_table_numbered(tree->to, first);
    for (int left = MOST_GUESSES; guess && left; left--) {
        if (suits_instance(tree, batch->from, guess)) return guess;
        guess = kithi_next_table_with(tree->to, guess, pair);
    }
    return table_with_copied_ids(tree, batch, fault);
}

/* The table for the copies of a batch. `last` is the batch before, or NULL. NULL on failure. */
static kithi_table *table_for(kithi_tree_copy *tree, kithi_batch *batch, const kithi_batch *last,
                              kithi_fault *fault) {
    kithi_table *from = batch->from;
    if (tree->makes_instances) return table_for_instance(tree, batch, fault);
    if (tree->types) return table_for_import(tree, batch, fault);
    if (last && last->from == from) return last->to;
    if (from->has_pairs) return table_with_copied_ids(tree, batch, fault);
    if (!(from->hidden & KITHI_HIDE_PREFAB)) return from;
    kithi_table *known =
        kithi_known_table_without(tree->to, from, kithi_table_column_inline(from, KITH_PREFAB));
    return known ? known : kithi_follow_edge(tree->to, from, KITH_PREFAB, fault);
}

/* `to` is a column of the copies. Any address stands for the value that is copied. */
KITHI_HOT bool check_copying(const kithi_column *to, kithi_fault *fault) {
    return !KITHI_UNLIKELY(to->type->has_hooks) || to->id == KITHI_NAME || !to->size ||
           kithi_check_making(to->type, to, false, fault);
}

/* Several batches may go to one table, and several ids to one set, so each adds its rows to
 * `incoming`, and asks for room for the sum. */
static bool reserve_batches(kithi_tree_copy *tree, kithi_fault *fault) {
    const kithi_batch *last = NULL;
    for (kithi_batch *batch = tree->batches; batch; last = batch, batch = batch->next) {
        batch->to = table_for(tree, batch, last, fault);
        if (!batch->to) return false;
        kithi_rows *rows = &batch->to->rows;
        for (uint32_t i = 1; i < rows->column_count; i++) {
            if (!check_copying(&rows->columns[i], fault)) return false;
        }
        rows->incoming += batch->count;
        if (!kithi_rows_reserve(&tree->to->heap, rows, rows->incoming, KITHI_NO_PINS))
            return KITHI_FAIL(fault, KITHI_FAULT_MEMORY);
    }
    return true;
}

static bool reserve_sparse_ids(const kithi_tree_copy *tree, kithi_fault *fault) {
    kithi_heap *heap = &tree->to->heap;
    for (const kithi_sparse_id *id = tree->sparse_ids; id; id = id->next) {
        if (!check_copying(id->to.values, fault)) return false;
        const uint32_t needed = ++id->to.rows->incoming;
        if (!kithi_sparse_reserve(heap, id->to, needed, id->is_hashed ? needed : 0,
                                  KITHI_NO_PINS) ||
            !kithi_slot_map_reserve(heap, id->to.index, tree->copies[id->node]))
            return KITHI_FAIL(fault, KITHI_FAULT_MEMORY);
    }
    return !tree->name_count ||
           kithi_allocated(fault, kithi_map_reserve(heap, &tree->to->names, tree->name_count));
}

/* The first node whose copy has a parent. */
static uint32_t first_child(const kithi_tree_copy *tree) {
    return tree->parent ? tree->object_count : tree->top_count;
}

/* The node after the last sibling of this one. */
KITHI_HOT uint32_t end_of_siblings(const kithi_tree_copy *tree, uint32_t node) {
    const uint32_t parent = tree->nodes[node].parent;
    while (node < tree->count && tree->nodes[node].parent == parent) node++;
    return node;
}

static bool reserve_hierarchy(const kithi_tree_copy *tree) {
    kithi_heap *heap = &tree->to->heap;
    kithi_pair_pool *pool = hierarchy_of(tree->to);
    for (uint32_t node = first_child(tree); node < tree->count;) {
        if (!kithi_slot_map_reserve(heap, &pool->firsts[KITHI_TARGET], parent_of_copy(tree, node)))
            return false;
        for (const uint32_t end = end_of_siblings(tree, node); node < end; node++) {
            if (!kithi_slot_map_reserve(heap, &pool->firsts[KITHI_SOURCE], tree->copies[node]))
                return false;
        }
    }
    return kithi_rows_reserve(heap, &pool->rows, tree->count - first_child(tree), KITHI_NO_PINS);
}

bool kithi_reserve_copy(kithi_tree_copy *tree, kithi_fault *fault) {
    const bool succeeded = kithi_allocated(fault, list_contents(tree)) &&
                           reserve_batches(tree, fault) && reserve_sparse_ids(tree, fault) &&
                           kithi_allocated(fault, reserve_hierarchy(tree));
    for (const kithi_batch *batch = tree->batches; batch && batch->to; batch = batch->next)
        batch->to->rows.incoming = 0;
    for (const kithi_sparse_id *id = tree->sparse_ids; id; id = id->next) id->to.rows->incoming = 0;
    return succeeded;
}

/* ---- Committing ---- */

static KITHI_NOINLINE void copy_and_remap(kithi_tree_copy *tree, const kithi_type *type, char *to,
                                          const char *from, size_t count) {
    kithi_copy_values(type, to, from, count);
    tree->has_handles |= kithi_may_hold_handles(type);
    for (size_t i = 0; i < count && kithi_may_hold_handles(type) && !tree->types; i++)
        kithi_remap_value(&tree->to->types, type, to + i * type->desc.size, kithi_copy_of, tree);
}

KITHI_HOT void copy_values(kithi_tree_copy *tree, kithi_place to, kithi_place from, size_t count) {
    const kithi_type *type = to.column->type;
    char *copies = kithi_cell(to.column, to.row);
    const char *originals = kithi_cell(from.column, from.row);
    if (type->has_hooks || kithi_may_hold_handles(type)) {
        copy_and_remap(tree, type, copies, originals, count);
    } else {
        kithi_copy_bytes(copies, originals, count * to.column->size);
    }
}

/* The values of a batch from another world, whose copies begin at the row `first`. */
static KITHI_NOINLINE void import_values(kithi_tree_copy *tree, const kithi_batch *batch,
                                         uint32_t first) {
    const kithi_rows *from = &batch->from->rows;
    for (uint32_t i = 1; i < from->column_count; i++) {
        if (batch->twins[i])
            copy_values(tree, (kithi_place){batch->twins[i], first},
                        (kithi_place){&from->columns[i], batch->first_row}, batch->count);
    }
    for (const kithi_sparse_id *stray = batch->strays; stray; stray = stray->next) {
        const kithi_place place = {kithi_table_column(batch->to, stray->id), first};
        assert(place.column);
        if (place.column->size) copy_values(tree, place, stray->from, 1);
    }
}

static void commit_batch(kithi_tree_copy *tree, const kithi_batch *batch,
                         const kith_entity *copies) {
    kithi_store *store = tree->to;
    kithi_table *to = batch->to;
    const uint32_t count = batch->count;
    const uint32_t number = to->number;
    const uint32_t first = kithi_table_append(store, to, count);
    kith_entity *entities = kithi_row_entities(&to->rows) + first;
    for (uint32_t i = 0; i < count; i++) {
        entities[i] = copies[i];
        kithi_record_place(kithi_record_of(&store->entities, entities[i]), number, first + i);
    }
    kithi_note_move(store, entities, count, NULL, to);
    if (tree->types) {
        import_values(tree, batch, first);
        return;
    }

    /* A column differs from its twin only if it is inherited, or is a pair with a new target. */
    const kithi_column *twin = to->columns + 1;
    const kithi_column *const end = batch->from->columns + batch->from->rows.column_count;
    for (const kithi_column *column = batch->from->columns + 1; column != end; column++) {
        kithi_place place = {twin, first};
        if (KITHI_UNLIKELY(twin->id != column->id)) {
            if (!kithi_is_pair(column->id)) continue;
            place.column = kithi_table_column(to, kithi_copied_id(tree, column->id));
        }
        assert(place.column);
        copy_values(tree, place, (kithi_place){column, batch->first_row}, count);
        twin++;
    }
}

static void commit_name(const kithi_tree_copy *tree, uint32_t node, kithi_name *name,
                        const kithi_name *original) {
    *name = tree->names ? tree->names[node] : *original;
    name->owner = tree->copies[node];
    name->parent = parent_of_copy(tree, node);
    kithi_retain_names(name, 1);
    kithi_file_name(tree->to, name);
}

static void commit_sparse_id(kithi_tree_copy *tree, kithi_sparse_id *id) {
    id->row = kithi_sparse_insert(tree->to, id->to, tree->copies[id->node]);
    const kithi_place place = {id->to.values, id->row};
    if (place.column->id == KITHI_NAME) {
        commit_name(tree, id->node, kithi_value_at(place), kithi_value_at(id->from));
    } else if (place.column->size) {
        copy_values(tree, place, id->from, 1);
    }
}

void kithi_commit_copy(kithi_tree_copy *tree) {
    const kith_entity *copies = tree->copies;
    for (const kithi_batch *batch = tree->batches; batch; batch = batch->next) {
        commit_batch(tree, batch, copies);
        copies += batch->count;
    }
    for (kithi_sparse_id *id = tree->sparse_ids; id; id = id->next) commit_sparse_id(tree, id);
    for (uint32_t node = first_child(tree); node < tree->count;) {
        const uint32_t end = end_of_siblings(tree, node);
        kithi_pool_insert_sources(tree->to, hierarchy_of(tree->to), tree->copies + node, end - node,
                                  parent_of_copy(tree, node));
        node = end;
    }
}

unsigned kithi_events_of_copy(const kithi_tree_copy *tree) {
    const kithi_types *types = &tree->to->types;
    unsigned events = kithi_events_of(types, kithi_known_type(types, KITH_CHILD_OF));
    for (const kithi_batch *batch = tree->batches; batch; batch = batch->next) {
        for (uint32_t i = 1; i < batch->to->width; i++)
            events |= kithi_events_of(types, batch->to->columns[i].type);
    }
    for (const kithi_sparse_id *id = tree->sparse_ids; id; id = id->next)
        events |= kithi_events_of(types, id->to.values->type);
    return events;
}
