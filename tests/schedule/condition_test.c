/* `when`, `begin` and `end`, of systems of every kind. */
#include "support/support.h"

#include <setjmp.h>

enum { SERIAL, PARALLEL, CONCURRENT, KINDS };

static bool is_playing;
static kith_system *subject;

static bool ask(const kith_world *from, void *ctx) {
    expect(from == world && *(const char *)ctx == 'x');
    trace('?');
    return is_playing;
}

static void open_run(kith_world *from, void *ctx) {
    expect(from == world && *(const char *)ctx == 'x');
    trace('(');
}

static void close_run(kith_world *from, void *ctx) {
    expect(from == world && *(const char *)ctx == 'x');
    trace(')');
}

static void free_letter(void *ctx) {
    *(char *)ctx = '\0';
    trace('~');
}

/* In a new world. What `desc` leaves out only traces. */
static void make_subject(int kind, kith_system_desc desc) {
    note("kind %d", kind);
    restart_world();
    is_playing = true;
    desc.name = "subject";
    desc.query.terms[0] = (kith_term)KITH_IN(Health);
    desc.ctx = letter('x');
    desc.parallel = kind == PARALLEL;
    desc.concurrent = kind == CONCURRENT;
    if (!desc.fn) desc.fn = trace_system;
    if (!desc.when) desc.when = ask;
    if (!desc.begin) desc.begin = open_run;
    if (!desc.end) desc.end = close_run;
    subject = system_from(&desc);
}

WorldTest(condition, it_is_asked_first_and_the_moments_come_with_matches_or_without, EACH_STORAGE) {
    for (int kind = 0; kind < KINDS; kind++) {
        make_subject(kind, (kith_system_desc){0});
        expect_step("?()");
        SPAWN(1, Health_id);
        expect_step("?(x)");
        is_playing = false;
        expect_step("?");
        kith_system_enable(subject, false);
        expect_step("");
        expect_eq(kith_system_info(subject).runs, 2);
    }
}

WorldTest(condition, a_start_system_waits_for_it, ONCE) {
    TRACER('x', .when = ask, .phase = KITH_PHASE_START);
    expect_step("?");
    is_playing = true;
    expect_step("?x");
    expect_step("");
}

static void spawn_one(kith_world *from, void *ctx) {
    (void)ctx;
    kith_defer_begin(from);
    expect(!kith_alive(from, SPAWN(1, Health_id)));
}

WorldTest(moment, its_changes_are_queued_with_the_run_and_what_it_leaves_open_is_closed, ONCE) {
    for (int kind = 0; kind < KINDS; kind++) {
        make_subject(kind, (kith_system_desc){.begin = spawn_one, .end = spawn_one});
        expect_step("?");
        expect_eq(stats().entities, 2);
        expect(!kith_is_queueing(world));
    }
}

static void spawn_at_once(kith_world *from, void *ctx) {
    (void)ctx;
    expect(kith_alive(from, kith_create(from)));
}

WorldTest(moment, those_of_an_immediate_system_are_immediate, ONCE) {
    TRACER('x', .immediate = true, .begin = spawn_at_once, .end = spawn_at_once);
    expect_step("x");
    expect_eq(stats().entities, 2);
}

static void free_subject(kith_world *from, void *ctx) {
    (void)from;
    kith_system_free(subject);
    expect(*(const char *)ctx == 'x');
    trace('!');
}

static bool free_and_agree(const kith_world *from, void *ctx) {
    (void)from;
    free_subject(world, ctx);
    return true;
}

static void expect_last_step(int kind, kith_system_desc desc, const char *marks) {
    desc.free_ctx = free_letter;
    make_subject(kind, desc);
    SPAWN(1, Health_id);
    TRACER('z', .name = NULL);
    expect_step(marks);
    expect_step("z");
}

static void free_in_a_batch(kith_iter *it) {
    free_subject(it->world, it->ctx);
}

WorldTest(moment, a_system_may_free_itself_in_any_and_keeps_its_context_meanwhile, ONCE) {
    for (int kind = 0; kind < KINDS; kind++) {
        expect_last_step(kind, (kith_system_desc){.when = free_and_agree}, "!~z");
        expect_last_step(kind, (kith_system_desc){.begin = free_subject},
                         kind == CONCURRENT ? "?!~z" : "?!)~z");
        expect_last_step(kind, (kith_system_desc){.end = free_subject}, "?(x!~z");
    }
    expect_last_step(SERIAL, (kith_system_desc){.fn = free_in_a_batch}, "?(!)~z");
}

static void unwind_and_free(kith_world *from, void *ctx) {
    expect_ok(kith_unwind(from));
    free_subject(from, ctx);
}

static bool unwind_and_agree(const kith_world *from, void *ctx) {
    (void)from;
    unwind_and_free(world, ctx);
    return true;
}

WorldTest(moment, an_unwind_in_one_ends_the_run_and_lets_the_step_go_on, ONCE) {
    for (int kind = 0; kind < KINDS; kind++) {
        expect_last_step(kind, (kith_system_desc){.when = unwind_and_agree}, "!~z");
        expect_last_step(kind, (kith_system_desc){.begin = unwind_and_free}, "?!~z");
        expect_last_step(kind, (kith_system_desc){.end = unwind_and_free}, "?(x!~z");
    }
}

static jmp_buf escape;

static void jump_while_playing(kith_world *from, void *ctx) {
    open_run(from, ctx);
    if (!is_playing) return;
    SPAWN(1, Health_id);
    longjmp(escape, 1);
}

static bool agree(const kith_world *from, void *ctx) {
    (void)from, (void)ctx;
    return true;
}

static void step_and_escape(void) {
    if (setjmp(escape) == 0) {
        kith_step(world, 0);
        fail_at(HERE, "the step returned");
    }
}

WorldTest(moment, after_a_jump_out_of_one_the_next_step_is_whole, ONCE) {
    for (int kind = 0; kind < KINDS; kind++) {
        make_subject(kind, (kith_system_desc){.when = agree, .begin = jump_while_playing});
        step_and_escape();
        expect_ok(kith_unwind(world));
        expect_trace("(");
        is_playing = false;
        expect_step("(x)");
    }
}
