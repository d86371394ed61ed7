#include "storage/change/import.h"

#include "base/arithmetic.h"
#include "base/hash.h"
#include "storage/access.h"
#include "storage/change/rules.h"
#include "storage/check_ids.h"
#include "storage/types/enums.h"
#include "storage/types/members.h"

/* Here a bool is false, with the fault, on failure. */

static void *take_zeroed(kithi_import *import, size_t count, size_t size) {
    const size_t bytes = kithi_bytes_for(count, size);
    void *piece = kithi_arena_take(&import->tree.to->heap, import->tree.arena, bytes, KITHI_ALIGN);
    return kithi_allocated(import->fault, piece != NULL) ? memset(piece, 0, bytes) : NULL;
}

static bool remember(kithi_import *import, kithi_map *map, uint64_t key, uint64_t number) {
    if (!kithi_allocated(import->fault, kithi_map_reserve(&import->tree.to->heap, map, 1)))
        return false;
    kithi_map_insert(map, key)->number = number;
    return true;
}

static bool append(kithi_import *import, kithi_handles *list, kith_entity entity) {
    if (!kithi_allocated(import->fault,
                         KITHI_ARRAY_RESERVE(&import->tree.to->heap, list, list->count + 1)))
        return false;
    list->items[list->count++] = entity;
    return true;
}

/* ---- Types ---- */

/* Whether an integer's numbers stand for the same constants here, if it has any in both worlds. */
static bool keeps_its_meaning(const kithi_tree_copy *tree, const kith_member *there,
                              const kith_member *here) {
    const kithi_type *old = kithi_enum_of(&tree->from->types, there);
    const kithi_type *now = kithi_enum_of(&tree->to->types, here);
    return !old || !now || kithi_extends_constants(&old->desc, &now->desc);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than KITH_MAX_NESTING */
static bool have_same_layout(const kithi_tree_copy *tree, const kith_type_desc *there,
                             const kith_type_desc *here) {
    if (there->size != here->size || there->member_count != here->member_count) return false;
    for (size_t i = 0; i < here->member_count; i++) {
        const kith_member *a = &there->members[i];
        const kith_member *b = &here->members[i];
        if (!kithi_same_field(a, b) || !keeps_its_meaning(tree, a, b) ||
            (a->kind == KITH_STRUCT &&
             !have_same_layout(tree, &kithi_known_type(&tree->from->types, a->type)->desc,
                               &kithi_known_type(&tree->to->types, b->type)->desc)))
            return false;
    }
    return true;
}

/* What keeps the values and pairs of one type from being another's; NULL if nothing does. */
static const char *difference_of(const kithi_tree_copy *tree, const kithi_type *there,
                                 const kithi_type *here) {
    const kith_type_desc *a = &there->desc;
    const kith_type_desc *b = &here->desc;
    if (a->align != b->align || !have_same_layout(tree, a, b)) return "layout";
    if (kithi_is_another_class(here, a->class_name)) return "class";
    if (!a->hooks.drop != !b->hooks.drop || !a->hooks.remap != !b->hooks.remap)
        return "set of hooks";
    if (a->shared != b->shared || a->exclusive != b->exclusive || a->acyclic != b->acyclic ||
        a->symmetric != b->symmetric)
        return "choice of shared, exclusive, acyclic and symmetric";
    return NULL;
}

/* Enters a type's twin in the tree's `types`, unless the copies do without it. */
static bool match_type(kithi_import *import, const kithi_type *there) {
    kithi_tree_copy *tree = &import->tree;
    const kith_id id = there->desc.id;
    kithi_type **twin = &tree->types[kithi_type_place(id)];
    if (*twin || (there->desc.transient && kithi_is_move_only(there))) return true;
    if (kithi_type_number(id) >= KITHI_FIRST_BUILT_IN) {
        *twin = kithi_known_type(&tree->to->types, id);
        return true;
    }
    *twin = kithi_type_named(&tree->to->types, there->desc.name);
    if (!*twin) return KITHI_FAIL(import->fault, KITHI_FAULT_TYPE_LACKED, .name = there->desc.name);
    tree->has_sparse_twins |= (*twin)->set && !there->set;
    const char *difference = difference_of(tree, there, *twin);
    return !difference || KITHI_FAIL(import->fault, KITHI_FAULT_TYPE_UNLIKE,
                                     .name = there->desc.name, .text = difference);
}

/* ---- What lies outside ---- */

/* A kith_remap_fn. Without memory to remember the answer, it asks again next time. */
static kith_entity stand_in_for(kith_entity entity, void *ctx) {
    kithi_import *import = ctx;
    if (entity == KITH_GLOBAL) return entity;
    if (!entity || !import->outside) return KITH_NULL;
    const kithi_map_entry *known = kithi_map_find(&import->stand_ins, entity);
    if (known) return known->number;
    const kith_entity stand_in = import->outside(entity, import->ctx);
    remember(import, &import->stand_ins, entity, stand_in);
    return stand_in;
}

static bool check_stand_in(const kithi_import *import, kith_entity entity) {
    if (!kithi_check_handle(entity, import->fault)) return false;
    if (!kithi_is_alive(import->tree.to, entity))
        return KITHI_FAIL(import->fault, KITHI_FAULT_DEAD, .entity = entity);
    return !kithi_is_object(import->tree.to, entity) ||
           KITHI_FAIL(import->fault, KITHI_FAULT_OBJECT, .entity = entity,
                      .text = "be a parent or a target");
}

static bool is_spawn_queued(const kithi_store *store, kith_entity entity) {
    const kithi_record *record = kithi_current_record(&store->entities, entity);
    return record && kithi_record_table(record) == KITHI_CLAIMED_SLOT;
}

/* `holder` is an entity, or stands for a table. */
static bool check_target(kithi_import *import, uint64_t holder, const kithi_type *twin,
                         kith_entity target) {
    if (target != KITH_GLOBAL &&
        (!import->outside || kithi_place_among_nodes(&import->tree, target) != KITHI_NONE))
        return true;
    const kith_entity stand_in = stand_in_for(target, import);
    /* Reserving and committing must get the same answer. */
    if (target != KITH_GLOBAL && !kithi_map_find(&import->stand_ins, target)) return false;
    if (!stand_in) return true;
    if (!import->is_restarted && is_spawn_queued(import->tree.to, stand_in)) {
        import->needs_queue = true;
        return true;
    }
    if (!check_stand_in(import, stand_in) ||
        (twin->desc.symmetric && !kithi_rules_allow_source(twin, stand_in, import->fault)))
        return false;
    const kith_id pair = KITH_PAIR(twin->desc.id, stand_in);
    const uint64_t key = kithi_hash_both(holder, pair);
    const kithi_map_entry *earlier = kithi_map_find(&import->taken, key);
    if (earlier)
        return earlier->number == target ||
               KITHI_FAIL(import->fault, KITHI_FAULT_GIVEN_TWICE, .id = pair);
    return remember(import, &import->taken, key, target);
}

/* ---- Looking the nodes over ---- */

static bool add_object(kithi_import *import, kith_entity object) {
    return kithi_map_find(&import->objects, object) ||
           (remember(import, &import->objects, object, 0) && append(import, &import->tops, object));
}

static bool survey_id(kithi_import *import, uint64_t holder, const kithi_type *type,
                      kith_entity target) {
    if (!match_type(import, type)) return false;
    const kithi_type *twin = import->tree.types[kithi_type_place(type->desc.id)];
    if (!twin || !target) return true;
    if (type->desc.symmetric && type->desc.exclusive) holder = 0; /* a target takes only one */
    return type->desc.shared ? add_object(import, target)
                             : check_target(import, holder, twin, target);
}

static bool survey_table(kithi_import *import, const kithi_table *table) {
    for (uint32_t i = 1; i < table->width; i++) {
        const kithi_column *column = &table->columns[i];
        if (!survey_id(import, table->number, column->type, kith_id_target(column->id)))
            return false;
    }
    return true;
}

static bool survey_sparse_ids(kithi_import *import, kith_entity entity) {
    const kithi_store *from = import->tree.from;
    const kithi_record *record = kithi_record_of(&from->entities, entity);
    for (uint32_t number = kithi_record_chain(record); number;) {
        const kithi_slot_map *map = from->slot_maps.all.items[number];
        const kithi_slot_cell *cell = kithi_slot_cell_of(map, entity);
        number = kithi_cell_next(cell);
        if (kithi_maps_targets(map) || map->type->desc.id == KITH_CHILD_OF) continue;
        const kithi_sparse sparse = kithi_sparse_behind(map);
        for (uint32_t row = cell->row; row != KITHI_NONE;
             row = sparse.is_pool ? kithi_pool_next(sparse.pool, KITHI_SOURCE, row) : KITHI_NONE) {
            if (!survey_id(import, entity, map->type, kithi_sparse_target(sparse, row)))
                return false;
        }
    }
    return true;
}

static bool survey(kithi_import *import) {
    const kithi_tree_copy *tree = &import->tree;
    const kithi_table *seen[KITHI_RECENT_TABLES] = {0};
    for (uint32_t node = 0; node < tree->count; node++) {
        const kith_entity entity = tree->nodes[node].original;
        const kithi_table *table =
            kithi_table_of(tree->from, kithi_record_of(&tree->from->entities, entity));
        const kithi_table **recent = &seen[table->number % KITHI_RECENT_TABLES];
        if ((*recent != table && !survey_table(import, *recent = table)) ||
            !survey_sparse_ids(import, entity))
            return false;
    }
    return true;
}

/* A name's text counts its references without a lock, so two worlds cannot share one. */
static bool make_names(kithi_import *import) {
    kithi_tree_copy *tree = &import->tree;
    if (!tree->types[kithi_type_place(KITHI_NAME)]) return true;
    tree->names = take_zeroed(import, tree->count, sizeof *tree->names);
    for (uint32_t node = 0; tree->names && node < tree->count; node++) {
        const kithi_name *name = kithi_name_of(tree->from, tree->nodes[node].original);
        if (!name) continue;
        const size_t length = strlen(name->text);
        if (tree->nodes[node].parent == KITHI_NONE) {
            if (kithi_child_named(tree->to, tree->parent, name->text, length) ||
                kithi_map_find(&import->taken, name->text_hash))
                return KITHI_FAIL(import->fault, KITHI_FAULT_ROOT_NAME_TAKEN, .name = name->text);
            if (!remember(import, &import->taken, name->text_hash, 0)) return false;
        }
        tree->names[node] =
            kithi_make_name(&tree->to->heap, name->text, length, KITH_NULL, KITH_NULL);
        if (!kithi_allocated(import->fault, tree->names[node].text != NULL)) return false;
    }
    return tree->names != NULL;
}

/* ---- Choosing the trees ---- */

static bool list_everything(kithi_import *import) {
    const kithi_store *from = import->tree.from;
    for (size_t slot = 1; slot < from->entities.records.count; slot++) {
        const kith_entity entity = kithi_entity_in_slot(&from->entities, slot);
        if (entity && kithi_is_object(from, entity)) {
            if (!add_object(import, entity)) return false;
        } else if (entity && kithi_parent_of(from, entity) <= KITH_GLOBAL &&
                   !append(import, &import->roots, entity)) {
            return false;
        }
    }
    return true;
}

/* Keeps each root once, unless it lies under another. Siblings share the climb. */
static bool list_highest(kithi_import *import, const kith_entity *roots, size_t count) {
    kithi_map given = {0};
    bool succeeded = true;
    for (size_t i = 0; i < count && succeeded; i++)
        succeeded = kithi_map_find(&given, roots[i]) || remember(import, &given, roots[i], i);
    kith_entity last_parent = KITH_NULL;
    kith_entity above = KITH_NULL;
    for (size_t i = 0; i < count && succeeded; i++) {
        const kith_entity parent = kithi_parent_of(import->tree.from, roots[i]);
        if (parent != last_parent) above = last_parent = parent;
        while (above && !kithi_map_find(&given, above))
            above = kithi_parent_of(import->tree.from, above);
        if (!above && kithi_map_find(&given, roots[i])->number == i)
            succeeded = append(import, &import->roots, roots[i]);
    }
    kithi_map_free(&import->tree.to->heap, &given);
    return succeeded;
}

/* Lists the nodes again, with the objects before the roots. */
static bool add_objects(kithi_import *import) {
    kithi_tree_copy *tree = &import->tree;
    tree->object_count = (uint32_t)import->tops.count;
    for (size_t i = 0; i < tree->object_count; i++) {
        if (!match_type(import, kithi_object_type(tree->from, import->tops.items[i]))) return false;
    }
    for (size_t i = 0; i < import->roots.count; i++) {
        if (!append(import, &import->tops, import->roots.items[i])) return false;
    }
    return kithi_list_copy(tree, import->tops.items, import->tops.count, import->fault);
}

bool kithi_plan_import(kithi_import *import, const kith_entity *roots, size_t count,
                       kithi_fault *fault) {
    kithi_tree_copy *tree = &import->tree;
    const kithi_types *types = &tree->from->types;
    import->fault = fault;
    tree->outside = stand_in_for;
    tree->outside_ctx = import;
    tree->types = take_zeroed(import, types->by_place.count, sizeof *tree->types);
    tree->recent = take_zeroed(import, KITHI_RECENT_TABLES, sizeof *tree->recent);
    return tree->types && tree->recent &&
           match_type(import, kithi_known_type(types, KITHI_IS_OBJECT)) &&
           (roots || match_type(import, kithi_known_type(types, KITHI_UNRELEASED))) &&
           (!tree->parent || check_stand_in(import, tree->parent)) &&
           (roots ? list_highest(import, roots, count) : list_everything(import)) &&
           kithi_list_copy(tree, import->roots.items, import->roots.count, fault) &&
           survey(import) && (!import->tops.count || add_objects(import)) && make_names(import);
}

/* ---- Afterwards ---- */

static void remap(kithi_tree_copy *tree, const kithi_column *column, uint32_t row) {
    if (kithi_may_hold_handles(column->type) && column->size)
        kithi_remap_value(&tree->to->types, column->type, kithi_cell(column, row), kithi_copy_of,
                          tree);
}

void kithi_remap_imported(kithi_import *import) {
    kithi_tree_copy *tree = &import->tree;
    if (!tree->has_handles) return;
    for (uint32_t node = 0; node < tree->count; node++) {
        const kithi_record *record = kithi_record_of(&tree->to->entities, tree->copies[node]);
        const kithi_table *table = kithi_table_of(tree->to, record);
        const uint32_t row = record->row; /* the user's function may move the records */
        for (uint32_t i = 1; i < table->rows.column_count; i++)
            remap(tree, &table->columns[i], row);
    }
    for (const kithi_sparse_id *id = tree->sparse_ids; id; id = id->next)
        remap(tree, id->to.values, id->row);
}

void kithi_end_import(kithi_import *import) {
    const kithi_tree_copy *tree = &import->tree;
    kithi_heap *heap = &tree->to->heap;
    for (uint32_t node = 0; tree->names && node < tree->count; node++) {
        if (tree->names[node].text) kithi_release_names(heap, &tree->names[node], 1);
    }
    KITHI_ARRAY_FREE(heap, &import->roots);
    KITHI_ARRAY_FREE(heap, &import->tops);
    kithi_map_free(heap, &import->objects);
    kithi_map_free(heap, &import->stand_ins);
    kithi_map_free(heap, &import->taken);
}

void kithi_restart_import(kithi_import *import) {
    const kithi_tree_copy *tree = &import->tree;
    const kithi_import again = {
        .tree = {.from = tree->from, .to = tree->to, .arena = tree->arena, .parent = tree->parent},
        .outside = import->outside,
        .ctx = import->ctx,
        .stand_ins = import->stand_ins,
        .is_restarted = true};
    import->stand_ins = (kithi_map){0};
    kithi_end_import(import);
    *import = again;
}
