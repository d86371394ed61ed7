/* The second version of the format, which adds sections. saves/version-2.kith is the world of
 * version 1 with the timers of play_sample(), and may not change. */
#include "state/rig/forge.h"
#include "state/rig/rig.h"
#include "state/rig/sample.h"

#define TIMED_PATH SAVES_FOLDER "/version-2.kith"
#define TIMED_HASH 0x8DDE2EFADBD96312U

static void make_systems(void) {
    TRACER('h', .name = "heal", .interval = 2);
    TRACER('u', .interval = 4);
    expect_ok(kith_module_begin(world, "game"));
    TRACER('m', .interval = 5);
    expect_ok(kith_module_end(world));
}

static void expect_after(float dt, const char *marks) {
    expect_ok(kith_run_phases(world, 0, 0, dt));
    expect_trace(marks);
}

static void play_sample(void) {
    make_systems();
    expect_after(2.5f, "h");
    expect_after(0.5f, "");
}

WorldTest(version_2, its_timers_load_and_its_hash_is_the_same_everywhere, EACH_STORAGE) {
    register_sample();
    expect_ok(kith_load_file(world, TIMED_PATH));
    expect_eq(hash(), TIMED_HASH);
    make_systems();
    expect_after(0.75f, "");
    expect_after(0.25f, "hu");
    expect_after(1, "m");
}

WorldTest(version_2, the_same_world_is_written_as_the_same_bytes_today, ONCE) {
    register_sample();
    build_sample();
    play_sample();
    expect(same_bytes(saved(), contents_of(TIMED_PATH)));
}

WorldTest(version_2, a_save_of_version_1_puts_the_timers_back_to_zero, ONCE) {
    register_sample();
    play_sample();
    expect_ok(kith_load_file(world, SAMPLE_PATH));
    expect_after(1.75f, "");
    expect(!same_bytes(saved(), contents_of(SAMPLE_PATH)));
    expect_after(0.25f, "h");
}

#define ONE_SECOND "0 0x3FF00000 "
#define TIMER(key) #key " 0 " ONE_SECOND ONE_SECOND

WorldTest(version_2, a_section_that_is_not_known_is_skipped_unless_it_is_needed, ONCE) {
    TRACER('u', .interval = 2);
    expect_ok(load(forged((Draft){.sections = "0"})));
    expect_ok(load(forged((Draft){.sections = "2 1 #1 24 0 " TIMER(1) "7 #0 4 0 99"})));
    expect_after(1, "u");
    expect_error(load(forged((Draft){.sections = "1 7 #1 4 0 99"})), KITH_ERR_FORMAT, "kind 7",
                 "later version");
}

WorldTest(version_2, sections_and_timers_that_make_no_sense_are_refused, ONCE) {
    const char *const forgeries[][2] = {
        {"", "counts more"},
        {"0xFFFFFFFF", "counts more"},
        {"1 7 #0 5 0 99", "counts more"},
        {"1 7 #0 4 0xFFFFFFFF 99", "counts more"},
        {"0 1", "holds more"},
        {"1 0 #0 0 0", "sections are out of order"},
        {"2 1 #1 0 0 1 #1 0 0", "sections are out of order"},
        {"1 1 #1 4 0 1", "timer is cut short"},
        {"1 1 #1 24 0 " TIMER(0), "timer"},
        {"1 1 #1 48 0 " TIMER(2) TIMER(2), "timer"},
        {"1 1 #1 24 0 1 0 0 0 0 0", "timer"},
        {"1 1 #1 24 0 1 0 0 0xBFF00000 " ONE_SECOND, "timer"},
        {"1 1 #1 24 0 1 0 " ONE_SECOND "0 0x7FF00000", "timer"},
        {"1 1 #1 24 0 1 0 " ONE_SECOND "0 0x7FF80000", "timer"},
    };
    play_sample();
    const uint64_t before = hash();
    for (size_t i = 0; i < COUNT_OF(forgeries); i++) {
        note("forgery %zu", i);
        expect_error(load_frugally(forged((Draft){.sections = forgeries[i][0]})), KITH_ERR_FORMAT,
                     forgeries[i][1]);
        expect_eq(hash(), before);
    }
}
