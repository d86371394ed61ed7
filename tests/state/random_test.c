/* Random scripts: going back leaves no trace, and the hash and the diff agree. */
#include "state/rig/rig.h"

#include "model/dice.h"
#include "model/model.h"
#include "model/player.h"

enum { SEEDS = 2, TIMELINES = 4, MOST_ROUNDS = 24, CALLS_IN_ROUND = 8 };

typedef struct Round {
    uint64_t seed;
    Digest digest;
    uint64_t hash;
} Round;

typedef struct Timeline {
    size_t length;
    Round rounds[MOST_ROUNDS];
} Timeline;

typedef struct Fork {
    Timeline past;
    Moment moment;
    const Bookmark *mark;
} Fork;

static uint64_t whim;

static void make_calls(int count) {
    for (int i = 0; i < count; i++) {
        const Call call = script_next_accepted();
        expect_ok(play(&call));
        model_follow(&call);
    }
}

static Round play_round(uint64_t seed) {
    dice_start(seed, WITH_RELATIONS);
    make_calls(CALLS_IN_ROUND);
    expect_ok(kith_step(world, (float)below(20) / 1000));
    return (Round){seed, compare_with_model(), hash()};
}

static void expect_same_round(Round actual, Round expected) {
    expect_eq(actual.digest.handles, expected.digest.handles);
    expect_eq(actual.digest.order, expected.digest.order);
    expect_eq(actual.hash, expected.hash);
}

/* Each timeline but the first branches off from a random point of an earlier one. */
static void wander(Timeline *timelines, bool by_saves) {
    Fork *forks = scratch((size_t)TIMELINES * MOST_ROUNDS, sizeof *forks);
    size_t fork_count = 0;
    for (Timeline *line = timelines; line < timelines + TIMELINES; line++) {
        line->length = 0;
        if (fork_count > 0) {
            const Fork *fork = &forks[random_below(&whim, fork_count)];
            go_back_to(fork->moment);
            return_to(fork->mark);
            *line = fork->past;
            expect_same_round((Round){0, compare_with_model(), hash()},
                              line->rounds[line->length - 1]);
        }
        for (int i = 0; i < 10 && line->length < MOST_ROUNDS; i++) {
            line->rounds[line->length++] = play_round(random_below(&whim, UINT32_MAX));
            collect_at_random(&whim);
            if (i % 3 != 0) continue;
            const Moment moment = {by_saves ? NULL : taken(), by_saves ? saved() : (Bytes){0}};
            forks[fork_count++] = (Fork){*line, moment, bookmark()};
        }
    }
}

static void expect_same_as_uninterrupted(bool by_saves) {
    static uint64_t seed;
    for (int i = 0; i < SEEDS; i++) {
        Timeline timelines[TIMELINES];
        whim = seed += by_saves ? 1001 : 1;
        note("seed %d", (int)seed);
        restart_world();
        script_start(seed, WITH_RELATIONS);
        wander(timelines, by_saves);
        for (const Timeline *line = timelines; line < timelines + TIMELINES; line++) {
            restart_world();
            script_start(seed, WITH_RELATIONS);
            for (size_t at = 0; at < line->length; at++) {
                note("seed %d, timeline %d, round %zu", (int)seed, (int)(line - timelines), at);
                expect_same_round(line->rounds[at], play_round(line->rounds[at].seed));
            }
        }
    }
}

WorldTest(random_state, restored_timelines_are_as_if_never_interrupted, EACH_STORAGE) {
    expect_same_as_uninterrupted(false);
}

WorldTest(random_state, loaded_timelines_are_as_if_never_interrupted, EACH_STORAGE) {
    expect_same_as_uninterrupted(true);
}

/* What the world shows, and the handles that it would give next. */
static Portrait portrait_with_next_handles(void) {
    Portrait drawn = portrait();
    kith_snapshot *before = taken();
    for (int i = 0; i < 20; i++) drawn.content = mix(drawn.content, kith_create(world));
    expect_ok(kith_snapshot_restore(before));
    kith_snapshot_free(before);
    return drawn;
}

WorldTest(random_state, a_save_gives_the_same_state_under_other_ids_and_storage, EACH_STORAGE) {
    script_start(++whim, WITH_RELATIONS);
    for (int round = 0; round < 25; round++) {
        note("seed %d, round %d", (int)whim, round);
        make_calls(2 * CALLS_IN_ROUND);
        const Portrait expected = portrait_with_next_handles();
        kith_world *twin = loaded_twin(MIRRORED);
        expect_eq(differences_from_world(twin).count, 0);
        swap_worlds(&twin);
        expect_eq(portrait_with_next_handles().content, expected.content);
        swap_worlds(&twin);
        kith_world_free(twin);
    }
}

WorldTest(random_state, a_fresh_world_loads_a_save_in_order_and_writes_it_again, EACH_STORAGE) {
    script_start(100 + ++whim, WITH_RELATIONS);
    for (int round = 0; round < 25; round++) {
        note("seed %d, round %d", 100 + (int)whim, round);
        make_calls(2 * CALLS_IN_ROUND);
        const Portrait expected = portrait();
        const Bytes save = saved();
        kith_world *twin = loaded_twin(IDENTICAL);
        swap_worlds(&twin);
        expect_portrait(expected);
        expect(same_bytes(saved(), save));
        swap_worlds(&twin);
        kith_world_free(twin);
    }
}

WorldTest(random_state, hashes_are_equal_exactly_when_the_diff_is_empty, EACH_STORAGE) {
    script_start(200 + ++whim, WITH_RELATIONS);
    kith_snapshot *previous = taken();
    uint64_t content = portrait().content;
    int idle_calls = 0;
    for (int step = 0; step < 120; step++) {
        note("seed %d, step %d", 200 + (int)whim, step);
        make_calls(1);
        const uint64_t fresh = portrait().content;
        const bool is_same = differences_from(previous).count == 0;
        expect(!is_same || fresh == content);
        idle_calls += is_same;
        content = fresh;
        expect_ok(kith_snapshot_take(previous));
    }
    expect(idle_calls > 0 && idle_calls < 80);
}
