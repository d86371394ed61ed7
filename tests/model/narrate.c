#include "model/narrate.h"

#include "model/model.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool narrating;

void narrate(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}

__attribute__((format(printf, 2, 3))) static void append(Words *words, const char *format, ...) {
    const size_t length = strlen(words->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words->text + length, sizeof words->text - length, format, arguments);
    va_end(arguments);
}

Words spell(uint64_t alias) {
    static const char *const wildcards[] = {"ANY_OBJECT", "ANY_ENTITY", "ANY_TARGET", "ANY"};
    const kith_id type = kith_id_type(alias);
    const kith_entity target = kith_id_target(alias);
    Words words = {""};
    if (type && target) append(&words, "(");
    if (traits(type)) {
        append(&words, "%s", traits(type)->name);
    } else if (type) {
        append(&words, "%s",
               type == KITH_ANY_TYPE   ? "ANY_TYPE"
               : type == KITH_BAD_PAIR ? "BAD_PAIR"
                                       : "Unregistered");
    }
    if (type && target) append(&words, ", ");
    if (has_wildcard_target(target)) append(&words, "%s", wildcards[target - KITH_ANY_OBJECT]);
    if (target == KITH_GLOBAL) append(&words, "GLOBAL");
    if (target > KITH_GLOBAL && names_an_entity(target)) {
        append(&words, "e%" PRIu32, kith_entity_slot(target));
    }
    if (type && target) append(&words, ")");
    if (!alias) append(&words, "NULL");
    return words;
}

Words spell_query(const kith_query_desc *desc) {
    static const char *const matches[] = {"", "without ", "optional ", "any-of "};
    static const char *const accesses[] = {"", "read ", "write ", "filter "};
    Words words = {"{"};
    for (const kith_term *term = desc->terms; term->id; term++) {
        append(&words, "%s%s%s%s%s", term > desc->terms ? "; " : "", matches[term->match],
               accesses[term->access], term->changed ? "changed " : "", SPELL(term->id));
        if (term->via) append(&words, " via %s", SPELL(term->via));
        if (term->from) append(&words, " from %s", SPELL(term->from));
    }
    append(&words, "}");
    if (desc->order_by_depth) append(&words, " by depth of %s", SPELL(desc->order_by_depth));
    if (is_sorted(desc)) {
        append(&words, " sorted by the %s of term %zu%s", desc->sort.member ? "number" : "rank",
               desc->sort.term, desc->sort.descending ? ", descending" : "");
    }
    if (desc->gather) append(&words, " gathered");
    return words;
}

Words spell_call(const Call *call) {
    static const char *const verbs[] = {
        "spawn",           "spawn_many", "destroy",     "destroy_many", "add",     "set",
        "set_move",        "ensure",     "remove",      "add_all",      "set_all", "remove_all",
        "destroy_all",     "query_new",  "set_parent",  "set_name",     "enable",  "disable",
        "make_prefab",     "clone",      "instantiate", "object_new",   "set",     "object_release",
        "share",           "link",       "get_mut",     "world_clear",  "emit",    "defer_call",
        "the event of set"};
    _Static_assert(sizeof verbs / sizeof *verbs == DO_ANNOUNCE + 1, "a word for each verb");
    const Verb verb = call->verb == DO_DEFER ? call->deferred_verb : call->verb;
    const bool has_value =
        gives_value(call) || verb == DO_NEW_OBJECT || verb == DO_WRITE || verb == DO_EMIT;
    const bool has_id = has_value || verb == DO_REMOVE || verb == DO_REMOVE_ALL ||
                        verb == DO_SET_PARENT || verb == DO_INSTANTIATE || verb == DO_SHARE ||
                        verb == DO_LINK;
    Words words = {""};
    if (call->births > 0) append(&words, "%s = ", SPELL(call->first_born));
    if (call->verb == DO_DEFER) append(&words, "%s: ", verbs[DO_DEFER]);
    append(&words, "%s", verbs[verb]);
    if (verb == DO_SPAWN_MANY) append(&words, " %zu", call->births);
    for (size_t i = 0; verb != DO_REPLACE_QUERY && i < call->entity_count; i++) {
        append(&words, " %s", SPELL(call->entities[i]));
    }
    if (works_on_matches(call) || verb == DO_REPLACE_QUERY) {
        append(&words, " q%zu %s", call->query, SPELL_QUERY(&call->desc));
    }
    if (has_id) append(&words, " %s", SPELL(call->id));
    for (const kith_id *id = call->spawned; *id; id++) append(&words, " %s", SPELL(*id));
    if (has_value || call->spawned[0]) append(&words, " = %" PRId32, call->number);
    if (verb == DO_SET_NAME) append(&words, " \"%s\"", call->name ? call->name : "(none)");
    return words;
}
