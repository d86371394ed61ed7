/* Random scripts: events and `changed` terms tell of all that happens. */
#include "support/dice.h"
#include "support/model.h"
#include "support/player.h"
#include "support/support.h"

enum { SEEDS = 5, ROUNDS = 200, WARM_UP = 40, WATCHERS = 12, MAX_SLOTS = 2 * MAX_BIRTHS };

static void play_round(void) {
    for (uint32_t calls = 1 + below(2); calls > 0; calls--) {
        const Call call = script_next_accepted();
        apply(play(&call));
        model_follow(&call);
    }
}

/* What the events have said that the entity in each slot has. */
static struct Mirror {
    size_t count;
    kith_id ids[MAX_FACTS];
} mirrors[MAX_SLOTS];
static size_t mirrored_ids;

static kith_id *find_in(struct Mirror *mirror, kith_id id) {
    for (size_t i = 0; i < mirror->count; i++) {
        if (mirror->ids[i] == id) return &mirror->ids[i];
    }
    return NULL;
}

static void reflect(kith_world *from, kith_event kind, kith_entity entity, kith_id id, void *ctx) {
    (void)ctx;
    struct Mirror *mirror = &mirrors[kith_entity_slot(entity)];
    kith_id *known = find_in(mirror, id);
    expect(kith_has(from, entity, id));
    expect_eq(known == NULL, kind == KITH_ON_ADD);
    if (!known) {
        mirror->ids[mirror->count++] = id;
        mirrored_ids++;
    } else if (kind == KITH_ON_REMOVE) {
        *known = mirror->ids[--mirror->count];
        mirrored_ids--;
    }
}

static void expect_true_mirrors(void) {
    size_t total = 0;
    for (kith_entity alias = KITH_GLOBAL; alias < model.end; alias++) {
        if (!being(alias)->alive || is_object(alias)) continue;
        kith_id ids[MAX_FACTS];
        const size_t count = kith_ids(world, real(alias), ids, MAX_FACTS);
        struct Mirror *mirror = &mirrors[kith_entity_slot(real(alias))];
        for (size_t i = 0; i < count; i++) expect(find_in(mirror, ids[i]) != NULL);
        total += count;
    }
    expect_eq(mirrored_ids, total);
}

WorldTest(random_event, a_mirror_kept_from_events_has_every_id, EACH_STORAGE | EACH_TIMING) {
    static uint64_t seed = 600;
    const kith_id all[] = {ANY_ID, PAIR(ChildOf, KITH_ANY), KITH_DISABLED, KITH_PREFAB};
    for (int run = 0; run < SEEDS; run++) {
        restart_world();
        script_start(++seed, WITH_RELATIONS);
        for (size_t i = 0; i < COUNT_OF(all); i++) {
            OBSERVER(.id = all[i], .events = ALL_EVENTS, .fn = reflect);
        }
        for (int round = 0; round < ROUNDS; round++) {
            note("seed %d, round %d", (int)seed, round);
            play_round();
            expect_true_mirrors();
        }
        expect_ok(kith_world_clear(world));
        expect_eq(mirrored_ids, 0);
    }
}

/* A random query with and without `changed`, and what it matched when it last ran. */
typedef struct Watcher {
    kith_query *all, *changed;
    kith_id id;
    Listing matches;
    int32_t *numbers;
} Watcher;

static bool can_watch(const kith_term *term) {
    return term->id && term->match != KITH_WITHOUT && !term->via && !term->from &&
           kith_id_type(term->id) != KITH_ANY_TYPE && !has_wildcard_target(term->id) &&
           !kith_type_info(world, term->id)->shared;
}

static Watcher random_watcher(void) {
    kith_query_desc desc = random_query();
    while (!can_watch(&desc.terms[0])) desc = random_query();
    for (kith_term *term = desc.terms; term->id; term++) {
        term->id = real(term->id);
        term->from = real(term->from);
        /* A writing visit would hide what the watchers miss. */
        if (term->match != KITH_WITHOUT && term->access != KITH_FILTER) term->access = KITH_READ;
    }
    Watcher watcher = {.all = query_from(&desc), .id = desc.terms[0].id};
    desc.terms[0].changed = true;
    watcher.changed = query_from(&desc);
    return watcher;
}

static bool is_news(const Watcher *watcher, kith_entity entity, int32_t number) {
    for (size_t i = 0; i < watcher->matches.count; i++) {
        if (watcher->matches.entities[i] != entity) continue;
        return number != ABSENT && number != watcher->numbers[i];
    }
    return true;
}

static void expect_all_news(Watcher *watcher) {
    const Listing matches = changes_of(watcher->all);
    const Listing changes = changes_of(watcher->changed);
    int32_t *numbers = scratch(matches.count, sizeof *numbers);
    for (size_t i = 0; i < matches.count; i++) {
        const kith_entity entity = matches.entities[i];
        numbers[i] = number_of(entity, watcher->id);
        if (is_news(watcher, entity, numbers[i])) expect(is_listed(changes, entity));
    }
    for (size_t i = 0; i < changes.count; i++) expect(is_listed(matches, changes.entities[i]));
    expect_no_changes(watcher->changed);
    watcher->matches = matches;
    watcher->numbers = numbers;
}

WorldTest(random_event, a_changed_query_misses_no_write_and_no_arrival, EACH_STORAGE) {
    static uint64_t seed = 700;
    for (int run = 0; run < SEEDS; run++) {
        restart_world();
        script_start(++seed, WITH_RELATIONS);
        for (int round = 0; round < WARM_UP; round++) play_round();
        Watcher watchers[WATCHERS];
        for (size_t i = 0; i < WATCHERS; i++) watchers[i] = random_watcher();

        for (int round = WARM_UP; round < ROUNDS; round++) {
            play_round();
            if (one_in(16)) expect_ok(kith_gc(world));
            for (size_t i = 0; i < WATCHERS; i++) {
                note("seed %d, round %d, watcher %zu", (int)seed, round, i);
                if (one_in(2)) expect_all_news(&watchers[i]);
            }
        }
    }
}
