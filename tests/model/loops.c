#include "model/dice.h"
#include "model/narrate.h"
#include "model/player.h"
#include "model/referee.h"
#include "model/steps.h"
#include "support/support.h"

#include <string.h>

enum { MAX_SLOTS = 4 * MAX_BIRTHS };

static const Loop *running;
static bool visited[MAX_BIRTHS];
static size_t visitors;

Loop random_loop(const kith_query_desc *query) {
    Loop loop = {*query, .chore_count = one_in(4) ? 2 : 1};
    loop.stride = one_in(3) ? 2 + below(3) : 1;
    loop.number = one_in(2) ? 0 : 1 + (int32_t)below(1000000);
    for (size_t i = 0; i < loop.chore_count; i++) loop.chores[i] = script_next_chore();
    if (loop.chores[0].verb == DO_REMOVE && query->terms[0].id && one_in(2)) {
        loop.chores[0].id = query->terms[0].id;
    }
    return loop;
}

void begin_loop(const Loop *loop) {
    running = loop;
    visitors = 0;
    memset(visited, 0, sizeof visited);
    hold_queue();
}

static void write_column(kith_iter *it, size_t term) {
    for (size_t row = 0; row < it->count; row++) {
        const kith_id id = kith_matched_at(it, term, row);
        if (!id || kith_owner_at(it, term, row) || traits(id)->size == 0) continue;
        const Call call = {DO_WRITE, ON_ENTITY(alias_of(it->entities[row])), .id = alias_of(id),
                           .number = running->number};
        NARRATE("    in its column: %s", SPELL_CALL(&call));
        write_value(running->query.gather
                        ? kith_gathered_mut(it, term, id)[row]
                        : (char *)kith_column_mut(it, term, id) + row * traits(id)->size,
                    id, call.number);
        model_follow(&call);
    }
}

void loop_over_batch(kith_iter *it) {
    for (size_t term = 0; running->number && running->query.terms[term].id; term++) {
        if (running->query.terms[term].access == KITH_ACCESS_DEFAULT) write_column(it, term);
    }
    for (size_t row = 0; row < it->count; row++) {
        const kith_entity alias = alias_of(it->entities[row]);
        if (visited[kith_entity_slot(alias)]) continue;
        visited[kith_entity_slot(alias)] = true;
        if (visitors++ % running->stride != 0) continue;
        for (size_t i = 0; i < running->chore_count; i++) {
            const Call *chore = &running->chores[i];
            if (chore->births == 0 || script_has_room()) make(chore_for(*chore, alias));
        }
    }
}

kith_status end_loop(bool is_whole) {
    EACH_ALIAS(alias) {
        const bool is_match = model_visits(&running->query, (Narrowing){0}, alias) != 0;
        const bool was_visited = visited[kith_entity_slot(alias)];
        if (is_whole || was_visited) expect_eq(was_visited, is_match);
    }
    NARRATE("end of the loop");
    return release_queue();
}

void run_loop(void) {
    const size_t index = below(SCRIPT_QUERIES);
    const Loop loop = random_loop(&model.queries[index]);
    const size_t most_batches = one_in(6) ? 1 + below(3) : SIZE_MAX;
    NARRATE("loop over q%zu %s", index, SPELL_QUERY(&loop.query));
    begin_loop(&loop);
    kith_status status = KITH_OK;
    if (one_in(2) && most_batches == SIZE_MAX) {
        status = kith_query_run(world, played_query(index), loop_over_batch, NULL);
    } else {
        kith_iter it = kith_query_iter(world, played_query(index));
        for (size_t n = 0; n < most_batches && kith_next(&it); n++) loop_over_batch(&it);
        kith_iter_stop(&it);
        status = it.status;
    }
    expect_eq(status, end_loop(most_batches == SIZE_MAX));
}

/* Only the item that visits an entity touches its slot here. */
typedef struct Shift {
    Call chore;
    bool done[MAX_SLOTS];
    kith_entity born[MAX_SLOTS];
} Shift;

static void work(kith_iter *it) {
    Shift *shift = it->ctx;
    for (size_t row = 0; row < it->count; row++) {
        const uint32_t slot = kith_entity_slot(it->entities[row]);
        expect(slot < MAX_SLOTS);
        if (shift->done[slot]) continue;
        shift->done[slot] = true;
        const Call call = chore_for(shift->chore, it->entities[row]);
        expect_eq(perform(it->world, &call, &shift->born[slot]), KITH_OK);
    }
}

/* The hooks of these tests keep their accounts without locks. */
static bool runs_hooks(const Call *call) {
    bool hooks = (gives_value(call) || call->verb == DO_EMIT) && traits(call->id)->hooks.drop;
    for (const kith_id *id = call->spawned; *id; id++) hooks |= traits(*id)->hooks.drop != NULL;
    return hooks;
}

void run_parallel_loop(void) {
    kith_query_desc desc = one_in(2) ? (kith_query_desc){0} : random_query();
    for (kith_term *term = desc.terms; term->id; term++) {
        if (term->match != KITH_WITHOUT && !term->access) term->access = KITH_READ;
    }
    Call chore = script_next_chore();
    if (queue_is_held() || model_check(&chore) != KITH_OK) return;
    if (runs_hooks(&chore) || one_in(8)) chore = deferred(chore);

    NARRATE("parallel loop over %s, which does: %s", SPELL_QUERY(&desc), SPELL_CALL(&chore));
    desc = real_query(desc);
    kith_query *query = query_from(&desc);
    const Listing order = changes_of(query);
    Shift *shift = scratch(1, sizeof *shift);
    shift->chore = realised(chore);
    const kith_status status = kith_query_run_parallel(world, query, work, shift);
    kith_query_free(query);

    hold_queue();
    for (size_t i = 0; i < order.count; i++) {
        const uint32_t slot = kith_entity_slot(order.entities[i]);
        if (!shift->done[slot]) continue;
        shift->done[slot] = false;
        follow_worker(chore_for(chore, alias_of(order.entities[i])), shift->born[slot]);
    }
    expect_eq(status, release_queue());
}
