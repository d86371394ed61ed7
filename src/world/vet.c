#include "world/vet.h"

#include "world/report.h"

void kithi_diagnose_change(kith_world *world, kith_entity entity, kith_id id) {
    kithi_fault *fault = &world->fault;
    if (!kithi_vet_handle(entity, fault) || !kithi_vet_id_form(id, fault)) return;
    if (kithi_changeable_record(world, entity)) {
        KITHI_FAIL(fault, KITHI_FAULT_UNREGISTERED_ON, .entity = entity, .id = id);
    } else {
        KITHI_FAIL(fault, KITHI_FAULT_DEAD_FOR_ID, .entity = entity, .id = id);
    }
}

bool kithi_vet_query(kith_world *world, const kith_query *query) {
    if (!kithi_check_given(world, query, "the query")) return false;
    if (query->core == world->core && !query->is_freed) return true;
    return KITHI_FAIL(&world->fault, KITHI_FAULT_BAD_QUERY, .name = query->name,
                      .text = query->is_freed ? "has been freed" : "belongs to another world");
}

bool kithi_vet_idle(kith_world *world) {
    if (!world->is_queueing) return true;
    if (world->loops.count)
        return KITHI_FAIL(&world->fault, KITHI_FAULT_BUSY_LOOP,
                          .name = world->loops.items[0].query->name);
    return KITHI_FAIL(&world->fault, KITHI_FAULT_BUSY,
                      .text = world->defers ? "a kith_defer_begin has not had its kith_defer_end"
                                            : "the queue is being applied");
}
