/* Random schedules, beside a naive model of their rules. Systems are made, replaced, freed and
 * switched, and the world is stepped, rolled back and loaded. Times are whole seconds. */
#include "model/dice.h"
#include "state/rig/rig.h"

#include <string.h>

enum { NAMES = 8, NOBODY = NAMES, TYPES = 3, SEEDS = 60, CALLS = 150 };

static const char *const names[NAMES + 1] = {"a", "b", "c", "d", "e", "f", "g", "h"};

typedef struct Entry {
    kith_system *system; /* NULL unless it exists */
    size_t serial, before, after;
    int phase, interval;
    unsigned reads, writes; /* a bit for each type */
    bool is_enabled, is_wanted, is_concurrent;
    int dt; /* of its run in this step, or -1 */
} Entry;

typedef struct Timers {
    int since_beat[NAMES], since_run[NAMES];
} Timers;

static Entry entries[NAMES];
static Timers timers;
static uint64_t dice;
static size_t serials;
static Entry *ran[NAMES];
static size_t run_count;

static size_t roll(size_t bound) {
    return random_below(&dice, bound);
}

static bool must_precede(const Entry *all, size_t first, size_t second) {
    return all[first].system && all[second].system && all[first].phase == all[second].phase &&
           (all[first].before == second || all[second].after == first);
}

static bool has_a_cycle(const Entry *all) {
    unsigned later[NAMES] = {0};
    for (size_t round = 0; round < NAMES; round++) {
        for (size_t i = 0; i < (size_t)NAMES * NAMES; i++) {
            if (must_precede(all, i / NAMES, i % NAMES))
                later[i / NAMES] |= 1U << i % NAMES | later[i % NAMES];
        }
    }
    for (size_t i = 0; i < NAMES; i++) {
        if (later[i] >> i & 1) return true;
    }
    return false;
}

static bool is_wanted(const kith_world *from, void *ctx) {
    (void)from;
    return ((const Entry *)ctx)->is_wanted;
}

static void note_begin(kith_world *from, void *ctx) {
    (void)from;
    ran[run_count++] = ctx;
}

static void note_dt(kith_iter *it) {
    ((Entry *)it->ctx)->dt = (int)it->dt;
}

static void stop_timer(size_t name) {
    if (entries[name].interval) timers.since_beat[name] = timers.since_run[name] = 0;
}

static void make(size_t name) {
    static char stand_in;
    Entry proposed[NAMES];
    Entry *entry = (Entry *)memcpy(proposed, entries, sizeof entries) + name;
    if (!entry->system)
        *entry = (Entry){(kith_system *)(void *)&stand_in, ++serials, .is_enabled = true};
    entry->before = roll(3) ? NOBODY : roll(NAMES);
    entry->after = roll(3) ? NOBODY : roll(NAMES);
    entry->phase = roll(6) == 0;
    entry->interval = (int)(roll(2) * roll(6));
    entry->is_concurrent = roll(5) > 0;
    entry->is_wanted = true;
    entry->reads = entry->writes = 0;
    kith_system_desc desc = {names[name],
                             .fn = note_dt,
                             .ctx = &entries[name],
                             .phase = entry->phase,
                             .before = names[entry->before],
                             .after = names[entry->after],
                             .when = is_wanted,
                             .interval = (float)entry->interval,
                             .begin = note_begin,
                             .concurrent = entry->is_concurrent};
    const kith_id types[TYPES] = {Position_id, Velocity_id, Health_id};
    for (size_t type = 0, count = 0; type < TYPES; type++) {
        if (roll(2)) continue;
        const kith_access access = (kith_access)(KITH_READ + roll(3));
        desc.query.terms[count++] = (kith_term){types[type], .access = access};
        entry->reads |= (unsigned)(access != KITH_FILTER) << type;
        entry->writes |= (unsigned)(access == KITH_WRITE) << type;
    }
    if (has_a_cycle(proposed)) {
        expect_refusal(kith_system_new(world, &desc), KITH_ERR_CYCLE, "before itself");
        return;
    }
    entry->system = system_from(&desc);
    if (!entry->interval) stop_timer(name);
    entries[name] = *entry;
}

static bool is_involved(size_t name) {
    for (size_t other = 0; other < NAMES; other++) {
        if (must_precede(entries, name, other) || must_precede(entries, other, name)) return true;
    }
    return false;
}

/* Gives the names in the world's order, which obeys the constraints and is otherwise stable. */
static size_t expect_a_right_order(size_t *order) {
    kith_system *listed[NAMES];
    const size_t count = kith_systems(world, listed, NAMES);
    for (size_t i = 0; i < count; i++) {
        const size_t name = order[i] = (size_t)(*kith_system_info(listed[i]).name - 'a');
        expect(entries[name].system == listed[i]);
        for (size_t k = 0; k < i; k++) {
            const Entry *earlier = &entries[order[k]];
            expect(earlier->phase <= entries[name].phase && !must_precede(entries, name, order[k]));
            expect(earlier->phase < entries[name].phase || earlier->serial < entries[name].serial ||
                   is_involved(name) || is_involved(order[k]));
        }
    }
    return count;
}

static bool can_run_together(size_t first, size_t second) {
    const Entry *a = &entries[first];
    const Entry *b = &entries[second];
    const bool conflict = (a->reads & b->writes) || (a->writes & b->reads);
    expect_eq(kith_system_conflict(a->system, b->system) != KITH_NULL, conflict);
    return !conflict && a->is_concurrent && b->is_concurrent && a->phase == b->phase &&
           !must_precede(entries, first, second);
}

static void expect_right_groups(const size_t *order, size_t count) {
    for (size_t i = 0, first = 0; i < count; i++) {
        for (size_t k = first; k < i; k++) {
            if (!can_run_together(order[k], order[i])) first = i;
        }
        kith_system *members[NAMES];
        expect(kith_system_group(entries[order[i]].system, members, NAMES) > i - first);
        expect(members[0] == entries[order[first]].system);
        expect(members[i - first] == entries[order[i]].system);
    }
}

/* The time step of a system's run, or -1. */
static int pass_time(size_t name, int dt) {
    const Entry *entry = &entries[name];
    if (!entry->is_enabled || !entry->is_wanted) return -1;
    if (!entry->interval) return dt;
    const int since_run = timers.since_run[name] += dt;
    const int late = (timers.since_beat[name] += dt) - entry->interval;
    if (late < 0) return -1;
    timers.since_beat[name] = late < entry->interval ? late : 0;
    timers.since_run[name] = 0;
    return since_run;
}

static void step(void) {
    size_t order[NAMES];
    const size_t count = expect_a_right_order(order);
    expect_right_groups(order, count);
    const int dt = (int)roll(4);
    run_count = 0;
    for (size_t name = 0; name < NAMES; name++) entries[name].dt = -1;
    expect_ok(kith_run_phases(world, 0, 1, (float)dt));
    size_t runs = 0;
    for (size_t i = 0; i < count; i++) {
        const Entry *entry = &entries[order[i]];
        expect_eq(entry->dt, pass_time(order[i], dt));
        if (entry->dt >= 0) expect(ran[runs++] == entry);
    }
    expect_eq(runs, run_count);
}

static void play(void) {
    Moment moment = now();
    Timers kept = timers;
    uint64_t kept_hash = hash();
    for (size_t call = 0; call < CALLS; call++) {
        const size_t name = roll(NAMES);
        Entry *entry = &entries[name];
        switch (roll(12)) {
        case 0:
            kith_system_free(entry->system);
            stop_timer(name);
            *entry = (Entry){0};
            break;
        case 1: kith_system_enable(entry->system, entry->is_enabled = roll(3) > 0); break;
        case 2: entry->is_wanted = roll(3) > 0; break;
        case 3:
            moment = now();
            kept = timers;
            kept_hash = hash();
            break;
        case 4:
            go_back_to(moment);
            timers = kept;
            break;
        case 5:
        case 6:
        case 7: make(name); break;
        default: step();
        }
        expect_eq(hash() == kept_hash, memcmp(&timers, &kept, sizeof kept) == 0);
    }
}

RewindTest(schedule_model, order_groups_and_timers_follow_the_rules, ONCE) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        note("seed %d", (int)seed);
        restart_world();
        SPAWN(1, Position_id, Velocity_id, Health_id);
        memset(entries, 0, sizeof entries);
        timers = (Timers){0};
        dice = seed;
        play();
    }
}
