/* Turns a fault into a status and a message, and delivers it. */
#ifndef KITHI_WORLD_REPORT_H
#define KITHI_WORLD_REPORT_H

#include "world/view.h"

/* Reports the world's fault as a failure of `call`, and returns its status. The callback may use
 * the world, so this is the last thing that a call does. */
KITHI_COLD kith_status kithi_report(const kith_world *world, const char *call);

/* Hands a message to the error callback, or holds it back if this is a work item's view. */
void kithi_deliver(const kith_world *world, kith_status status, const char *message);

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

/* For a world that could not be made. */
void kithi_report_unborn(const kith_world_desc *desc, const kithi_fault *fault, const char *call);

/* The default kith_error_fn: one line on stderr. */
void kithi_print_error(kith_status status, const char *message, void *ctx);

#endif
