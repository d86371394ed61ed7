#include "world/postpone.h"

/* The first of some numbers that is a claimed handle, or KITH_NULL. */
static kith_entity first_claimed(const kithi_store *store, const kith_entity *numbers,
                                 size_t count) {
    for (size_t i = 0; i < count; i++) {
        const kithi_record *record = kithi_current_record(&store->entities, numbers[i]);
        if (record && kithi_record_table(record) == KITHI_CLAIMED_SLOT) return numbers[i];
    }
    return KITH_NULL;
}

static kith_entity awaited_by_spawn(const kithi_store *store, const kithi_spawn *spawn) {
    for (size_t i = 0; i < spawn->value_count; i++) {
        const kith_entity target = kith_id_target(spawn->values[i].id);
        if (first_claimed(store, &target, 1)) return target;
    }
    return KITH_NULL;
}

static kith_entity awaited_by(const kithi_store *store, const kithi_command *command) {
    const kithi_call call = command->call;
    if (kithi_call_spawns(call)) return awaited_by_spawn(store, command->spawn);
    if (call == KITHI_CLONE) return first_claimed(store, &command->clone->original, 1);
    if (call == KITHI_DESTROY_MANY)
        return first_claimed(store, command->victims, command->victim_count);
    const kith_entity named[] = {
        kithi_call_is_bulk(call) ? KITH_NULL : command->entity,
        call == KITHI_SHARE || call == KITHI_LINK ? command->object : kith_id_target(command->id),
    };
    return first_claimed(store, named, KITHI_COUNT_OF(named));
}

static bool makes(const kithi_command *command, kith_entity entity) {
    const kithi_claimed claimed = kithi_claimed_by(command);
    for (size_t i = 0; i < claimed.count; i++) {
        if (claimed.handles[i] == entity) return true;
    }
    return false;
}

bool kithi_postpone_first(const kithi_store *store, kithi_queue *queue) {
    kithi_command *waiter = queue->due;
    const kith_entity awaited = awaited_by(store, waiter);
    kithi_command *before = awaited ? waiter->next : NULL;
    while (before && !makes(before, awaited)) before = before->next;
    if (!before) return false;

    /* Those that began to wait earlier stay ahead of it. */
    while (before->next && before->next->was_postponed) before = before->next;
    queue->due = waiter->next;
    waiter->next = before->next;
    waiter->was_postponed = true;
    before->next = waiter;
    return true;
}
