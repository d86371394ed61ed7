#include "world/errors/check_args.h"

#include "storage/change/rules.h"
#include "world/loops.h"

KITHI_HOT bool is_usable(const kith_world *world, kith_entity entity) {
    const kithi_record *record = kithi_current_record(&kithi_store_of(world)->entities, entity);
    return (record && kithi_record_table(record) != KITHI_FREE_SLOT) ||
           kithi_has_claimed(world, entity);
}

bool kithi_check_entity(kith_world *world, kith_entity entity) {
    return is_usable(world, entity) ||
           (kithi_check_handle(entity, &world->fault) &&
            KITHI_FAIL(&world->fault, KITHI_FAULT_DEAD, .entity = entity));
}

bool kithi_check_target(kith_world *world, kith_id id) {
    return !kithi_is_pair(id) || is_usable(world, kith_id_target(id)) ||
           KITHI_FAIL(&world->fault, KITHI_FAULT_DEAD_TARGET, .id = id);
}

bool kithi_check_new_id(kith_world *world, kith_id id, kithi_value *value) {
    const kithi_store *store = kithi_store_of(world);
    kithi_fault *fault = &world->fault;
    if (!kithi_check_id_form(id, KITHI_EXACT_IDS, fault) || !kithi_check_target(world, id) ||
        !kithi_check_registered(store, id, fault))
        return false;
    value->type = kithi_type_of(&store->types, id);
    return !value->type->desc.shared || KITHI_FAIL(fault, KITHI_FAULT_SHARED, .id = id);
}

static bool check_entity_and_form(kith_world *world, kith_entity entity, kith_id id,
                                  kithi_id_kinds kinds) {
    kithi_fault *fault = &world->fault;
    return kithi_check_handle(entity, fault) && kithi_check_id_form(id, kinds, fault) &&
           (is_usable(world, entity) ||
            KITHI_FAIL(fault, KITHI_FAULT_DEAD_FOR_ID, .entity = entity, .id = id));
}

bool kithi_check_addition(kith_world *world, kith_entity entity, kith_id id, kithi_value *value) {
    if (!check_entity_and_form(world, entity, id, KITHI_EXACT_IDS) ||
        !kithi_check_target(world, id) ||
        !kithi_check_registered(kithi_store_of(world), id, &world->fault))
        return false;
    *value = (kithi_value){.id = id, .type = kithi_type_of(&kithi_store_of(world)->types, id)};
    return kithi_check_source(world, entity, value);
}

bool kithi_check_removal(kith_world *world, kith_entity entity, kith_id pattern) {
    return check_entity_and_form(world, entity, pattern, KITHI_PATTERNS) &&
           kithi_check_registered(kithi_store_of(world), pattern, &world->fault);
}

bool kithi_check_source(kith_world *world, kith_entity entity, const kithi_value *value) {
    return !kithi_is_pair(value->id) || value->is_share ||
           kithi_rules_allow_source(value->type, entity, &world->fault);
}

bool kithi_check_ordinary(kith_world *world, kith_entity entity, const char *what) {
    return !kithi_is_object(kithi_store_of(world), entity) ||
           KITHI_FAIL(&world->fault, KITHI_FAULT_OBJECT, .entity = entity, .text = what);
}

const char *kithi_name_of_query(kith_world *world, const kith_query *query) {
    if (query->name) return query->name;
    const kithi_plan *plan = &query->plan;
    kithi_text text = kithi_text_into(world->query_name, sizeof world->query_name, SIZE_MAX);
    for (uint32_t i = 0; i < plan->term_count; i++) {
        if (i > 0) kithi_text_string(&text, ", ");
        if (plan->excluded >> i & 1) kithi_text_string(&text, "not ");
        /* Another world may be in use on another thread, and only its types stand still. */
        if (query->core == world->core) {
            kithi_spell_id(&text, kithi_store_of(world), plan->terms[i].id);
        } else {
            kithi_text_name(&text,
                            plan->terms[i].type ? plan->terms[i].type->desc.name : "KITH_ANY_TYPE");
        }
    }
    return text.length ? world->query_name : "every entity";
}

bool kithi_check_query(kith_world *world, const kith_query *query) {
    if (!kithi_check_given(world, query, "the query")) return false;
    if (query->core == world->core && !query->is_freed) return true;
    return KITHI_FAIL(&world->fault, KITHI_FAULT_BAD_QUERY,
                      .name = kithi_name_of_query(world, query),
                      .text = query->is_freed ? "has been freed" : "belongs to another world");
}

bool kithi_check_idle(kith_world *world) {
    if (!world->is_queueing) return true;
    if (!kithi_check_not_worker(world)) return false;
    if (world->open_loops)
        return KITHI_FAIL(&world->fault, KITHI_FAULT_BUSY_LOOP,
                          .name = kithi_name_of_query(world, world->cursors.items[0]->query));
    return KITHI_FAIL(&world->fault, KITHI_FAULT_BUSY,
                      .text =
                          world->is_force_deferred
                              ? "a system or an observer is running, or the queue is being applied"
                              : "a kith_defer_begin has not had its kith_defer_end");
}

bool kithi_check_unchanging_query(kith_world *world, const kith_query *query) {
    return kithi_check_query(world, query) &&
           (!query->plan.changed ||
            KITHI_FAIL(&world->fault, KITHI_FAULT_BAD_QUERY,
                       .name = kithi_name_of_query(world, query),
                       .text = "has `changed` terms, so it can only be iterated"));
}

bool kithi_check_startable(kith_world *world, const kith_query *query) {
    return kithi_check_query(world, query) &&
           (!query->tracker || !kithi_has_loop_over(world, query) ||
            KITHI_FAIL(&world->fault, KITHI_FAULT_BUSY_LOOP,
                       .name = kithi_name_of_query(world, query)));
}

bool kithi_check_parallel(const kith_query *query, kithi_fault *fault) {
    const kithi_plan *plan = &query->plan;
    for (uint32_t i = 0; i < plan->term_count; i++) {
        const kithi_term *term = &plan->terms[i];
        const bool is_a_level_above =
            term->via && term->via == plan->ordered_by && !term->from && !term->inherits;
        const char *flaw = NULL;
        if ((term->uses & KITHI_READS_SINGLE) && !is_a_level_above &&
            kithi_plan_writes(plan, term->id))
            flaw = "a parallel run cannot read, on another entity, a type that it writes";
        if ((term->uses & KITHI_WRITES_SINGLE) && (plan->writes >> i & 1))
            flaw = "a parallel run cannot write a single value";
        if (flaw) return KITHI_FAIL(fault, KITHI_FAULT_BAD_TERM, .number = i, .text = flaw);
    }
    return true;
}

bool kithi_check_not_worker(const kith_world *world) {
    return world->role != KITHI_WORKER_VIEW ||
           KITHI_FAIL(kithi_fault_of(world), KITHI_FAULT_IN_WORK_ITEM);
}

bool kithi_check_readable(const kith_world *world, kith_id id) {
    if (world->role != KITHI_WORKER_VIEW) return true;
    kithi_worker *worker = kithi_worker_of(world);
    if (worker->plan && kithi_plan_writes(worker->plan, id))
        return KITHI_FAIL(kithi_fault_of(world), KITHI_FAULT_WRITTEN, .id = id);
    return kithi_check_neighbours(worker, id, false);
}

bool kithi_check_iterable(kith_world *world, const kith_query *query) {
    if (!kithi_check_query(world, query)) return false;
    if (world->role != KITHI_WORKER_VIEW) return true;
    const kithi_plan *plan = &query->plan;
    for (uint32_t terms = kithi_read_terms(plan); terms;) {
        const uint32_t i = kithi_take_bit(&terms);
        if (!kithi_check_neighbours(kithi_worker_of(world), plan->terms[i].id,
                                    plan->writes >> i & 1))
            return false;
    }
    if (plan->writes || plan->changed) {
        return KITHI_FAIL(&world->fault, KITHI_FAULT_NESTED_QUERY,
                          .name = kithi_name_of_query(world, query),
                          .text = plan->writes ? "it writes; give its terms KITH_READ"
                                               : "it has `changed` terms");
    }
    for (uint32_t i = 0; i < plan->term_count; i++) {
        if (plan->terms[i].uses && !kithi_check_readable(world, plan->terms[i].id)) return false;
    }
    return true;
}

bool kithi_can_read(const kith_world *world, kith_entity entity, const char *call) {
    return kithi_admits(world, call) &&
           kithi_passes(world, call, kithi_check_handle(entity, kithi_fault_of(world))) &&
           kithi_is_alive(kithi_store_of(world), entity);
}

bool kithi_can_read_id(const kith_world *world, kith_entity entity, kith_id id,
                       kithi_id_kinds kinds, const char *call) {
    if (!kithi_admits(world, call)) return false;
    kithi_fault *fault = kithi_fault_of(world);
    const kithi_store *store = kithi_store_of(world);
    return kithi_passes(world, call,
                        kithi_check_handle(entity, fault) &&
                            kithi_check_id(store, id, kinds, fault)) &&
           kithi_is_alive(store, entity);
}

const kithi_type *kithi_type_asked_for(const kith_world *world, kith_id id, const char *call) {
    if (!kithi_admits(world, call)) return NULL;
    const kith_id plain = kith_id_type(id) ? kith_id_type(id) : id;
    const kithi_store *store = kithi_store_of(world);
    return kithi_passes(world, call,
                        kithi_check_id(store, plain, KITHI_PLAIN_IDS, kithi_fault_of(world)))
               ? kithi_known_type(&store->types, plain)
               : NULL;
}

bool kithi_begin_listing(kithi_listing *listing, const kith_world *world, const char *call,
                         uint64_t *out, size_t capacity) {
    listing->out = out;
    listing->capacity = capacity;
    listing->count = 0;
    return kithi_admits(world, call) &&
           kithi_passes(world, call, kithi_check_array(world, out, capacity, "out"));
}
