#include "support/trace.h"

#include "support/fixture.h"

static char marks[256];
static size_t length;

kith_system *system_from(const kith_system_desc *desc) {
    kith_system *system = kith_system_new(world, desc);
    expect_ok(failure_if(system == NULL));
    return system;
}

void trace(char mark) {
    expect(length + 1 < sizeof marks);
    marks[length++] = mark;
}

void *letter(char mark) {
    char *held = scratch(1, sizeof *held);
    *held = mark;
    return held;
}

void trace_system(kith_iter *it) {
    trace(*(const char *)it->ctx);
}

void trace_observer(kith_world *from, kith_event kind, kith_entity entity, kith_id id, void *ctx) {
    (void)from, (void)kind, (void)entity, (void)id;
    trace(*(const char *)ctx);
}

void expect_trace_at(const char *place, const char *expected) {
    marks[length] = '\0';
    expect_text_at(place, "the trace", marks, expected);
    length = 0;
}
