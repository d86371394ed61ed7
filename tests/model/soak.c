/* Frames of churn in entities, targets, names, objects, queries, observers and snapshots. No name
 * or target comes twice, and the memory must stay flat all the same.
 *
 *     kith-soak [FRAMES]
 */
#include "model/dice.h"
#include "model/kinds.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>

enum { SQUADS = 24, SQUAD_SIZE = 3, TAGS = 12, TIDE = 500, QUARTERS = 4, QUICK_FRAMES = 8000 };

/* The peak may wander by this share, for which tables wait for the collector is left to chance. */
enum { SLACK_PERCENT = 5 };

typedef struct Squad {
    kith_entity leader;
    kith_query *query;
    kith_observer *observer;
} Squad;

static Squad squads[SQUADS];
static const kith_id *tags;
static kith_id hungry, hunts; /* sparse, where the other types are in tables */
static kith_query *locusts;
static size_t visits, events;

static void count_event(kith_world *view, kith_event kind, kith_entity entity, kith_id id,
                        void *ctx) {
    (void)view, (void)kind, (void)entity, (void)id, (void)ctx;
    events++;
}

static void count_visits(kith_iter *it) {
    visits += it->count;
}

/* Entities drift through thousands of signatures. */
static void toggle_a_tag(kith_iter *it) {
    for (size_t i = 0; i < it->count; i++) {
        if (!one_in(48)) continue;
        const kith_entity entity = it->entities[i];
        const kith_id tag = tags[below(TAGS)];
        const bool has = kith_has(world, entity, tag);
        expect_ok(has ? kith_remove(world, entity, tag) : kith_add(world, entity, tag, NULL));
    }
}

static void disband(const Squad *squad) {
    if (squad->leader) expect_ok(kith_destroy(world, squad->leader));
    kith_query_free(squad->query);
    kith_observer_free(squad->observer);
}

static void muster(Squad *squad, size_t frame, kith_entity rival) {
    char name[40];
    snprintf(name, sizeof name, "squad %012zu", frame);
    const kith_entity leader = squad->leader = node(KITH_NULL, name);
    squad->query = query_from(&(kith_query_desc){
        .terms = {{.id = PAIR(Follows, leader), .changed = true}, {.id = Position_id}},
        .order_by_depth = frame % 16 == 0 ? ChildOf_id : KITH_NULL,
        .name = name});
    squad->observer = OBSERVER(name, PAIR(Follows, leader), ALL_EVENTS, .fn = count_event);

    const kith_entity skin = object_of(Skin_id, 1);
    for (size_t i = 0; i < SQUAD_SIZE; i++) {
        const kith_entity member =
            SPAWN(1, Position_id, Late_id, hungry, PAIR(ChildOf, leader), PAIR(Follows, leader));
        snprintf(name, sizeof name, "member %012zu", frame * SQUAD_SIZE + i);
        expect_ok(kith_set_name(world, member, name));
        expect_ok(kith_share(world, member, skin));
        const kith_id relation = i % 2 ? Likes_id : hunts;
        if (rival) expect_ok(kith_add(world, member, KITH_PAIR(relation, rival), NULL));
    }
    expect_ok(kith_object_release(world, skin));
}

/* Storage grows for a swarm, and has to shrink again. */
static void turn_the_tide(size_t frame, kith_snapshot *snapshot) {
    if (frame % TIDE == 0) {
        const kith_value values[] = {{.id = Velocity_id}, {.id = hungry}};
        expect_ok(kith_spawn_many(world, values, COUNT_OF(values), 1000, NULL));
    }
    if (frame % TIDE == 10) expect_ok(kith_destroy_all(world, locusts));
    if (frame % 100 != 50) return;
    expect_ok(kith_snapshot_take(snapshot));
    expect_ok(kith_destroy(world, clone_of(squads[0].leader)));
    expect_ok(kith_snapshot_restore(snapshot));
}

static void play_frame(size_t frame, kith_snapshot *snapshot) {
    Squad *squad = &squads[frame % SQUADS];
    const Squad *rival = &squads[(frame + 1 + below(SQUADS - 1)) % SQUADS];
    if (frame % 2) kith_defer_begin(world);
    disband(squad);
    muster(squad, frame, rival->leader);
    if (frame % 2) expect_ok(kith_defer_end(world));
    expect_ok(kith_query_run(world, squad->query, count_visits, NULL));
    turn_the_tide(frame, snapshot);
    expect_ok(kith_step(world, 1.0f / 60));
}

static size_t frames;

static void soak(void) {
    register_relations();
    register_kinds();
    learn_traits();
    bring_late_hooks();
    tags = register_tags(TAGS);
    locusts = QUERY({.id = Velocity_id});
    hungry = sparse_tag("Hungry");
    hunts = sparse_tag("Hunts");
    SYSTEM(.query.terms = {{.id = Position_id}}, .fn = toggle_a_tag);
    kith_snapshot *snapshot = kith_snapshot_new(world);
    dice_start(1, COMPONENTS_ONLY);

    size_t peaks[QUARTERS];
    size_t frame = 0;
    for (size_t quarter = 0; quarter < QUARTERS; quarter++) {
        heap.peak_bytes = 0;
        while (frame < frames * (quarter + 1) / QUARTERS) play_frame(frame++, snapshot);
        peaks[quarter] = heap.peak_bytes;
        expect_ok(kith_world_validate(world));
        printf("%s%zu", quarter == 0 ? "peak bytes in each quarter: " : ", ", peaks[quarter]);
    }
    printf("\n");
    fflush(stdout);
    expect_eq(visits, frames * SQUAD_SIZE);
    expect(events >= visits);
    for (size_t i = 1; i < QUARTERS; i++)
        expect(100 * peaks[i] <= (100 + SLACK_PERCENT) * peaks[0]);
}

int main(int argc, char **argv) {
    char *end = NULL;
    frames = argc > 1 ? strtoul(argv[1], &end, 10) : QUICK_FRAMES;
    if (argc > 2 || (end && (*end || *argv[1] == '-')) || frames < QUICK_FRAMES) {
        fprintf(stderr, "usage: kith-soak [FRAMES], with at least %d frames\n", QUICK_FRAMES);
        return 2;
    }
    run_variants(soak, ONCE);
    printf("%zu frames in flat memory\n", frames);
    return EXIT_SUCCESS;
}
