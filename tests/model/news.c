/* Each of the script's queries has a twin with `changed`, if one of its terms allows that. */
#include "model/dice.h"
#include "model/narrate.h"
#include "model/player.h"
#include "model/steps.h"
#include "support/support.h"

#include <string.h>

typedef struct Watcher {
    size_t edition; /* of the query that it is the twin of */
    kith_query *query;
    kith_query_desc desc;
    uint32_t last_run;
    bool matched[MAX_BIRTHS];                       /* then */
    kith_entity owners[MAX_BIRTHS][KITH_MAX_TERMS]; /* of each term's value, then */
} Watcher;

static Watcher watchers[SCRIPT_QUERIES];

void news_start(void) {
    memset(watchers, 0, sizeof watchers);
}

void forget_news(void) {
    for (size_t i = 0; i < SCRIPT_QUERIES; i++) {
        memset(watchers[i].matched, 0, sizeof watchers[i].matched);
    }
}

static bool can_watch(const kith_term *term) {
    return term->match != KITH_WITHOUT && !term->via && !term->from &&
           kith_id_type(term->id) != KITH_ANY_TYPE && !traits(term->id)->shared;
}

static void renew(Watcher *watcher, size_t index) {
    kith_query_free(watcher->query);
    *watcher = (Watcher){edition_of(index), .desc = model.queries[index]};
    bool watches = false;
    for (kith_term *term = watcher->desc.terms; term->id; term++) {
        if (term->match != KITH_WITHOUT && !term->access) term->access = KITH_READ;
        term->changed = can_watch(term) && (!watches || one_in(2));
        watches |= term->changed;
    }
    const kith_query_desc desc = real_query(watcher->desc);
    if (watches) watcher->query = query_from(&desc);
}

/* Whether a value that it shows is another entity's than at the last call. */
static bool has_another_owner(Watcher *watcher, kith_entity alias) {
    bool differs = false;
    kith_entity *known = watcher->owners[kith_entity_slot(alias)];
    for (const kith_term *term = watcher->desc.terms; term->id; term++, known++) {
        if (!term->changed || !is_inheritable(term->id) || traits(term->id)->size == 0) continue;
        const kith_entity owner = holder_for(term, alias);
        const bool is_present = model_find(owner, term->id) != NULL;
        differs |= is_present && owner != *known;
        *known = is_present ? owner : KITH_NULL;
    }
    return differs;
}

static bool was_written(const Watcher *watcher, kith_entity alias) {
    for (const kith_term *term = watcher->desc.terms; term->id; term++) {
        const Being *holder = being(holder_for(term, alias));
        for (size_t i = 0; term->changed && i < holder->fact_count; i++) {
            const Fact *fact = &holder->facts[i];
            if (!covers(term->id, fact->id) || traits(fact->id)->size == 0) continue;
            if (fact->written > watcher->last_run) return true;
        }
    }
    return false;
}

static void expect_all_news(Watcher *watcher) {
    NARRATE("run %s", SPELL_QUERY(&watcher->desc));
    const Listing changes = changes_of(watcher->query);
    EACH_ALIAS(alias) {
        bool *matched = &watcher->matched[kith_entity_slot(alias)];
        const bool is_match = model_visits(&watcher->desc, (Narrowing){0}, alias) != 0;
        const bool has_moved = has_another_owner(watcher, alias);
        const bool is_news = is_match && (!*matched || has_moved || was_written(watcher, alias));
        if (is_listed(changes, real(alias)) ? !is_match : is_news) {
            fail_at(HERE, "%s %s", is_news ? "missed" : "visited", SPELL(alias));
        }
        *matched = is_match;
    }
    watcher->last_run = model.calls;
    expect_no_changes(watcher->query);
}

void compare_news(void) {
    for (size_t i = 0; i < SCRIPT_QUERIES; i++) {
        if (watchers[i].edition != edition_of(i)) renew(&watchers[i], i);
        if (one_in(2) && watchers[i].query) expect_all_news(&watchers[i]);
    }
}
