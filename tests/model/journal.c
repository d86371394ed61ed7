#include "model/journal.h"

#include "model/dice.h"
#include "model/model.h"
#include "model/narrate.h"
#include "model/player.h"
#include "support/support.h"

#include <string.h>

enum { MAX_ENTRIES = 1 << 15 };

Listener listeners[MAX_LISTENERS];

static Entry entries[MAX_ENTRIES];
static size_t written, read, chores_left, last_seniority;
static kith_observer *clone_watcher;

void journal_start(void) {
    memset(listeners, 0, sizeof listeners);
    written = read = 0;
    clone_watcher = NULL;
}

static Entry *write_entry(Entry entry) {
    expect(written - read < MAX_ENTRIES);
    Entry *place = &entries[written++ % MAX_ENTRIES];
    *place = entry;
    return place;
}

const Entry *read_entry(void) {
    return read < written ? &entries[read++ % MAX_ENTRIES] : NULL;
}

void journal_report(kith_status status, const char *message, void *ctx) {
    (void)ctx;
    NARRATE("        reported: %s", message);
    write_entry((Entry){.status = status});
}

void allow_chores(size_t count) {
    chores_left = count;
}

static bool may_touch_mirrors(const Call *chore) {
    for (const kith_id *id = chore->spawned; *id; id++) {
        if (has_mirror(*id)) return true;
    }
    if (!gives_value(chore) && chore->verb != DO_REMOVE) return false;
    return kith_id_target(chore->id) && (!traits(chore->id) || traits(chore->id)->symmetric);
}

bool chores_reach_others(void) {
    for (const Listener *listener = listeners; listener < listeners + MAX_LISTENERS; listener++) {
        const Call *chore = &listener->chore;
        if (!listener->observer || !listener->has_chore) continue;
        if (chore->verb == DO_DESTROY || chore->verb == DO_ENABLE || chore->verb == DO_DISABLE ||
            ((gives_value(chore) || is_a_set(chore)) && cascades(chore->id)) ||
            may_touch_mirrors(chore))
            return true;
    }
    return false;
}

static void hear(kith_world *view, kith_event kind, kith_entity entity, kith_id id, void *ctx) {
    if (entity) study_clones(entity);
    const Listener *listener = ctx;
    if (!listener) return;
    expect(kith_is_queueing(view));
    Entry *entry = write_entry((Entry){listener, entity, id, .kind = kind});
    if (kind & ALL_EVENTS) {
        expect(kith_owns(view, entity, id));
        entry->number = read_value(kith_get(view, entity, id), id);
    }
    entry->event_number = kith_event_value(view) ? read_value(kith_event_value(view), id) : ABSENT;
    if (!listener->has_chore || chores_left == 0 || entity <= KITH_GLOBAL) return;

    const Call chore = chore_for(realised(listener->chore), entity);
    if (is_a_set(&chore) && chores_reach_others() && kith_owns(view, entity, chore.id)) return;
    chores_left--;
    entry->did_chore = true;
    entry->status = perform(view, &chore, &entry->born);
}

void run_deferred(kith_world *view, void *chore) {
    Entry *entry = write_entry((Entry){.did_chore = true});
    entry->status = perform(view, chore, &entry->born);
}

void watch_for_clones(bool on) {
    if (on == (clone_watcher != NULL)) return;
    kith_observer_free(clone_watcher);
    const kith_observer_desc desc = {
        .id = PAIR(ChildOf, KITH_ANY), .events = KITH_ON_ADD, .fn = hear};
    clone_watcher = on ? observer_from(&desc) : NULL;
}

static void free_listener(Listener *listener) {
    if (listener->observer) NARRATE("observer_free o%d", (int)(listener - listeners));
    kith_observer_free(listener->observer);
    listener->observer = NULL;
}

void free_listeners(void) {
    for (size_t i = 0; i < MAX_LISTENERS; i++) free_listener(&listeners[i]);
}

bool has_listeners(void) {
    for (size_t i = 0; i < MAX_LISTENERS; i++) {
        if (listeners[i].observer) return true;
    }
    return false;
}

/* Few terms, and often broad ones, so that entities come and go. True if one needs an id. */
static bool choose_terms(kith_query_desc *filter) {
    const kith_id broad[] = {ANY_ID,
                             PAIR(ChildOf, KITH_ANY),
                             PAIR(Knows, KITH_ANY_TARGET),
                             PAIR(Weds, KITH_ANY_TARGET),
                             KITH_PAIR(KITH_ANY_TYPE, KITH_ANY_TARGET),
                             Mesh_id};
    bool needs_an_id = false;
    *filter = (kith_query_desc){0};
    const kith_query_desc query = random_query();
    for (size_t i = 0, most = 1 + below(3); i < most && query.terms[i].id; i++) {
        const kith_match match = query.terms[i].match;
        filter->terms[i] =
            (kith_term){one_in(2) ? ONE_OF(broad) : query.terms[i].id, .match = match};
        needs_an_id |= match == KITH_WITH || match == KITH_ANY_OF;
    }
    return needs_an_id;
}

void change_listeners(void) {
    const kith_id broad[] = {ANY_ID, PAIR(ChildOf, KITH_ANY), KITH_DISABLED};
    const uint32_t index = below(MAX_LISTENERS);
    Listener *listener = &listeners[index];
    if (one_in(3)) free_listener(listener);
    if (one_in(4)) return;

    listener->id = one_in(2) ? ONE_OF(broad) : random_pattern();
    listener->events = one_in(2) ? ALL_EVENTS : 1 + below(ALL_EVENTS);
    listener->events |= (one_in(2) ? KITH_ON_EMIT : 0U) | (one_in(2) ? KITH_ON_RESET : 0U);
    listener->old_value = (listener->events & KITH_ON_SET) && one_in(2);
    listener->filter = (kith_query_desc){0};
    if (one_in(2) && choose_terms(&listener->filter)) {
        if (one_in(2)) listener->events &= listener->old_value ? KITH_ON_SET : 0U;
        listener->events |= (1 + below(3)) * KITH_ON_ENTER;
    }
    listener->has_chore = one_in(2);
    listener->chore = script_next_chore();
    if (!listener->observer) listener->seniority = ++last_seniority;

    const char name[] = {'o', (char)('0' + index), '\0'};
    NARRATE("observer_new %s of %s and %s, events %u, which does: %s", name, SPELL(listener->id),
            SPELL_QUERY(&listener->filter), listener->events,
            listener->has_chore ? SPELL_CALL(&listener->chore) : "nothing");
    const kith_query_desc filter = real_query(listener->filter);
    size_t term_count = 0;
    while (filter.terms[term_count].id) term_count++;
    kith_observer *made =
        OBSERVER(name, real(listener->id), listener->events, hear, listener, .terms = filter.terms,
                 .term_count = term_count, .old_value = listener->old_value);
    expect(!listener->observer || made == listener->observer);
    listener->observer = made;
}
