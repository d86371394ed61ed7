/* A function may have several rows. Each argument that can be wrong is marked with its role. */
#include "robust/rig/calls.h"

#include "robust/rig/arguments.h"
#include "robust/rig/cast.h"
#include "robust/rig/props.h"

#include <kith/scene.h>

enum { ROOM = 4 };

static struct {
    uint64_t handles[ROOM];
    char text[ROOM];
    const void *values[ROOM];
    kith_system *systems[ROOM];
    kith_difference differences[ROOM];
    kith_term terms[ROOM];
    kith_rows_stats rows;
    size_t count;
} out;

#define STATUS(call) \
    (Result) { \
        A_STATUS, call, false \
    }
#define VALUE(call) \
    (Result) { \
        A_VALUE, KITH_OK, (call) != 0 \
    }
#define VOID(call) ((void)(call), (Result){NOTHING, KITH_OK, false})

#define W pointer_as(THE_WORLD, view)
#define P(pointer) pointer_as(REQUIRED, pointer)
#define OWN(pointer) pointer_as(OWNER, pointer)
#define N(role, number) number_as(role, number)
#define FN(fn) (P(&out) ? (fn) : NULL)
#define HERO(role) N(role, cast.hero)
#define EXTRA N(LIVING, cast.extra)
#define READERS pointer_as(A_QUERY, cast.readers)
#define RANKING pointer_as(A_QUERY, cast.ranking)
#define BATCH(query) OWN(started(view, cast.query))
#define FILE_OF(bytes) pointer_as(A_FILE, file_of(bytes))
#define NO_BYTES ((Bytes){0})
#define HANDLES P(out.handles), ROOM
#define DIFFERENCES P(out.differences), ROOM, P(&out.count)
#define TIE(target) kith_pair(cast.tie, cast.target)
#define GIFTS \
    P(((kith_value[]){{N(NEW_ID, cast.load), NUMBER(1), 0}, \
                      {.id = TIE(shed)}, \
                      {.id = Wide_id}, \
                      {.id = kith_pair(KITH_CHILD_OF, cast.extra)}})), \
        4

#define CHANGES (ALLOCATES | QUEUES)
#define MAKES (ALLOCATES | SERIAL)
#define ALONE (ALLOCATES | IDLE | SERIAL)

#include "robust/rig/table.h"

#define DEFINE(function, row, traits, result) \
    static Result function##_##row(kith_world *view) { \
        (void)view; \
        return result; \
    }
EVERY_CALL(DEFINE)

#define LIST(function, row, traits, result) {#function, traits, function##_##row},
const Call calls[] = {EVERY_CALL(LIST)};
const size_t call_count = COUNT_OF(calls);

Result make_call(const Call *call, kith_world *view) {
    const Result result = call->make(view);
    put_props_away();
    return result;
}

bool uses_up_handles(const Call *call) {
    return call->traits & UNDOES || (call->traits & SPAWNS && timing_is_queued());
}
