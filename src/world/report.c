#include "world/report.h"

#include "world/crew.h"
#include "world/spell.h"
#include "world/vet.h"

#include <stdio.h>

enum { LONGEST_NAME = 100, LONGEST_MESSAGE = 800 };

/* A switch and not a table of pointers, which a shared library would have to relocate. */
static const char *pattern_of(kithi_fault_code code, kith_status *status) {
    switch (code) {
#define FAULT_CASE(name, its_status, message) \
    case KITHI_FAULT_##name: *status = KITH_ERR_##its_status; return message;
        KITHI_FAULTS(FAULT_CASE)
#undef FAULT_CASE
    }
    return "";
}

static bool skip_word(const char **pattern, const char *word) {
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
    } else if (skip_word(pattern, "{name}")) {
        kithi_text_name(text, fault->name);
    } else if (skip_word(pattern, "{message}")) {
        text->longest_name = LONGEST_MESSAGE;
        kithi_text_name(text, fault->name);
    } else if (skip_word(pattern, "{text}")) {
        kithi_text_string(text, fault->text);
    } else if (skip_word(pattern, "{number}")) {
        kithi_text_number(text, fault->number, 10);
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
    kith_status status = KITH_ERR_ARGUMENT;
    for (const char *pattern = pattern_of(fault->code, &status); *pattern;)
        write_next(&text, store, fault, &pattern);
    return status;
}

void kithi_deliver(const kith_world *world, kith_status status, const char *message) {
    ((kith_world *)kithi_unconst(world))->last_error = status;
    if (world->role == KITHI_WORKER_VIEW) {
        kithi_hold_error(kithi_worker_of(world), status, message);
        return;
    }
    kithi_core *core = world->core;
    if (core->modules.first_failure == KITH_OK) core->modules.first_failure = status;
    memcpy(core->last_message, message, strlen(message) + 1);
    core->desc.on_error(status, message, core->desc.error_ctx);
}

kith_status kithi_report(const kith_world *world, const char *call) {
    const kithi_core *core = world->core;
    char message[KITHI_MESSAGE_SIZE];
    const kith_status status =
        write_message(message, core->desc.name, call, &core->store, &world->fault);
    kithi_deliver(world, status, message);
    return status;
}

kith_status kithi_report_on(kith_world *world, const char *call, kith_entity entity) {
    if (!world->fault.entity) world->fault.entity = entity;
    return kithi_report(world, call);
}

kith_status kith_report(const kith_world *world, kith_status status, const char *call,
                        const char *message) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    const bool is_an_error = (status > KITH_OK && status <= KITH_ERR_IO) ||
                             KITHI_FAIL(kithi_fault_of(world), KITHI_FAULT_BAD_ARGUMENT,
                                        .text = "the status is not an error");
    if (!is_an_error || !kithi_vet_given(world, call, "the call") ||
        !kithi_vet_given(world, message, "the message"))
        return kithi_report(world, __func__);

    char line[KITHI_MESSAGE_SIZE];
    write_message(line, world->core->desc.name, call, NULL,
                  &(kithi_fault){.code = KITHI_FAULT_PASSED_ON, .name = message});
    kithi_deliver(world, status, line);
    return status;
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

const char *kith_status_name(kith_status status) {
    static const char names[][sizeof "KITH_ERR_ARGUMENT"] = {
        "KITH_OK",         "KITH_ERR_ARGUMENT", "KITH_ERR_DEAD",   "KITH_ERR_TYPE",
        "KITH_ERR_EXISTS", "KITH_ERR_MISSING",  "KITH_ERR_CYCLE",  "KITH_ERR_BUSY",
        "KITH_ERR_LIMIT",  "KITH_ERR_MEMORY",   "KITH_ERR_FORMAT", "KITH_ERR_IO",
    };
    return (size_t)status < KITHI_COUNT_OF(names) ? names[status] : "(not a kith_status)";
}

kith_status kith_last_error(const kith_world *world) {
    return !world || world->role == KITHI_LENT_VIEW ? kithi_refusal(world) : world->last_error;
}

const char *kith_last_message(const kith_world *world) {
    if (!kithi_admits(world, __func__) || world->last_error == KITH_OK) return "";
    if (world->role == KITHI_OWNER_VIEW) return world->core->last_message;
    const kithi_held_errors *errors = &kithi_worker_of(world)->errors;
    return errors->lost ? "" : errors->last->message;
}

kith_status kith_take_error(kith_world *world) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    const kith_status status = world->last_error;
    world->last_error = KITH_OK;
    return status;
}
