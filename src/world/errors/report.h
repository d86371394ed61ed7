/* Turns a fault into a status and a message, and delivers it. Also spells entities and ids
 * for people, whatever numbers they are. */
#ifndef KITHI_WORLD_ERRORS_REPORT_H
#define KITHI_WORLD_ERRORS_REPORT_H

#include "base/text.h"
#include "storage/store.h"
#include "world/view.h"
#include "world/workers.h"

/* Spells an entity as its slot and generation: `3v1`. */
void kithi_spell_handle(kithi_text *text, kith_entity entity);

/* The same, after any name: `bob (3v1)`. */
void kithi_spell_entity(kithi_text *text, const kithi_store *store, kith_entity entity);

/* Spells an id: `Position`, or `(Owes, eve)`. */
void kithi_spell_id(kithi_text *text, const kithi_store *store, kith_id id);

/* The same, of a type that may be another world's. */
void kithi_spell_pair(kithi_text *text, const kithi_store *store, const char *type_name,
                      kith_entity target);

/* Reports the world's fault as a failure of `call`, and returns its status. The callback may use
 * the world, so this is the last thing that a call does. */
KITHI_COLD kith_status kithi_report(const kith_world *world, const char *call);

/* kithi_report(), for a call on an entity: a fault that names none names this one. */
KITHI_COLD kith_status kithi_report_on(kith_world *world, const char *call, kith_entity entity);

/* The end of a public call: KITH_OK, or the report. */
KITHI_HOT kith_status kithi_conclude(const kith_world *world, const char *call, bool succeeded) {
    return KITHI_UNLIKELY(!succeeded) ? kithi_report(world, call) : KITH_OK;
}

/* For a step of a call that returns no status: reports it if it has failed, and passes that on. */
KITHI_HOT bool kithi_passes(const kith_world *world, const char *call, bool succeeded) {
    if (KITHI_UNLIKELY(!succeeded)) kithi_report(world, call);
    return succeeded;
}

/* Reports the fault of a world that could not be made. */
void kithi_report_unborn(const kith_world_desc *desc, const kithi_fault *fault, const char *call);

/* The default kith_error_fn: one line on stderr. */
void kithi_print_error(kith_status status, const char *message, void *ctx);

/* Reports the errors of work items, and then the calls that were made on the lent view. If the
 * error callback calls kith_unwind() for a work item's error, the rest are dropped. */
void kithi_deliver_errors(kith_world *world, const kithi_pending_errors *errors, const char *call);

/* Reports a failure that a caller has worded itself. */
void kithi_pass_on(const kith_world *world, kith_status status, const char *call,
                   const char *message);

#endif
