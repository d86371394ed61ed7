/* Random games over a line that loses, repeats and reorders packets. KITH_REPLICA_SEEDS=1000 plays
 * so many. */
#include "replica/rig/check.h"

#include <stdlib.h>
#include <string.h>

enum { USUAL_SEEDS = 30, PLAYED_TICKS = 120, JOINS_AT = 50, MOST_TICKS = 3000, QUIET_TICKS = 60 };

/* What a client had in one of the server's slots when it was last seen to have anything. */
typedef struct Sighting {
    kith_entity remote, local;
    uint32_t tick;
    bool has_gone;
} Sighting;

static Census history[PLAYED_TICKS + 1];
static Line lines[2];
static Sighting sightings[2][REALM_SLOTS];

static kith_entity shown_at(const Line *line, uint32_t at, uint32_t slot) {
    const Portrait *portrait = &history[at < PLAYED_TICKS ? at : PLAYED_TICKS].slots[slot];
    return !line->interest || portrait->is_near ? portrait->entity : KITH_NULL;
}

/* Each entity is whole, as it was at its tick. No slot goes back in time. An entity that has gone
 * comes back, or gets another handle, only if it had left on the server. */
static void check_client(Line *line) {
    kith_entity locals[2 * REALM_SLOTS] = {KITH_GLOBAL};
    const size_t count = 1 + kith_entities(line->realm.world, locals + 1, COUNT_OF(locals) - 1);
    bool is_here[REALM_SLOTS] = {false};
    for (size_t i = 0; i < count; i++) {
        const kith_entity remote = kith_client_remote(line->client, locals[i]);
        const uint32_t slot = kith_entity_slot(remote);
        const uint32_t at = (uint32_t)kith_client_tick(line->client, locals[i]);
        if (!at || (!slot && !shown_at(line, at, slot))) continue;
        expect(at <= now);
        expect_eq(shown_at(line, at, slot), remote);
        expect_likeness(line, &history[at < PLAYED_TICKS ? at : PLAYED_TICKS].slots[slot], false);

        Sighting *last = &sightings[line - lines][slot];
        expect(at >= last->tick);
        uint32_t left_at = last->tick;
        while (left_at < at && shown_at(line, left_at, slot) == last->remote) left_at++;
        expect(remote != last->remote || left_at < at ||
               (!last->has_gone && locals[i] == last->local));
        *last = (Sighting){remote, locals[i], at, false};
        is_here[slot] = true;
    }
    for (size_t slot = 0; slot < REALM_SLOTS; slot++) {
        Sighting *last = &sightings[line - lines][slot];
        last->has_gone = last->remote && !is_here[slot];
    }
}

static Line open_lossy_line(bool is_picky, uint64_t *dice) {
    Line line = open_line(is_picky);
    line.loss = 30;
    line.repeats = 20;
    line.delay = roll(dice, 3);
    line.jitter = 1 + roll(dice, 10);
    line.bandwidth = roll(dice, 2) ? 0 : 3 + roll(dice, 6);
    line.on_received = check_client;
    return line;
}

static void play(uint64_t dice) {
    open_server(roll(&dice, 2) ? KITH_REPLICA_MIN_PACKET : 400, dice, true);
    memset(sightings, 0, sizeof sightings);
    const bool first_is_picky = roll(&dice, 2);
    lines[0] = open_lossy_line(first_is_picky, &dice);
    kith_snapshot *past = kith_snapshot_new(origin.world);
    while (now < PLAYED_TICKS) {
        for (size_t calls = roll(&dice, 16); calls > 0; calls--) stir_realm(&origin, &dice);
        if (!roll(&dice, 20)) kith_snapshot_take(past);
        if (!roll(&dice, 50)) kith_snapshot_restore(past);
        if (now == JOINS_AT) lines[1] = open_lossy_line(!first_is_picky, &dice);
        take_census(&history[now + 1]);
        exchange(&lines[0]);
        if (now > JOINS_AT) carry(&lines[1]);
    }
    /* The line stays as bad. A server that is silent for long has had everything confirmed. */
    for (uint32_t quiet = 0; quiet < QUIET_TICKS;) {
        const size_t sent = exchange(&lines[0]);
        quiet = sent + carry(&lines[1]) ? 0 : quiet + 1;
        expect(now < MOST_TICKS);
    }
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        expect_converged(&lines[i]);
        close_line(&lines[i]);
    }
    close_server();
}

WorldTest(lossy, clients_keep_the_promises_all_along_and_converge, ONCE) {
    const char *asked = getenv("KITH_REPLICA_SEEDS");
    const unsigned long seeds = asked ? strtoul(asked, NULL, 10) : USUAL_SEEDS;
    for (unsigned long seed = 1; seed <= seeds; seed++) {
        note("seed %lu", seed);
        play(seed);
    }
}
