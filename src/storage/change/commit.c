#include "storage/change/commit.h"

#include "storage/change/cycles.h"
#include "storage/relations/sources.h"
#include "storage/tables/table_index.h"
#include "storage/types/hooks.h"

/* Where an object has the tag that stands for its maker's reference. */
static kithi_place unreleased_tag(const kithi_store *store, kith_entity object) {
    return kithi_place_in_set(kithi_known_type(&store->types, KITHI_UNRELEASED)->set, object);
}

/* The entity has the plain component of this sparse type. */
static void remove_plain(kithi_store *store, const kithi_type *type, kith_entity entity) {
    kithi_sparse_set *set = type->set;
    assert(set);
    kithi_set_remove_fully(store, set, entity, kithi_slot_cell_of(&set->index, entity)->row);
}

static void destroy_if_unreferenced(kithi_store *store, kith_entity object) {
    if (unreleased_tag(store, object).column || kithi_is_target(store, object)) return;
    kithi_record *record = kithi_record_of(&store->entities, object);
    remove_plain(store, kithi_object_type(store, object), object);
    kithi_chain_drop_empty(&store->slot_maps, record, object);
    kithi_end_entities(store, kithi_table_of(store, record), &object, 1);
}

bool kithi_commit_release(kithi_store *store, kith_entity object) {
    const kithi_column *tag = unreleased_tag(store, object).column;
    if (!tag) return false;
    remove_plain(store, tag->type, object);
    destroy_if_unreferenced(store, object);
    return true;
}

void kithi_commit_remove_at(kithi_store *store, kith_entity entity, kithi_place place) {
    const kith_entity object = kithi_object_at(place);
    kithi_pair_pool *pool = kithi_pool_at(place);
    if (pool) {
        kithi_pool_remove(store, pool, place.row);
    } else {
        remove_plain(store, place.column->type, entity);
    }
    if (object) destroy_if_unreferenced(store, object);
}

static bool references_objects(const kithi_slot_map *map) {
    return map->role == KITHI_MAP_SOURCES && map->type->desc.shared;
}

/* Objects die in the order in which they are let go, and that decides which handles are issued
 * next. So it follows the registrations, and not the chain. */
static const kithi_slot_map *first_reference(const kithi_slot_maps *maps, const kithi_slot_map *map,
                                             kith_entity entity) {
    const kithi_slot_map *first = map;
    while ((map = kithi_chain_next(maps, map, entity))) {
        if (map->number < first->number) first = map;
    }
    return first;
}

/* The map that a chain begins with, whose cell may be empty; NULL if there is no chain. */
KITHI_HOT const kithi_slot_map *head_of(const kithi_store *store, const kithi_record *record) {
    return store->slot_maps.all.items[kithi_record_chain(record)];
}

/* kithi_chain_first(), for a dying entity: the empty cells that it passes leave the chain. */
KITHI_HOT const kithi_slot_map *first_of_dying(const kithi_store *store, kithi_record *record,
                                               kith_entity entity) {
    const kithi_slot_map *map = head_of(store, record);
    return map && kithi_slot_cell_of(map, entity)->row == KITHI_NONE
               ? kithi_chain_drop_empty(&store->slot_maps, record, entity)
               : map;
}

/* Takes the entity out of every sparse set and pair pool, but leaves it its objects. No table names
 * it. */
static KITHI_NOINLINE void strip(kithi_store *store, kithi_record *record, kith_entity entity) {
    for (const kithi_slot_map *map = first_of_dying(store, record, entity); map;) {
        if (references_objects(map)) {
            map = kithi_chain_next(&store->slot_maps, map, entity);
            continue;
        }
        if (map->role == KITHI_MAP_VALUES) {
            remove_plain(store, map->type, entity);
            map = head_of(store, record); /* a full removal leaves no empty cell there */
        } else {
            /* Its own pairs go first, so that the order of the pool owes nothing to the chain. */
            kithi_pair_pool *pool = kithi_pool_of_map(map);
            const uint32_t own = kithi_pool_first(pool, KITHI_SOURCE, entity);
            kithi_pool_remove(store, pool,
                              own == KITHI_NONE ? kithi_slot_cell_of(map, entity)->row : own);
            map = first_of_dying(store, record, entity);
        }
    }
}

/* The entity has nothing left but its objects. They go last, as its values may have used them. */
static KITHI_NOINLINE void release_objects(kithi_store *store, kithi_record *record,
                                           kith_entity entity) {
    for (const kithi_slot_map *map; (map = first_of_dying(store, record, entity));) {
        map = first_reference(&store->slot_maps, map, entity);
        const uint32_t row = kithi_slot_cell_of(map, entity)->row;
        kithi_commit_remove_at(store, entity, (kithi_place){kithi_sparse_behind(map).values, row});
    }
}

void kithi_commit_destroy(kithi_store *store, kith_entity entity) {
    kithi_record *record = kithi_record_of(&store->entities, entity);
    if (kithi_record_chain(record)) strip(store, record, entity);
    kithi_table_remove(store, kithi_table_to_leave(store, record), record->row);
    if (KITHI_UNLIKELY(kithi_record_chain(record))) release_objects(store, record, entity);
    kithi_retire_handle(&store->entities, entity);
}

/* Whether the values of two or more of these living entities can be dropped a column at a time.
 * A hook would see that order. */
static bool begin_a_batch(const kithi_store *store, const kithi_table *table,
                          const kith_entity *entities, size_t count) {
    if (count < 2 ||
        kithi_record_table(kithi_record_of(&store->entities, entities[1])) != table->number)
        return false;
    for (uint32_t i = 1; i < table->rows.column_count; i++) {
        if (table->columns[i].type->has_hooks) return false;
    }
    return true;
}

/* Destroys living entities that have nothing outside their tables. */
static void destroy_bare(kithi_store *store, const kith_entity *entities, size_t count) {
    for (size_t done = 0; done < count;) {
        const kithi_record *record = kithi_record_of(&store->entities, entities[done]);
        kithi_table *table = kithi_table_of(store, record);
        if (begin_a_batch(store, table, entities + done, count - done)) {
            done += kithi_end_entities(store, table, entities + done, count - done);
        } else {
            kithi_table_remove(store, table, record->row);
            kithi_retire_handle(&store->entities, entities[done++]);
        }
    }
}

/* Most of those that die with a target have nothing outside their tables, or only their pair with
 * it, which this takes away. Returns how many of the entities, from the start, are bare then. */
static size_t strip_leaves(kithi_store *store, const kith_entity *entities, size_t count) {
    size_t bare = 0;
    const kithi_record *record = NULL;
    while (bare < count && (record = kithi_living_record(&store->entities, entities[bare])) &&
           !kithi_record_chain(record))
        bare++;
    if (bare || !record) return bare;
    const kithi_slot_map *map = head_of(store, record);
    if (map->role != KITHI_MAP_SOURCES || !map->type->desc.exclusive || !kithi_is_tag(map->type) ||
        references_objects(map))
        return 0;
    return kithi_pool_remove_sources(store, kithi_pool_of_map(map), entities, count);
}

void kithi_commit_destroy_each(kithi_store *store, const kith_entity *entities, size_t count) {
    for (size_t done = 0; done < count;) {
        const size_t bare =
            count - done > 1 ? strip_leaves(store, entities + done, count - done) : 0;
        if (bare) {
            destroy_bare(store, entities + done, bare);
        } else if (kithi_is_alive_inline(store, entities[done])) {
            kithi_commit_destroy(store, entities[done]);
        }
        done += bare ? bare : 1;
    }
}

/* Ends an entity whose table has been cleared. */
static KITHI_NOINLINE void retire(kithi_store *store, kith_entity entity) {
    kithi_record *record = kithi_record_of(&store->entities, entity);
    if (kithi_record_chain(record)) {
        strip(store, record, entity);
        release_objects(store, record, entity);
    }
    kithi_retire_handle(&store->entities, entity);
}

void kithi_commit_destroy_table(kithi_store *store, kithi_table *table) {
    const kith_entity *entities = kithi_row_entities(&table->rows);
    const uint32_t count = table->rows.count;
    kithi_table_clear(store, table); /* which leaves the column of entities as it is */
    for (uint32_t row = 0; row < count; row++) retire(store, entities[row]);
}

/* ---- Ending everything ---- */

static void drop_values_of(const kithi_store *store, kith_entity entity) {
    KITHI_EACH_PLACE (place, store, entity, KITHI_EVERY_ID) {
        if (place.column->type->has_hooks && !kithi_object_at(place))
            kithi_drop_values(place.column->type, kithi_value_at(place), 1);
    }
}

static void drop_in_order(const kithi_store *store) {
    bool has_drop_hooks = false;
    KITHI_EACH_USER_TYPE (type, &store->types) has_drop_hooks |= type->desc.hooks.drop != NULL;
    if (!has_drop_hooks) return;

    for (kith_entity entity = KITH_NULL; (entity = kithi_next_in_forest(store, entity));) {
        if (entity != KITH_GLOBAL && !kithi_is_object(store, entity)) drop_values_of(store, entity);
    }
    const kithi_rows *objects = &kithi_table_numbered(store, KITHI_OBJECT_TABLE)->rows;
    for (uint32_t row = 0; row < objects->count; row++)
        drop_values_of(store, kithi_row_entities(objects)[row]);
    drop_values_of(store, KITH_GLOBAL);
}

KITHI_COLD void kithi_drop_everything(kithi_store *store) {
    drop_in_order(store);
    KITHI_EACH_USER_TYPE (type, &store->types) kithi_suspend_hooks(type);
}

static void clear_pairs(kithi_store *store) {
    for (size_t i = 1; i < store->slot_maps.all.count; i++) {
        const kithi_slot_map *map = store->slot_maps.all.items[i];
        kithi_pair_pool *pool = map->role == KITHI_MAP_SOURCES ? kithi_pool_of_map(map) : NULL;
        while (pool && pool->rows.count) kithi_pool_remove(store, pool, pool->rows.count - 1);
    }
}

KITHI_COLD void kithi_commit_clear(kithi_store *store) {
    kithi_drop_everything(store);
    clear_pairs(store);
    kithi_forget_levels(store);
    size_t number = 0;
    for (kithi_table *table; (table = kithi_table_after(store, &number));) {
        kithi_table_clear(store, table);
        if (table->has_pairs) kithi_discard_table(store, table);
    }
    /* From the top down, so that the slots are issued again in ascending order. */
    for (size_t slot = store->entities.records.count - 1; slot > 0; slot--) {
        const kith_entity entity = kithi_entity_in_slot(&store->entities, slot);
        if (entity) retire(store, entity);
    }

    kithi_record *global = kithi_record_of(&store->entities, KITH_GLOBAL);
    strip(store, global, KITH_GLOBAL);
    kithi_record_place(global, store->global_root->number,
                       kithi_table_append(store, store->global_root, 1));
    kithi_row_entities(&store->global_root->rows)[0] = KITH_GLOBAL;
    KITHI_EACH_USER_TYPE (type, &store->types) kithi_resume_hooks(type);
}
