/* The calls that report errors and read them back. */
#include "world/errors/check_args.h"
#include "world/errors/report.h"

#include <kith/error.h>

kith_status kith_report(const kith_world *world, kith_status status, const char *call,
                        const char *message) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    const bool is_an_error = (status > KITH_OK && status <= KITH_ERR_IO) ||
                             KITHI_FAIL(kithi_fault_of(world), KITHI_FAULT_BAD_ARGUMENT,
                                        .text = "the status is not an error");
    if (!is_an_error || !kithi_check_given(world, call, "the call") ||
        !kithi_check_given(world, message, "the message"))
        return kithi_report(world, __func__);

    kithi_pass_on(world, status, call, message);
    return status;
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
    const kithi_pending_errors *errors = &kithi_worker_of(world)->errors;
    return errors->lost ? "" : errors->last->message;
}

kith_status kith_take_error(kith_world *world) {
    if (!kithi_admits(world, __func__)) return kithi_refusal(world);
    const kith_status status = world->last_error;
    world->last_error = KITH_OK;
    return status;
}
