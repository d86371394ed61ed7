/* Every way that a call can fail, each listed once, with its status and its message.
 *
 * A layer that finds a fault only fills in a record; world/errors/report.c makes the message.
 * There, each word in braces is a field of the record; {type} is the type of `id`, {its_class} is
 * that type's class, {hex} is `number`, and {message} is a long `name`. For a query's text,
 * query/text/mistake.h has {place}, {reason} and {nearest}.
 */
#ifndef KITHI_STORAGE_FAULT_H
#define KITHI_STORAGE_FAULT_H

#include "base/compiler.h"

#include <kith/error.h>

// clang-format off
#define KITHI_FAULTS(X) \
    X(NULL_ARGUMENT,    ARGUMENT, "{text} is NULL") \
    X(BAD_ARGUMENT,     ARGUMENT, "{text}") \
    X(NOT_AN_ENTITY,    ARGUMENT, "{hex} is not an entity; are the entity and the id swapped?") \
    X(NOT_AN_ID,        ARGUMENT, "{hex} is not an id; are the entity and the id swapped?") \
    X(NULL_ID,          ARGUMENT, "the id is null; was its type registered?") \
    X(BAD_PAIR,         ARGUMENT, "the id is a pair that was made of a null or malformed argument") \
    X(NOT_PLAIN,        ARGUMENT, "{id} is a pair, where a type is needed") \
    X(WILDCARD,         ARGUMENT, "{id} is a wildcard, which this call cannot take") \
    X(BAD_NAME,         ARGUMENT, "\"{name}\" cannot be a name: it is empty, or holds a /") \
    X(GLOBAL,           ARGUMENT, "KITH_GLOBAL cannot be {text}") \
    X(SHORT_STRIDE,     ARGUMENT, "a stride of {number} is less than the size of {type}") \
    X(DEAD,             DEAD,     "{entity} is not alive") \
    X(DEAD_FOR_ID,      DEAD,     "{entity} is not alive, so it cannot gain or lose {id}") \
    X(DEAD_TARGET,      DEAD,     "{for_entity}the target of {id} is not alive") \
    X(UNREGISTERED,     TYPE,     "{for_entity}{type} is not registered") \
    X(MOVE_ONLY,        TYPE,     "{for_entity}{type} has a drop hook and no copy hook, so it cannot be copied; use kith_add_move or kith_set_move") \
    X(MOVE_ONLY_EVENT,  TYPE,     "{for_entity}{type} has a drop hook and no copy hook, so it cannot be copied; use kith_emit_move") \
    X(NO_INITIAL_VALUE, TYPE,     "{for_entity}{type} has no initial value, so it must be given one") \
    X(HOOKS_LOST,       TYPE,     "{type} has values, but its hooks went with the old build; register it in every load") \
    X(SHARED,           TYPE,     "{for_entity}{type} is shared; make an object, and use kith_share or kith_link") \
    X(NOT_SHARED,       TYPE,     "{type} is not a shared type") \
    X(OBJECT,           TYPE,     "{entity} is an object, so it cannot {text}") \
    X(NOT_AN_OBJECT,    TYPE,     "{entity} is not an object") \
    X(BAD_RELATION,     TYPE,     "{type} is not {text}") \
    X(EXISTS,           EXISTS,   "{entity} already has {id}; use kith_set to overwrite it") \
    X(GIVEN_TWICE,      EXISTS,   "{id} is given twice") \
    X(HELD,             EXISTS,   "{entity} already holds {id}") \
    X(EXCLUSIVE,        EXISTS,   "{entity} already has {id}, and {type} is exclusive; use kith_set to replace it") \
    X(TWO_TARGETS,      EXISTS,   "{type} is exclusive, and is given two targets") \
    X(TWO_SOURCES,      EXISTS,   "{type} is exclusive and symmetric, so only one entity can have {id}") \
    X(NAME_TAKEN,       EXISTS,   "{entity} would have the same name as its sibling {other_entity}") \
    X(NOT_ITS_OWN,      EXISTS,   "the name \"{name}\" belongs to the host or to another module") \
    X(CYCLE,            CYCLE,    "{entity} would reach itself through {id}, and {type} is acyclic") \
    X(SYSTEM_CYCLE,     CYCLE,    "system \"{name}\" would have to run before itself, by the `before` and `after` of the systems in its phase") \
    X(RELEASED,         MISSING,  "{entity} has already been released") \
    X(MISSING,          MISSING,  "{entity} does not have {id}{text}") \
    X(BAD_TYPE,         ARGUMENT, "type \"{name}\": {text}") \
    X(BAD_MEMBER,       ARGUMENT, "type \"{name}\", member {number}: {text}") \
    X(MEMBER_TYPE,      TYPE,     "type \"{name}\", member {number}: {type} is not registered, or is a tag") \
    X(NO_SUCH_MEMBER,   MISSING,  "{type} has no member or constant \"{name}\"") \
    X(ALIAS_TAKEN,      EXISTS,   "\"{name}\" cannot be a former name: it is in use, or was that of another") \
    X(TYPE_DIFFERS,     TYPE,     "type \"{name}\" is already registered with another {text}") \
    X(CLASS_DIFFERS,    TYPE,     "{type} is registered for the class {its_class}, and cannot also be {name}; give each class a name of its own") \
    X(WRONG_CLASS,      TYPE,     "{type} holds values of the class {its_class}, not of {name}") \
    X(WRONG_SIZE,       TYPE,     "{type} holds values of size {number}, which {name} does not have") \
    X(ID_TAKEN,         EXISTS,   "type \"{name}\": the id that it pins belongs to {type}") \
    X(TYPE_LIMIT,       LIMIT,    "type \"{name}\": the limit on {text} is {number}") \
    X(BAD_TERM,         ARGUMENT, "term {number}: {text}") \
    X(BAD_TEXT,         ARGUMENT, "{place}: {reason}") \
    X(NOT_SUPPORTED,    ARGUMENT, "{place}: not supported: {text}") \
    X(TEXT_LIMIT,       LIMIT,    "{place}: the limit on {text} is {number}") \
    X(TEXT_RELATION,    TYPE,     "{place}: via needs an exclusive relation, and up one that is acyclic too") \
    X(NO_SUCH_TYPE,     TYPE,     "{place}: there is no such type{nearest}") \
    X(NO_SUCH_ENTITY,   MISSING,  "{place}: there is no such entity{nearest}") \
    X(BAD_SORT_KEY,     ARGUMENT, "cannot sort by {type}: \"{name}\" {text}") \
    X(NO_SUCH_INDEX,    ARGUMENT, "query \"{name}\": the batch has no entity {number}") \
    X(BAD_QUERY,        ARGUMENT, "query \"{name}\" {text}") \
    X(NO_SUCH_TERM,     ARGUMENT, "query \"{name}\" has no term {number}") \
    X(NO_SUCH_VAR,      ARGUMENT, "query \"{name}\" has no variable {number}") \
    X(WRONG_TERM_TYPE,  TYPE,     "query \"{name}\": term {number} is {other}, not {type}") \
    X(WRONG_TERM_USE,   TYPE,     "query \"{name}\": term {number}, {id}, {text}") \
    X(BUSY_LOOP,        BUSY,     "query \"{name}\" is still being iterated; a loop that ends early must call kith_iter_stop") \
    X(BUSY,             BUSY,     "{text}") \
    X(IN_WORK_ITEM,     BUSY,     "a work item of a parallel run cannot make this call, nor can a concurrent system") \
    X(FIRST_USE,        BUSY,     "type \"{name}\" is first used in a work item; register it before the run") \
    X(WRITTEN,          BUSY,     "{type} is being written by this parallel run; reach it through the batch's columns") \
    X(RACE,             BUSY,     "system \"{name}\" would race for {type} with system \"{text}\", which runs beside it; a term for that type keeps them apart") \
    X(NESTED_QUERY,     BUSY,     "query \"{name}\" cannot run inside a parallel run: {text}") \
    X(TRESPASS,         BUSY,     "a work item used the world itself, where it must use it->world, or its it->world was kept past its run; one such call was {text}") \
    X(LOST_ERROR,       MEMORY,   "a call in a work item failed, and there was no memory to keep its message") \
    X(LIMIT,            LIMIT,    "the limit on {text} is {number}") \
    X(EFFORT,           LIMIT,    "the query takes more effort than it was allowed") \
    X(MEMORY,           MEMORY,   "out of memory") \
    X(MEMORY_FOR_ID,    MEMORY,   "out of memory while changing {id} of {entity}") \
    X(DEAD_ROOT,        DEAD,     "root {number} is not alive in the world that it is copied from") \
    X(OBJECT_ROOT,      TYPE,     "root {number} is an object, which is copied only with its holders") \
    X(ROOT_NAME_TAKEN,  EXISTS,   "the copy of \"{name}\" would have the same name as a sibling") \
    X(TYPE_LACKED,      TYPE,     "the other world uses type \"{name}\", which is not registered in this one") \
    X(TYPE_UNLIKE,      TYPE,     "type \"{name}\" has another {text} in the other world") \
    X(NEVER_TAKEN,      MISSING,  "the snapshot has never been taken") \
    X(NOT_COPYABLE,     TYPE,     "{type} has a drop hook and no copy hook, so a snapshot cannot hold it; give it one, or make it transient") \
    X(NOT_SAVABLE,      TYPE,     "{type} has a drop hook and no save hook; give it one, or make it transient") \
    X(NOT_LOADABLE,     TYPE,     "{type} has a save hook and no load hook, so nothing could load the save") \
    X(SAVE_HOOK,        IO,       "the save hook of {type} failed for {entity}") \
    X(ENCODE_HOOK,      IO,       "the save hook of {type} failed") \
    X(BAD_VALUE,        FORMAT,   "these bytes are not valid: {type} {text}") \
    X(STREAM,           IO,       "the stream took {number} bytes, and then failed") \
    X(FILE,             IO,       "\"{message}\": {text}") \
    X(BAD_SAVE,         FORMAT,   "this is not a valid save: {text}") \
    X(BAD_SAVED_TYPE,   FORMAT,   "this is not a valid save: {type} {text}") \
    X(NEWER_SAVE,       FORMAT,   "the save is in format {number}, which needs a later version of kith") \
    X(NEWER_SECTION,    FORMAT,   "the save has a section of kind {number}, which needs a later version of kith") \
    X(UNKNOWN_TYPE,     TYPE,     "the save uses type \"{name}\", which is not registered") \
    X(TYPE_CHANGED,     TYPE,     "in the save, {type} {text}") \
    X(MEMBER_CHANGED,   TYPE,     "in the save, member \"{name}\" of {type} {text}") \
    X(MISFIT,           TYPE,     "in the save, {message}") \
    X(LOSS,             TYPE,     "the load would drop saved data: {message}") \
    X(PASSED_ON,        ARGUMENT, "{message}") \
    X(BROKEN,           FORMAT,   "an invariant is broken: {text}")
// clang-format on

typedef enum kithi_fault_code {
#define KITHI_FAULT_CODE(code, status, message) KITHI_FAULT_##code,
    KITHI_FAULTS(KITHI_FAULT_CODE)
#undef KITHI_FAULT_CODE
} kithi_fault_code;

typedef struct kithi_fault {
    kithi_fault_code code;
    kith_entity entity;
    kith_id id;
    uint64_t other;   /* a second id or entity */
    const char *name; /* a user's string */
    const char *text; /* a literal */
    uint64_t number;
} kithi_fault;

/* Fills in a record and is false: `return KITHI_FAIL(fault, KITHI_FAULT_DEAD, .entity = e);` */
#define KITHI_FAIL(fault, ...) kithi_fail(fault, &(kithi_fault){.code = __VA_ARGS__})

/* Out of line and cold, so that the many ways to fail stay small, and out of the way. Passing the
 * fields takes half the code that building a record does, and most faults have only a few. */
KITHI_COLD void kithi_note_fault(kithi_fault *fault, kithi_fault_code code, const char *text,
                                 kith_id id, uint64_t number, const char *name, kith_entity entity,
                                 uint64_t other);
KITHI_COLD void kithi_note_text_fault(kithi_fault *fault, kithi_fault_code code, const char *text);
KITHI_COLD void kithi_note_id_fault(kithi_fault *fault, kithi_fault_code code, kith_entity entity,
                                    kith_id id);
KITHI_COLD void kithi_note_no_memory(kithi_fault *fault);

KITHI_HOT bool kithi_fail(kithi_fault *fault, const kithi_fault *found) {
    const bool is_brief =
        KITHI_IS_KNOWN_ZERO(found->number | found->other) && KITHI_IS_KNOWN_ZERO(found->name);
    if (is_brief && KITHI_IS_KNOWN_ZERO(found->entity | found->id)) {
        kithi_note_text_fault(fault, found->code, found->text);
    } else if (is_brief && KITHI_IS_KNOWN_ZERO(found->text)) {
        kithi_note_id_fault(fault, found->code, found->entity, found->id);
    } else {
        kithi_note_fault(fault, found->code, found->text, found->id, found->number, found->name,
                         found->entity, found->other);
    }
    return false;
}

/* Passes on how an allocation went, with its fault if it failed. */
KITHI_HOT bool kithi_allocated(kithi_fault *fault, bool succeeded) {
    if (!succeeded) kithi_note_no_memory(fault);
    return succeeded;
}

#endif
