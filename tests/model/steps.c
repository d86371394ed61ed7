#include "model/steps.h"

#include "model/dice.h"
#include "model/journal.h"
#include "model/narrate.h"
#include "model/player.h"
#include "model/referee.h"
#include "support/support.h"

enum { CHORES_IN_STEP = 10, SLICES_TO_COLLECT = 70 };

/* Half of all runs leave each of these out: observers keep calls off the fastest paths, and going
 * back keeps the world young. */
enum { OBSERVERS = 1, GOING_BACK = 2 };

Conduct conduct;

static size_t deferrals;
static uint64_t digest;

static void call_once(void) {
    make(script_next());
}

static void emit_once(void) {
    Call call = script_next_emit();
    if (one_in(12)) spoil(&call);
    make(call);
}

static void defer_once(void) {
    const kith_entity entity = random_entity();
    const Call chore = script_next_chore();
    if (entity != KITH_GLOBAL) make(deferred(chore_for(chore, entity)));
}

/* The same call on one entity after another, as the queue likes them. */
static void call_repeatedly(void) {
    const Call chore = script_next_chore();
    for (uint32_t n = 2 + below(6); n > 0; n--) {
        const kith_entity entity = random_entity();
        if (entity != KITH_GLOBAL) make(chore_for(chore, entity));
    }
}

/* One source takes many targets, for which a pool keeps an index. */
static void relate_widely(void) {
    const kith_id relations[] = {Likes_id, Owes_id, Needs_id, Aura_id, Knows_id};
    Call call = {DO_SET, ON_ENTITY(random_target()), .number = 1 + (int32_t)below(1000000)};
    const kith_id relation = ONE_OF(relations);
    if (queue_is_held() || being(call.entities[0])->fact_count > MAX_FACTS / 12) return;
    for (uint32_t n = 4 + below(8); n > 0; n--) {
        call.id = KITH_PAIR(relation, random_entity());
        make(call);
    }
}

/* Single calls seldom make a deep tree. */
static void build_chain(void) {
    const kith_id relation = one_in(2) ? ChildOf_id : one_in(2) ? Inside_id : IsA_id;
    kith_entity above = random_entity();
    for (uint32_t n = 3 + below(6); n > 0; n--) {
        const kith_entity next = random_entity();
        make((Call){DO_SET, ON_ENTITY(next), .id = KITH_PAIR(relation, above)});
        above = next;
    }
}

static void begin_deferring(void) {
    NARRATE("defer_begin");
    kith_defer_begin(world);
    hold_queue();
    deferrals++;
}

static void end_deferring(void) {
    if (deferrals == 0) return;
    NARRATE("defer_end");
    deferrals--;
    const kith_status status = kith_defer_end(world);
    expect_eq(status, release_queue());
}

static void give_slices(uint32_t count, uint32_t budget) {
    if (conduct.never_collects) return;
    NARRATE("gc_step %u times, with a budget of %u", (unsigned)count, (unsigned)budget);
    for (uint32_t i = 0; i < count; i++) {
        const bool has_work = kith_gc_step(world, budget);
        expect(!has_work || !queue_is_held());
    }
}

static void collect(void) {
    const uint32_t count = below(SLICES_TO_COLLECT);
    give_slices(count, below(8));
    if (!one_in(3) || conduct.never_collects) return;
    NARRATE("gc");
    expect_answer(kith_gc(world), queue_is_held() ? KITH_ERR_BUSY : KITH_OK);
}

static void compare_all(void) {
    NARRATE("compare everything");
    const Digest seen = compare_with_model();
    digest = mix(mix(mix(digest, seen.handles), seen.order), kith_world_hash(world));
}

/* A query that has been run already must give the same again, and so must a fresh one. */
static void rerun_query(void) {
    const size_t index = below(SCRIPT_QUERIES);
    const kith_query_desc *desc = &model.queries[index];
    for (uint32_t runs = 2 + below(3); runs > 0; runs--) {
        NARRATE("run q%zu %s", index, SPELL_QUERY(desc));
        compare_query(played_query(index), desc);
        const uint32_t slices = below(SLICES_TO_COLLECT);
        if (one_in(3)) give_slices(slices, 0);
    }
    kith_query_desc fresh = one_in(2) ? *desc : random_query();
    if (one_in(4)) fresh.order_by_depth = one_in(3) ? Inside_id : ChildOf_id;
    NARRATE("run a fresh %s", SPELL_QUERY(&fresh));
    compare_first_runs(&fresh, NULL);
    NARRATE("run a fresh q%zu", index);
    compare_first_runs(desc, played_query(index));
}

static void change_observers(void) {
    if (!queue_is_held()) change_listeners();
}

static void change_schedule(void) {
    if (!queue_is_held()) change_systems();
}

static void detour(void) {
    if (conduct.takes_detours) take_detour();
}

typedef struct StepKind {
    void (*take)(void);
    uint32_t weight;
    unsigned needs;
} StepKind;

static const StepKind kinds[] = {
    {call_once, 110, 0},     {call_repeatedly, 6, 0},
    {begin_deferring, 5, 0}, {end_deferring, 16, 0},
    {run_loop, 12, 0},       {run_parallel_loop, 4, 0},
    {change_schedule, 3, 0}, {run_systems, 4, 0},
    {collect, 5, 0},         {compare_all, 6, 0},
    {rerun_query, 8, 0},     {compare_news, 14, 0},
    {take_or_save, 4, 0},    {restore_or_load, 4, GOING_BACK},
    {reload_hooks, 1, 0},    {change_observers, 16, OBSERVERS},
    {detour, 6, 0},          {relate_widely, 2, 0},
    {build_chain, 3, 0},     {emit_once, 6, 0},
    {defer_once, 4, 0},
};

static void take_step(uint64_t step, unsigned features) {
    dice_start(step, WITH_EVERYTHING);
    model.omen = step;
    allow_chores(CHORES_IN_STEP);
    uint32_t total = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) total += kinds[i].weight;
    const StepKind *kind = kinds;
    for (uint32_t roll = below(total); roll >= kind->weight; kind++) roll -= kind->weight;
    if ((kind->needs & features) != kind->needs) return;

    kind->take();
    learn_copies();
    expect_nothing_more();
    expect_eq(kith_is_queueing(world), queue_is_held());
    expect_ok(kith_world_validate(world));
    compare_late_values();
}

Run run_of(uint64_t seed) {
    Run run = {seed, RUN_LENGTH, {0}};
    for (size_t i = 0; i < RUN_LENGTH; i++) run.steps[i] = mix(mix(mix(1, seed), i), 0);
    return run;
}

uint64_t play_run(const Run *run, Conduct chosen) {
    conduct = chosen;
    kith_world_desc desc = world_desc();
    desc.on_error = journal_report;
    desc.threads = conduct.threads;
    desc.manual_gc = conduct.never_collects;
    desc.fixed_dt = (float)TICKS_IN_FIXED_STEP / TICKS_IN_SECOND;
    restart_world_as(desc);

    const uint64_t flavour = mix(mix(2, run->seed), 0) >> 16;
    dice_favour(flavour >> 8);
    referee_start();
    script_start(flavour, WITH_EVERYTHING);
    systems_start();
    history_start();
    news_start();
    digest = deferrals = 0;
    for (size_t i = 0; i < run->length; i++) take_step(run->steps[i], (unsigned)flavour);
    while (deferrals > 0) end_deferring();
    compare_all();
    return mix(digest, tally.event_order);
}
