#include "world/errors/report.h"

#include "query/text/mistake.h"
#include "storage/relations/names.h"

#include <stdio.h>

/* ---- Entities and ids ---- */

static const char *special_name(kith_entity entity) {
    switch (entity) {
    case KITH_NULL: return "KITH_NULL";
    case KITH_GLOBAL: return "KITH_GLOBAL";
    case KITH_ANY: return "KITH_ANY";
    case KITH_ANY_TARGET: return "KITH_ANY_TARGET";
    case KITH_ANY_ENTITY: return "KITH_ANY_ENTITY";
    case KITH_ANY_OBJECT: return "KITH_ANY_OBJECT";
    case KITH_THIS: return "$this";
    default: return NULL;
    }
}

void kithi_spell_handle(kithi_text *text, kith_entity entity) {
    const char *special = special_name(entity);
    if (special) {
        kithi_text_string(text, special);
        return;
    }
    if (kithi_is_operand(entity)) {
        kithi_text_char(text, '$');
        kithi_text_number(text, entity - KITH_VAR(0), 10);
        return;
    }
    kithi_text_number(text, kith_entity_slot(entity), 10);
    kithi_text_char(text, 'v');
    kithi_text_number(text, kithi_generation(entity), 10);
}

static const kithi_name *name_if_any(const kithi_store *store, kith_entity entity) {
    return kithi_is_alive(store, entity) ? kithi_name_of(store, entity) : NULL;
}

void kithi_spell_entity(kithi_text *text, const kithi_store *store, kith_entity entity) {
    const kithi_name *name = name_if_any(store, entity);
    if (name) {
        kithi_text_name(text, name->text);
        kithi_text_string(text, " (");
    }
    kithi_spell_handle(text, entity);
    if (name) kithi_text_char(text, ')');
}

void kithi_spell_pair(kithi_text *text, const kithi_store *store, const char *type_name,
                      kith_entity target) {
    if (target) kithi_text_char(text, '(');
    kithi_text_name(text, type_name);
    if (!target) return;
    kithi_text_string(text, ", ");
    const kithi_name *name = name_if_any(store, target);
    if (name) {
        kithi_text_name(text, name->text);
    } else {
        kithi_spell_handle(text, target);
    }
    kithi_text_char(text, ')');
}

void kithi_spell_id(kithi_text *text, const kithi_store *store, kith_id id) {
    assert(store); /* a fault that is reported without one names no id */
    const kithi_type *type = kithi_is_hidden(id) && kith_id_type(id) != KITH_EQUALS
                                 ? NULL
                                 : kithi_type_of(&store->types, id);
    char unknown[sizeof "KITH_ANY_TYPE"] = "KITH_ANY_TYPE";
    if (!type && kith_id_type(id) != KITH_ANY_TYPE) {
        kithi_text numbered = kithi_text_into(unknown, sizeof unknown, 0);
        kithi_text_string(&numbered, "type ");
        kithi_text_number(&numbered, kithi_type_number(id), 10);
    }
    kithi_spell_pair(text, store, type ? type->desc.name : unknown, kith_id_target(id));
}

/* ---- Messages ---- */

enum { LONGEST_NAME = 100, LONGEST_MESSAGE = 800 };

/* The patterns lie end to end, and are found by offsets: a shared library would have to relocate
 * pointers, and a switch takes three times the room. */
#define FAULT_MEMBER(name, status, message) char of_##name[sizeof(message)];
#define FAULT_PATTERN(name, status, message) message,
#define FAULT_ENTRY(name, status, message) \
    [KITHI_FAULT_##name] = {offsetof(struct patterns, of_##name), KITH_ERR_##status},

static const struct patterns {
    KITHI_FAULTS(FAULT_MEMBER)
} patterns = {KITHI_FAULTS(FAULT_PATTERN)};

static const struct {
    uint32_t offset;
    kith_status status;
} faults[] = {KITHI_FAULTS(FAULT_ENTRY)};

static bool skip_word(const char **pattern, const char *word) {
    if (**pattern != *word) return false;
    const size_t length = strlen(word);
    if (strncmp(*pattern, word, length) != 0) return false;
    *pattern += length;
    return true;
}

/* Writes the next field or character of a pattern, and steps over it. */
static void write_next(kithi_text *text, const kithi_store *store, const kithi_fault *fault,
                       const char **pattern) {
    if (skip_word(pattern, "{entity}")) {
        kithi_spell_entity(text, store, fault->entity);
    } else if (skip_word(pattern, "{for_entity}")) {
        if (!fault->entity) return;
        kithi_spell_entity(text, store, fault->entity);
        kithi_text_string(text, ": ");
    } else if (skip_word(pattern, "{other_entity}")) {
        kithi_spell_entity(text, store, fault->other);
    } else if (skip_word(pattern, "{id}")) {
        kithi_spell_id(text, store, fault->id);
    } else if (skip_word(pattern, "{other}")) {
        kithi_spell_id(text, store, fault->other);
    } else if (skip_word(pattern, "{type}")) {
        kithi_spell_id(text, store, kith_id_type(fault->id));
    } else if (skip_word(pattern, "{its_class}")) {
        assert(store);
        kithi_text_name(text, kithi_known_type(&store->types, fault->id)->desc.class_name);
    } else if (skip_word(pattern, "{name}")) {
        kithi_text_name(text, fault->name);
    } else if (skip_word(pattern, "{message}")) {
        text->longest_name = LONGEST_MESSAGE;
        kithi_text_name(text, fault->name);
    } else if (skip_word(pattern, "{text}")) {
        kithi_text_string(text, fault->text);
    } else if (skip_word(pattern, "{number}")) {
        kithi_text_number(text, fault->number, 10);
    } else if (skip_word(pattern, "{place}")) {
        kithi_spell_place(text, fault);
    } else if (skip_word(pattern, "{reason}")) {
        kithi_spell_reason(text, fault);
    } else if (skip_word(pattern, "{nearest}")) {
        kithi_spell_nearest(text, store, fault);
    } else if (skip_word(pattern, "{hex}")) {
        kithi_text_string(text, "0x");
        kithi_text_number(text, fault->number, 16);
    } else {
        kithi_text_char(text, *(*pattern)++);
    }
}

static kith_status write_message(char *out, const char *world_name, const char *call,
                                 const kithi_store *store, const kithi_fault *fault) {
    kithi_text text = kithi_text_into(out, KITHI_MESSAGE_SIZE, LONGEST_NAME);
    kithi_text_string(&text, "world \"");
    kithi_text_name(&text, world_name);
    kithi_text_string(&text, "\": ");
    kithi_text_name(&text, call);
    kithi_text_string(&text, ": ");
    for (const char *pattern = (const char *)&patterns + faults[fault->code].offset; *pattern;)
        write_next(&text, store, fault, &pattern);
    return faults[fault->code].status;
}

/* ---- Delivery ---- */

/* Hands a message to the error callback, or leaves it pending if this is a work item's view. */
static void deliver(const kith_world *world, kith_status status, const char *message) {
    ((kith_world *)kithi_unconst(world))->last_error = status;
    if (world->role == KITHI_WORKER_VIEW) {
        kithi_keep_error(kithi_worker_of(world), status, message);
        return;
    }
    kithi_core *core = world->core;
    memcpy(core->last_message, message, strlen(message) + 1);
    if (core->is_trying) return;
    if (core->modules.first_failure == KITH_OK) core->modules.first_failure = status;
    /* Whoever muted the observers cannot announce what the callback changes. */
    const bool were_muted = core->observers.are_muted;
    core->observers.are_muted = false;
    core->desc.on_error(status, message, core->desc.error_ctx);
    core->observers.are_muted = were_muted;
}

kith_status kithi_report(const kith_world *world, const char *call) {
    const kithi_core *core = world->core;
    char message[KITHI_MESSAGE_SIZE];
    const kith_status status =
        write_message(message, core->desc.name, call, &core->store, &world->fault);
    deliver(world, status, message);
    return status;
}

kith_status kithi_report_on(kith_world *world, const char *call, kith_entity entity) {
    if (!world->fault.entity) world->fault.entity = entity;
    return kithi_report(world, call);
}

void kithi_report_unborn(const kith_world_desc *desc, const kithi_fault *fault, const char *call) {
    char message[KITHI_MESSAGE_SIZE];
    const kith_status status = write_message(message, desc->name, call, NULL, fault);
    desc->on_error(status, message, desc->error_ctx);
}

void kithi_print_error(kith_status status, const char *message, void *ctx) {
    (void)ctx;
    (void)fprintf(stderr, "%s: %s\n", kith_status_name(status), message);
}

void kithi_deliver_errors(kith_world *world, const kithi_pending_errors *errors, const char *call) {
    kithi_workers *workers = &world->core->workers;
    const char *trespassing_call =
        kithi_address_at(NULL, kithi_atomic_swap(&workers->trespassing_call, 0));
    const size_t trespasses = kithi_atomic_swap(&workers->trespasses, 0);
    const uint64_t unwinds = world->unwinds;
    for (const kithi_pending_error *error = errors->first; error; error = error->next) {
        /* The errors lie in the work items' memory, which kith_unwind() gives back. */
        char message[KITHI_MESSAGE_SIZE];
        deliver(world, error->status, memcpy(message, error->message, strlen(error->message) + 1));
        if (world->unwinds != unwinds) return;
    }
    for (size_t i = 0; i < errors->lost; i++)
        kithi_conclude(world, call, KITHI_FAIL(&world->fault, KITHI_FAULT_LOST_ERROR));
    for (size_t i = 0; i < trespasses; i++)
        kithi_conclude(world, call,
                       KITHI_FAIL(&world->fault, KITHI_FAULT_TRESPASS, .text = trespassing_call));
}

void kithi_pass_on(const kith_world *world, kith_status status, const char *call,
                   const char *message) {
    char line[KITHI_MESSAGE_SIZE];
    write_message(line, world->core->desc.name, call, NULL,
                  &(kithi_fault){.code = KITHI_FAULT_PASSED_ON, .name = message});
    deliver(world, status, line);
}
