/* The methods of docs/inspector.md. Each file of this folder has a table of its own. */
#ifndef KITHI_INSPECT_METHODS_METHODS_H
#define KITHI_INSPECT_METHODS_METHODS_H

#include "inspect/call.h"

typedef struct kithi_method {
    const char *name;                  /* NULL ends a table */
    json_t *(*answer)(kithi_rpc *rpc); /* NULL on failure */
    const char *params[6];             /* all that it takes */
    bool changes;                      /* the world or its course, so `read_only` forbids it */
} kithi_method;

extern const kithi_method kithi_browse_methods[], kithi_edit_methods[], kithi_entity_methods[],
    kithi_memory_methods[], kithi_query_methods[], kithi_system_methods[], kithi_time_methods[];

/* The result of a method that has none, from the status of the call that it made. */
static inline json_t *kithi_rpc_done(kith_status status) {
    return status == KITH_OK ? json_true() : NULL;
}

#endif
