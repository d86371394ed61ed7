/* One entity: what it has and inherits, and who relates to it. */
#include "base/arithmetic.h"
#include "inspect/methods/methods.h"
#include "inspect/value.h"

#include <stdlib.h>

enum {
    MOST_ABOVE = 64,   /* ancestors, or bases */
    MOST_RELATED = 32, /* targets or sources, of each relation */
    MOST_ELEMENTS = 32 /* of each array */
};

/* ---- What it has ---- */

static void add_component(kithi_rpc *rpc, json_t **components, kith_entity entity, kith_id id,
                          kith_entity base) {
    const kith_world *world = rpc->world;
    const void *value = kith_get(world, entity, id);
    json_t *json = kithi_rpc_label(rpc, id);
    if (value)
        kithi_rpc_put(&json, "value",
                      kithi_rpc_show(rpc, kithi_rpc_whole(world, id), value, 0, MOST_ELEMENTS));
    if (base) kithi_rpc_put(&json, "base", kithi_rpc_ref(rpc, base));
    if (kith_type_info(world, id)->shared && !kith_id_target(id) &&
        kith_shared_object(world, entity, id))
        kithi_rpc_put(&json, "object", kithi_rpc_ref(rpc, kith_shared_object(world, entity, id)));
    kithi_rpc_append(components, json);
}

/* The caller frees them. */
static kith_id *ids_of(kithi_rpc *rpc, kith_entity entity, size_t *count) {
    *count = kith_ids(rpc->world, entity, NULL, 0);
    kith_id *ids = kithi_rpc_alloc(rpc, *count, sizeof *ids);
    if (ids) kith_ids(rpc->world, entity, ids, *count);
    return ids;
}

/* Returns how many it has left out. */
static size_t add_own(kithi_rpc *rpc, json_t **components, kith_entity entity) {
    size_t count = 0;
    kith_id *ids = ids_of(rpc, entity, &count);
    if (!ids) kithi_rpc_append(components, NULL);
    size_t left_out = 0;
    for (size_t i = 0; ids && i < count; i++) {
        const bool is_surplus =
            i >= MOST_RELATED && kith_id_type(ids[i - MOST_RELATED]) == kith_id_type(ids[i]);
        if (is_surplus || json_array_size(*components) == KITHI_RPC_ITEMS) {
            left_out++;
        } else {
            add_component(rpc, components, entity, ids[i], KITH_NULL);
        }
    }
    free(ids);
    return left_out;
}

/* The nearest that has its own, from the entity up through its bases; KITH_NULL if that is far. */
static kith_entity owner_of(const kith_world *world, kith_entity entity, kith_id type) {
    for (size_t hops = 0; entity && hops <= MOST_ABOVE; hops++) {
        if (kith_owns(world, entity, type)) return entity;
        entity = kith_target(world, entity, KITH_IS_A);
    }
    return KITH_NULL;
}

/* Returns how many it has left out. */
static size_t add_inherited(kithi_rpc *rpc, json_t **components, kith_entity entity,
                            const kith_id *types, size_t count) {
    size_t left_out = 0;
    for (size_t i = 0; i < count; i++) {
        if (!kith_type_info(rpc->world, types[i])->inheritable) continue;
        const kith_entity owner = owner_of(rpc->world, entity, types[i]);
        if (!owner || owner == entity) continue;
        if (json_array_size(*components) == KITHI_RPC_ITEMS) {
            left_out++;
        } else {
            add_component(rpc, components, entity, types[i], owner);
        }
    }
    return left_out;
}

/* ---- Who relates to it ---- */

/* `{type, name, count, complete, entities}`; null if there are none. A wildcard keeps to the direct
 * pairs of a transitive relation, and the optional tags let hidden entities in. */
static json_t *sources_by(kithi_rpc *rpc, kith_entity target, kith_id relation, size_t effort) {
    kith_query *query = kith_query_new(
        rpc->world, &(kith_query_desc){.terms = {{.id = KITH_PAIR(relation, KITH_ANY_TARGET),
                                                  .access = KITH_FILTER},
                                                 {.id = KITH_DISABLED, .match = KITH_OPTIONAL},
                                                 {.id = KITH_PREFAB, .match = KITH_OPTIONAL}}});
    if (!query) return NULL;
    json_t *entities = json_array();
    size_t count =
        kith_owns(rpc->world, KITH_GLOBAL, kith_pair(relation, target)); /* no query yields that */
    if (count) kithi_rpc_append(&entities, kithi_rpc_ref(rpc, KITH_GLOBAL));
    kith_iter it = kith_query_iter(rpc->world, query);
    kith_iter_set_target(&it, 0, target);
    kith_iter_peek(&it, effort);
    for (; kith_next(&it); count += it.count) {
        for (size_t i = 0; i < it.count && count + i < MOST_RELATED && rpc->values_left; i++)
            kithi_rpc_append(&entities, kithi_rpc_ref(rpc, it.entities[i]));
    }
    kith_query_free(query);

    json_t *json = count ? kithi_rpc_label(rpc, relation) : json_null();
    if (!count) {
        json_decref(entities);
        return it.status == KITH_OK ? json : NULL;
    }
    kithi_rpc_put(&json, "count", json_integer((json_int_t)count));
    kithi_rpc_put(&json, "complete", json_boolean(it.status == KITH_OK));
    kithi_rpc_put(&json, "entities", entities);
    return json;
}

static json_t *sources_of(kithi_rpc *rpc, kith_entity target, const kith_id *types, size_t count) {
    json_t *sources = json_array();
    for (size_t i = 0; i < count && json_array_size(sources) < KITHI_RPC_ITEMS; i++) {
        const kith_type_stats usage = kith_type_usage(rpc->world, types[i]);
        if (!usage.pair_tables && !usage.pairs.count) continue;
        /* Each further relation gets less of the effort, which bounds the sum. */
        const size_t place = json_array_size(sources) + 1;
        json_t *found =
            sources_by(rpc, target, types[i], kithi_max(KITHI_RPC_CANDIDATES / place / place, 512));
        if (!json_is_null(found)) kithi_rpc_append(&sources, found);
    }
    return sources;
}

/* ---- The methods ---- */

static json_t *ancestors_of(kithi_rpc *rpc, kith_entity entity) {
    json_t *ancestors = json_array();
    for (size_t i = 0; i < MOST_ABOVE && (entity = kith_parent(rpc->world, entity)); i++)
        kithi_rpc_append(&ancestors, kithi_rpc_ref(rpc, entity));
    return ancestors;
}

static json_t *show_entity(kithi_rpc *rpc) {
    const kith_entity entity = kithi_rpc_entity(rpc, "entity");
    size_t type_count = 0;
    kith_id *types = entity ? kithi_rpc_all_types(rpc, &type_count) : NULL;
    if (!types) return NULL;
    /* The values come last, since one that the limit cuts short can still be asked for. */
    json_t *sources = sources_of(rpc, entity, types, type_count);
    json_t *components = json_array();
    size_t left_out = add_own(rpc, &components, entity);
    left_out += add_inherited(rpc, &components, entity, types, type_count);
    free(types);

    json_t *json = kithi_rpc_ref(rpc, entity);
    kithi_rpc_put(&json, "ancestors", ancestors_of(rpc, entity));
    kithi_rpc_put(&json, "components", components);
    kithi_rpc_put(&json, "left_out", json_integer((json_int_t)left_out));
    kithi_rpc_put(&json, "sources", sources);
    return json;
}

static json_t *get_value(kithi_rpc *rpc) {
    kithi_rpc_place place;
    uint64_t from = 0;
    return kithi_rpc_find_place(rpc, &place) && kithi_rpc_number(rpc, "from", KITH_MAX_SIZE, &from)
               ? kithi_rpc_show(rpc, place.field, place.value, (size_t)from, MOST_ELEMENTS)
               : NULL;
}

const kithi_method kithi_entity_methods[] = {
    {"entity", show_entity, .params = {"entity"}},
    {"get", get_value, .params = {"entity", "type", "target", "path", "from"}},
    {0},
};
