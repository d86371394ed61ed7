#include "world/queue/postpone.h"

#include "storage/store.h"

/* ---- What a command waits for ---- */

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
    if (kithi_call_clones(call))
        return first_claimed(store,
                             (kith_entity[]){command->clone->original, command->clone->parent}, 2);
    if (call == KITHI_DESTROY_MANY)
        return first_claimed(store, command->victims, command->victim_count);
    if (call == KITHI_DEFER_CALL) return KITH_NULL;
    const kith_entity named[] = {
        kithi_call_is_bulk(call) ? KITH_NULL : command->entity,
        call == KITHI_SHARE || call == KITHI_LINK ? command->object : kith_id_target(command->id),
    };
    return first_claimed(store, named, KITHI_COUNT_OF(named));
}

/* ---- Which commands may pass those that wait ---- */

/* Whether a command reads and changes nothing but one component of its entity, or makes entities
 * that are related to none. */
static bool is_local(const kithi_types *types, const kithi_command *command) {
    if (kithi_call_spawns(command->call)) {
        for (size_t i = 0; i < command->spawn->value_count; i++) {
            if (kithi_is_pair(command->spawn->values[i].id)) return false;
        }
        return true;
    }
    const kithi_type *type = kithi_type_of(types, command->id);
    return !kithi_call_is_bulk(command->call) && !kithi_call_emits(command->call) && type &&
           !type->desc.shared && !kithi_is_pair(command->id) && command->id != KITH_DISABLED &&
           command->id != KITH_PREFAB;
}

/* The entity whose components a command may read or change. KITH_ANY stands for several. */
static kith_entity subject_of(const kithi_command *command) {
    const kithi_call call = command->call;
    if (kithi_call_spawns(call)) return command->spawn->claimed[0];
    return kithi_call_is_bulk(call) || kithi_call_clones(call) || call == KITHI_DESTROY_MANY ||
                   call == KITHI_DEFER_CALL
               ? KITH_ANY
               : command->entity;
}

static bool may_pass(const kithi_types *types, const kithi_waiting *waiting,
                     const kithi_command *command) {
    return is_local(types, command) && !waiting->blocks_all &&
           !kithi_map_find(&waiting->subjects, subject_of(command));
}

/* Without memory to note its subject, a command holds up all the others. */
static void note_subject(kithi_heap *heap, kithi_waiting *waiting, kith_entity subject) {
    if (subject == KITH_ANY || !kithi_map_reserve(heap, &waiting->subjects, 1)) {
        waiting->blocks_all = true;
    } else if (!kithi_map_find(&waiting->subjects, subject)) {
        kithi_map_insert(&waiting->subjects, subject);
    }
}

/* ---- The waiting list ---- */

bool kithi_postpone_first(kith_world *world) {
    const kithi_store *store = kithi_store_of(world);
    kithi_queue *queue = &world->queue;
    kithi_waiting *waiting = &queue->waiting;
    kithi_command *command = queue->due;
    if (command->has_waited || (!awaited_by(store, command) &&
                                (!waiting->first || may_pass(&store->types, waiting, command))))
        return false;

    queue->due = command->next;
    command->next = NULL;
    command->has_waited = true;
    *(waiting->first ? &waiting->last->next : &waiting->first) = command;
    waiting->last = command;
    note_subject(world->heap, waiting,
                 kithi_command_may_mirror(&store->types, command) ? KITH_ANY : subject_of(command));
    queue->concerns_everything = true;
    return true;
}

/* Makes due the waiting commands after `before`, or from the first if that is NULL, to `last`. */
static void make_due(kithi_queue *queue, kithi_command *before, kithi_command *last) {
    kithi_command **link = before ? &before->next : &queue->waiting.first;
    kithi_command *first = *link;
    *link = last->next;
    if (!last->next) queue->waiting.last = before;
    last->next = queue->due;
    queue->due = first;
}

/* The spawn that the first command waits for is itself waiting, so one has to go out of turn. A
 * handle is issued before anything can name it, so some command waits for nothing. */
static void break_deadlock(const kithi_store *store, kithi_queue *queue) {
    kithi_command *before = NULL;
    kithi_command *command = queue->waiting.first;
    assert(command);
    for (; command->next && awaited_by(store, command); command = command->next) before = command;
    make_due(queue, before, command);
}

void kithi_resume(kith_world *world) {
    const kithi_store *store = kithi_store_of(world);
    kithi_queue *queue = &world->queue;
    kithi_waiting *waiting = &queue->waiting;
    kithi_command *last = NULL;
    for (kithi_command *next = waiting->first; next && !awaited_by(store, next); next = next->next)
        last = next;
    if (last) make_due(queue, NULL, last);
    if (!queue->due) break_deadlock(store, queue);
    if (waiting->first) return;
    kithi_map_clear(world->heap, &waiting->subjects);
    waiting->blocks_all = queue->concerns_everything = false;
}
